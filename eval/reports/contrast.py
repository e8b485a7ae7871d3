"""Which of two agents is better, where, and how surely, on the scale of the verdict."""

import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from eval.log import journal
from eval.log.eval_log import EvalLog
from eval.log.outcome import Outcome
from eval.reports.packs import Pack
from eval.reports.pages import page
from eval.reports.table import wrapped
from eval.reports.words import counted
from eval.scoring.comparison import clusters_of, same_episodes, unpaired
from eval.scoring.diagnosis import CLASSES
from eval.scoring.pooling import sure_sign
from eval.stats.intervals import Estimate, effective_count, paired_at, rate
from openagent_jax.console import printable
from sandbox.shifts.conditions import words_for

_NAMED = 4  # shifts, in a sentence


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

    def direction(self, row: Difference) -> str:
        if row.sign:
            return f"{self.letter if row.sign > 0 else 'A'} is better"
        return "unclear" if row.flips(True) or row.flips(False) else "the same"


def contrasts(logs: Sequence[EvalLog]) -> list[Contrast]:
    """Each evaluation against the first. One that shares no scored episode with it has none."""
    found = []
    for letter, other in zip(string.ascii_uppercase[1:], logs[1:], strict=False):
        by_shift: dict[str, list[tuple[Outcome, Outcome]]] = {}
        for old, new in same_episodes([logs[0], other], with_copies=False):
            if old.shift == "clean" or (old.affected and new.affected):
                by_shift.setdefault(old.shift, []).append((old, new))
        if by_shift:
            rows = [_difference(shift, pairs, len(by_shift)) for shift, pairs in by_shift.items()]
            rows.sort(key=lambda row: (row.shift != "clean", -abs(row.change.value)))
            overall = _difference("", [pair for pairs in by_shift.values() for pair in pairs], 1)
            found.append(Contrast(letter, overall, rows, unpaired(logs[0], other)))
    return found


def _difference(shift: str, pairs: Sequence[tuple[Outcome, Outcome]], tests: int) -> Difference:
    clusters = clusters_of([old for old, _ in pairs])
    handled = [(old.handled, new.handled) for old, new in pairs]
    first, other = (rate(side, clusters) for side in zip(*handled, strict=True))
    count = effective_count([new - old for old, new in handled], clusters)
    change, _ = paired_at(handled, count)
    assert first and other, "there is a pair"
    return Difference(shift, first, other, change, pairs, sure_sign(handled, count, tests))


def in_words(found: Sequence[Contrast]) -> str:
    """Which agent is better, where, and how surely, as one paragraph."""
    return " ".join(words for each in found for words in (each.headline, *each.sentences))


def render(found: Sequence[Contrast]) -> list[str]:
    """Lines for a terminal."""
    lines = []
    for contrast in found:
        opening = in_words([contrast])
        lines += ["", wrapped(opening), ""]
        heading = (
            f"{'handled rightly, % of affected':<36}{'A':>5}{contrast.letter:>5}{'episodes':>10}"
        )
        lines += [heading, "-" * len(heading)]
        for row in contrast.rows:
            figures = f"{100 * row.first.value:5.0f}{100 * row.other.value:5.0f}{len(row.pairs):10}"
            lines.append(f"{printable(row.shift):<36}{figures}  {contrast.direction(row)}")
    return lines


def as_page(logs: Sequence[EvalLog], found: Sequence[Contrast], notes: str) -> Iterator[str]:
    """The page holds both sides of each episode that flipped, so it needs no other file."""
    names = dict(zip(string.ascii_uppercase, (each.name for each in logs), strict=False))
    views = []
    packs: dict[str, str] = {}
    for contrast in found:
        letter = contrast.letter
        packs |= _flipped(logs[0], contrast, side=0)
        packs |= _flipped(logs[string.ascii_uppercase.index(letter)], contrast, side=1)
        for row in contrast.rows:
            words = words_for(row.shift)
            view_id = f"{letter}:{row.shift}"
            view = {
                "id": view_id,
                "title": f"{words.title} (A and {letter})",
                "about": words.changed,
            }
            view |= {"beside": f"{view_id}:0", "own": f"{view_id}:1", "left": "A", "right": letter}
            views.append(view)
    kinds = [("worse", "Only A is right"), ("better", "Only the other is right")]
    viewer = {"views": views, "kinds": kinds, "classes": CLASSES, "diff": False}
    shown = {"names": names, "contrasts": found, "notes": notes, "viewer": viewer}
    return page("compare.html", packs=packs.items(), **shown)


def _flipped(log: EvalLog, contrast: Contrast, side: int) -> dict[str, str]:
    """One side's episodes that flipped, packed by shift."""
    wanted = {}
    for row in contrast.rows:
        for kind, to_right in (("better", True), ("worse", False)):
            for pair in row.flips(to_right):
                wanted[pair[side].key] = (kind, f"{pair[0].target} {pair[0].task}")
    packs = {row.shift: Pack(log) for row in contrast.rows}
    for line in journal.rows(log.folder.path):
        if marks := wanted.get(journal.key_of(line)):
            packs[line["shift"]].add(line, *marks)
    return {f"{contrast.letter}:{shift}:{side}": pack.packed() for shift, pack in packs.items()}
