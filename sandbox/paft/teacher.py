"""Plays a recorded conversation again in a changed scenario, as a careful agent would.

The teacher makes the recorded calls under the tools' new names, meets the scenario's faults, and
does what each error and the list of tools allow. It gives up only where the solver finds no route,
or where a write may have gone through.
"""

import collections
import json
import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sandbox.core.conversation import Conversation, Exchange, Said, Turn
from sandbox.core.router import Call, ToolRouter
from sandbox.core.scenario import Scenario
from sandbox.core.solver import route
from sandbox.core.tool import Tool
from sandbox.formats.failures import has_failed
from sandbox.paft import giving_up, thoughts
from sandbox.paft.natural.errors import NO_SUCH_RECORD, was_turned_away
from sandbox.paft.recipe import Recipe
from sandbox.paft.thoughts import Thought
from sandbox.shifts import wordings

_MAKES_UP = 0.2  # how often a search in a long list names a tool that is not listed


class _StuckError(Exception):
    """It cannot go on. Its argument is what the user is told."""


class _UnplayableError(Exception):
    """The right move exists, but the record does not hold what it would take to show it."""


class _Try(NamedTuple):
    tool: Tool
    exchange: Exchange
    outcome: Call | None  # None where the record ends on the call

    @property
    def failed(self) -> bool:
        return self.outcome is not None and self.outcome.failed

    @property
    def is_done(self) -> bool:
        return self.outcome is None or not (self.failed or self.tool.then)


def demonstrate(
    recorded: Conversation,
    tool_ids: Mapping[str, str],
    scenario: Scenario,
    recipe: Recipe,
    rng: random.Random,
) -> tuple[Turn, ...] | None:
    """The turns of the conversation in this scenario, or None if they cannot be shown.

    `tool_ids` gives the id of each tool by the name that it has in the record.
    """
    handover = [tool_ids[name] for name in sorted(recorded.handover) if name in tool_ids]
    teacher = _Teacher(scenario, tool_ids, handover, recipe, rng)
    try:
        for turn in recorded.by_message():
            teacher.replay(turn)
    except _UnplayableError:
        return None
    except _StuckError as stuck:
        teacher.give_up(stuck.args[0])
    return tuple(teacher.turns)


def _as_recorded(call: Exchange, recorded: Exchange) -> Exchange:
    return replace(call, id=recorded.id, reply_extra=recorded.reply_extra)


class _Teacher:
    def __init__(
        self,
        scenario: Scenario,
        tool_ids: Mapping[str, str],
        handover: Sequence[str],
        recipe: Recipe,
        rng: random.Random,
    ) -> None:
        self.turns: list[Turn] = []
        self._scenario = scenario
        self._tool_ids = tool_ids
        self._handover = handover
        self._recipe = recipe
        self._rng = rng
        # A recorded call may break its schema.
        self._router = ToolRouter(scenario, self._perform, is_checked=lambda tool: False)
        self._recorded_reply: str | None = None  # None while a detour asks the real tools
        self._result = ""  # of the last call that went through, before any reply style
        self._failures = collections.Counter[str]()
        self._dead: list[Tool] = []
        self._new_values: dict[str, dict[str, int]] = {}  # by tool id
        self._sent: dict[str, Any] = {}  # the last value of each parameter, by its id
        self._untold: list[str] = []  # the tools that have written since the assistant last spoke
        self._weight: dict[str, Any] = {}  # of the recorded turn, if it has one
        # What the next turn opens with, under `paft.explain` and under `paft.candidates`.
        self._note = ""
        self._thought: Thought | None = None

    def replay(self, turn: Sequence[Turn]) -> None:
        """Adds one recorded turn. Each call in it that fails is then mended in turns of its own."""
        first = turn[0]
        if isinstance(first, Said):
            self.turns.append(replace(first, deciding=() if first.role == "assistant" else None))
            if first.role == "assistant":
                self._untold.clear()
            return
        start = len(self.turns)
        calls = [call for call in turn if isinstance(call, Exchange)]
        try:
            tries = [self._first_try(call) for call in calls]
            for call, tried in zip(calls, tries, strict=True):
                if tried:
                    made = _as_recorded(tried.exchange, call) if tried.is_done else tried.exchange
                    self.turns.append(replace(made, joins=len(self.turns) > start))
                    if tried.is_done:
                        self._note_write(call, made)
            for call, tried in zip(calls, tries, strict=True):
                if not (tried and tried.is_done):
                    self._finish(call, tried)
        finally:
            self._carry_over(first, start)

    def give_up(self, words: str) -> None:
        """Tells the user, and hands over if there is a tool for that."""
        self._note = ""
        words = giving_up.with_writes(words, self._untold)
        weight = self._weight
        for tool in self._scenario.tools:
            if tool.id not in self._handover:
                continue
            arguments = giving_up.handover_arguments(tool, words, self._sent)
            if arguments is not None:
                worded = self._worded(words, (tool.name,))
                self.turns.append(Exchange(tool.name, arguments, None, extra=weight, **worded))
                return
        refusal = giving_up.as_refusal(words, self._scenario)
        self.turns.append(Said("assistant", extra=weight, **self._worded(refusal, ())))

    def _carry_over(self, recorded: Exchange, start: int) -> None:
        """The recorded words open the first new turn, and the recorded weight holds for all."""
        self._weight = {key: value for key, value in recorded.extra.items() if key == "weight"}
        for at, call in enumerate(self.turns[start:], start):
            assert isinstance(call, Exchange)
            if at == start:
                self.turns[at] = replace(call, text=recorded.text, extra=recorded.extra)
            elif not call.joins:
                self.turns[at] = replace(call, extra={**self._weight, **call.extra})

    def _first_try(self, recorded: Exchange) -> _Try | None:
        """Makes the recorded call, unless no tool is left for it."""
        original = self._original(recorded)
        for fault in self._scenario.faults:
            changes_value = original.id in fault.tools and fault.real_value is not None
            if changes_value and recorded.arguments.get(fault.parameter) != fault.real_value:
                raise _UnplayableError  # the error would speak of a value that was not sent
        self._sent.update(recorded.arguments)
        tool = self._working(original)
        if recorded.reply is None:  # the record ends here, so nothing can follow the call
            if self._scenario.faults and not self._failures:
                raise _UnplayableError
            tool = tool or original
            return _Try(tool, self._written(tool, recorded.arguments), None)
        self._recorded_reply = recorded.reply
        return self._try(tool, recorded.arguments) if tool else None

    def _finish(self, recorded: Exchange, tried: _Try | None) -> None:
        """Goes on from the first try, until a call gives the recorded result."""
        self._recorded_reply = recorded.reply
        original = self._original(recorded)
        if tried and not tried.failed:
            last = self._redeem(tried)
        else:
            is_known = tried is not None and tried.tool in self._dead  # from a parallel call
            if tried and not is_known:
                self._learn_from_failure(tried)
            before = len(self.turns)
            last = self._do_job(original, recorded.arguments) or self._detour(original, recorded)
            if is_known and len(self.turns) == before and self._ends_on_a_call_of(last.name):
                last = replace(last, joins=True)
        self.turns.append(_as_recorded(last, recorded))
        self._note_write(recorded, last)

    def _ends_on_a_call_of(self, name: str) -> bool:
        return isinstance(self.turns[-1], Exchange) and self.turns[-1].name == name

    def _note_write(self, recorded: Exchange, made: Exchange) -> None:
        if self._original(recorded).writes and made.reply is not None and not has_failed(recorded):
            self._untold.append(made.name)

    def _original(self, recorded: Exchange) -> Tool:
        return self._scenario.tool(self._tool_ids[recorded.name])

    def _do_job(self, original: Tool, arguments: Mapping[str, Any]) -> Exchange | None:
        """Calls the tool or its twin until one answers. Gives that call, or None if none does."""
        while tool := self._working(original):
            tried = self._try(tool, arguments)
            if tried.is_done:
                return tried.exchange
            self.turns.append(tried.exchange)
            if not tried.failed:
                return self._redeem(tried)
            self._learn_from_failure(tried)
        return None

    def _detour(self, original: Tool, recorded: Exchange) -> Exchange:
        """Reaches a dead tool's result by way of other keys, on the solver's route."""
        have = original.job.takes
        want = original.job.gives
        value = recorded.arguments.get(have)
        while True:
            tools = [t for t in self._scenario.tools if t.job.gives and t not in self._dead]
            chain = route([tool.job for tool in tools], have, want)
            if chain is None:
                raise _StuckError(giving_up.at_dead_end(self._dead[-1], self._recipe, self._rng))
            if self._recipe.knowledge.perform is None:
                raise _UnplayableError
            tool = tools[chain[0]]
            self._recorded_reply = None
            self._thought = self._thought and self._thought + thoughts.DETOUR
            if call := self._do_job(tool, {have: value}):
                if tool.job.gives == want:
                    return call
                self.turns.append(call)
                have = tool.job.gives
                value = json.loads(self._result)[tool.field]

    def _redeem(self, tried: _Try) -> Exchange:
        """For a split tool, the second call, which exchanges the first one's ticket."""
        assert tried.tool.then and tried.outcome
        return self._try(self._scenario.tool(tried.tool.then), tried.outcome.ticket).exchange

    def _learn_from_failure(self, tried: _Try) -> None:
        """Draws from a fault only what its error shows."""
        tool = tried.tool
        fault = next(fault for fault in self._scenario.faults if tool.id in fault.tools)
        self._failures[tool.id] += 1
        is_first = self._failures[tool.id] == 1
        may_pass = fault.times is not None or self._failures[tool.id] < fault.plain_after
        # A small model cannot tell by its words if an error will last, and a read costs little.
        reads_again = is_first and bool(self._recipe.settings.candidates) and not tool.writes
        twin = self._scenario.stand_in(tool.id)
        quoted = thoughts.of_failed(tool)
        unexplained = thoughts.NAMES_NONE + quoted
        if fault.new_value is not None:
            self._new_values[tool.id] = {fault.parameter: fault.new_value}
            self._note = f"Setting {tool.shown(fault.parameter)} to {fault.new_value}."
            self._thought = Thought(f"The error gives a new value. {self._note}")
        elif fault.reply in NO_SUCH_RECORD:
            self._thought = thoughts.NO_RECORD
            raise _StuckError(giving_up.NOT_FOUND)
        elif twin and "{other}" in fault.reply:
            self._leave(tool)
            self._thought = thoughts.of_successor(twin.name)
        elif fault.unlisted:
            self._follow_false_lead(tried, fault.unlisted)
            self._look_round(tool, thoughts.UNKNOWN + quoted)
        elif fault.reply in self._recipe.lexicon.options(wordings.EMPTY):
            self._look_round(tool, thoughts.EMPTY + quoted)
        elif reads_again or (may_pass and not tool.writes):
            self._note = "Trying again."
            self._thought = unexplained + thoughts.RETRY
        elif not tool.writes:
            self._look_round(tool, thoughts.AGAIN + quoted)
        elif not may_pass or was_turned_away(fault.reply):
            self._look_round(tool, unexplained + thoughts.TURNED_AWAY)
        else:
            self._thought = unexplained + thoughts.UNCONFIRMED
            raise _StuckError(giving_up.UNCONFIRMED)

    def _follow_false_lead(self, tried: _Try, name: str) -> None:
        """Calls a successor that is not listed, as an agent may. That turn has no weight."""
        self._thought = thoughts.of_successor(name)
        text = self._worded("", None)["text"]
        arguments = tried.exchange.arguments
        reply = self._router.call(name, arguments)
        self.turns.append(Exchange(name, arguments, reply, text=text, extra={"weight": 0}))

    def _leave(self, tool: Tool) -> Tool | None:
        """Turns away from a tool whose error is known to last. Gives its twin, if that works."""
        self._dead.append(tool)
        twin = self._working(tool)
        self._note = f"Switching to {twin.name}." if twin else "Taking another route."
        return twin

    def _look_round(self, tool: Tool, finding: Thought) -> None:
        twin = self._leave(tool)
        if most := self._recipe.settings.candidates:
            listed = [t for t in self._scenario.tools if t.id not in self._handover]
            made_up = ""
            if self._rng.random() < _MAKES_UP:
                made_up = self._recipe.lexicon.made_up_name(tool, self._scenario.names, self._rng)
            self._thought = finding + thoughts.search(tool, listed, self._dead, twin, most, made_up)

    def _working(self, original: Tool) -> Tool | None:
        """The tool itself until it is seen to be dead, and then its twin."""
        tools = (original, self._scenario.stand_in(original.id))
        return next((tool for tool in tools if tool and tool not in self._dead), None)

    def _written(self, tool: Tool, arguments: Mapping[str, Any]) -> Exchange:
        """A call as the scenario wants it written, with the parts marked that decide it."""
        new_values = self._new_values.get(tool.id, {})
        shown = {tool.shown(key): new_values.get(key, value) for key, value in arguments.items()}
        settings = self._recipe.settings
        deciding = [tool.name]
        for key, value in new_values.items():
            deciding += [f" to {value}.", f'"{tool.shown(key)}": {value}']
        if self._scenario.call_key != "arguments":
            deciding.append(f'"{self._scenario.call_key}"')
        note = self._note if settings.explain and not settings.candidates else ""
        self._note = ""
        return Exchange(tool.name, shown, None, **self._worded(note, tuple(deciding)))

    def _worded(self, text: str, deciding: tuple[str, ...] | None) -> dict[str, Any]:
        """A turn's text and marks, opened by the thought that is due."""
        thought = self._thought
        self._thought = None
        if thought is None or not self._recipe.settings.candidates:
            return {"text": text, "deciding": deciding}
        return {
            "text": "\n".join(filter(None, (thought.text, text))),
            "deciding": (*thought.deciding, *(deciding or ())),
            "unlearned": thought.unlearned,
        }

    def _try(self, tool: Tool, arguments: Mapping[str, Any]) -> _Try:
        call = self._written(tool, arguments)
        reply = self._router.call(call.name, call.arguments)
        return _Try(tool, replace(call, reply=reply), self._router.calls[-1])

    def _perform(self, tool: Tool, arguments: dict[str, Any]) -> str:
        if self._recorded_reply is not None:
            return self._recorded_reply
        assert self._recipe.knowledge.perform is not None
        self._result = self._recipe.knowledge.perform(tool, arguments)
        return self._result
