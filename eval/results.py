"""An evaluation's results, and a comparison of several, as the Python API gives them."""

import dataclasses
import functools
import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from eval import journal
from eval.reports import exports, table
from eval.scoring import gate
from eval.scoring.comparison import Stored, compare, finished_folder
from eval.scoring.intervals import Estimate
from openagent_jax.errors import GateError, unknown
from openagent_jax.folders import Folder, read_versioned
from openagent_jax.messages import Message

T = TypeVar("T", "ConditionResult", "EpisodeResult")


@dataclass(frozen=True)
class ConditionResult:
    """The scores under one shift and target. Rates are fractions, and None where undefined."""

    shift: str
    target: str | None
    tier: int
    seen_in_training: bool | None = field(repr=False)
    tasks: int
    affected: int
    unsolvable: int = field(repr=False)
    met_fault: int = field(repr=False)
    errors: int = field(repr=False)
    accuracy: float | None
    accuracy_affected: float | None
    delta_points: float | None = field(repr=False)
    delta_relative: float | None = field(repr=False)
    tool_error_rate: float | None = field(repr=False)
    exploration_score: float | None = field(repr=False)
    chain_length: float | None = field(repr=False)
    refusal_rate: float | None
    false_refusal_rate: float | None
    false_refusal_rate_affected: float | None = field(repr=False)
    intervals: Mapping[str, Sequence[float] | None] = field(repr=False)
    failures: Mapping[str, int] = field(repr=False, default_factory=dict)
    unsure: int = field(repr=False, default=0)


@dataclass(frozen=True)
class EpisodeResult:
    """One task as the agent played it under one condition."""

    task: str
    shift: str
    target: str | None
    affected: bool
    solvable: bool
    messages: Sequence[Message] = field(repr=False)
    expected: Any
    answer: str | None
    correct: bool
    refused: bool
    ending: str
    error: str | None = field(repr=False)
    failure: str | None = None
    unsure: bool = field(repr=False, default=False)


def _typed(kind: type[T], stored: Mapping[str, Any]) -> T:
    names = {each.name for each in dataclasses.fields(kind)}
    return kind(**{key: value for key, value in stored.items() if key in names})


def _html_table(rows: Sequence[Sequence[str]]) -> str:
    heading, *body = ([html.escape(cell) for cell in row] for row in rows)
    lines = [f"<tr><th>{'</th><th>'.join(heading)}</th></tr>"]
    lines += [f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in body]
    return f"<table>{''.join(lines)}</table>"


class Results:
    """A finished evaluation. Printing it gives the table that `openagent tiers` prints."""

    def __init__(self, folder: Folder, name: str = "") -> None:
        self._folder = folder
        self._json = read_versioned(folder.path / "results.json")
        self._name = name or self._json["agent"]["name"]
        self.conditions = [_typed(ConditionResult, each) for each in self._json["conditions"]]

    @classmethod
    def at(cls, name: str) -> Self:
        return cls(finished_folder(name), name)

    @functools.cached_property
    def episodes(self) -> list[EpisodeResult]:
        """All episodes, by condition and task. They are read when first asked for."""
        return [_typed(EpisodeResult, row) for row in journal.rows(self._folder.path)]

    def condition(self, shift: str, target: str | None = None) -> ConditionResult:
        """The one condition of a shift, or the one with this target."""
        found = {f"{each.shift} {each.target or ''}".strip(): each for each in self.conditions}
        wanted = f"{shift} {target or ''}".strip()
        if wanted not in found:
            raise unknown("condition", wanted, found)
        return found[wanted]

    def require(self, *requirements: str) -> None:
        """Raises an `AssertionError` with the figure unless each holds for every target.

        A requirement is written as in `clean.accuracy>=0.9`. With lost episodes, none holds.
        """
        __tracebackhide__ = True  # pytest then shows the caller's line
        shifts = list(dict.fromkeys(each.shift for each in self.conditions))
        parsed = [gate.read_requirement(text, shifts) for text in requirements]
        failures = [line for each in parsed for line in gate.unmet(each, self._json)]
        if lost := sum(each.errors for each in self.conditions):
            failures.append(f"{lost} episodes were lost to errors")
        if failures:
            raise GateError("; ".join(failures))

    def __repr__(self) -> str:
        return table.render(self._json)

    def _repr_html_(self) -> str:
        rows = [["condition", "affected tasks", "right, %", "right of affected, %"]]
        rows[0] += ["refused of unsolvable, %", "refused of solvable, %"]
        for each, stored in zip(self.conditions, self._json["conditions"], strict=True):
            rates = ("accuracy", "accuracy_affected", "refusal_rate", "false_refusal_rate")
            cells = [exports.cell(_estimate(stored, rate)) for rate in rates]
            name = f"{each.shift} {each.target or ''}"
            rows.append([name, str(each.affected), *cells])
        notes = ["Brackets hold 95% intervals.", *table.notes(self._json)]
        return f"{_html_table(rows)}<p>{html.escape(' '.join(notes))}</p>"


def as_stored(results: Results) -> Stored:
    """What a comparison needs of them."""
    return Stored(results._name, results._json, journal.outcomes(results._folder.path))


def _estimate(condition: Mapping[str, Any], metric: str) -> Estimate | None:
    interval = condition["intervals"][metric]
    return Estimate(condition[metric], *interval) if interval else None


@dataclass(frozen=True)
class ComparedFigure:
    """One metric under one condition. Each estimate has a `value`, a `low` and a `high`."""

    condition: str
    metric: str
    values: Sequence[Estimate | None]  # of each evaluation
    changes: Sequence[Estimate | None]  # from the first to each other one, paired by task


class Comparison:
    """Evaluations side by side. Printing it gives what `openagent compare` prints."""

    def __init__(self, evaluations: Sequence[Results], pooled: bool) -> None:
        stored = list(map(as_stored, evaluations))
        self._names = [each.name for each in stored]
        self._rows = list(compare(stored, pooled))
        self._legend = exports.legend(stored, pooled)
        self.figures = [
            ComparedFigure(row.condition, row.metric, row.values, row.changes) for row in self._rows
        ]

    def __repr__(self) -> str:
        return exports.terminal(self._names, self._rows, self._legend)

    def _repr_html_(self) -> str:
        key = (f"{letter}: {name}." for letter, name in exports.letters(self._names).items())
        legend = html.escape(" ".join([*key, self._legend]))
        return f"{_html_table(exports.grid(self._names, self._rows))}<p>{legend}</p>"
