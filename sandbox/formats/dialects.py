"""Tells which format a log's row has, and turns it into rows in OpenAI's chat format."""

from collections.abc import Iterator
from typing import Any

from openagent_jax.messages import calls_of
from sandbox.formats.apis import ANTHROPIC, CHAT, RESPONSES
from sandbox.formats.apis.api import Api, Json, is_function
from sandbox.formats.apis.responses import input_items
from sandbox.formats.langchain import from_langchain, is_langchain_message
from sandbox.formats.rows import parse
from sandbox.formats.spans import is_span_row, span_rows

_ANTHROPIC_BLOCKS = ("tool_use", "tool_result", "redacted_thinking")
_CONVERTED = ("messages", "system", "input", "output", "instructions", "tools")


class ChatRows:
    """Converts the rows of one log, in order, since a row may go on from an earlier response."""

    def __init__(self) -> None:
        self.unanswered = 0  # requests whose row has no turn of the model's
        # By a response's id: the id before it, and the items that it added to the history.
        self._responses: dict[str, tuple[str | None, list[Json]]] = {}

    def of(self, row: Any) -> list[Any]:
        """The chat rows in a row. One that is in no other format is given back as it is."""
        try:
            return list(self._convert({"messages": row} if isinstance(row, list) else row))
        except (LookupError, TypeError, AttributeError) as error:
            lacking = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise ValueError(f"it does not have the shape of its format: {lacking}") from None

    def _convert(self, row: Any) -> Iterator[Any]:
        if not isinstance(row, dict) or "conversations" in row:
            yield row
        elif is_span_row(row):
            yield from span_rows(row)
        elif "request" in row and "messages" not in row:
            yield from self._pair(_body(row["request"]), _assembled(_body(row.get("response"))))
        elif _is_responses(row):
            response = row if isinstance(row.get("output"), list) else None
            yield _others(row) | self._from_responses(_as_request(row), response)
        elif any(map(is_langchain_message, _messages(row))):
            yield {
                **row,
                "messages": [
                    from_langchain(m) if is_langchain_message(m) else m for m in _messages(row)
                ],
            }
        elif _is_anthropic(row):
            yield _others(row) | _as_row(ANTHROPIC, {**row, "messages": _messages(row)}, None)
        else:
            yield row

    def _pair(self, request: Json, response: Json) -> Iterator[Json]:
        """A request that failed has no turn, and is logged again when it is repeated."""
        if "output" in response:
            yield self._from_responses(request, response)
        elif "choices" in response:
            messages = [*request["messages"], CHAT.turn(response).message]
            yield {"messages": messages, "tools": request.get("tools") or request.get("functions")}
        elif "content" in response:
            yield _as_row(ANTHROPIC, request, response)
        else:
            self.unanswered += 1

    def _from_responses(self, request: Json, response: Json | None) -> Json:
        previous = request.get("previous_response_id")
        items = input_items(request)
        whole = {**request, "input": [*self._items_up_to(previous), *items]}
        if response and (response_id := response.get("id")) and response_id not in self._responses:
            self._responses[response_id] = (previous, [*items, *response["output"]])
        return _as_row(RESPONSES, whole, response)

    def _items_up_to(self, response_id: str | None) -> list[Json]:
        stretches = []
        while response_id:
            if response_id not in self._responses:
                raise ValueError(f"it goes on from {response_id!r:.60}, which no earlier row holds")
            response_id, items = self._responses[response_id]
            stretches.append(items)
        return [item for items in reversed(stretches) for item in items]


def _assembled(response: Any) -> Json:
    """A response that was logged as the events of its stream, whole."""
    if not isinstance(response, list):
        return response
    kind = str(response[0].get("type"))
    api = ANTHROPIC if kind == "message_start" else RESPONSES if "response." in kind else CHAT
    return api.assemble(response)


def _body(logged: Any) -> Any:
    """A request's or a response's JSON, which a log may hold as text, or under `body`."""
    value = parse(logged) if isinstance(logged, str) else logged or {}
    return _body(value["body"]) if "body" in value else value


def _messages(row: Json) -> list[Any]:
    listed = row.get("messages")
    if isinstance(listed, str) and listed.lstrip().startswith("["):
        listed = parse(listed)
    return listed if isinstance(listed, list) else []


def _is_responses(row: Json) -> bool:
    if "messages" in row:
        return any(_type_of(item) == "function_call_output" for item in _messages(row))
    return isinstance(row.get("input"), list) or isinstance(row.get("output"), list)


def _as_request(row: Json) -> Json:
    return {**row, "input": _messages(row)} if "messages" in row else row


def _type_of(value: Any) -> Any:
    return value.get("type") if isinstance(value, dict) else None


def _is_anthropic(row: Json) -> bool:
    for message in _messages(row):
        content = message.get("content") if isinstance(message, dict) else None
        if isinstance(content, list) and any(_type_of(b) in _ANTHROPIC_BLOCKS for b in content):
            return True
    return False


def _others(row: Json) -> Json:
    return {key: value for key, value in row.items() if key not in _CONVERTED}


def _as_row(api: Api, request: Json, response: Json | None) -> Json:
    messages = [entry.message for entry in api.history(request)]
    if response:
        turn = api.turn(response).message
        if turn["content"] or calls_of(turn):
            messages.append(turn)
    tools = request.get("tools")
    if isinstance(tools, list):
        tools = list(filter(is_function, tools))
    return {"messages": messages, "tools": tools}
