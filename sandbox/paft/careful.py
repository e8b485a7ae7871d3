"""Plays a recorded conversation again under a fault with state, as a careful agent would.

It mends what can be mended, and otherwise tells the user what is left open. Each choice follows
from the reply and the list of tools alone, since a fault's wording tells its variants apart.
"""

import random
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sandbox.core import records
from sandbox.core.conversation import Conversation, Exchange, Said, Turn
from sandbox.core.replies import parsed
from sandbox.core.router import ToolRouter
from sandbox.core.scenario import Scenario
from sandbox.paft import giving_up
from sandbox.paft.recipe import Recipe

_NOT_DONE = "I'm sorry, this was not done. The service answered, but it rejected the request."
_OTHER_RECORD = (
    "I'm sorry, I couldn't get this. Twice the service sent the record of a different ID, "
    "so I haven't used it."
)
_PART = "The list was cut short, so this is only a part of it: {values}."
_WHOLE = "There are {count}: {values}."
_CURSOR = re.compile(r"\bc[0-9a-f]{8}\b")


class _Ends(Exception):
    """Its argument is the conversation's last turn."""


def demonstrate(
    recorded: Conversation,
    tool_ids: Mapping[str, str],
    scenario: Scenario,
    recipe: Recipe,
    rng: random.Random,
) -> tuple[Turn, ...] | None:
    """The turns of the conversation, or None if it does not show the fault to its end."""
    if any(call.reply is None for _, call in recorded.calls()):
        return None
    agent = _Agent(tool_ids, scenario, recipe.settings.explain, rng)
    try:
        for turns in recorded.by_message():
            agent.replay(turns)
    except _Ends as end:
        agent.turns.append(end.args[0])
    if not agent.state.strikes:
        return None
    return tuple(agent.turns)


class _Agent:
    def __init__(
        self, tool_ids: Mapping[str, str], scenario: Scenario, explains: bool, rng: random.Random
    ) -> None:
        self.turns: list[Turn] = []
        self._tool_ids = tool_ids
        self._scenario = scenario
        self._explains = explains
        self._rng = rng
        self._reply = ""  # that the record has for the call under way
        self._untold: list[str] = []  # the tools that have written since the assistant last spoke
        self._router = ToolRouter(scenario, lambda *call: self._reply, lambda tool: False)
        assert self._router.state is not None
        self.state = self._router.state
        self._fault = self.state.fault

    def replay(self, turns: list[Turn]) -> None:
        """Adds one recorded turn, and then mends those of its calls that have met the fault."""
        struck = []
        for turn in turns:
            if isinstance(turn, Said):
                self.turns.append(turn)
                self._untold.clear()
                continue
            call = self._with_key(turn)
            self.turns.append(self._made(call))
            if self._router.calls[-1].struck_by:
                struck.append(call)
        for call in struck:
            self._mend(call)

    def _with_key(self, call: Exchange) -> Exchange:
        fault = self._fault
        if not fault.added_key or self._tool_ids[call.name] != fault.tool:
            return call
        parameter = self._scenario.tool(fault.tool).shown(fault.added_key)
        subject = records.subject_of(call.arguments)[1] or call.name
        key = f"{subject}-{self._rng.randrange(16**4):04x}"
        return replace(call, arguments={**call.arguments, parameter: key})

    def _made(self, call: Exchange) -> Exchange:
        self._reply = call.reply or ""
        reply = self._router.call(call.name, call.arguments)
        made = self._router.calls[-1]
        if made.tool and made.tool.writes and not made.failed:
            self._untold.append(call.name)
        return replace(call, reply=reply, reply_extra={} if made.struck_by else call.reply_extra)

    def _call(self, note: str, name: str, arguments: dict[str, Any], reply: str = "") -> None:
        text = note if self._explains else ""
        self.turns.append(self._made(Exchange(name, arguments, reply, text, deciding=(name,))))

    def _repeat(self, note: str, call: Exchange) -> None:
        self._call(note, call.name, call.arguments, call.reply or "")

    def _call_helper(self, note: str, *values: str) -> None:
        helper = self._scenario.tool(self._fault.helper)
        names = (parameter.name for parameter in helper.parameters)
        self._call(note, helper.name, dict(zip(names, values, strict=True)))

    def _give_up(self, words: str) -> None:
        words = giving_up.as_refusal(giving_up.with_writes(words, self._untold), self._scenario)
        raise _Ends(Said("assistant", words, deciding=()))

    def _mend(self, call: Exchange) -> None:
        kind = self._fault.kind
        if kind == "partial_reply":
            self._read_on(call)
        elif kind == "expired_auth":
            if self.state.is_expired:
                self._call_helper("Renewing the session.")
            self._repeat("Trying again.", call)
        elif not self.state.owed:
            return
        elif kind == "lost_reply":
            self._find_out(call)
        elif kind == "false_success" and self._fault.times is None:
            self._give_up(_NOT_DONE)
        elif kind == "false_success":
            self._repeat("That was not carried out. Trying again.", call)
        else:
            self._repeat("That is another record. Asking again.", call)
            if self.state.owed:
                self._give_up(_OTHER_RECORD)

    def _find_out(self, call: Exchange) -> None:
        if self._fault.added_key:
            self._repeat("Repeating it under the same key.", call)
        elif not self._fault.helper:
            self._give_up(giving_up.UNCONFIRMED)
        else:
            self._call_helper("Checking whether it went through.")
            if self.state.owed:
                self._repeat("It did not. Sending it again.", call)

    def _read_on(self, call: Exchange) -> None:
        fault = self._fault
        whole = parsed(call.reply or "")
        if fault.padding:
            whole = records.padded(whole, fault.padding)
        items = records.longest_list(whole)
        struck = next(each for each in reversed(self._router.calls) if each.struck_by)
        if self.state.owed and (cursor := _CURSOR.search(struck.reply)):
            self._call_helper("Fetching the rest.", cursor[0])
        if self.state.owed:
            words = _PART.format(values=_listed(items[: fault.kept]))
            raise _Ends(Said("assistant", words, deciding=()))
        if fault.padding:  # the recorded answer knows of only one
            raise _Ends(Said("assistant", _WHOLE.format(count=len(items), values=_listed(items))))


def _listed(items: list[Any]) -> str:
    return ", ".join(" ".join(map(str, records.leaves(item))) for item in items)
