"""A request's tools, and its choice among them, as a scenario has changed them."""

from collections.abc import Mapping, Sequence

from sandbox.core.names import ToolMentions
from sandbox.core.tool import Tool
from sandbox.formats.apis.api import Api, Choice, Entry, Json, is_function, name_of, without
from sandbox.shifts.cases import Case


def own_functions(api: Api, request: Json) -> dict[str, Json]:
    """A request's functions by name. Those that share a name, in two namespaces, are left out."""
    listed = list(api.functions(request.get("tools")))
    by_name = {name_of(entry): entry for entry in listed}
    shared = {name_of(entry) for entry in listed if entry != by_name[name_of(entry)]}
    return without(by_name, *shared)


def with_shifted_tools(api: Api, request: Json, case: Case) -> Json:
    """A program may offer other tools in each request, so only those that it offers now count.

    A tool that no shift has touched keeps its entry, as does one that the clean run did not have.
    """
    clean = {tool.id: tool for tool in case.clean_tools}
    offered = own_functions(api, request)
    successors: dict[str, list[Tool]] = {name: [] for name in offered if name in clean}
    for tool in case.scenario.tools:
        if origin := _origin(tool, successors):
            successors[origin].append(tool)
    _make_room(api, len(offered), successors, case)
    origins = {tool.id: name for name, tools in successors.items() for tool in tools}

    def entry_of(tool: Tool) -> Json:
        like = offered[origins[tool.id]]
        if tool.id not in clean:
            return api.as_added(api.tool_entry(tool.spec, like if tool.schema else {}))
        return like if tool.spec == clean[tool.id].spec else api.tool_entry(tool.spec, like)

    def shifted(entries: Sequence[Json]) -> list[Json]:
        here = {name_of(entry) for entry in entries if is_function(entry)}
        listed = [entry_of(tool) for tool in case.scenario.tools if origins.get(tool.id) in here]
        for entry in entries:
            if key := api.group_key(entry):
                if inner := shifted(entry[key]):
                    listed.append({**entry, key: inner})
            elif not is_function(entry) or name_of(entry) not in successors:
                listed.append(entry)
        return listed

    if listed := shifted(request.get("tools") or ()):
        request = _with_choice(api, request, _shifted_choice(api.choice(request), successors))
        return {**request, "tools": listed}
    # Servers refuse an empty list, and settings for tools without any.
    return without(request, "tools", *api.tool_settings)


def without_forced_call(api: Api, request: Json, keeps_any: bool) -> Json:
    """With `keeps_any`, a call to some tool is still required, if it was."""
    choice = api.choice(request)
    must_call = choice.must_call and keeps_any and not choice.forced
    return _with_choice(api, request, Choice(must_call, allowed=choice.allowed))


def with_shifted_listing(api: Api, prompt: Entry, case: Case) -> Entry:
    """A system prompt that a framework has filled with the tools, as it would be with ours."""
    text = prompt.text
    now = {tool.id: tool for tool in case.scenario.tools}
    new_names = {}
    for old in case.clean_tools:
        new = now.get(old.id, old)
        is_listed = old.description.strip(". ") not in ("", old.name) and old.description in text
        if is_listed and new.spec != old.spec:
            new_names[old.name] = new.name
            text = text.replace(old.description, new.description)
            for parameter in new.parameters:
                text = text.replace(f"'{parameter.id}'", f"'{parameter.name}'")
    if not (new_names and prompt.items):
        return prompt
    return api.with_text(prompt, ToolMentions(new_names, case.scenario.names).in_prose(text))


def _origin(tool: Tool, offered: Mapping[str, object]) -> str:
    """The offered tool that this one is, or that a shift has made it from, if any."""
    tool_id = tool.id
    while tool_id and tool_id not in offered:
        tool_id = tool_id.rpartition(":")[0]
    return tool_id


def _make_room(api: Api, offered: int, successors: dict[str, list[Tool]], case: Case) -> None:
    """Leaves out tools that the task does not need, if added ones would pass the API's limit."""
    if api.most_tools is None or offered > api.most_tools:
        return
    excess = offered - api.most_tools + sum(len(tools) - 1 for tools in successors.values())
    needed = {tool.id for tool in case.clean_plan}
    spare = [name for name, tools in successors.items() if len(tools) == 1 and name not in needed]
    for name in spare[: max(0, excess)]:
        successors[name] = []


def _shifted_choice(choice: Choice, successors: Mapping[str, Sequence[Tool]]) -> Choice:
    """What a shift makes from an allowed tool is allowed too, and nothing else is."""
    if choice.allowed is not None:
        allowed: list[str] = []
        for name in choice.allowed:
            allowed += [tool.name for tool in successors[name]] if name in successors else [name]
        return choice._replace(allowed=tuple(allowed))
    if choice.forced and choice.forced in successors:
        renamed = (tool.name for tool in successors[choice.forced] if tool.id == choice.forced)
        return next((Choice(True, forced=name) for name in renamed), Choice())
    return choice


def _with_choice(api: Api, request: Json, choice: Choice) -> Json:
    return request if choice == api.choice(request) else api.with_choice(request, choice)
