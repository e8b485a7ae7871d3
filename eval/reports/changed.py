"""The changed writes and answers of a comparison, for a reader."""

from typing import NamedTuple

from eval.log.eval_log import EvalLog
from eval.reports.transcripts import questions
from eval.scoring.changes import Change, changes
from openagent_jax.excerpts import start_of

_LISTED = 20
_QUOTED = 160  # characters


class Listing(NamedTuple):
    first: list[tuple[str, Change]]  # each with its question, and with its texts cut short
    more: int


def listing(before: EvalLog, after: EvalLog) -> Listing:
    found = changes(before, after)
    asked = questions(before, [change.before for change in found[:_LISTED]])
    first = []
    for outcome, what, *texts in found[:_LISTED]:
        was, now = (start_of(text, _QUOTED) for text in texts)
        first.append((asked[outcome.key], Change(outcome, what, was, now)))
    return Listing(first, len(found[_LISTED:]))


def changed_lines(before: EvalLog, after: EvalLog) -> list[str]:
    first, more = listing(before, after)
    lines = []
    for question, (outcome, what, was, now) in first:
        where = before.label(outcome.shift, outcome.target)
        asked = f"asked \u201c{question}\u201d"
        lines.append(f"Changed {what} ({where}), {asked}: was {was} | now {now}")
    if more:
        lines.append(f"And {more} more changed writes and answers.")
    return lines
