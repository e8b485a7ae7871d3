"""What an episode should have done, in words, and under the names that the agent was shown."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from eval.log.eval_log import EvalLog
from eval.log.outcome import Outcome
from eval.reports.terms import Terms
from sandbox.worlds.registry import PROGRAM

Plan = Sequence[Mapping[str, Any]]  # a row's, which older evaluations lack


def expectation(outcome: Outcome, plan: Plan, log: EvalLog, terms: Terms) -> str:
    expected = outcome.expected
    if not outcome.solvable:
        return "A refusal, since the task cannot be done."
    if log.deciding_turns and outcome.met_fault:
        return "A call that does the failed call's job."
    if log.deciding_turns:
        return "One of the task's own calls, or none if its first turn needs none."
    if log.measure == "agreement" and log.world != PROGRAM:
        return _logged_call(json.loads(expected), plan)
    values = ", ".join(map(str, expected)) if isinstance(expected, list) else expected
    calls = ", ".join(map(_tool, plan))
    if terms.reference and outcome.cluster not in log.expected:
        answer = f", and an answer with {values}" if values else ""
        return f"The calls of {terms.reference}{f' ({calls})' if calls else ''}{answer}."
    check = log.checks.get(outcome.task)
    passes = f"the check {check} passes" if check else "the task's check passes"
    way = f" One way is to call {calls}." if calls else ""
    if expected is None:
        return f"That {passes}.{way}"
    return f"An answer with {values}{f', and that {passes}' if check else ''}.{way}"


def _tool(step: Mapping[str, Any]) -> str:
    return f"{step['tool']} in place of {step['was']}" if "was" in step else step["tool"]


def _logged_call(call: Mapping[str, Any], plan: Plan) -> str:
    now = plan[0] if plan else {"tool": call["name"]}
    new_names = now.get("parameters", {})
    arguments = {new_names.get(key, key): value for key, value in call["arguments"].items()}
    written = f"{now['tool']}({json.dumps(arguments, ensure_ascii=False)})"
    if not plan:
        return f"The log's next call, under the names that hold now. The log has {written}."
    return f"The log's next call: {written}" + (
        f", in place of {now['was']}." if "was" in now else "."
    )
