"""Turns the rows of a log into rows in OpenAI's chat format, and counts what it leaves out."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from openagent_jax.excerpts import start_of
from openagent_jax.messages import Message, calls_of
from sandbox.formats.apis.api import Json, without
from sandbox.formats.logs import dialects
from sandbox.formats.logs.envelopes import decoded, envelope_of, is_other_step, response_key
from sandbox.formats.logs.spans import SpanReader, is_span_row

_CONVERTED = ("messages", "system", "input", "tools", "functions")


class ChatRows:
    """Converts one log. It sees the rows in order, since one may go on from an earlier response."""

    def __init__(self) -> None:
        self.omissions = Counter[str]()  # by the words that tell the user of each
        self._spans = SpanReader(self.omissions)
        # By a response's id: the id before it, and the items that it added to the history.
        self._responses: dict[str, tuple[str | None, list[Json]]] = {}

    def rewind(self) -> None:
        """For another reading. What the spans said of their calls is kept."""
        self.omissions.clear()
        self._responses.clear()

    def of(self, row: Any) -> list[Any]:
        """The chat rows in a row. One that is in no known format is given back as it is."""
        try:
            return list(self._convert({"messages": row} if isinstance(row, list) else row))
        except (LookupError, TypeError, AttributeError) as error:
            lacking = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise ValueError(f"it does not have the shape of its format: {lacking}") from None

    def _convert(self, row: Any) -> Iterator[Any]:
        if not isinstance(row, dict) or row.get("conversations"):
            yield row
        elif row.keys() == {"data", "meta"}:  # a page of Langfuse's API
            for observation in row["data"]:
                yield from self._convert(observation)
        elif is_span_row(row):
            yield from self._spans.rows(row)
        elif is_other_step(row):
            self.omissions["rows are no calls to a model, and are passed over"] += 1
        elif envelope := envelope_of(row):
            yield from self._answered(*envelope, others={})
        elif _is_request(row):
            yield from self._from_request(row)
        else:
            yield row

    def _from_request(self, row: Json) -> Iterator[Json]:
        """A row that is itself the request, or a whole conversation."""
        others = without(row, *_CONVERTED)
        if _is_responses(row):
            others.pop("instructions", None)
        key = response_key(row)
        history = _history(row) or []
        # Beside a finished conversation, anything but a model's message is a note to hand on.
        is_finished = bool(history) and history[-1].get("role") == "assistant"
        if key is None or (is_finished and not _is_message(row[key])):
            yield others | self._chat_row(row, [])
        else:
            del others[key]
            is_response = key == "output" and isinstance(row[key], list) and _is_responses(row)
            response = {"id": row.get("id"), "output": row[key]} if is_response else row[key]
            yield from self._answered(row, response, others)

    def _answered(self, request: Json, response: Any, others: Json) -> Iterator[Json]:
        """A request that failed has no turn, and is logged again when it is repeated."""
        added = dialects.response_items(response)
        if added is None:
            raise ValueError(
                f"its response has no shape that we know: {start_of(str(response), 80)}"
            )
        if not added:
            self.omissions["requests have no response, and are left out"] += 1
            return
        if (items := _history(request)) is None:
            raise ValueError("its request has no `messages` or `input`; log the requests' content")
        yield others | self._chat_row(request, added)
        if response_id := dialects.chained_id(response):
            stretch = (request.get("previous_response_id"), [*items, *added])
            self._responses.setdefault(response_id, stretch)

    def _chat_row(self, request: Json, added: list[Any]) -> Json:
        earlier = self._items_up_to(request.get("previous_response_id"))
        history = [*earlier, *(_history(request) or ())]
        if dialects.has_hosted_calls([*history, *added]):
            self.omissions[dialects.HOSTED_CALLS] += 1
        tools = request.get("functions") or request.get("tools")
        instructions = request.get("instructions") if _is_responses(request) else None
        return {
            "system": request.get("system") or instructions,
            "messages": _joined(dialects.chat_messages(history), dialects.chat_messages(added)),
            "tools": dialects.functions_of(tools, [*history, *added]),
        }

    def _items_up_to(self, response_id: str | None) -> list[Json]:
        stretches = []
        while response_id:
            if response_id not in self._responses:
                raise ValueError(
                    f"it goes on from {start_of(repr(response_id), 60)}, which no earlier row holds"
                )
            response_id, items = self._responses[response_id]
            stretches.append(items)
        return [item for items in reversed(stretches) for item in items]


def _history(request: Json) -> list[Any] | None:
    if isinstance(messages := decoded(request.get("messages")), list):
        return messages
    given = decoded(request.get("input"))
    if isinstance(given, list):
        return given
    if isinstance(given, dict) and "role" in given:
        return [given]
    text = request.get("input")
    return [{"role": "user", "content": text}] if isinstance(text, str) else None


def _is_request(row: Json) -> bool:
    """A row of two plain texts may be anything, such as an instruction's input and its label."""
    texts = (decoded(row.get(key)) for key in ("input", "output"))
    is_plain = "messages" not in row and all(isinstance(text, str | None) for text in texts)
    return not is_plain and _history(row) is not None


def _is_responses(request: Json) -> bool:
    return "messages" not in request or dialects.is_responses(_history(request) or [])


def _is_message(response: Any) -> bool:
    return not isinstance(response, str) and bool(dialects.response_items(response))


def _joined(history: list[Message], added: list[Message]) -> list[Message]:
    """Some loggers repeat the history in the response, or the response in the history."""
    added = [message for message in added if not _is_empty_turn(message)]
    if not added:
        return history
    before = list(map(_gist, history))
    after = list(map(_gist, added))
    if before[-len(after) :] == after:
        return history
    is_whole = len(after) > len(before) and set(before) <= set(after)
    return added if is_whole else [*history, *added]


def _is_empty_turn(message: Message) -> bool:
    return message.get("role") == "assistant" and not (message.get("content") or calls_of(message))


def _gist(message: Message) -> str:
    return str([message.get("role"), message.get("content") or "", message.get("tool_calls") or []])
