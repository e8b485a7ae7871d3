"""Prints a stored evaluation's verdict, and writes its pages anew: openagent report EVAL"""

import dataclasses
import sys
from collections.abc import Sequence

from absl.flags import FlagValues

from eval.evaluation import RECORD
from eval.reports import report
from eval.reports.receipt import RECEIPT
from eval.reports.verdict import render
from eval.scoring.comparison import Stored, finished_folder
from openagent_jax.commands import Flag, run_command
from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.folders import Folder, claim, read_versioned
from openagent_jax.runs import Run

FLAGS = (
    Flag("evaluation", "an evaluation, or a run that has one; it may be given bare", bare=True),
    Flag("out", "a folder for report.html, junit.xml and summary.md; its own if left out"),
)


def _run(flags: FlagValues) -> None:
    if not flags.evaluation:
        raise InputError("name an evaluation, as in: openagent report runs/mine")
    folder = finished_folder(flags.evaluation)
    stored = Stored.of(folder, flags.evaluation)
    if not stored.scores.command and (folder.path / RECEIPT).exists():  # as in earlier releases
        command = read_versioned(folder.path / RECEIPT)["command"]
        stored = dataclasses.replace(
            stored, scores=dataclasses.replace(stored.scores, command=command)
        )
    out = Folder.at(flags.out) if flags.out else folder
    with claim(out, report.REPORT if flags.out else RECORD):
        verdict = report.write(stored, Run(folder.path.parent).metrics, out.path)
    print(render(verdict), flush=True)
    log(f"The report is {out}/{report.REPORT}")


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(_run, __doc__, FLAGS, argv)


if __name__ == "__main__":
    sys.exit(main())
