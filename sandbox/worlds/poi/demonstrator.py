"""The demonstrator: an agent that gets every task right from the messages alone.

It writes the training data, and proves that each condition is fair to an agent.
"""

import re
from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from openagent_jax.messages import Message
from sandbox.core.solver import route
from sandbox.protocols import markup
from sandbox.worlds.poi.reading import (
    Listing,
    is_passing,
    read_prompt,
    read_question,
    read_renewal,
    read_ticket,
    read_value,
)
from sandbox.worlds.poi.tools import endpoints


class _NoWayError(Exception):
    """No working tool is left for something that the task needs."""


class _Heard(NamedTuple):
    observation: str
    instead: Any  # the name that was called, if the call was not the one that it had written


def demonstrator(messages: Sequence[Message]) -> str:
    """The next turn in a conversation that it has led, but perhaps for the choice of a twin."""
    turns = _work(messages[0]["content"], messages[1]["content"])
    text = next(turns)
    for said, observation in zip(messages[2::2], messages[3::2], strict=False):
        written = said["content"] or ""
        other = None if written == text else markup.read_turn(written).call
        text = turns.send(_Heard(observation["content"], other and other.get("name")))
    return text


def write_answer(values: Sequence[str], divisor: float | None = None) -> str:
    """The last turn, which shows its working where values must be divided or added."""
    steps = []
    if divisor:
        quotients = [f"{float(value) / divisor:.1f}" for value in values]
        steps += [f"{v} / {divisor} = {q}" for v, q in zip(values, quotients, strict=True)]
        values = quotients
    result = values[0]
    if len(values) > 1:
        result = f"{sum(map(float, values)):.1f}"
        steps.append(f"{' + '.join(values)} = {result}")
    return "\n".join([*steps, markup.tagged("answer", result)])


def _work(prompt: str, question: str) -> Generator[str, _Heard, None]:
    """Yields each turn, and is sent each observation."""
    goal = read_question(question)
    if goal is None:
        yield markup.tagged("refuse", "The question does not say which place it means.")
        return
    kit = _Toolkit(prompt)
    want = "location" if goal.kind == "distance" else goal.asks
    try:
        values = []
        for fact in goal.facts:
            values.append((yield from kit.obtain(want, fact.key, [str(fact.value)])))
        if goal.kind == "distance":
            values = [(yield from kit.obtain("distance", "location", values))]
    except _NoWayError:
        yield markup.tagged("refuse", "A tool that this needs has failed, and none can replace it.")
        return
    yield write_answer(values, kit.factor if goal.list_price else None)


class _Toolkit:
    """The listed tools, as corrected by what their replies have shown."""

    def __init__(self, prompt: str) -> None:
        listings, self._call_key = read_prompt(prompt)
        self._prompt = prompt
        self._tools = list(listings)
        self._retried: set[str] = set()  # an error that comes twice will not pass
        self.factor: float | None = None  # of the last tool that worked

    def obtain(self, want: str, have: str, values: list[str]) -> Generator[str, _Heard, str]:
        while have != want:
            chain = route([tool.job for tool in self._tools], have, want)
            if chain is None:
                raise _NoWayError
            at = chain[0]
            observation, instead = yield self._call(self._tools[at], values)
            at = next((n for n, tool in enumerate(self._tools) if tool.name == instead), at)
            tool = self._tools[at]
            if tool.then and (ticket := read_ticket(observation)):
                name, key = tool.then
                observation, _ = yield markup.write_call(name, {key: ticket}, self._call_key)
            if value := read_value(observation, tool.job.gives):
                have = tool.job.gives
                values = [value]
                self.factor = tool.job.factor
            elif "401" in observation and (renewal := read_renewal(self._prompt)):
                yield markup.write_call(renewal, {}, self._call_key)
            elif modes := _other_modes(observation, tool):
                self._tools[at] = replace(tool, job=replace(tool.job, mode=modes[0]))
            elif is_passing(observation) and tool.name not in self._retried:
                self._retried.add(tool.name)
            else:
                del self._tools[at]
        return values[0]

    def _call(self, tool: Listing, values: list[str]) -> str:
        known: dict[str, Any] = {tool.job.takes: values[0], "mode": tool.job.mode}
        if tool.job.gives == "distance":
            known |= endpoints(*values)
        arguments = {name: known[meaning] for meaning, name in tool.parameters.items()}
        return markup.write_call(tool.name, arguments, self._call_key)


def _other_modes(observation: str, tool: Listing) -> list[int]:
    """A longer number is a status code, or that of a line."""
    numbers = re.findall(r"\b\d\d?\b", observation) if "mode" in observation.lower() else []
    return [int(number) for number in numbers if int(number) != tool.job.mode]
