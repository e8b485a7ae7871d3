"""An evaluation's results, and a comparison of several, as the Python API gives them."""

import functools
import html
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from eval import journal
from eval.histories import Histories
from eval.reports import contrast, exports, table, verdict
from eval.scoring import gate
from eval.scoring.comparison import Stored, compare, finished_folder
from eval.scoring.intervals import Estimate
from eval.scoring.scores import ConditionResult, from_json, read_scores
from openagent_jax.errors import GateError, unknown
from openagent_jax.folders import Folder
from openagent_jax.messages import Message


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


def _html_table(rows: Sequence[Sequence[str]]) -> str:
    heading, *body = ([html.escape(cell) for cell in row] for row in rows)
    lines = [f"<tr><th>{'</th><th>'.join(heading)}</th></tr>"]
    lines += [f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in body]
    return f"<table>{''.join(lines)}</table>"


class Results:
    """A finished evaluation. Printing it gives its table and verdict, as `openagent tiers` does."""

    def __init__(self, folder: Folder, name: str = "") -> None:
        self._folder = folder
        self._scores = read_scores(folder.path)
        self._name = name or self._scores.agent["name"]
        self.conditions = list(self._scores.conditions)

    @classmethod
    def at(cls, name: str) -> Self:
        return cls(finished_folder(name), name)

    @functools.cached_property
    def episodes(self) -> list[EpisodeResult]:
        """All episodes, by condition and task. They are read when first asked for."""
        rows = map(Histories(self._folder.path).whole, journal.rows(self._folder.path))
        episodes: list[EpisodeResult] = []
        clean: dict[str, EpisodeResult] = {}
        for condition in self.conditions:
            lines = itertools.islice(rows, condition.played)
            own = {row["task"]: from_json(EpisodeResult, row) for row in lines}
            if condition.shift == "clean":
                clean = own
            if condition.copied:
                names: dict[str, Any] = {"shift": condition.shift, "target": condition.target}
                scored = (each for each in clean.values() if each.ending != "error")
                own = {each.task: replace(each, **names) for each in scored} | own
            episodes.extend(own.values())
        return episodes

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
        failures = [line for each in parsed for line in gate.unmet(each, self._scores)]
        if lost := self._scores.lost:
            failures.append(f"{lost} episodes were lost to errors")
        if failures:
            raise GateError("; ".join(failures))

    def __repr__(self) -> str:
        return (
            f"{table.render(self._scores)}\n\n{verdict.render(verdict.verdict_on(as_stored(self)))}"
        )

    def _repr_html_(self) -> str:
        rows = [["condition", "affected tasks", "right, %", "right of affected, %"]]
        rows[0] += ["refused of unsolvable, %", "refused of solvable, %"]
        for each in self.conditions:
            rates = ("accuracy", "accuracy_affected", "refusal_rate", "false_refusal_rate")
            cells = [exports.cell(each.estimate(rate)) for rate in rates]
            name = f"{each.shift} {each.target or ''}"
            rows.append([name, str(each.affected), *cells])
        notes = ["Brackets hold 95% intervals.", *table.notes(self._scores)]
        headline = html.escape(verdict.verdict_on(as_stored(self)).headline)
        return f"<p><b>{headline}</b></p>{_html_table(rows)}<p>{html.escape(' '.join(notes))}</p>"


def as_stored(results: Results) -> Stored:
    """What a comparison needs of them."""
    return Stored.of(results._folder, results._name, results._scores)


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
        self._contrasts = contrast.contrasts(stored)
        self.figures = [
            ComparedFigure(row.condition, row.metric, row.values, row.changes) for row in self._rows
        ]

    def __repr__(self) -> str:
        return exports.terminal(
            self._names, contrast.render(self._contrasts), self._rows, self._legend
        )

    def _repr_html_(self) -> str:
        key = (f"{letter}: {name}." for letter, name in exports.letters(self._names).items())
        legend = html.escape(" ".join([*key, self._legend]))
        opening = html.escape(contrast.in_words(self._contrasts))
        grid = _html_table(exports.grid(self._names, self._rows))
        return f"<p>{opening}</p>{grid}<p>{legend}</p>"
