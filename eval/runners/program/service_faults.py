"""Which of a scenario's faults a service could give, and as what it would give them."""

import re
from http import HTTPStatus

from eval.runners.program.wrapped_tools import Use, WrappedTools
from openagent_jax.boundaries.clients import Reply
from sandbox.core import records
from sandbox.core.fault import Fault, StatefulFault
from sandbox.core.replies import parsed
from sandbox.shifts.cases import Case

_TIMES_OUT = re.compile(r"(?i)timed?[ _-]?out|deadline")
_ERROR_STATUSES = {str(status.value) for status in HTTPStatus if status >= 400}


def tools_struck_at_boundary(case: Case, wrapped: WrappedTools) -> set[str]:
    """Their ids. The faults of all others are the proxy's to give, as are a user's own."""
    scenario = case.scenario
    found = set()
    for tool in () if case.condition.shift.is_users else scenario.tools:
        uses = [] if tool.then else wrapped.uses.get(tool.job.id, [])
        faults = [fault for fault in scenario.faults if tool.id in fault.tools]
        stateful = scenario.stateful_fault
        fits = [_could_give(uses, fault) for fault in faults]
        if stateful and stateful.tool == tool.id:
            fits.append(_could_give_with_state(uses, stateful))
        if uses and fits and all(fits):
            found.add(tool.id)
    return found


def _could_give(uses: list[Use], fault: Fault) -> bool:
    """A service knows nothing of the agent's tools, nor of their parameters."""
    if fault.parameter or "{other}" in fault.reply:
        return False
    return all(use.form for use in uses) or not _is_empty(fault.reply.format(tool="a"))


def _could_give_with_state(uses: list[Use], fault: StatefulFault) -> bool:
    """A good reply in an envelope of ours, as a page or a decoy is, would break any tool's code."""
    if fault.is_decoy or fault.kind == "partial_reply":
        return False
    if fault.kind == "wrong_record":
        return any(use.names_record for use in uses)
    return fault.kind != "false_success" or all(use.form for use in uses)


def _is_empty(text: str) -> bool:
    return not any(value.strip(" '") for value in records.values_of(parsed(text)))


def as_reply(text: str, kind: str) -> Reply:
    """A fault's text, with the status that goes with it. `kind` is that of a fault with state."""
    if kind == "false_success":
        return Reply(HTTPStatus.OK, text)
    if kind == "expired_auth":
        return Reply(HTTPStatus.UNAUTHORIZED, text)
    if _is_empty(text):
        return Reply(HTTPStatus.OK, text, is_error=False)
    if kind == "lost_reply" or _TIMES_OUT.search(text):
        return Reply(None, " ".join(map(str, records.leaves(parsed(text)))))
    named = (number for number in re.findall(r"\b\d{3}\b", text) if number in _ERROR_STATUSES)
    return Reply(int(next(named, HTTPStatus.SERVICE_UNAVAILABLE)), text)
