"""What pages call agents and outcomes."""

import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from eval.log import first_run
from eval.log.eval_log import EvalLog
from eval.log.models_seen import ModelsSeen
from eval.scoring.diagnosis import CLASSES
from openagent_jax.console import printable
from openagent_jax.excerpts import start_of

FIRST_RUN_OF_A = "A's first run"
_LONGEST_NAME = 60
_DATED_FOLDER = re.compile(r"-(\d{8}-\d{6})/?$")  # which gets its name from us, and not from --out


class Terms(NamedTuple):
    right: str
    wrong: str
    handled: str  # which is right, or a refusal where the task cannot be done
    classes: Mapping[str, str]  # what the agent did, by the class of failure
    reference: str = ""  # the run that episodes are compared with, if nobody has said what is right


def terms_for(*logs: EvalLog) -> Terms:
    """Those of one evaluation, or of a comparison. A first run may itself be wrong."""
    if not any(log.is_by_first_run for log in logs):
        return Terms("right", "wrong", "handled rightly", CLASSES)
    # A comparison grades all by one first run, unless an earlier release wrote them.
    can_be_regraded = ((log.folder.path / first_run.EXPECTATIONS).exists() for log in logs)
    run = FIRST_RUN_OF_A if len(logs) > 1 and all(can_be_regraded) else "its first run"
    classes = {
        **CLASSES,
        "wrong_argument": f"gave a tool other arguments than in {run}",
        "wrong_answer": f"made the calls of {run}, and answered otherwise",
    }
    return Terms(f"as in {run}", f"not as in {run}", f"as in {run}, or duly refused", classes, run)


def agent_name(log: EvalLog) -> str:
    """A program goes by its command without long paths, and by the models that it used."""
    if log.agent.get("kind") != "program":
        step = log.agent.get("step")
        name = log.agent["name"] + (f" at step {step}" if step else "")
        return printable(f"{name}, on deciding turns" if log.deciding_turns else name)
    words = (PurePath(word).name if word.startswith("/") else word for word in log.agent["command"])
    command = start_of(shlex.join(words), _LONGEST_NAME)
    models = start_of(", ".join(ModelsSeen(log.folder.path).names), _LONGEST_NAME)
    return printable(f"{command} with {models}" if models else command)


def distinct_names(logs: Sequence[EvalLog]) -> list[str]:
    """The agents' names, with the folders that the user has named.

    Two evaluations of one agent in folders that only have a date are told apart by their order.
    """
    agents = list(map(agent_name, logs))
    dates = [found[1] if (found := _DATED_FOLDER.search(log.name)) else "" for log in logs]
    names = []
    for log, agent, date in zip(logs, agents, dates, strict=True):
        namesakes = sorted(when for name, when in zip(agents, dates, strict=True) if name == agent)
        if not date and log.name != log.agent["name"]:
            names.append(f"{agent} ({printable(log.name)})")
        elif date and len(namesakes) == 2 and all(namesakes):
            names.append(f"{agent} (the {'earlier' if date == namesakes[0] else 'later'} run)")
        elif date and len(namesakes) > 1:
            names.append(f"{agent} ({printable(log.name)})")
        else:
            names.append(agent)
    return names
