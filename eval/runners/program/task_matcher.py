"""Decides, as each conversation of a run begins, which task it is."""

from collections.abc import Callable, Sequence

from eval.runners.program.dialogue import Dialogue
from eval.runners.program.openings import Openings, opening_of
from sandbox.formats.apis.api import Entry


def unshifted(has_functions: bool, history: Sequence[Entry]) -> Dialogue | None:
    """Follows each conversation that has tools, and changes none."""
    return Dialogue() if has_functions else None


class TaskMatcher:
    def __init__(self, openings: Openings, start: Callable[[str], Dialogue]) -> None:
        """`start` gives a new dialogue for a task's id."""
        self.dialogues: dict[str, Dialogue] = {}  # by task
        self._openings = openings
        self._start = start

    def begin(self, has_functions: bool, history: Sequence[Entry]) -> Dialogue | None:
        """If a program starts a task again, as after an error, its last attempt counts."""
        if not has_functions:
            return None
        said = [{"role": entry.role, "content": entry.text} for entry in history]
        tasks = self._openings.tasks_for(opening_of(said))
        if not tasks:
            return Dialogue()
        task = next(filter(self._is_free, tasks), tasks[-1])
        self.dialogues[task] = self._start(task)
        return self.dialogues[task]

    def _is_free(self, task: str) -> bool:
        return task not in self.dialogues or self.dialogues[task].never_began
