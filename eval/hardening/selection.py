"""Tries the candidates one after another, each on top of those that were kept."""

from collections.abc import Sequence
from typing import NamedTuple

from eval.hardening.candidates import CANDIDATES, Candidate
from eval.hardening.effects import Effect, Outcomes, is_right, repeats_a_write
from eval.hardening.trials import Trials
from eval.plan import Plan, PlannedEpisode
from openagent_jax.console import log
from sandbox.remedies.file import Remedies


class Tried(NamedTuple):
    id: str
    title: str
    is_kept: bool
    result: str


class Selection:
    def __init__(self, trials: Trials, plan: Plan, nothing: Remedies, budget: int) -> None:
        """`nothing` has no remedy, and only says which tools read. `budget` is in episodes."""
        self.chosen = nothing
        self.tried: list[Tried] = []
        self.spent = 0
        self.outcomes: Outcomes = {}  # under what is chosen so far
        self.mended: set[str] = set()  # the shifts under which that has gained
        self._trials = trials
        self._plan = plan
        self._budget = budget

    def run(self) -> None:
        log("Finding what fails without remedies")
        self.outcomes = self._play("none", self.chosen, list(self._plan.episodes.values()))
        for candidate in CANDIDATES:
            if shifts := self._failing_shifts(candidate):
                self._try(candidate, shifts)

    def _failing_shifts(self, candidate: Candidate) -> set[str]:
        """Those under which it has something to mend."""
        if candidate.remedies.hold_repeated_writes:
            return {each.shift for each in self.outcomes.values() if repeats_a_write(each)}
        failing = {each.shift for each in self.outcomes.values() if not is_right(each)}
        return set(filter(candidate.may_help, failing))

    def _try(self, candidate: Candidate, shifts: set[str]) -> None:
        """The other shifts are played only if it helps under its own."""
        if self.spent + len(self._plan.episodes) > self._budget:
            self.tried.append(Tried(*candidate[:2], False, "not tried, as --episodes ran out"))
            return
        log(f"Trying {candidate.id}")
        remedies = candidate.added_to(self.chosen)
        own = [each for key, each in self._plan.episodes.items() if key[0] in shifts]
        others = [each for key, each in self._plan.episodes.items() if key[0] not in shifts]
        before = {key: each for key, each in self.outcomes.items() if each.shift in shifts}
        after = self._play(candidate.id, remedies, own)
        effect = Effect.between(before, after)
        if effect.gain > 0 and not effect.objection:
            after = {**after, **self._play(candidate.id, remedies, others)}
            effect = Effect.between(self.outcomes, after)
        is_kept = effect.gain > 0 and not effect.objection
        if is_kept:
            self.chosen = remedies
            self.outcomes = after
            self.mended |= {pair[0].shift for pair in effect.pairs if Effect([pair], 0).gain > 0}
        self.tried.append(Tried(*candidate[:2], is_kept, _result(effect)))

    def _play(self, name: str, remedies: Remedies, episodes: Sequence[PlannedEpisode]) -> Outcomes:
        self.spent += len(episodes)
        return self._trials.play(f"tried/{name}", remedies, self._plan, episodes)


def _result(effect: Effect) -> str:
    if effect.objection or effect.gain <= 0:
        return f"dropped: {effect.objection or 'no gain'}"
    fewer = -effect.rise(repeats_a_write)
    writes = f", {fewer} fewer with a repeated write" if fewer > 0 else ""
    return f"kept: {effect.rise(is_right):+} episodes right{writes}"
