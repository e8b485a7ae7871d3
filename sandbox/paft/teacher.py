"""Plays a recorded conversation again in a changed scenario, as a careful agent would.

The teacher makes the recorded calls under the tools' new names, meets the scenario's faults, and
does what each error and the list of tools allow. It refuses only where the solver finds no route.
"""

import collections
import json
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sandbox.core.conversation import Conversation, Exchange, Said, Turn
from sandbox.core.router import ToolRouter
from sandbox.core.scenario import Scenario
from sandbox.core.solver import route
from sandbox.core.tool import Tool
from sandbox.paft.recipe import Recipe
from sandbox.protocols import markup, rules


class _DeadEndError(Exception):
    """No working tool is left for a job. Its argument is the tool that failed last."""


class _UnplayableError(Exception):
    """The right move exists, but the record does not hold what it would take to show it."""


def refusal(failed: Tool, scenario: Scenario, recipe: Recipe, rng: random.Random) -> str:
    """The refusal that PAFT and GRPO teach. Under a user's own prompt, it has no tags."""
    text = recipe.lexicon.refusal(failed, rng)
    asks_for_tags = scenario.system is None or rules.REFUSAL_RULE in scenario.system
    if asks_for_tags or not scenario.protocol.plain_speech:
        return markup.tagged("refuse", text)
    return text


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
    teacher = _Teacher(scenario, tool_ids, recipe)
    try:
        for turn in _by_turn(recorded.turns):
            teacher.replay(turn)
    except _UnplayableError:
        return None
    except _DeadEndError as dead_end:
        text = refusal(dead_end.args[0], scenario, recipe, rng)
        teacher.turns.append(Said("assistant", text, deciding=()))
    asked = Said("user", recorded.question)
    return tuple(replace(t, text=scenario.question) if t == asked else t for t in teacher.turns)


def _by_turn(turns: Sequence[Turn]) -> Iterator[list[Turn]]:
    """Puts together the calls that were made in one turn."""
    together: list[Turn] = []
    for turn in turns:
        if together and not (isinstance(turn, Exchange) and turn.joins):
            yield together
            together = []
        together.append(turn)
    yield together


class _Teacher:
    def __init__(self, scenario: Scenario, tool_ids: Mapping[str, str], recipe: Recipe) -> None:
        self.turns: list[Turn] = []
        self._scenario = scenario
        self._tool_ids = tool_ids
        self._recipe = recipe
        # A recorded call may break its schema.
        self._router = ToolRouter(scenario, self._perform, is_checked=lambda tool: False)
        self._recorded_reply: str | None = None  # None while a detour asks the real tools
        self._result = ""  # of the last call that went through, before any reply style
        self._failures = collections.Counter[str]()
        self._dead: list[Tool] = []
        self._new_values: dict[str, dict[str, int]] = {}  # by tool id
        self._note = ""  # what the next call says about the last error

    def replay(self, turn: Sequence[Turn]) -> None:
        """Adds one recorded turn. Failed calls come before it, each in a turn of its own."""
        first = turn[0]
        if isinstance(first, Said):
            speaks = first.role == "assistant"
            self.turns.append(replace(first, deciding=() if speaks else None))
            return
        start = len(self.turns)
        try:
            made = [self._redo(call) for call in turn if isinstance(call, Exchange)]
            notes = " ".join(call.text for call in made if call.text)
            self.turns.append(replace(made[0], text=notes))
            self.turns += [replace(call, text="", joins=True) for call in made[1:]]
        finally:
            self._carry_over(first, start)

    def _carry_over(self, recorded: Exchange, start: int) -> None:
        """The recorded words open the first new turn, and the recorded weight holds for all."""
        weight = {key: value for key, value in recorded.extra.items() if key == "weight"}
        for at, call in enumerate(self.turns[start:], start):
            assert isinstance(call, Exchange)
            if at == start:
                self.turns[at] = replace(call, text=recorded.text, extra=recorded.extra)
            elif not call.joins:
                self.turns[at] = replace(call, extra=weight)

    def _redo(self, recorded: Exchange) -> Exchange:
        """The call that gives a recorded call's result in the end."""
        original = self._scenario.tool(self._tool_ids[recorded.name])
        for fault in self._scenario.faults:
            changes_value = original.id in fault.tools and fault.real_value is not None
            if changes_value and recorded.arguments.get(fault.parameter) != fault.real_value:
                raise _UnplayableError  # the error would speak of a value that was not sent
        if recorded.reply is None:  # the record ends here, so nothing can follow the call
            if self._scenario.faults and not self._failures:
                raise _UnplayableError
            last = self._written(self._working(original) or original, recorded.arguments)
        else:
            self._recorded_reply = recorded.reply
            last = self._do_job(original, recorded.arguments) or self._detour(original, recorded)
        return replace(last, id=recorded.id, reply_extra=recorded.reply_extra)

    def _do_job(self, original: Tool, arguments: Mapping[str, Any]) -> Exchange | None:
        """Calls the tool or its twin until one answers. Gives that call, or None if none does."""
        while tool := self._working(original):
            call = self._call(tool, arguments)
            if not self._router.calls[-1].failed:
                return self._redeem(tool, call)
            self.turns.append(call)
            self._learn_from_failure(tool)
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
                raise _DeadEndError(self._dead[-1])
            if self._recipe.knowledge.perform is None:
                raise _UnplayableError
            tool = tools[chain[0]]
            self._recorded_reply = None
            if call := self._do_job(tool, {have: value}):
                if tool.job.gives == want:
                    return call
                self.turns.append(call)
                have = tool.job.gives
                value = json.loads(self._result)[tool.field]

    def _redeem(self, tool: Tool, call: Exchange) -> Exchange:
        """For a split tool, the second call, which exchanges the first one's ticket."""
        if tool.then is None:
            return call
        self.turns.append(call)
        return self._call(self._scenario.tool(tool.then), self._router.calls[-1].ticket)

    def _learn_from_failure(self, tool: Tool) -> None:
        """Draws from a fault only what its error shows."""
        fault = next(fault for fault in self._scenario.faults if tool.id in fault.tools)
        self._failures[tool.id] += 1
        if fault.new_value is not None:
            self._new_values[tool.id] = {fault.parameter: fault.new_value}
            self._note = f"Setting {tool.shown(fault.parameter)} to {fault.new_value}."
        elif fault.times is not None or self._failures[tool.id] < fault.plain_after:
            self._note = "Trying again."
        else:
            self._dead.append(tool)
            twin = self._working(tool)
            self._note = f"Switching to {twin.name}." if twin else "Taking another route."

    def _working(self, original: Tool) -> Tool | None:
        """The tool itself until it is seen to be dead, and then its twin."""
        tools = (original, self._scenario.stand_in(original.id))
        return next((tool for tool in tools if tool and tool not in self._dead), None)

    def _written(self, tool: Tool, arguments: Mapping[str, Any]) -> Exchange:
        """A call as the scenario wants it written, with the parts marked that decide it."""
        new_values = self._new_values.get(tool.id, {})
        shown = {tool.shown(key): new_values.get(key, value) for key, value in arguments.items()}
        deciding = [tool.name]
        for key, value in new_values.items():
            deciding += [f" to {value}.", f'"{tool.shown(key)}": {value}']
        if self._scenario.call_key != "arguments":
            deciding.append(f'"{self._scenario.call_key}"')
        note = self._note if self._recipe.settings.explain else ""
        self._note = ""
        return Exchange(tool.name, shown, None, note, deciding=tuple(deciding))

    def _call(self, tool: Tool, arguments: Mapping[str, Any]) -> Exchange:
        call = self._written(tool, arguments)
        return replace(call, reply=self._router.call(call.name, call.arguments))

    def _perform(self, tool: Tool, arguments: dict[str, Any]) -> str:
        if self._recorded_reply is not None:
            return self._recorded_reply
        assert self._recipe.knowledge.perform is not None
        self._result = self._recipe.knowledge.perform(tool, arguments)
        return self._result
