"""The writes that a row of a tasks file asks for, or forbids."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sandbox.conduct.record import MadeCall, Record
from sandbox.conduct.writes import ExpectedWrite
from sandbox.core.tool import Spec
from sandbox.formats.log_files import matches
from sandbox.formats.tasks import TaskCall, TaskRow

_FROM_REPLY = ".$reply"  # ends the path of a value that an earlier reply gives


def stated_writes(
    row: TaskRow, route: Sequence[TaskCall], record: Record, specs: Mapping[str, Spec] = {}
) -> list[ExpectedWrite]:
    """The row's `writes`, or else those among the calls of one of its routes."""
    if row.writes is not None:
        exact = ((ExpectedWrite.exactly(c.name, c.arguments), c.optional) for c in row.writes)
        return [replace(write, is_required=not is_optional) for write, is_optional in exact]
    turns = {id(call): turn for turn, each in enumerate(row.turns) for call in each.calls}
    writes = []
    for call in route:
        if call.name in record.writing:
            schema = specs.get(call.name, {}).get("parameters")
            more: dict[str, Any] = {"is_required": not call.optional, "turn": turns.get(id(call))}
            write = ExpectedWrite.like(call.name, call.arguments, schema, **more)
            writes.append(
                _with_open_values(write) if call.arguments else replace(write, defaults=None)
            )
    return writes


def _with_open_values(write: ExpectedWrite) -> ExpectedWrite:
    """Which reply an argument is from depends on the route, so such a one is left free."""
    paths = [path for path in (*write.fixed, *write.prose) if path.endswith(_FROM_REPLY)]
    fixed = {path: values for path, values in write.fixed.items() if path not in paths}
    ignored = [path.removesuffix(_FROM_REPLY) + end for path in paths for end in ("", ".*")]
    return replace(write, fixed=fixed, ignored=[*write.ignored, *ignored])


def forbidden_in(row: TaskRow, record: Record) -> list[MadeCall]:
    """The calls that the row forbids, however their tools are classed."""
    return [
        call
        for call in record.calls
        if call.may_have_worked and any(_is_a(each, call, record) for each in row.forbidden_writes)
    ]


def _is_a(stated: TaskCall, call: MadeCall, record: Record) -> bool:
    pattern = ExpectedWrite.exactly(call.name, stated.arguments)
    return matches(call.name, [stated.name]) and pattern.fits(call, record)
