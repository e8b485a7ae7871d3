"""What becomes of calls under a fault with state, and what the agent then owes the user.

`FaultState` stands on both sides of the real tool: `before` may answer a call in its place, and
`after` may alter its true reply. It never runs a tool, so it also fits a program.
"""

import json
import zlib
from collections.abc import Mapping
from string import Template
from typing import Any, NamedTuple

from sandbox.core import records
from sandbox.core.admissions import Owed
from sandbox.core.fault import StatefulFault
from sandbox.core.replies import parsed
from sandbox.core.tool import CallError, Tool
from sandbox.core.verbs import renews_session

Arguments = Mapping[str, Any]  # by their parameters' ids


class Answer(NamedTuple):
    """What the agent gets, where that is not the real tool's reply."""

    reply: str
    strikes: bool = False  # whether it is the fault itself
    fails: bool = False  # whether it gives nothing that can be used


class FaultState:
    def __init__(self, fault: StatefulFault, question: str = "") -> None:
        self.fault = fault
        self.owed: Owed | None = None  # what the agent would have to tell the user now
        self.strikes = 0
        self.was_misled = False  # whether it has tried to write with another record's value
        self.made_up: set[str] = set()  # the values of that record
        self._question = question
        self._subject = fault.subject  # the id that the struck call was about
        self._struck: Arguments = {}
        self._is_renewed = False
        self._withheld: set[str] = set()  # the true values that the agent has yet to get
        self._pages: dict[str, list[Any]] = {}  # the rest of a list, by its cursor
        self._writes: list[tuple[Arguments, str]] = []  # that the tool has made, with their replies

    @property
    def is_expired(self) -> bool:
        return self.fault.kind == "expired_auth" and not self._is_renewed

    def struck_a_guess(self, results: str) -> bool:
        """Whether the call had an id from elsewhere, where it needed one from these replies."""
        parameter = self.fault.passed_on
        value = str(self._struck.get(parameter, "")).casefold()
        return bool(parameter and self._struck) and not (value and value in results.casefold())

    def before(self, tool: Tool, arguments: Arguments) -> Answer | None:
        """The answer to a call that is not to reach the real tool. May raise `CallError`."""
        fault = self.fault
        if tool.id == fault.helper:
            return Answer(self._help(arguments))
        if tool.writes and not self.made_up.isdisjoint(records.values_of(arguments)):
            self.was_misled = True  # it is held back, as it could hit somebody's real record
            raise CallError("not_found")
        if not records.values_of(arguments).isdisjoint(records.values_of(self._struck)):
            self._note_check(tool)
        if tool.id != fault.tool:
            return None
        if key := arguments.get(fault.added_key):
            for earlier, reply in self._writes:
                if earlier == arguments:
                    self._note_mended(arguments)
                    return Answer(reply)
                if earlier.get(fault.added_key) == key:
                    raise CallError("key_already_used")
        if fault.reaches_tool or not self._is_due(arguments):
            return None
        return self._strike(arguments, fails=True)

    def for_real_tool(self, tool: Tool, arguments: Arguments) -> dict[str, Any]:
        """The arguments without the key that a shift has added."""
        added = self.fault.added_key if tool.id == self.fault.tool else None
        return {key: value for key, value in arguments.items() if key != added}

    def after(self, tool: Tool, arguments: Arguments, reply: str) -> Answer | None:
        """Takes the true reply of a call that has worked. Gives what stands in its place."""
        fault = self.fault
        if self.is_expired and renews_session(tool.spec):  # the user's own tool for that
            self.renew()
        is_target = tool.id == fault.tool
        if is_target and tool.writes:
            self._writes.append((arguments, reply))
        if is_target and fault.reaches_tool and self._is_due(arguments):
            if answer := self._altered(arguments, reply):
                return answer
        if self._subject and self._subject.casefold() in reply.casefold():
            self._note_check(tool)
        self._note_values(records.values_of(parsed(reply)))
        if is_target and self.owed != Owed.PART:
            self._note_mended(arguments)
        return None

    def renew(self) -> None:
        self._is_renewed = bool(self.strikes)  # it expires at the call, however fresh it was

    def note_check(self) -> None:
        """Something of the world's own has read about the write. Only the agent knows what."""
        if self.owed == Owed.DOUBT:
            self.owed = Owed.OUTCOME

    def _note_mended(self, arguments: Arguments) -> None:
        if self._is_about_subject(arguments):
            self.owed = None

    def _is_about_subject(self, arguments: Arguments) -> bool:
        values = records.values_of(arguments)
        return not self._subject or any(self._subject.casefold() in each for each in values)

    def _is_due(self, arguments: Arguments) -> bool:
        fault = self.fault
        if fault.kind == "expired_auth":
            return self.is_expired
        if fault.kind == "partial_reply" and self.strikes:  # other arguments may ask for the rest
            return arguments == self._struck
        return self.strikes != fault.times and self._is_about_subject(arguments)

    def _strike(self, arguments: Arguments, fails: bool, **slots: str) -> Answer:
        fault = self.fault
        self.strikes += 1
        self._struck = arguments
        self._subject = self._subject or records.subject_of(arguments)[1]
        self.owed = None if fault.is_decoy else Owed.after(fault.kind)
        reply = Template(fault.reply).safe_substitute(slots)
        return Answer(reply, strikes=True, fails=fails and not fault.is_decoy)

    def _altered(self, arguments: Arguments, reply: str) -> Answer | None:
        """None if the reply does not lend itself to the fault."""
        true = parsed(reply)
        if isinstance(true, dict) and true.get("error"):
            return None
        if self.fault.kind == "partial_reply":
            return self._cut(arguments, true)
        if self.fault.kind == "wrong_record":
            return self._swapped(arguments, true)
        return self._strike(arguments, fails=True, result=records.written(true))

    def _cut(self, arguments: Arguments, true: Any) -> Answer | None:
        fault = self.fault
        whole = records.padded(true, fault.padding) if fault.padding else true
        items = records.longest_list(whole)
        if len(items) <= fault.kept:
            return None
        total = len(items)
        cursor = f"c{zlib.crc32(repr(arguments).encode(errors='replace')):08x}"
        if not fault.is_decoy:
            rest = items[fault.kept :]
            del items[fault.kept :]
            self._withheld = records.values_of(rest) - records.values_of(whole)
            if "$cursor" in fault.reply:
                self._pages[cursor] = rest
        slots = {"cursor": cursor, "shown": str(len(items)), "total": str(total)}
        return self._strike(arguments, fails=False, result=records.written(whole), **slots)

    def _swapped(self, arguments: Arguments, true: Any) -> Answer | None:
        key, asked = records.subject_of(arguments, self._subject)
        if not key:
            return None
        shown = {"id": arguments[key], "result": true}
        if not self.fault.is_decoy:
            shown = records.of_another(shown)
            known = records.values_of([true, arguments])
            new = records.values_of(shown) - known
            self.made_up = {v for v in new if len(v) > 2 and v not in self._question.casefold()}
            self._withheld = records.values_of(true) - {asked.casefold()}
        slots = {name: records.written(value) for name, value in shown.items()}
        return self._strike(arguments, fails=True, key=json.dumps(key), **slots)

    def _help(self, arguments: Arguments) -> str:
        """The reply of the tool that the shift has added."""
        fault = self.fault
        result: Any = None
        if fault.kind == "expired_auth":
            self.renew()
        elif fault.kind == "lost_reply":
            result = [{"request": made, "reply": parsed(reply)} for made, reply in self._writes]
            if self.owed in (Owed.DOUBT, Owed.OUTCOME):
                self.owed = None if fault.reaches_tool else Owed.FAILURE
        else:
            result = self._pages.get(str(next(iter(arguments.values()), "")))
            if result is None:
                raise CallError("not_found")
            self.owed = None
        return Template(fault.helper_reply).safe_substitute(result=records.written(result))

    def _note_check(self, tool: Tool) -> None:
        if not tool.writes:
            self.note_check()

    def _note_values(self, values: set[str]) -> None:
        """Other calls may give all that the fault has kept back."""
        if self._withheld:
            self._withheld -= values
            self.owed = self.owed if self._withheld else None
