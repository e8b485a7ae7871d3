"""Prints a stored evaluation's verdict, and writes its pages anew: openagent report EVAL"""

import dataclasses

from eval.log.eval_log import EvalLog
from eval.reports import report
from eval.reports.receipt import RECEIPT
from eval.reports.verdict import render
from eval.resuming import RECORD
from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.errors import InputError
from openagent_jax.folders import Folder, claim, read_versioned, refuse_foreign
from openagent_jax.runs import Run

FLAGS = (
    Flag("evaluation", "an evaluation, or a run that has one; it may be given bare", bare=True),
    Flag("out", "a folder for report.html, junit.xml and summary.md; its own if left out"),
)


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    if not flags.evaluation:
        raise InputError("name an evaluation, as in: openagent report runs/mine")
    log = EvalLog.load(flags.evaluation)
    own = log.folder.path
    if not log.command and (own / RECEIPT).exists():  # where the first release has it
        log = dataclasses.replace(log, command=read_versioned(own / RECEIPT)["command"])
    out = Folder.at(flags.out) if flags.out else log.folder
    is_own = out.path.resolve() == own.resolve()
    if not is_own and (out.path / RECORD).exists():
        raise InputError(f"{out} holds another evaluation; give --out a new or empty folder")
    with claim(out, RECORD if is_own else report.REPORT):
        refuse_foreign(out.path / name for name in report.PAGES)
        verdict = report.write_pages(log, Run(own.parent).metrics, out)
    print(render(verdict), flush=True)


if __name__ == "__main__":
    raise SystemExit(main())
