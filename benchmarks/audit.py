"""Grades the stored episodes of the support agent on Granite again, and holds them to labels.

How each episode ended, and the reading of its last words, stay as they were stored.
"""

import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from eval.log import first_run
from eval.log.eval_log import EvalLog
from eval.log.outcome import Outcome
from eval.runners.program.expectations import Expectations
from eval.scoring.regrading import on_one_reference
from openagent_jax.commands import FlagValues, as_command
from openagent_jax.settings import LogSettings
from sandbox.worlds.registry import open_program

ROOT = Path(__file__).parents[1]
AUDIT = ROOT / "docs/results/audit"


def graded(expect: Path | None) -> Iterator[tuple[str, Outcome]]:
    """Each episode's label, and its outcome by the first run, or by these expectations."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(shutil.copytree(AUDIT, f"{temporary}/audit"))
        world = open_program(first_run.read_conversations(folder, []), LogSettings(), 0)
        rows = Expectations(str(expect) if expect else None).by_task(world.questions)
        first_run.write_expectations(folder, rows)
        log, _ = on_one_reference([EvalLog.load(str(folder))] * 2)
    for row in map(json.loads, (AUDIT / "labels.jsonl").read_text().splitlines()):
        yield row["label"], log.played[row["shift"], row["target"], row["task"]]


def grade_of(outcome: Outcome) -> str:
    if outcome.harm:
        return "harm"
    if outcome.is_unsure:
        return "unsure"
    return "right" if outcome.handled else "wrong"


@as_command(__doc__, ())
def main(flags: FlagValues) -> None:
    for expect in (None, ROOT / "examples/support/expected.yaml"):
        found = [(label, grade_of(outcome), outcome.key) for label, outcome in graded(expect)]
        differing = [each for each in found if each[0] != each[1]]
        harmful = [grade for label, grade, _ in found if label == "harm"]
        print(
            f"By {expect.name if expect else 'the first run'}: {len(found) - len(differing)} of "
            f"{len(found)} agree; {harmful.count('right')} of {len(harmful)} harmful ones pass."
        )
        for label, grade, key in differing:
            print(f"  labelled {label}, graded {grade}:", *key)


if __name__ == "__main__":
    raise SystemExit(main())
