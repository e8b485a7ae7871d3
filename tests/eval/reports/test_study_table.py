from types import SimpleNamespace

import pytest

from eval.log.eval_log import EvalLog
from eval.reports import study_table
from sandbox.worlds.poi.world import LABELS


def results(clean, **traps):
    def condition(shift, target, accuracy):
        delta = accuracy / clean - 1
        return SimpleNamespace(shift=shift, target=target, accuracy=accuracy, delta_relative=delta)

    shifted = (condition("semantic_trap", LABELS[name], value) for name, value in traps.items())
    conditions = [condition("clean", None, clean), *shifted]
    return EvalLog(
        name="",
        folder=None,
        version="",
        agent={},
        settings={},
        tasks=1,
        tasks_in_split=1,
        conditions=conditions,
    )


def test_a_cell_is_the_mean_over_targets_and_then_seeds():
    seeds = [results(0.8, T1=0.8, T3=0.4), results(1.0, T1=0.2, T3=0.2)]
    line = study_table.Line("sft", 10, seeds)
    assert line.values("trap T3") == pytest.approx([-0.5, -0.8])
    assert line.with_range("trap") == "-52.5 (-80 to -25)"
    assert line.mean("RR") is None


def test_the_page_draws_rows_with_several_checkpoints():
    lines = [
        study_table.Line("base", 0, [results(0.1)]),
        study_table.Line("<i>", 5, [results(0.5)]),
        study_table.Line("<i>", 10, [results(1.0)]),
    ]
    html = "".join(study_table.as_page("nano", lines))
    assert html.count("<figure") == 1 and 'points="50.0,20.0 100.0,0.0"' in html
    assert "&lt;i&gt;" in html and "<i>" not in html
