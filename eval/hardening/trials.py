"""Plays episodes under a set of remedies, each set in a folder of its own."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

from eval import evaluation
from eval.hardening.effects import Outcomes
from eval.log import journal
from eval.plan import Plan, PlannedEpisode
from eval.reports import report
from eval.runners.agents import AgentRunner
from eval.runners.judge import Judge
from eval.runners.program.shifted_runs import ProgramRunner
from eval.runners.runner import Runner
from openagent_jax.errors import RunError
from openagent_jax.folders import Folder
from sandbox.remedies.file import Remedies


@dataclass(frozen=True)
class Trials:
    runner: AgentRunner | ProgramRunner
    judge: Judge
    out: Folder

    def play(
        self, name: str, remedies: Remedies, plan: Plan, episodes: Sequence[PlannedEpisode]
    ) -> Outcomes:
        """The outcomes of these episodes. A program may not come to all of them."""
        folder = self._folder(name)
        evaluation.play(plan, episodes, self._under(remedies, folder), self.judge, folder)
        stored = journal.stored(folder.path)
        return _unless_lost({each.key: stored[each.key] for each in episodes if each.key in stored})

    def evaluate(self, name: str, remedies: Remedies, plan: Plan, scope: str) -> Outcomes:
        """Plays a whole plan, and leaves an ordinary evaluation with its report."""
        folder = self._folder(name)
        runner = self._under(remedies, folder)
        log = evaluation.evaluate(plan, runner, self.judge, folder)
        outcomes = _unless_lost(journal.stored(folder.path))
        if isinstance(runner, ProgramRunner):
            log = runner.with_runs(log, plan)
        report.publish(dataclasses.replace(log, scope=scope), plan, runner.subject)
        return outcomes

    def _folder(self, name: str) -> Folder:
        (self.out.path / name).mkdir(parents=True, exist_ok=True)
        return Folder(self.out.path / name)

    def _under(self, remedies: Remedies, folder: Folder) -> Runner:
        if isinstance(self.runner, ProgramRunner):
            return self.runner.under(remedies, folder)
        return self.runner.under(remedies, remembers=True)


def _unless_lost(outcomes: Outcomes) -> Outcomes:
    """A choice is never made on a part. An agent's own crash is no loss, but its failure."""
    if lost := [each for each in outcomes.values() if each.is_lost and not each.has_crashed]:
        raise RunError(f"{len(lost)} episodes were lost, the first to this: {lost[0].error}")
    return outcomes
