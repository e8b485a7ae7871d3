"""Runs an unmodified agent program under the shifts: openagent test [FLAGS] -- COMMAND

Its requests to its model go through a proxy, which shifts the tools there.
"""

import contextlib

from eval import request
from eval.evaluation import evaluate
from eval.flags import EXPECT, GATE, OUT_AND_SET, PROGRAM, READS, SHIFTS, gate_of, program_settings
from eval.repeats import with_repeats
from eval.reports import report
from eval.resuming import record_of, refuse_finished, resuming
from eval.runners.judge import Judge
from eval.runners.program import estimates
from eval.runners.program.consent import Consent
from eval.runners.program.expectations import Expectations
from eval.runners.program.runner import Program
from eval.runners.program.shifted_runs import ProgramRunner, subject_of
from eval.scoring.gate import read_requirement
from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.folders import Folder, output_folder
from openagent_jax.settings import TiersSettings
from sandbox.worlds import registry

FLAGS = (
    *PROGRAM,
    SHIFTS,
    Flag("targets", "the names of tools, or all that it uses, with commas", "all"),
    Flag("seed", "of the shifts' wordings", 0),
    READS,
    EXPECT,
    *GATE,
    Flag(
        "dry_run",
        "only estimate runs, requests, tokens and cost; no model or tool is called",
        False,
    ),
    *OUT_AND_SET,
)


def _test(
    program: Program, settings: TiersSettings, expected: Expectations, flags: FlagValues
) -> None:
    gate = gate_of(flags)
    judge = Judge(settings.judge, program.own_model)
    out = Folder.at(output_folder(flags.out, "test"))
    refuse_finished(out)
    consent = Consent(flags.yes)
    consent.ask(estimates.notice(program.name, settings))
    subject = subject_of(program, flags.expect)
    no_tasks_yet = registry.open_program({}, settings.logs, settings.seed)
    record = record_of(subject, no_tasks_yet, settings)
    if flags.expect:
        record["content_of"]["expect"] = expected.fingerprint
    with resuming(out, record):
        runner = ProgramRunner(subject, program, settings, out, consent, expected)
        plan = with_repeats(runner.find_tasks(gate.check), runner, judge, out)
        log = evaluate(plan, runner, judge, out)
        report.publish(runner.with_runs(log, plan), plan, subject)
    request.conclude(out, gate, show=lambda results: print(results, flush=True))


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    settings = program_settings(flags)
    shifts = ["clean", *(shift.id for shift in estimates.possible_shifts(settings))]
    for text in flags.require:  # a mistake is reported before the program has run
        read_requirement(text, shifts)
    expected = Expectations(flags.expect)
    with contextlib.closing(Program(flags.command, flags.endpoint, settings, "test")) as program:
        if flags.dry_run:
            print("\n".join(estimates.dry_run(program, settings)))
        else:
            _test(program, settings, expected, flags)


if __name__ == "__main__":
    raise SystemExit(main())
