"""The writes and the answers that differ between two versions of an agent."""

import bisect
import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eval.log.eval_log import EvalLog
from eval.log.outcome import Outcome
from eval.plan import first_and_repeat
from eval.scoring.comparison import same_episodes
from eval.scoring.regrading import first_run_outcomes
from sandbox.conduct.writes import is_prose, leaves
from sandbox.worlds.registry import PROGRAM

_FIGURE = re.compile(r"\w*\d(?:\w|[.,]\d)*")  # a number or an id
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4}")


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
    said, says = (set(map(_plain, _FIGURE.findall(each.answer or ""))) for each in (old, new))
    has_other_facts = old.handled != new.handled or (said - says and says - said)
    if old.shift == "clean" and old.answer != new.answer and has_other_facts:
        yield Change(old, "answer", old.answer or old.ending, new.answer or new.ending)


def _writes(outcome: Outcome) -> list[str]:
    """Those that took place, or may have."""
    made = (write for write in outcome.writes if write["outcome"] != "failed")
    return [
        f"{write['tool']}({json.dumps(write['arguments'], ensure_ascii=False, sort_keys=True)})"
        for write in made
    ]


def _clean_runs(log: EvalLog, logs: Sequence[EvalLog]) -> dict[str, list[Outcome]]:
    """A program's outcomes with nothing changed, its first run's among them, by task."""
    first_run = first_run_outcomes(log, logs)
    by_task: dict[str, list[Outcome]] = {}
    for each in log.played.values() if first_run else ():
        if each.shift == "clean" and each.is_scored:
            task, _ = first_and_repeat(each.task)
            by_task.setdefault(task, [first_run[task]]).append(each)
    return by_task


def steadily_changed(before: EvalLog, after: EvalLog, to_right: bool) -> list[str]:
    """The tasks that one program handles in each run with nothing changed, and the other in none.

    A task whose result varies can look so by chance, in one case of eight at most. So they count
    only if they outnumber the tasks that were seen to vary.
    """
    runs = (_clean_runs(log, [before, after]) for log in (before, after))
    old, new = (
        # A user's check has not seen the first run.
        {task: {each.handled for each in own[task]} for task in own if task not in after.checks}
        for own in runs
    )
    varying = sum(len(seen) == 2 for seen in (*old.values(), *new.values()))
    changed = [task for task in old if old[task] == {not to_right} and new.get(task) == {to_right}]
    return changed if len(changed) > varying else []


def steadily_rewritten(before: EvalLog, after: EvalLog) -> Iterator[str]:
    """Each argument of a write that has one value in all runs of one, and another in the other's.

    The grader lets a write follow a reply that has changed, as it must for a new id. But an id is
    new in each run, while a price that now comes in cents is steady. A user's word counts for more.
    """
    old, new = (_clean_runs(log, [before, after]) for log in (before, after))
    for task in sorted((old.keys() & new.keys()) - set(after.expected)):
        was = _steady_arguments(old[task])
        now = _steady_arguments(new[task])
        for (tool, path), values in was.items():
            if (values_now := now.get((tool, path), values)) != values:
                yield f"{path} of {tool} was {', '.join(values)}, and is {', '.join(values_now)}"


def _steady_arguments(runs: Sequence[Outcome]) -> dict[tuple[str, str], list[str]]:
    """The values that are the same in each run, by tool and path. Dates and prose are left out."""
    of_runs = []
    for run in runs:
        found: dict[tuple[str, str], list[str]] = {}
        for write in run.writes:
            for path, value in leaves(write["arguments"]):
                if not is_prose(path, value) and not _DATE.search(value):
                    bisect.insort(found.setdefault((write["tool"], path), []), _plain(value))
        of_runs.append(found)
    first, *others = of_runs
    return {key: own for key, own in first.items() if all(own == o.get(key) for o in others)}


def _plain(value: str) -> str:
    """48.50 is 48.5."""
    return re.sub(r"(\.\d*[1-9])0+$|\.0+$", r"\1", value.casefold())
