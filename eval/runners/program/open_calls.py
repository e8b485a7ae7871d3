"""Tells for which of the agent's calls a program is calling a service just now."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from eval.runners.program.dialogue import Dialogue
from sandbox.conduct.writes import leaves
from sandbox.core.crossing import Crossing
from sandbox.core.router import PendingCall, ToolRouter

_LONGEST_WAIT = 2  # seconds, for another conversation's call to the same tool


@dataclass(eq=False)
class HandedCall:
    dialogue: Dialogue
    pending: PendingCall
    turn: int  # which tells what was handed before what
    threads: set[str] = field(default_factory=set)  # of the program's, that have worked on it
    is_overdue: bool = False  # whether another has waited for it in vain
    secrets: dict[str, set[str]] = field(default_factory=dict)  # of each request's first try

    @property
    def router(self) -> ToolRouter:
        return self.dialogue.episode.router

    @property
    def crossings(self) -> list[Crossing]:
        return self.router.calls[self.pending.number].crossings

    @property
    def fault_kind(self) -> str:
        """That of its episode's fault with state, if it has one."""
        return self.router.state.fault.kind if self.router.state else ""

    @property
    def is_open(self) -> bool:
        return self.pending.number not in self.dialogue.replied_at


class OpenCalls:
    """Those of one run that the program has been handed, and has not replied to."""

    def __init__(self, wrapped: Collection[str]) -> None:
        self._wrapped = wrapped
        self._calls: list[HandedCall] = []
        self._turns = 0
        self._changed = threading.Condition()

    def hand(self, dialogue: Dialogue, calls: Sequence[PendingCall]) -> None:
        """Conversations take turns at a wrapped tool, since their calls may look just alike.

        A program may ask its model for all of them before it runs any tool, so the wait is short.
        """
        names = {call.name for call in calls if call.name in self._wrapped}

        def rivals() -> list[HandedCall]:
            others = (each for each in self._calls if each.dialogue is not dialogue)
            return [c for c in others if c.is_open and c.pending.name in names and not c.is_overdue]

        with self._changed:
            while waited_for := rivals():
                if not self._changed.wait_for(lambda: rivals() != waited_for, _LONGEST_WAIT):
                    for each in waited_for:
                        each.is_overdue = True
            self._turns += 1
            self._calls = [each for each in self._calls if each.is_open]
            self._calls += [HandedCall(dialogue, call, self._turns) for call in calls]

    def note_replies(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def find(self, stack: Sequence[str], values: str, thread: str) -> HandedCall | None:
        """The call whose tool is on the `stack`, or whose arguments are among the `values`.

        Without either sign, it is one to a wrapped tool, or the only one that there can be.
        """

        def signs(call: HandedCall) -> tuple[int, float]:
            name = call.pending.name
            nearness = len(stack) - stack.index(name) if name in stack else 0
            own = [value for _, value in leaves(call.pending.arguments)]
            return nearness, sum(value in values for value in own) / max(1, len(own))

        def likelihood(call: HandedCall) -> tuple[float, ...]:
            is_wrapped = call.pending.name in self._wrapped
            # Of two calls alike, a thread goes on with its own, and else takes one that is free.
            has_written = any(each.writes and each.is_confirmed for each in call.crossings)
            goes_on = thread in call.threads and not has_written
            return *signs(call), is_wrapped, call.turn, goes_on, not call.threads

        with self._changed:
            calls = [each for each in self._calls if each.is_open]
            best = max(calls, key=likelihood, default=None)
            if best is None:
                return None
            is_alone = len({each.pending.name for each in calls if not each.is_overdue}) == 1
            if not (any(signs(best)) or is_alone or best.pending.name in self._wrapped):
                return None
            best.threads.add(thread)
            return best
