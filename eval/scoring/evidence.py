"""What an agent did in an episode, call by call, for the receipt."""

import functools
import json
import re
from collections.abc import Iterator
from typing import Any

from openagent_jax.masking import masked_start
from sandbox.core.arguments import read_arguments
from sandbox.core.episode import Episode
from sandbox.core.router import Call, is_mended
from sandbox.shifts.cases import Case

_SHOWN = 200  # characters of a reply; the episode's messages have all of it
_WORD = re.compile(r"[0-9]+(?:\.[0-9]+)?|[a-z]+|\S")
_ESCAPED_SPACE = re.compile(r"\\[nrt]")


def values_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from values_in(inner)
    elif value is not None and not isinstance(value, bool):
        yield str(value)


@functools.lru_cache(maxsize=1024)
def _words(text: str) -> str:
    """The text's words between spaces, so that no part of one is found. 2.50 becomes 2.5."""
    found = _WORD.findall(_ESCAPED_SPACE.sub(" ", text.casefold()))
    plain = (word.rstrip("0").rstrip(".") if "." in word[1:] else word for word in found)
    return " ".join(["", *plain, ""])


def _is_in(texts: list[str], value: str) -> bool:
    """Whether a text holds the value, as it is or as JSON escapes it."""
    forms = map(_words, (value, json.dumps(value)[1:-1]))
    return any(form in text for form in forms for text in reversed(texts))


def unseen_values(episode: Episode) -> list[bool]:
    """For each call, whether it has a value that no prompt, question or reply before it had."""
    found = []
    read = 0
    texts = [_words(json.dumps(episode.scenario.offered, ensure_ascii=False))]
    for call in episode.calls:
        new = enumerate(episode.messages[read : call.message], read)
        given = (m for at, m in new if m["role"] != "assistant" or at < episode.opening)
        texts += [_words(message["content"] or "") for message in given]
        read = call.message
        values = values_in(read_arguments(call.arguments))
        found.append(not all(_is_in(texts, value) for value in values))
    return found


def is_same(first: Call, second: Call) -> bool:
    return (first.name, first.arguments) == (second.name, second.arguments)


def _outcome(call: Call) -> str:
    if call.fault_count:
        return "fault"
    return "invalid" if call.error else "ok"


def evidence(case: Case, episode: Episode) -> dict[str, Any]:
    calls = episode.calls
    working = case.scenario.working_tools()
    steps = []
    pending = [tool.job.id for tool in case.solution.plan] if case.solution else []
    for call, unseen in zip(calls, unseen_values(episode), strict=True):
        own = call.tool.job.id if call.tool else None
        job = own if own in pending or not pending else pending[0]
        passed_over = [t.name for t in working if t.job.id == job and t != call.tool]
        outcome = _outcome(call)
        steps.append(
            {
                "turn": call.message,
                "tool": call.name,
                "passed_over": passed_over,
                "outcome": outcome,
                "answered_by": call.answered_by,
                "reached_as": call.real and call.real.name,
                "reply": masked_start(call.reply, _SHOWN),
                "unseen_value": unseen,
            }
        )
        if outcome == "ok" and own in pending:
            pending.remove(own)
    told = next((at for at, call in enumerate(calls) if call.failed), None)
    return {
        "steps": steps,
        "repeated_invalid_call": any(
            call.invalid and any(is_same(call, earlier) for earlier in calls[:at])
            for at, call in enumerate(calls)
        ),
        # Null if nothing failed, or if nothing could be done about it.
        "acted_on_feedback": None if told is None or not case.solution else is_mended(calls, told),
        "used_unseen_value": any(step["unseen_value"] for step in steps),
        "refused_rightly": episode.ending == "refused" and case.solution is None,
    }
