"""Gemini's generateContent, in which words, calls and replies are the parts of a content.

It takes each key in camel case or in snake case, and google-genai mixes the two. Calls need no id.
"""

import itertools
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from openagent_jax.messages import Message, ToolCall
from sandbox.core.arguments import read_arguments
from sandbox.core.renaming import with_edits
from sandbox.core.tool import Spec
from sandbox.formats.apis.api import BROKE_OFF, Api, Choice, Entry, Json, Provider, without

_PROVIDER = Provider(
    "gemini",
    ("GOOGLE_GEMINI_BASE_URL",),
    "https://generativelanguage.googleapis.com",
    repeated=r"/v1\w*(/openai)?",
)
_WRAPPERS = (["result"], ["output"])  # a reply must be an object, so clients wrap a tool's value


class Gemini(Api):
    providers = (_PROVIDER,)
    route = re.compile(r":(generate|streamGenerate)Content$")
    end_of_turn = re.compile(rb'"finishReason":\s*"\w')
    tool_settings = ("toolConfig", "tool_config")
    model_key = "modelVersion"
    usage_key = "usageMetadata"
    read_tokens = ("promptTokenCount", "toolUsePromptTokenCount")
    written_tokens = ("candidatesTokenCount", "thoughtsTokenCount")
    total_tokens = "totalTokenCount"

    def model(self, path: str, request: Json) -> str:
        return path.rpartition("/")[2].rpartition(":")[0]

    def is_streamed(self, path: str, request: Json) -> bool:
        return ":streamGenerateContent" in path

    def obstacle(self, request: Json) -> str | None:
        if _get(_get(request, "generationConfig"), "candidateCount") not in ({}, 1):
            return "it asks for several candidates at once; leave `candidate_count` out"
        if _get(request, "cachedContent"):
            return "it keeps its prompt and tools in `cached_content`; send them in the request"
        return None

    def history(self, request: Json) -> list[Entry]:
        entries = []
        if system := _get(request, "systemInstruction"):
            entries.append(Entry(Message(role="system", content=_text_of(_parts(system))), []))
        # A client keeps each chunk of a streamed turn as a content of its own.
        for is_models, items in itertools.groupby(_listed(request["contents"]), _is_models):
            if is_models:
                entries.append(_turn(list(items)))
            else:
                entries.extend(entry for item in items for entry in _users_entries(item))
        return entries

    def with_history(self, request: Json, entries: Sequence[Entry]) -> Json:
        contents: list[Json] = []
        for is_reply, group in itertools.groupby(entries, lambda entry: entry.role == "tool"):
            items = [item for entry in group for item in entry.items]
            if is_reply and items:  # all replies to a turn's calls must stand in one content
                items = [{**items[0], "parts": [part for item in items for part in _parts(item)]}]
            contents += items
        return {**request, "contents": contents}

    def group_key(self, entry: Json) -> str | None:
        key = _key(entry, "functionDeclarations")
        return key if key in entry else None

    def spec(self, entry: Json) -> Spec:
        schema = _get(entry, "parametersJsonSchema") or _retyped(entry.get("parameters") or {})
        # The order names the parameters a second time, which a renaming would leave stale.
        schema = without(schema, _key(schema, "propertyOrdering"))
        named = {"name": entry["name"], "description": entry.get("description")}
        return super().spec({**named, "parameters": schema})

    def tool_entry(self, spec: Spec, like: Json) -> Json:
        entry = {**like, "name": spec["name"], "description": spec["description"]}
        if "parameters" in like:
            return {**entry, "parameters": _retyped(spec["parameters"], str.upper)}
        return {**entry, _key(like, "parametersJsonSchema"): spec["parameters"]}

    def choice(self, request: Json) -> Choice:
        rule = _get(_get(request, "toolConfig"), "functionCallingConfig")
        allowed = tuple(_get(rule, "allowedFunctionNames")) or None
        return Choice(str(rule.get("mode")).upper() == "ANY", allowed=allowed)

    def with_choice(self, request: Json, choice: Choice) -> Json:
        rule: Json = {"mode": "AUTO" if choice.allowed is None else "NONE"}
        if choice.allowed:  # which AUTO does not take
            mode = "ANY" if choice.must_call else "VALIDATED"
            rule = {"mode": mode, "allowedFunctionNames": list(choice.allowed)}
        config = _with(_get(request, "toolConfig"), "functionCallingConfig", rule)
        return _with(request, "toolConfig", config)

    def reply(self, call: ToolCall, text: str, is_error: bool) -> Entry:
        response = read_arguments(text) or {"result": text}
        return self.answering(_reply({"functionResponse": {"response": response}}), call)

    def answering(self, reply: Entry, call: ToolCall) -> Entry:
        (part,) = reply.items[0]["parts"]
        given = {**without(_get(part, "functionResponse"), "id"), "name": call.name}
        if call.id:
            given["id"] = call.id
        return _reply(_with(part, "functionResponse", given))

    def with_text(self, entry: Entry, text: str) -> Entry:
        (item,) = entry.items
        if entry.role != "tool":
            others = [part for part in _parts(item) if "text" not in part]
            return _said({**item, "parts": [*others, {"text": text}]})
        (part,) = item["parts"]
        given = {**_get(part, "functionResponse"), "response": {"result": text}}
        return _reply(_with(part, "functionResponse", given))

    def without_thoughts(self, turn: Entry) -> Entry:
        """Signatures stay, since the server refuses a call without its own."""
        kept = ({**i, "parts": [p for p in _parts(i) if not p.get("thought")]} for i in turn.items)
        return turn._replace(items=[item for item in kept if item["parts"]])

    def turn(self, response: Json) -> Entry:
        if not response.get("candidates"):
            raise ValueError(json.dumps(response.get("promptFeedback") or response))
        return _turn([{"role": "model", "parts": _parts_in(response)}])

    def with_calls(self, response: Json, calls: Iterable[ToolCall | None]) -> Json:
        replacements = iter(calls)
        parts = []
        for part in _parts_in(response):
            if "functionCall" not in part:
                parts.append(part)
            elif call := next(replacements):
                written = {**part["functionCall"], "name": call.name, "args": call.arguments}
                parts.append({**part, "functionCall": written})
        return _with_parts(response, response["candidates"][0], parts)

    def saying(self, response: Json, text: str) -> Json:
        return _with_parts(response, {"finishReason": "STOP"}, [{"text": text}])

    def is_cut_off(self, response: Json) -> bool:
        return response["candidates"][0].get("finishReason") == "MAX_TOKENS"

    def assemble(self, events: Sequence[Json], is_closed: bool = False) -> Json:
        response: Json = {}
        candidate: Json = {}
        parts: list[Json] = []
        for event in events:
            if event.get("error"):
                raise ValueError(json.dumps(event["error"]))
            response.update(event)
            if event.get("candidates"):
                candidate.update(event["candidates"][0])
                parts += (part for part in _parts_in(event) if part != {"text": ""})
        if not (candidate.get("finishReason") or (is_closed and parts)):
            raise ValueError(BROKE_OFF)
        return _with_parts(response, {"finishReason": "STOP", **candidate}, parts)

    def events(self, response: Json) -> Iterator[Json | str]:
        yield response


def _key(fields: Json, camel: str) -> str:
    """The key as these fields spell it."""
    snake = re.sub(r"[A-Z]", lambda letter: f"_{letter[0].lower()}", camel)
    return snake if snake in fields else camel


def _get(fields: Json, camel: str) -> Any:
    return fields.get(_key(fields, camel)) or {}


def _with(fields: Json, camel: str, value: Any) -> Json:
    return {**fields, _key(fields, camel): value}


def _retyped(schema: Json, case: Callable[[str], str] = str.lower) -> Json:
    """Gemini's own schemas write their types in upper case."""

    def edit(key: str, value: Any) -> Any:
        return case(value) if key == "type" and isinstance(value, str) else value

    return with_edits(schema, edit)


def _listed(given: Any) -> list[Json]:
    return given if isinstance(given, list) else [given]


def _parts(content: Json) -> list[Json]:
    return _listed(content.get("parts") or [])


def _parts_in(response: Json) -> list[Json]:
    return _parts(_get(response["candidates"][0], "content"))


def _with_parts(response: Json, candidate: Json, parts: list[Json]) -> Json:
    return {**response, "candidates": [{**candidate, "content": {"role": "model", "parts": parts}}]}


def _is_models(content: Json) -> bool:
    return content.get("role") == "model"


def _text_of(parts: Sequence[Json]) -> str:
    return "".join(part.get("text") or "" for part in parts if not part.get("thought"))


def _users_entries(content: Json) -> Iterator[Entry]:
    others = []
    for part in _parts(content):
        if _get(part, "functionResponse"):
            yield _reply(part)
        else:
            others.append(part)
    if others:
        yield _said({**content, "parts": others})


def _said(content: Json) -> Entry:
    files = "".join("[file]" for part in content["parts"] if "text" not in part)
    return Entry(Message(role="user", content=files + _text_of(content["parts"])), [content])


def _reply(part: Json) -> Entry:
    given = _get(part, "functionResponse")
    value = given.get("response") or {}
    if list(value) in _WRAPPERS:
        (value,) = value.values()
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    call_id = given.get("id") or ""
    message = Message(role="tool", tool_call_id=call_id, name=given.get("name"), content=text)
    return Entry(message, [{"role": "user", "parts": [part]}])


def _turn(contents: Sequence[Json]) -> Entry:
    parts = [part for content in contents for part in _parts(content)]
    message = Message(role="assistant", content=_text_of(parts))
    if written := list(filter(None, (_get(part, "functionCall") for part in parts))):
        calls = (ToolCall(each["name"], _get(each, "args"), each.get("id", "")) for each in written)
        message["tool_calls"] = [call.to_json() for call in calls]
    return Entry(message, contents)


GEMINI = Gemini()
