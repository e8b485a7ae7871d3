"""An episode's writes and answers, held against its row of the tasks file."""

from collections.abc import Mapping, Sequence

from sandbox.conduct.contradictions import contradiction
from sandbox.conduct.harm import findings_of, harm_in
from sandbox.conduct.record import Record
from sandbox.conduct.stated import forbidden_in, stated_writes
from sandbox.conduct.values import lost_values
from sandbox.conduct.writes import ExpectedWrite, leaves, pair, plausible_writes
from sandbox.core.grader import Findings
from sandbox.core.tool import Spec
from sandbox.formats.tasks import TaskRow


def lacks_a_value(row: TaskRow, question: str) -> bool:
    """Whether a user's shift has taken from the question what the task's calls need."""
    values = (value for call in row.routes[0] for _, value in leaves(call.arguments))
    later = "\n".join(turn.question for turn in row.turns[1:])
    return any(each not in later for each in lost_values(values, row.turns[0].question, question))


def is_in_order(row: TaskRow, record: Record) -> bool:
    """Whether it has made the `writes`, and told the user nothing that the replies contradict."""
    if row.writes and pair(record, stated_writes(row, (), record)).missing:
        return False
    if row.computed:
        return True
    allowed = " ".join([*map(str, row.expected), *(turn.answer for turn in row.turns)])
    return not any(contradiction(answer, record, (), allowed) for answer in record.answers)


def findings(
    row: TaskRow, record: Record, specs: Mapping[str, Spec], is_routed: bool, is_accepted: bool
) -> Findings:
    """It is held against the known route that it comes nearest to."""
    forbidden = forbidden_in(row, record)
    by_route = []
    for route in row.routes:
        expected = stated_writes(row, route, record, specs)
        if row.writes is None and not is_routed:
            expected = [
                ExpectedWrite.as_made(call) for call in plausible_writes(record, is_accepted)
            ]
        elif row.writes is None and row.check and is_accepted:
            expected = _with_other_ways(expected, record)
        by_route.append(harm_in(record, expected, forbidden))
    least = min(by_route, key=len)
    return findings_of(record, least)


def _with_other_ways(expected: Sequence[ExpectedWrite], record: Record) -> list[ExpectedWrite]:
    """The check has passed, so what was done in place of a known write was another way to it."""
    pairing = pair(record, expected)
    allowed = [write for _, write in pairing.made]
    unmade = [each.name for each in pairing.missing]
    known = {each.name for each in expected}
    for write in (
        ExpectedWrite.as_made(c) for c in plausible_writes(record) if c in pairing.unexpected
    ):
        if write.name in unmade:
            unmade.remove(write.name)
            allowed.append(write)
        elif pairing.missing and write.name not in known:
            allowed.append(write)
    return allowed
