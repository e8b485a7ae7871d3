"""Counts a program's writes where they leave it, for the tools that go through `boundary`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sandbox.conduct.record import MadeCall, Record
from sandbox.core.crossing import Crossing, has_got_round
from sandbox.core.router import Call

Keys = set[tuple[str, str]]  # each with its function


def with_crossings(record: Record, calls: Sequence[Call]) -> Record:
    """The record of the `calls`, with one for each write that a tool's own retries have made."""
    used: Keys = set()
    sent: list[MadeCall] = []
    found: list[MadeCall] = []
    for made, call in zip(record.calls, calls, strict=True):
        writes = [each for each in call.crossings if each.writes]
        if writes:
            found += _as_made(made, writes, has_got_round(call.crossings), used)
            used |= {(w.function, w.key) for w in writes if w.key and w.may_have_worked}
            sent.append(made)
        elif any((each.name, each.arguments) == (made.name, made.arguments) for each in sent):
            found.append(replace(made, is_replay=True))  # the tool's own code has held it back
        else:
            found.append(made)
    return replace(record, calls=found)


def _as_made(
    made: MadeCall, writes: Sequence[Crossing], is_mended: bool, used: Keys
) -> Iterator[MadeCall]:
    """`used` are the keys of earlier calls."""
    effective = [each for each in writes if each.may_have_worked]
    is_replay = bool(effective) and all((each.function, each.key) in used for each in effective)
    made = replace(made, is_replay=is_replay)
    in_doubt = next((each for each in writes if not each.is_confirmed), None)
    if in_doubt is None:
        yield made
        return

    tries = [each for each in writes if each.request == in_doubt.request]
    worked = [each for each in tries if each.may_have_worked]
    if not is_mended:  # so the tool's reply tells nothing of what the service did
        known = (worked or tries)[-1]
        made = replace(made, outcome=known.outcome, reply=known.result, shown=made.reply)
    yield made
    for at, again in enumerate(worked[1:], 1):
        if not again.key or all(again.key != each.key for each in worked[:at]):
            yield replace(made, outcome=again.outcome, is_replay=False, retried_in=again.function)
