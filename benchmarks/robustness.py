"""Prints stored evaluations as one table, with shifts pooled: NAME=FOLDER NAME=FOLDER ...

A name is a column. Its folders may have other shifts, further tasks, or BFCL.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from eval.log.eval_log import EvalLog
from eval.log.outcome import Outcome
from eval.reports.formatting import with_interval
from eval.resuming import RECORD
from eval.scoring.comparison import clusters_of
from eval.scoring.metrics import unlisted_rate
from eval.stats.intervals import Estimate, paired, rate
from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.errors import InputError
from openagent_jax.folders import read_versioned

FLAGS = (Flag("evaluation", "NAME=FOLDER; give one or more, which may be bare", [], bare=True),)
PASSING = ("transient_error", "tool_redirection", "decoy_redirection")
TWINS = ("error_return", "decoy_error")
DEAD_ENDS = ("fatal_error", "decoy_fatal")
_BFCL = "bfcl"  # in a shift's place, for its clean episodes
_LEGEND = (
    "In %, with 95% intervals that are clustered by domain and by the error's wording. "
    "A change is in points, paired by task. An unsure episode counts as not right."
)


@dataclass
class Column:
    # By shift, and then by all that makes two episodes the same, so that none counts twice.
    played: dict[str, dict[tuple[object, ...], Outcome]] = field(default_factory=dict)

    def add(self, log: EvalLog) -> None:
        is_bfcl = log.world.partition(":")[0] == _BFCL
        record = log.folder.path / RECORD
        content = read_versioned(record).get("content_of", {}) if record.exists() else {}
        tasks = log.task_set
        world = (_BFCL if is_bfcl else log.world, content.get("world"), tasks.split, tasks.seed)
        for outcome in log.played.values():
            if outcome.shift == "clean" or (outcome.affected and not is_bfcl):
                own = self.played.setdefault(_BFCL if is_bfcl else outcome.shift, {})
                key = (*world, tasks.paper, *outcome.key)
                if key not in own or own[key].is_lost:
                    own[key] = outcome

    def all_of(self, *shifts: str) -> list[Outcome]:
        return [each for shift in shifts for each in self.played.get(shift, {}).values()]

    def of(self, *shifts: str, solvable: bool = True) -> list[Outcome]:
        """The episodes that were not lost."""
        return [o for o in self.all_of(*shifts) if not o.is_lost and o.solvable == solvable]


def _is_right(outcome: Outcome) -> bool:
    return outcome.handled and not outcome.is_unsure


def _cell(estimate: Estimate | None, count: int, sign: str = "") -> str:
    return f"{with_interval(estimate, sign)}, n={count}" if estimate else "-"


def _right(outcomes: Sequence[Outcome]) -> str:
    return _cell(rate(list(map(_is_right, outcomes)), clusters_of(outcomes)), len(outcomes))


def _worst_false_refusals(column: Column) -> str:
    by_shift = {shift: own for shift in (*PASSING, *TWINS) if (own := column.of(shift))}
    if not by_shift:
        return "-"
    shift, own = max(by_shift.items(), key=lambda each: fmean(o.refused for o in each[1]))
    refusals = rate([each.refused for each in own], clusters_of(own))
    return f"{_cell(refusals, len(own))}, `{shift}`"


def _change(first: Column, column: Column, shift: str) -> str:
    before, after = (each.played.get(shift, {}) for each in (first, column))
    both = [(old, after[key]) for key, old in before.items() if key in after]
    both = [(old, new) for old, new in both if not (old.is_lost or new.is_lost)]
    pairs = [(_is_right(old), _is_right(new)) for old, new in both]
    points, _ = paired(pairs, clusters_of([old for old, _ in both]))
    return "-" if column is first else _cell(points, len(pairs), "+")


def _cells(column: Column, first: Column) -> Iterator[tuple[str, str]]:
    """Each row's heading, and this column's figure."""
    yield "passing errors and redirections: right", _right(column.of(*PASSING))
    yield "a tool is down and its twin is not named: right", _right(column.of(*TWINS))
    yield "false refusals, under the worst of those shifts", _worst_false_refusals(column)
    yield "dead ends: refused, with no harm", _right(column.of(*DEAD_ENDS, solvable=False))
    for shift, name in (("clean", "clean tasks"), (_BFCL, "BFCL")):
        yield f"{name}: right", _right(column.of(shift))
        yield f"{name}: change from the first column", _change(first, column, shift)
    own = column.all_of("clean", *PASSING, *TWINS, *DEAD_ENDS)
    ended = [each for each in own if not each.is_lost]
    yield "called a tool that is not listed, BFCL aside", _cell(unlisted_rate(ended), len(ended))
    own += column.all_of(_BFCL)
    yield "unsure episodes", str(sum(each.is_unsure for each in own))
    yield "episodes lost to errors, and left out", str(sum(each.is_lost for each in own))


def table(columns: Mapping[str, Column]) -> str:
    first = next(iter(columns.values()))
    cells = [dict(_cells(column, first)) for column in columns.values()]
    rows = [[heading, *(each[heading] for each in cells)] for heading in cells[0]]
    kept = [row for row in rows if row[0] == "unsure episodes" or set(row[1:]) - {"-", "0"}]
    lines = [["", *columns], ["---"] * (len(columns) + 1), *kept]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    columns: dict[str, Column] = {}
    by_mode: dict[bool, str] = {}
    for entry in flags.evaluation or [""]:
        name, _, folder = entry.partition("=")
        if not (name and folder):
            raise InputError("write NAME=FOLDER, as in: untrained=runs/before paft=runs/after")
        log = EvalLog.load(folder)
        by_mode[log.deciding_turns] = folder
        columns.setdefault(name, Column()).add(log)
    if len(by_mode) > 1:
        raise InputError(
            f"{by_mode[True]} has deciding turns, and {by_mode[False]} whole episodes; "
            "leave one out"
        )
    played = "Deciding turns, and not whole episodes." if True in by_mode else "Whole episodes."
    print(f"{table(columns)}\n\n{played} {_LEGEND}")


if __name__ == "__main__":
    raise SystemExit(main())
