"""Finds remedies for an agent's weaknesses, confirms them, and writes them to a file.

    openagent harden [FLAGS] -- COMMAND
    openagent harden --world=WORLD --agent=FILE:act, or --endpoint=URL

The remedies need no change of model. One line applies them in your own code.
"""

import contextlib
from collections.abc import Mapping
from typing import Any

from eval import evaluation
from eval.flags import (
    AGENT_AND_WORLD,
    EXPECT,
    GATE,
    OUT_AND_SET,
    PROGRAM,
    gate_of,
    program_settings,
    request_of,
)
from eval.hardening import hardening, summary
from eval.hardening.candidates import CANDIDATES
from eval.hardening.halves import Halves, halves_of
from eval.hardening.trials import Trials
from eval.log.eval_log import EvalLog
from eval.plan import Plan, PlannedEpisode, plan_evaluation
from eval.resuming import record_of, resuming
from eval.runners.judge import Judge
from eval.runners.program import estimates
from eval.runners.program.consent import Consent
from eval.runners.program.expectations import Expectations
from eval.runners.program.runner import Program
from eval.runners.program.shifted_runs import ProgramRunner, subject_of
from eval.scoring.gate import Gate, read_requirement
from openagent_jax.commands import Flag, FlagValues, as_command, given
from openagent_jax.configuration import refuse_unused
from openagent_jax.errors import GateError, InputError
from openagent_jax.folders import Folder, output_folder
from openagent_jax.settings import TiersSettings
from openagent_jax.signals import no_quiet_exit
from sandbox.remedies.file import Remedies
from sandbox.worlds import registry

FLAGS = (
    Flag("episodes", "the most episodes to play, with those that confirm the remedies", 3000),
    *PROGRAM,
    EXPECT,
    *(flag for flag in AGENT_AND_WORLD if flag.name not in ("model", "endpoint", "paper")),
    *GATE,
    Flag("dry_run", "only estimate episodes, requests, tokens and cost", False),
    *OUT_AND_SET,
)
# A remedy that makes an agent go on could make it go on where it must stop.
_DEAD_ENDS = ("fatal_error", "decoy_fatal")
_FIRST = "first"  # the folder of the clean runs that show what the tasks are
_UNUSED = {r"affected_only|unaffected|program\.repeats": "harden chooses its own episodes"}


def _with_dead_ends(settings: TiersSettings) -> TiersSettings:
    more = () if "all" in settings.shifts else _DEAD_ENDS
    return settings.model_copy(update={"shifts": tuple(dict.fromkeys((*settings.shifts, *more)))})


def _halves(plan: Plan, flags: FlagValues, gate: Gate) -> Halves:
    halves = halves_of(plan, flags.episodes)
    gate.check(halves.held_out)
    return halves


def _size(halves: Halves, budget: int) -> str:
    choosing, held_out = (len(each.episodes) for each in halves)
    return (
        f"{choosing} episodes, and at most as many for each of {len(CANDIDATES)} remedies; then "
        f"twice {held_out} that are held out. In all it plays no more than {budget}."
    )


def _harden_agent(flags: FlagValues, gate: Gate, out: Folder) -> Mapping[str, Any] | None:
    for name in given(flags, "expect", "yes"):
        raise InputError(f"--{name} is for a program, which is given after --")
    if not (flags.agent or flags.endpoint):
        raise InputError("give --agent, --endpoint, or a program: openagent harden -- COMMAND")
    asked = request_of(flags, defaults={"protocol": "native"})
    refuse_unused(asked.layers, _UNUSED)
    settings = _with_dead_ends(asked.settings(flags.dry_run))
    opened = registry.open_world(settings, settings.split, settings.seed, dry_run=flags.dry_run)
    with no_quiet_exit(), opened as world:
        plan = plan_evaluation(world, settings)
        halves = _halves(plan, flags, gate)
        if flags.dry_run:
            usage = halves.held_out.usage().times(flags.episodes / len(halves.held_out.episodes))
            print(_size(halves, flags.episodes))
            print(f"For a model, that is at most {usage.in_words(settings.endpoint)}.")
            return None
        runner = asked.runner(plan, out)
        judge = Judge(settings.judge, runner.subject.served)
        record = record_of(runner.subject, world, settings) | {"harden": flags.episodes}
        with resuming(out, record):
            hardening.refuse_finished(out)
            if world.unrouted:
                plan = evaluation.with_routes(plan, runner, judge, _first(out))
                halves = _halves(plan, flags, gate)
            return hardening.harden(plan, halves, Trials(runner, judge, out), flags.episodes)


def _harden_program(flags: FlagValues, gate: Gate, out: Folder) -> Mapping[str, Any] | None:
    for name in given(flags, "agent", "endpoint_model", "world", "protocol", "tools", "split"):
        raise InputError(f"--{name} would be ignored, as a program has its own; leave it out")
    settings = _with_dead_ends(program_settings(flags, ("tasks",), _UNUSED))
    shifts = ["clean", *(shift.id for shift in estimates.possible_shifts(settings))]
    for text in flags.require:  # a mistake is reported before the program has run
        read_requirement(text, shifts)
    expected = Expectations(flags.expect)
    with contextlib.closing(Program(flags.command, flags.endpoint, settings, "harden")) as program:
        # The two halves are played without remedies, and with what is chosen or tried.
        passes = 3 + len(CANDIDATES)
        if flags.dry_run:
            print("\n".join(estimates.dry_run(program, settings, passes)))
            return None
        consent = Consent(flags.yes)
        consent.ask(estimates.notice(program.name, settings, passes))
        subject = subject_of(program, flags.expect)
        judge = Judge(settings.judge, program.own_model)
        no_tasks_yet = registry.open_program({}, settings.logs, settings.seed)
        record = record_of(subject, no_tasks_yet, settings) | {"harden": flags.episodes}
        if flags.expect:
            record["content_of"]["expect"] = expected.fingerprint
        with resuming(out, record):
            hardening.refuse_finished(out)
            first = _first(out)
            bare = program.under(Remedies(), remembers=False)
            runner = ProgramRunner(subject, bare, settings, first, consent, expected)
            plan = runner.find_tasks(lambda plan: None)
            clean = [PlannedEpisode(plan.conditions[0], task) for task in plan.tasks]
            evaluation.play(plan, clean, runner, judge, first)
            halves = _halves(plan, flags, gate)
            consent.ask(f"It will play {_size(halves, flags.episodes)}")
            return hardening.harden(plan, halves, Trials(runner, judge, out), flags.episodes)


def _first(out: Folder) -> Folder:
    (out.path / _FIRST).mkdir(exist_ok=True)
    return Folder(out.path / _FIRST)


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    gate = gate_of(flags)
    out = Folder.at(output_folder(flags.out, "harden"))
    hardening.refuse_finished(out)
    found = (_harden_program if flags.command else _harden_agent)(flags, gate, out)
    if found is None:
        return
    print(summary.render(found, out), flush=True)
    if found["is_confirmed"]:
        gate.hold(EvalLog.load(str(out.path / hardening.AFTER)))
    elif gate.requirements or gate.baseline:
        raise GateError("no remedies were confirmed")


if __name__ == "__main__":
    raise SystemExit(main())
