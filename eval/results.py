"""An evaluation as it prints for a user."""

from eval.log.eval_log import EvalLog
from eval.reports import table, verdict
from eval.reports.formatting import with_interval
from eval.reports.pages import page
from eval.reports.terms import terms_for
from eval.scoring import gate
from openagent_jax.errors import GateError

_RATES = {
    "accuracy": "{right}, %",
    "accuracy_affected": "{right} of affected, %",
    "refusal_rate": "refused of unsolvable, %",
    "false_refusal_rate": "refused of solvable, %",
}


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
        headings = (each.format(right=terms_for(self).right) for each in _RATES.values())
        rows = [["condition", "affected tasks", *headings]]
        for each in self.conditions:
            rates = (with_interval(each.estimate(rate)) for rate in _RATES)
            rows.append([f"{each.shift} {each.target or ''}", str(each.affected), *rates])
        notes = ["Brackets hold 95% intervals.", *table.notes(self)]
        headline = verdict.verdict_on(self).headline
        return "".join(page("notebook.html", title=headline, rows=rows, notes=notes))
