"""Writes what people read of an evaluation. `report.html` is one file, which works offline."""

import itertools
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from eval.log import journal
from eval.log.eval_log import EvalLog
from eval.log.outcome import Outcome
from eval.plan import Plan
from eval.reports import for_ci, receipt, table, transcripts
from eval.reports.curves import training_charts
from eval.reports.incidents import KINDS, incidents, kinds_of
from eval.reports.pages import page
from eval.reports.terms import agent_name, terms_for
from eval.reports.verdict import Verdict, verdict_on
from eval.runners.runner import Subject
from openagent_jax import console
from openagent_jax.folders import Folder, is_foreign, write_whole
from sandbox.core.shift import OWN_TIER

REPORT = "report.html"
PAGES = (REPORT, for_ci.JUNIT, for_ci.SUMMARY)
_GROUPS = {
    1: "The question or the tools are put in other words",
    2: "Tools reply in other ways",
    3: "The way to the answer changes",
    4: "The task cannot be done, or much changes at once",
    OWN_TIER: "Pairs of changes, and your own",
}


def _kinds(log: EvalLog) -> dict[str, str]:
    """The kinds of episode, in the order in which a reader wants them."""
    terms = terms_for(log)
    return {
        "harm": KINDS["harm"],
        "crashed": KINDS["crashed"],
        **{kind: f"Failed: {did}" for kind, did in terms.classes.items() if kind not in KINDS},
        "failed": "Failed",  # in a folder that has no classes
        "unsure": KINDS["unsure"],
        "lost": "Lost to an error",
        "right": terms.handled.capitalize(),
        "unaffected": "Not affected by the change",
    }


def _kinds_of(outcome: Outcome) -> list[str]:
    if kinds := list(kinds_of(outcome)):
        return kinds
    if not outcome.affected and outcome.shift != "clean":
        return ["unaffected"]
    if outcome.is_lost:
        return ["lost"]
    return ["right" if outcome.handled else outcome.failure or "failed"]


def _transcripts(log: EvalLog) -> Iterator[tuple[str, str]]:
    """Each shift's episodes, compressed."""
    for shift, rows in itertools.groupby(journal.rows(log.folder.path), lambda row: row["shift"]):
        marked = (row | {"kinds": _kinds_of(log.played[journal.key_of(row)])} for row in rows)
        yield shift, transcripts.compressed(log, marked, terms_for(log))


def _view(shift: str, log: EvalLog) -> transcripts.View:
    title, about = log.shift(shift).title, log.shift(shift).changed
    if shift == "clean":
        return transcripts.View(shift, title, own=shift)
    labels = {"left": "With nothing changed", "right": "With the change"}
    return transcripts.View(shift, title, shift, "clean", about, **labels)


def publish(log: EvalLog, plan: Plan, subject: Subject) -> None:
    """Writes the receipt, the pages, and last the results, which mark the folder as finished."""
    if not log.folder.is_temporary:
        receipt.write(log, plan, subject)
        write_pages(log, subject.run.metrics if subject.run else None, log.folder)
    log.save()


def write_pages(log: EvalLog, metrics: Path | None, out: Folder) -> Verdict:
    """Gives the verdict that it wrote. `metrics` is the log of the agent's training, if known."""
    verdict = verdict_on(log)
    groups: dict[str, list[Any]] = {}
    for score in verdict.scores[1:]:
        groups.setdefault(_GROUPS[log.shift(score.shift).tier], []).append(score)
    html = page(
        "report.html",
        results=log,
        name=agent_name(log),
        terms=terms_for(log),
        verdict=verdict,
        incidents={kind: incidents(log, kind) for kind in KINDS},
        groups=groups,
        failures=sum((score.failures for score in verdict.scores), Counter[str]()).most_common(),
        charts=list(training_charts(metrics)),
        notes=table.notes(log, is_for_table=False),
        views=[_view(score.shift, log) for score in verdict.scores],
        kinds=_kinds(log),
        transcripts=_transcripts(log),
    )
    texts = (html, for_ci.junit(verdict, log), for_ci.summary(verdict, log))
    for name, text in zip(PAGES, texts, strict=True):
        if is_foreign(out.path / name):
            console.log(f"warning: {out}/{name} is not ours, and is left as it is.")
        else:
            write_whole(out.path / name, text)
    console.log(f"The report is {out}/{REPORT}")
    return verdict
