"""Which of two agents is better, where, and how surely, on the scale of the verdict."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from eval.log import journal
from eval.log.eval_log import EvalLog
from eval.log.outcome import Outcome
from eval.reports import transcripts
from eval.reports.formatting import counted, percent, text_table, wrapped
from eval.reports.pages import page
from eval.scoring.comparison import clusters_of, same_episodes, unpaired
from eval.scoring.pooling import sure_sign
from eval.stats.intervals import Estimate, effective_count, paired_at, rate
from sandbox.shifts.conditions import find_shift

_NAMED = 4  # shifts, in a sentence
_KINDS = {"worse": "Only A is right", "better": "Only the other is right"}


@dataclass(frozen=True)
class Difference:
    """From the first agent to another, in the share of affected episodes handled rightly."""

    shift: str
    first: Estimate
    other: Estimate
    change: Estimate
    pairs: Sequence[tuple[Outcome, Outcome]]
    sign: int  # 1 if the other agent is surely better, -1 if it is surely worse, and else 0

    def flips(self, to_right: bool) -> list[tuple[Outcome, Outcome]]:
        """The pairs in which only the other agent is right, or only the first."""
        return [(old, new) for old, new in self.pairs if old.handled != new.handled == to_right]


@dataclass(frozen=True)
class Contrast:
    letter: str  # of the other agent; the first is A
    overall: Difference
    rows: Sequence[Difference]  # the largest difference first, but for the clean one
    unpaired: int  # affected episodes that only one of the two has

    @property
    def headline(self) -> str:
        if self.overall.sign:
            return f"{self.letter if self.overall.sign > 0 else 'A'} is better overall."
        if not any(old.handled != new.handled for old, new in self.overall.pairs):
            return f"Of the episodes that both played, A and {self.letter} are right on the same."
        return f"Overall, neither A nor {self.letter} is surely better."

    @property
    def sentences(self) -> Iterator[str]:
        overall = self.overall
        change, low, high = (f"{100 * value:+z.0f}" for value in overall.change)
        yield (
            f"Of {counted(len(overall.pairs), 'episode')} that both played, A handles "
            f"{overall.first.value:.0%} rightly and {self.letter} {overall.other.value:.0%}: "
            f"{change} points, with a 95% interval from {low} to {high}."
        )
        for sign, letter in ((1, self.letter), (-1, "A")):
            if shifts := [row.shift for row in self.rows if row.sign == sign]:
                more = f" and {len(shifts) - _NAMED} more" if shifts[_NAMED:] else ""
                yield f"{letter} is surely better under {', '.join(shifts[:_NAMED])}{more}."
        if self.unpaired:
            yield f"{counted(self.unpaired, 'episode')} that only one played are not compared."

    @property
    def paragraph(self) -> str:
        return " ".join([self.headline, *self.sentences])

    def direction(self, row: Difference) -> str:
        if row.sign:
            return f"{self.letter if row.sign > 0 else 'A'} is better"
        return "unclear" if row.flips(True) or row.flips(False) else "the same"


def contrasts(logs: Mapping[str, EvalLog]) -> list[Contrast]:
    """Each evaluation, by its letter, against A. One that shares no scored episode has none."""
    found = []
    for letter, other in list(logs.items())[1:]:
        by_shift: dict[str, list[tuple[Outcome, Outcome]]] = {}
        for old, new in same_episodes([logs["A"], other], with_copies=False):
            if old.shift == "clean" or (old.affected and new.affected):
                by_shift.setdefault(old.shift, []).append((old, new))
        if by_shift:
            rows = [_difference(shift, pairs, len(by_shift)) for shift, pairs in by_shift.items()]
            rows.sort(key=lambda row: (row.shift != "clean", -abs(row.change.value)))
            overall = _difference("", [pair for pairs in by_shift.values() for pair in pairs], 1)
            found.append(Contrast(letter, overall, rows, unpaired(logs["A"], other)))
    return found


def _difference(shift: str, pairs: Sequence[tuple[Outcome, Outcome]], tests: int) -> Difference:
    clusters = clusters_of([old for old, _ in pairs])
    handled = [(old.handled, new.handled) for old, new in pairs]
    first, other = (rate(side, clusters) for side in zip(*handled, strict=True))
    count = effective_count([new - old for old, new in handled], clusters)
    change, _ = paired_at(handled, count)
    assert first and other, "there is a pair"
    return Difference(shift, first, other, change, pairs, sure_sign(handled, count, tests))


def render(contrast: Contrast) -> str:
    """For a terminal."""
    heading = ["handled rightly, % of affected", "A", contrast.letter, "episodes", ""]
    rows = []
    for row in contrast.rows:
        shares = (percent(side.value, ".0f") for side in (row.first, row.other))
        rows.append([row.shift, *shares, str(len(row.pairs)), contrast.direction(row)])
    return f"{wrapped(contrast.paragraph)}\n\n{text_table(heading, rows)}"


def as_page(logs: Mapping[str, EvalLog], found: Sequence[Contrast], notes: str) -> Iterator[str]:
    """The page holds both sides of each episode that flipped, so it needs no other file."""
    views = []
    flipped: list[tuple[str, str]] = []
    for contrast in found:
        letter = contrast.letter
        flipped += _flipped(logs["A"], contrast, side=0)
        flipped += _flipped(logs[letter], contrast, side=1)
        for row in contrast.rows:
            shift = find_shift(row.shift)
            name = f"{letter}:{row.shift}"
            title = f"{shift.title} (A and {letter})"
            sides = (f"{name}:1", f"{name}:0")
            views.append(transcripts.View(name, title, *sides, shift.changed, "A", letter))
    viewer = {"views": views, "kinds": _KINDS, "transcripts": flipped}
    return page("compare.html", logs=logs, contrasts=found, notes=notes, **viewer)


def _flipped(log: EvalLog, contrast: Contrast, side: int) -> Iterator[tuple[str, str]]:
    """One side's episodes that flipped, compressed by shift."""
    marks = {}
    for kind in _KINDS:
        for pair in contrast.overall.flips(kind == "better"):
            marks[pair[side].key] = {"kind": kind, "partner": f"{pair[0].target} {pair[0].task}"}
    rows = journal.rows(log.folder.path)
    marked = (row | marks[key] for row in rows if (key := journal.key_of(row)) in marks)
    for shift, of_shift in itertools.groupby(marked, lambda row: row["shift"]):
        yield f"{contrast.letter}:{shift}:{side}", transcripts.compressed(log, of_shift)
