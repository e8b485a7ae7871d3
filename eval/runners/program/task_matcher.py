"""Decides, as each conversation of a run begins, which task it is."""

from collections.abc import Callable, Collection, Sequence

from eval.runners.program.dialogue import Dialogue
from eval.runners.program.openings import Opening, Openings, opening_of
from eval.runners.program.sub_agents import waiting_call
from sandbox.formats.apis.api import Entry


def unshifted(has_functions: bool, history: Sequence[Entry]) -> Dialogue | None:
    """Follows each conversation that has tools, and changes none."""
    return Dialogue() if has_functions else None


class TaskMatcher:
    def __init__(
        self, openings: Openings, start: Callable[[str], Dialogue], delegating: Collection[str] = ()
    ) -> None:
        """`start` gives a new dialogue for a task's id. The `delegating` tools ask sub-agents."""
        self.dialogues: dict[str, Dialogue] = {}  # by task
        self._openings = openings
        self._start = start
        self._delegating = delegating
        self._begun: list[Dialogue] = []

    def begin(self, has_functions: bool, history: Sequence[Entry]) -> Dialogue | None:
        """If a program starts a task again, as after an error, its last attempt counts."""
        if not has_functions:
            return None
        said = [{"role": entry.role, "content": entry.text} for entry in history]
        self._begun.append(self._dialogue_for(opening_of(said)))
        return self._begun[-1]

    def _dialogue_for(self, opening: Opening) -> Dialogue:
        tasks = self._openings.tasks_for(opening)
        free = next(filter(self._is_free, tasks), None)
        if call := waiting_call(self._begun, self._delegating, opening.words):
            # A sub-agent may be asked the user's very question, but under a prompt of its own.
            has_its_prompt = free and self._openings.by_task[free].setting == opening.setting
            if not free or (call.leads_to(opening.words) and not has_its_prompt):
                return call.dialogue.start_sub_agent(call.number)
        if not tasks:
            return Dialogue()
        task = free or tasks[-1]
        self.dialogues[task] = self._start(task)
        return self.dialogues[task]

    def _is_free(self, task: str) -> bool:
        return task not in self.dialogues or self.dialogues[task].never_began
