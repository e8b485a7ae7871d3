"""A request's tools as a scenario has changed them."""

from collections.abc import Mapping
from typing import Any

from sandbox.core.tool import Tool
from sandbox.formats.apis.api import Api, Json, is_function
from sandbox.shifts.cases import Case


def name_of(entry: Json) -> str | None:
    return entry.get("function", entry).get("name")


def with_shifted_tools(api: Api, request: Json, case: Case) -> Json:
    """A program may offer other tools in each request, so only those that it offers now count.

    A tool that no shift has touched keeps its entry, as does one that the clean run did not have.
    """
    entries = request.get("tools") or []
    clean = {tool.id: tool for tool in case.clean_tools}
    known = {name: e for e in filter(is_function, entries) if (name := name_of(e)) in clean}
    listed = []
    for tool in case.scenario.tools:
        origin = _origin(tool, known)
        if origin is None:
            continue
        if tool.id in clean and tool.spec == clean[tool.id].spec:
            listed.append(known[origin])
        else:
            listed.append(api.tool_entry(tool.spec, known[origin] if tool.schema else {}))
    listed += [entry for entry in entries if not is_function(entry) or name_of(entry) not in clean]

    new_names = {tool.id: tool.name for tool in case.scenario.tools}
    shifted = {**request, "tools": listed}
    chosen = _names_in(request.get("tool_choice"))
    is_gone = any(name in clean and name not in new_names for name in chosen)
    if is_gone:
        del shifted["tool_choice"]
    elif chosen:
        shifted["tool_choice"] = _renamed(request["tool_choice"], new_names)
    if not listed:  # servers refuse an empty list, and settings for tools without any
        for key in ("tools", "tool_choice", "parallel_tool_calls"):
            shifted.pop(key, None)
    return shifted


def without_forced_call(request: Json, keeps_any: bool) -> Json:
    """With `keeps_any`, a call to some tool is still required, if it was."""
    choice = request.get("tool_choice")
    requires_any = (choice.get("type") if isinstance(choice, dict) else choice) in (
        "required",
        "any",
    )
    if _names_in(choice) or (requires_any and not keeps_any):
        return {key: value for key, value in request.items() if key != "tool_choice"}
    return request


def _origin(tool: Tool, offered: Mapping[Any, Json]) -> str | None:
    """The offered tool that this one is, or that a shift has made it from."""
    tool_id = tool.id
    while tool_id and tool_id not in offered:
        tool_id = tool_id.rpartition(":")[0]
    return tool_id or None


def _names_in(choice: Any) -> list[str]:
    """The tools that a `tool_choice` names, in the form of any API."""
    if isinstance(choice, list):
        return [name for item in choice for name in _names_in(item)]
    if not isinstance(choice, dict):
        return []
    own = [choice["name"]] if "name" in choice else []
    return own + _names_in(list(choice.values()))


def _renamed(choice: Any, names: Mapping[str, str]) -> Any:
    if isinstance(choice, list):
        return [_renamed(item, names) for item in choice]
    if not isinstance(choice, dict):
        return choice
    renamed = {key: _renamed(value, names) for key, value in choice.items()}
    if "name" in choice:
        renamed["name"] = names.get(choice["name"], choice["name"])
    return renamed
