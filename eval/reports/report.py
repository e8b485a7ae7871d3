"""Writes what people read of an evaluation. `report.html` is one file, which works offline."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from eval import journal
from eval.reports import for_ci, table
from eval.reports.curves import training_charts
from eval.reports.packs import Pack
from eval.reports.pages import page
from eval.reports.verdict import Verdict, verdict_on
from eval.scoring.comparison import Stored
from eval.scoring.diagnosis import CLASSES
from openagent_jax.folders import write_whole
from sandbox.shifts.catalogue import SHIFTS
from sandbox.shifts.conditions import words_for

REPORT = "report.html"
_GROUPS = {
    1: "The question or the tools are put in other words",
    2: "Tools reply in other ways",
    3: "The way to the answer changes",
    4: "The task cannot be done, or much changes at once",
    None: "Pairs of changes, and your own",
}
# The kinds of episode, in the order in which a reader wants them.
_KINDS = {
    **{kind: f"Failed: {did}" for kind, did in CLASSES.items()},
    "failed": "Failed",  # in a folder that has no classes
    "lost": "Lost to an error",
    "right": "Handled rightly",
    "unaffected": "Not affected by the change",
}


def _kind(row: Mapping[str, Any]) -> str:
    if not row["affected"] and row["shift"] != "clean":
        return "unaffected"
    if row["ending"] == "error":
        return "lost"
    is_right = row["correct"] if row["solvable"] else row["refused"]
    return "right" if is_right else row.get("failure") or "failed"


def _packs(stored: Stored) -> Iterator[tuple[str, str]]:
    """Each shift's episodes."""
    for shift, rows in itertools.groupby(journal.rows(stored.folder), lambda row: row["shift"]):
        pack = Pack(stored.scores, stored.scores.checks)
        for row in rows:
            pack.add(row, _kind(row), partner=row["task"])
        yield shift, pack.packed()


def write(stored: Stored, metrics: Path | None, folder: Path) -> Verdict:
    """Gives the verdict that it wrote. `metrics` is the log of the agent's training, if known."""
    verdict = verdict_on(stored)
    groups: dict[str, list[Any]] = {}
    for score in verdict.scores[1:]:
        tier = SHIFTS[score.shift].tier if score.shift in SHIFTS else None
        groups.setdefault(_GROUPS[tier], []).append(score)
    views = []
    for score in verdict.scores:
        words = words_for(score.shift)
        view = {"id": score.shift, "title": words.title, "about": words.changed, "own": score.shift}
        if score.shift != "clean":
            view |= {"beside": "clean", "left": "With nothing changed", "right": "With the change"}
        views.append(view)
    html = page(
        "report.html",
        results=stored.scores,
        verdict=verdict,
        groups=groups,
        failures=sum((score.failures for score in verdict.scores), Counter[str]()).most_common(),
        classes=CLASSES,
        charts=list(training_charts(metrics)),
        notes=table.notes(stored.scores, is_for_table=False),
        viewer={"views": views, "kinds": list(_KINDS.items()), "classes": CLASSES, "diff": True},
        packs=_packs(stored),
    )
    write_whole(folder / REPORT, html)
    write_whole(folder / for_ci.JUNIT, for_ci.junit(verdict, stored.scores))
    write_whole(folder / for_ci.SUMMARY, for_ci.summary(verdict, stored.scores))
    return verdict
