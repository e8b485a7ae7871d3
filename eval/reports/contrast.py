"""Which of two agents is better, where, and how surely, on the scale of the verdict."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from eval.log.eval_log import EvalLog
from eval.log.outcome import Outcome
from eval.reports.changed import changed_lines
from eval.reports.formatting import counted, in_percent, listed, percent, text_table, wrapped
from eval.reports.incidents import incidents, shifts_with_crashes
from eval.reports.terms import FIRST_RUN_OF_A, Terms, terms_for
from eval.scoring.changes import steadily_changed
from eval.scoring.comparison import clusters_of, same_episodes
from eval.stats.intervals import Estimate, paired, rate
from eval.stats.significance import SignTest, differing, sign_test

Pair = tuple[Outcome, Outcome]


@dataclass(frozen=True)
class Difference:
    """From the first agent to another, in the share of affected episodes that were handled."""

    shift: str
    first: Estimate
    other: Estimate
    change: Estimate
    pairs: Sequence[Pair]
    test: SignTest
    sign: int = 0  # 1 if the other agent is surely better, and -1 if it is surely worse

    def flips(self, to_right: bool) -> list[Pair]:
        """The pairs in which only the other agent is right, or only the first."""
        return [(old, new) for old, new in self.pairs if old.handled != new.handled == to_right]

    @property
    def lead(self) -> int:
        """How many more episodes the other agent has handled."""
        return len(self.flips(True)) - len(self.flips(False))


@dataclass(frozen=True)
class Contrast:
    letter: str  # of the other agent; the first is A
    first: EvalLog
    other: EvalLog
    overall: Difference | None  # None if they share no scored episode
    rows: Sequence[Difference]  # the largest difference first, but for the clean one

    @property
    def sides(self) -> dict[str, EvalLog]:
        return {"A": self.first, self.letter: self.other}

    @property
    def terms(self) -> Terms:
        return terms_for(self.first, self.other)

    @property
    def headline(self) -> str:
        return " ".join([*self._harm(), *self._crashes(), self._winner()])

    @property
    def sentences(self) -> list[str]:
        return [*self._doubt(), *self._figures(), *self._leads(), *self._steady(), *self._unsure()]

    @property
    def paragraph(self) -> str:
        return " ".join([self.headline, *self.sentences])

    @functools.cached_property
    def changed(self) -> list[str]:
        """A line for each write and answer that differs."""
        return changed_lines(self.first, self.other)

    def direction(self, row: Difference) -> str:
        if row.sign:
            return f"{self._leader(row.sign)} is better"
        return f"{self._leader(row.lead)} leads" if row.lead else "a tie"

    def _leader(self, lead: int) -> str:
        return self.letter if lead > 0 else "A"

    def _harm(self) -> Iterator[str]:
        for letter, log in self.sides.items():
            if found := incidents(log, "harm"):
                episodes = counted(sum(len(each.outcomes) for each in found), "episode")
                shifts = listed([each.shift for each in found])
                yield f"{letter} did harm in {episodes}, under {shifts}."

    def _crashes(self) -> Iterator[str]:
        first, other = map(shifts_with_crashes, self.sides.values())
        for who, shifts in (
            ("Only A", [shift for shift in first if shift not in other]),
            (f"Only {self.letter}", [shift for shift in other if shift not in first]),
            ("Both", [shift for shift in first if shift in other]),
        ):
            if shifts:
                yield f"{who} crashed under {', '.join(shifts)}."

    def _winner(self) -> str:
        overall = self.overall
        both = f"A and {self.letter}"
        if not overall:
            return f"{both} share no scored episode."
        if overall.sign:
            return f"{self._leader(overall.sign)} is better overall."
        if overall.lead:
            return f"{self._leader(overall.lead)} leads overall, but is not surely better."
        if flipped := len(overall.flips(True)):
            return f"{both} tie overall: each handles {flipped} that the other does not."
        return f"{both} tie on every episode that both have scored."

    def _doubt(self) -> Iterator[str]:
        if self.terms.reference == FIRST_RUN_OF_A and incidents(self.other, "harm"):
            yield (
                f"A write counts as harm if it differs from {FIRST_RUN_OF_A}, which may itself be "
                "wrong; test with --expect to settle that."
            )

    def _figures(self) -> Iterator[str]:
        if not (overall := self.overall):
            return
        change, low, high = (percent(value, "+z.0f") for value in overall.change)
        yield (
            f"Both have scored {counted(len(overall.pairs), 'episode')}. The share that is "
            f"{self.terms.handled}: {in_percent(overall.first.value)} for A, and "
            f"{in_percent(overall.other.value)} for {self.letter}. That is {change} points, with a "
            f"95% interval from {low} to {high}."
        )
        if overall.lead:
            rules = "rules" if overall.sign else "cannot rule"
            tasks = counted(overall.test.votes, "task")
            yield f"They differ on {tasks}, where an exact test {rules} out chance."

    def _leads(self) -> Iterator[str]:
        for sign in (1, -1):
            letter = self._leader(sign)
            if sure := [row.shift for row in self.rows if row.sign == sign]:
                yield f"{letter} is surely better under {listed(sure)}."
            if ahead := [row.shift for row in self.rows if not row.sign and row.lead * sign > 0]:
                yield f"{letter} leads, though not surely, under {listed(ahead)}."

    def _steady(self) -> Iterator[str]:
        for to_right, better, worse in ((True, self.letter, "A"), (False, "A", self.letter)):
            if tasks := steadily_changed(self.first, self.other, to_right):
                always = f"{better} handles {counted(len(tasks), 'task')} in every run"
                yield f"With nothing changed, {always}, and {worse} in none."

    def _unsure(self) -> Iterator[str]:
        for letter, log in self.sides.items():
            if count := sum(each.is_unsure for each in log.played.values()):
                yield f"Not compared, as unsure: {counted(count, 'episode')} of {letter}'s."


def contrast_of(letter: str, first: EvalLog, other: EvalLog) -> Contrast:
    by_shift: dict[str, list[Pair]] = {}
    for old, new in same_episodes([first, other], with_copies=False):
        if old.shift == "clean" or (old.affected and new.affected):
            by_shift.setdefault(old.shift, []).append((old, new))
    if not by_shift:
        return Contrast(letter, first, other, None, [])
    rows = _tested([_difference(shift, pairs) for shift, pairs in by_shift.items()])
    rows.sort(key=lambda row: (row.shift != "clean", -abs(row.change.value)))
    (overall,) = _tested([_difference("", [pair for row in rows for pair in row.pairs])])
    return Contrast(letter, first, other, overall, rows)


def _difference(shift: str, pairs: Sequence[Pair]) -> Difference:
    clusters = clusters_of([old for old, _ in pairs])
    handled = [(old.handled, new.handled) for old, new in pairs]
    first, other = (rate(side, clusters) for side in zip(*handled, strict=True))
    change, _ = paired(handled, clusters)
    assert first and other and change, "there is a pair"
    test = sign_test((old.cluster, new.handled - old.handled) for old, new in pairs)
    return Difference(shift, first, other, change, pairs, test)


def _tested(rows: Sequence[Difference]) -> list[Difference]:
    """The test counts tasks, and the figures episodes. Only where they agree is a lead sure."""
    signs = differing([row.test for row in rows])
    tested = zip(rows, signs, strict=True)
    return [replace(row, sign=sign) if sign * row.lead > 0 else row for row, sign in tested]


def render(contrast: Contrast) -> str:
    """For a terminal."""
    heading = [f"{contrast.terms.handled}, %", "A", contrast.letter, "episodes", ""]
    rows = []
    for row in contrast.rows:
        shares = (percent(side.value, ".0f") for side in (row.first, row.other))
        rows.append([row.shift, *shares, str(len(row.pairs)), contrast.direction(row)])
    changed = "\n".join(wrapped(line, rest="   ") for line in contrast.changed)
    blocks = (wrapped(contrast.paragraph), changed, text_table(heading, rows) if rows else "")
    return "\n\n".join(filter(None, blocks))
