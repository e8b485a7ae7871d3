"""`compare.html`. It holds both sides of each episode worth reading, so it needs no other file."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from eval.log import journal
from eval.log.outcome import Key
from eval.reports import transcripts
from eval.reports.changed import listing
from eval.reports.contrast import Contrast
from eval.reports.incidents import KINDS, incidents, kinds_of
from eval.reports.pages import page
from eval.reports.terms import FIRST_RUN_OF_A
from sandbox.shifts.conditions import find_shift

_KINDS = {
    **KINDS,
    "worse": "Only A handles it",
    "better": "Only the other handles it",
    "changed": "Its writes or its answer changed",
}


def as_page(names: Mapping[str, str], contrasts: Sequence[Contrast], notes: str) -> Iterator[str]:
    """`names` has the agents' by their letters."""
    views = []
    changed = {each.letter: listing(each.first, each.other) for each in contrasts}
    compressed: list[tuple[str, str]] = []
    for contrast in contrasts:
        letter = contrast.letter
        keys_in_first = {new.key: old.key for row in contrast.rows for old, new in row.pairs}
        kinds = _worth_reading(contrast, keys_in_first)
        for _, change in changed[letter].first:
            kinds.setdefault(change.before.key, set()).add("changed")
        compressed += _transcripts(contrast, "A", kinds, {})
        compressed += _transcripts(contrast, letter, kinds, keys_in_first)
        headings = {"left": f"A, {names['A']}", "right": f"{letter}, {names[letter]}"}
        for shift in map(find_shift, dict.fromkeys(key[0] for key in kinds)):
            view = f"{letter}:{shift.id}"
            title = f"{shift.title} (A and {letter})"
            sides = {"beside": f"{view}:A", "own": f"{view}:{letter}"}
            views.append(transcripts.View(view, title, about=shift.changed, **sides, **headings))
    viewer = {"views": views, "kinds": _KINDS, "transcripts": compressed}
    shown = {"names": names, "contrasts": contrasts, "notes": notes, "incidents": incidents}
    return page("compare.html", changed=changed, **shown, **viewer)


def _worth_reading(contrast: Contrast, keys_in_first: Mapping[Key, Key]) -> dict[Key, set[str]]:
    """The kinds of each such pair, by its key in A. A renamed target has another key there."""
    kinds: dict[Key, set[str]] = {}
    for log, keys in ((contrast.first, {}), (contrast.other, keys_in_first)):
        for key, outcome in log.played.items():
            for kind in kinds_of(outcome):
                kinds.setdefault(keys.get(key, key), set()).add(kind)
    for row, kind in itertools.product(contrast.rows, ("better", "worse")):
        for old, _ in row.flips(kind == "better"):
            kinds.setdefault(old.key, set()).add(kind)
    return kinds


def _transcripts(
    contrast: Contrast, side: str, kinds: Mapping[Key, set[str]], keys_in_first: Mapping[Key, Key]
) -> Iterator[tuple[str, str]]:
    """One side's episodes, compressed by shift."""
    log = contrast.sides[side]
    terms = contrast.terms
    # A row's plan is that of its own first run.
    regraded = {"plan": ()} if side != "A" and terms.reference == FIRST_RUN_OF_A else {}

    def marked() -> Iterator[journal.Row]:
        for row in journal.rows(log.folder.path):
            own = journal.key_of(row)
            key = keys_in_first.get(own, own)
            if key in kinds:
                picked_by = [kind for kind in _KINDS if kind in kinds[key]]
                marks = {"kinds": picked_by, "partner": repr(key), "target": key[1]}
                yield row | regraded | marks

    for shift, rows in itertools.groupby(marked(), lambda row: row["shift"]):
        yield f"{contrast.letter}:{shift}:{side}", transcripts.compressed(log, rows, terms)
