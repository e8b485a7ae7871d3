"""An evaluation, and a comparison of several, as they print for a user."""

import html
from collections.abc import Sequence

from eval.log.eval_log import EvalLog
from eval.reports import contrast, exports, table, verdict
from eval.scoring import gate
from eval.scoring.comparison import compare
from openagent_jax.errors import GateError


def _html_table(rows: Sequence[Sequence[str]]) -> str:
    heading, *body = ([html.escape(cell) for cell in row] for row in rows)
    lines = [f"<tr><th>{'</th><th>'.join(heading)}</th></tr>"]
    lines += [f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in body]
    return f"<table>{''.join(lines)}</table>"


class Results(EvalLog):
    """An `EvalLog` that prints its table and verdict, and can be held to a gate."""

    def require(self, *requirements: str) -> None:
        """Raises an `AssertionError` with the figure unless each holds for every target.

        A requirement is written as in `clean.accuracy>=0.9`. If episodes were lost, the agent
        crashed, or conversations went untested, none holds.
        """
        __tracebackhide__ = True  # pytest then shows the caller's line
        if failures := gate.failures(self, requirements):
            raise GateError("; ".join(failures))

    def __repr__(self) -> str:
        return f"{table.render(self)}\n\n{verdict.render(verdict.verdict_on(self))}"

    def _repr_html_(self) -> str:
        rows = [["condition", "affected tasks", "right, %", "right of affected, %"]]
        rows[0] += ["refused of unsolvable, %", "refused of solvable, %"]
        for each in self.conditions:
            rates = ("accuracy", "accuracy_affected", "refusal_rate", "false_refusal_rate")
            cells = [exports.cell(each.estimate(rate)) for rate in rates]
            name = f"{each.shift} {each.target or ''}"
            rows.append([name, str(each.affected), *cells])
        notes = ["Brackets hold 95% intervals.", *table.notes(self)]
        headline = html.escape(verdict.verdict_on(self).headline)
        return f"<p><b>{headline}</b></p>{_html_table(rows)}<p>{html.escape(' '.join(notes))}</p>"


class Comparison:
    """Evaluations side by side. Printing it gives what `openagent compare` prints."""

    def __init__(self, logs: Sequence[EvalLog], pooled: bool) -> None:
        self.figures = list(compare(logs, pooled))
        self._logs = logs
        self._names = [each.name for each in logs]
        self._legend = exports.legend(logs, pooled)
        self._contrasts = contrast.contrasts(logs)

    def files(self) -> dict[str, str]:
        """Its page and its tables, by their files' names."""
        opening = contrast.in_words(self._contrasts)
        page = contrast.as_page(self._logs, self._contrasts, exports.left_out(self._logs))
        return {
            "compare.html": "".join(page),
            "compare.md": exports.markdown(self._names, opening, self.figures, self._legend),
            "compare.csv": exports.spreadsheet(self._names, self.figures),
            "compare.tex": exports.latex(self._names, self.figures, self._legend),
        }

    def __repr__(self) -> str:
        opening = contrast.render(self._contrasts)
        return exports.terminal(self._names, opening, self.figures, self._legend)

    def _repr_html_(self) -> str:
        key = (f"{letter}: {name}." for letter, name in exports.letters(self._names).items())
        legend = html.escape(" ".join([*key, self._legend]))
        opening = html.escape(contrast.in_words(self._contrasts))
        grid = _html_table(exports.grid(self._names, self.figures))
        return f"<p>{opening}</p>{grid}<p>{legend}</p>"
