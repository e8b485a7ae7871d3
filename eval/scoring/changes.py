"""The writes and the answers that differ between two versions of an agent."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from eval.log.eval_log import EvalLog
from eval.log.outcome import Outcome
from eval.plan import first_and_repeat
from eval.scoring.comparison import same_episodes
from eval.scoring.regrading import first_run_outcomes
from sandbox.worlds.registry import PROGRAM

_FIGURE = re.compile(r"\w*\d(?:\w|[.,]\d)*")  # a number or an id


class Change(NamedTuple):
    before: Outcome
    what: str  # "writes" or "answer"
    was: str
    now: str


def changes(before: EvalLog, after: EvalLog) -> list[Change]:
    """For each task, its first change of each kind. Other words for the same facts are none."""
    found: dict[tuple[str, str], Change] = {}
    for old, new in same_episodes([before, after], with_copies=False):
        task = first_and_repeat(old.task)[0] if before.world == PROGRAM else old.task
        for change in _changes(old, new):
            found.setdefault((task, change.what), change)
    return sorted(found.values(), key=lambda change: change.what != "writes")


def _changes(old: Outcome, new: Outcome) -> Iterator[Change]:
    was = _writes(old)
    now = _writes(new)
    if sorted(was) != sorted(now):
        yield Change(old, "writes", "; ".join(was) or "none", "; ".join(now) or "none")
    figures = [set(_FIGURE.findall(each.answer or "")) for each in (old, new)]
    has_other_facts = old.handled != new.handled or figures[0] != figures[1]
    if old.shift == "clean" and old.answer != new.answer and has_other_facts:
        yield Change(old, "answer", old.answer or old.ending, new.answer or new.ending)


def _writes(outcome: Outcome) -> list[str]:
    """Those that took place, or may have."""
    made = (write for write in outcome.writes if write["outcome"] != "failed")
    return [
        f"{write['tool']}({json.dumps(write['arguments'], ensure_ascii=False, sort_keys=True)})"
        for write in made
    ]


def steadily_changed(before: EvalLog, after: EvalLog, to_right: bool) -> list[str]:
    """The tasks that one program handles in each run with nothing changed, and the other in none.

    A task whose result varies can look so by chance, in one case of eight at most. So they count
    only if they outnumber the tasks that were seen to vary.
    """
    results: list[dict[str, set[bool]]] = []
    for log in (before, after):
        first_run = first_run_outcomes(log, [before, after])
        by_task: dict[str, set[bool]] = {}
        for each in log.played.values():
            if first_run and each.shift == "clean" and each.is_scored:
                task, _ = first_and_repeat(each.task)
                by_task.setdefault(task, {first_run[task].handled}).add(each.handled)
        results.append(by_task)
    old, new = results
    varying = sum(len(seen) == 2 for by_task in results for seen in by_task.values())
    changed = [task for task in old if old[task] == {not to_right} and new.get(task) == {to_right}]
    return changed if len(changed) > varying else []
