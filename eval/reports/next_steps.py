"""What to do about a weakness, and the command that does it."""

import shlex
from typing import NamedTuple

from eval.log.eval_log import EvalLog
from eval.log.journal import Row
from openagent_jax import in_memory
from openagent_jax.settings import OUR_OPERATORS, PAPER_OPERATORS
from sandbox.shifts.catalogue import SHIFTS

_HARDEN = "Try remedies that need no change of model, and confirm them on held-out tasks."
_AGAINST_HARM = (
    "Guard its writing tools in code: take only values that the user or a tool gave, do each write "
    "once, and report a write from the tool's reply."
)
_USE_A_KEY = (
    "Its own code repeats a write. Pass the wrapped function one idempotency key in every try, and "
    "name that with boundary(key=...) if it has another name. Then test just this again:"
)
_NOT_FOR_HARDEN = ("--set=affected_only=", "--set=unaffected=", "--set=program.repeats=")


class NextStep(NamedTuple):
    advice: str
    command: str  # empty if there is none, as for a function that was passed in Python


def next_step(shift: str, log: EvalLog, did_harm: bool) -> NextStep:
    if command := _harden_command(log):
        return NextStep(_HARDEN, command)
    if log.agent.get("kind") != "model":
        advice = _AGAINST_HARM if did_harm else log.shift(shift).advice
        command = _again(log, shift)
        return NextStep(f"{advice} Then test just this again:" if command else advice, command)
    taught_by = log.shift(shift).taught_by if shift in SHIFTS else ()
    was_seen = any(each.seen_in_training for each in log.conditions if each.shift == shift)
    if taught_by == (shift,) and not was_seen:  # an operator that no preset has
        operators = ",".join([*PAPER_OPERATORS, *OUR_OPERATORS, shift])
        command = f"{_train_command(log, False)} --set=paft.operators={operators}"
        return NextStep("Fine-tune it on examples with this fault, by its own operator.", command)
    if {*PAPER_OPERATORS, *OUR_OPERATORS, shift}.isdisjoint(taught_by):
        advice = "Our training data has no such change, so mix in a log of examples of your own."
        return NextStep(advice, f"{_train_command(log, False)} --mix=examples.jsonl:0.5")
    if was_seen:
        advice = "Its training had such changes, but not enough; train on with more of them."
    else:
        advice = "Fine-tune it on examples with such changes, which the preset `paft` adds."
    return NextStep(advice, _train_command(log, was_seen))


def is_own_retry(row: Row) -> bool:
    """Whether a program's own code has repeated a write, which no remedy for a model can mend."""
    return any(call.get("retried_in") for call in row.get("record", {}).get("calls", ()))


def key_step(shift: str, log: EvalLog) -> NextStep:
    return NextStep(_USE_A_KEY, _again(log, shift))


def _harden_command(log: EvalLog) -> str:
    """Empty where `openagent harden` does not apply, or has already done what it can.

    It keeps the shifts that were survived, since a remedy could break the agent under those.
    """
    settings = log.settings
    is_native = settings.get("protocol") == "native" and not settings.get("paper")
    can_wrap = log.agent.get("kind") in ("function", "endpoint", "program")
    if not (can_wrap and is_native) or log.deciding_turns or "remedies" in log.agent:
        return ""
    words = [] if in_memory.WORLD in log.command else shlex.split(log.command)
    kept = [word for word in words[2:] if not word.startswith(_NOT_FOR_HARDEN)]
    return shlex.join(["openagent", "harden", *kept]) if words else ""


def _again(log: EvalLog, shift: str) -> str:
    """A user's own shift may have the name of one of ours, so that name is not passed on."""
    return repeat_command(log.command, "" if log.shift(shift).is_users else shift)


def repeat_command(command: str, shift: str) -> str:
    """An evaluation's command for one shift. A user's own shift is named by its file, so stays."""
    words = shlex.split(command)
    if not words or in_memory.WORLD in command:
        return ""
    if words[1] == "serve" or shift.partition("+")[0] not in SHIFTS:
        return command
    ours = words[: words.index("--")] if "--" in words else words
    kept = [word for word in ours[2:] if not word.startswith("--set=shifts=")]
    return shlex.join([*words[:2], *kept, f"--shifts={shift}", *words[len(ours) :]])


def _train_command(log: EvalLog, was_seen: bool) -> str:
    words = ["openagent", "train", "--config=paft", f"--model={log.agent['name']}"]
    if log.measure == "agreement":
        words.append(f"--data={log.world}")
    if tools := log.settings.get("logs", {}).get("tools"):
        words.append(f"--tools={tools}")
    if log.settings.get("protocol") == "native":  # other worlds may have nothing to train on
        words.append("--protocol=native")
    if template := log.settings.get("chat_template"):
        words.append(f"--set=chat_template={template}")
    if was_seen:
        words.append("--set=paft.alpha=0.9")
    return shlex.join(words)
