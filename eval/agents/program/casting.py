"""Decides, as each conversation of a run begins, which task it is and what shift it gets."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from eval.agents.program.dialogue import Dialogue
from eval.agents.program.openings import Openings, words_of
from sandbox.formats.apis.api import Entry, Json, is_function
from sandbox.shifts.cases import Case


class Part(NamedTuple):
    """What a task's conversation is to play."""

    case: Case
    max_turns: int


def offers_tools(request: Json) -> bool:
    return any(map(is_function, request.get("tools") or ()))


def unshifted(request: Json, history: Sequence[Entry]) -> Dialogue | None:
    """Follows each conversation that has tools, and changes none."""
    return Dialogue(history, None, 0) if offers_tools(request) else None


class Casting:
    def __init__(self, openings: Openings, parts: Mapping[str, Part]) -> None:
        """A task that has no part is not shifted."""
        self.dialogues: dict[str, Dialogue] = {}  # by task
        self._openings = openings
        self._parts = parts

    def begin(self, request: Json, history: Sequence[Entry]) -> Dialogue | None:
        """If a program starts a task again, as after an error, its last attempt counts."""
        if not offers_tools(request):
            return None
        said = ({"role": entry.role, "content": entry.text} for entry in history)
        tasks = self._openings.tasks_for(words_of(said))
        if not tasks:
            return Dialogue(history, None, 0)
        task = next(filter(self._is_free, tasks), tasks[-1])
        case, max_turns = self._parts.get(task, (None, 0))
        self.dialogues[task] = Dialogue(history, case, max_turns)
        return self.dialogues[task]

    def _is_free(self, task: str) -> bool:
        return task not in self.dialogues or self.dialogues[task].never_began
