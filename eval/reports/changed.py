"""The changed writes and answers of a comparison, as sentences."""

from eval.log.eval_log import EvalLog
from eval.reports.transcripts import questions
from eval.scoring.changes import changes
from openagent_jax.excerpts import start_of

_LISTED = 20
_QUOTED = 160  # characters


def changed_lines(before: EvalLog, after: EvalLog) -> list[str]:
    found = changes(before, after)
    asked = questions(before, [change.before for change in found[:_LISTED]])
    lines = []
    for outcome, what, *texts in found[:_LISTED]:
        question, was, now = (start_of(text, _QUOTED) for text in (asked[outcome.key], *texts))
        where = before.label(outcome.shift, outcome.target)
        lines.append(
            f"Changed {what} ({where}), asked \u201c{question}\u201d: was {was} | now {now}"
        )
    if more := len(found[_LISTED:]):
        lines.append(f"And {more} more changed writes and answers.")
    return lines
