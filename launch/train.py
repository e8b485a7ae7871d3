"""Trains an agent with SFT, PAFT or GRPO, then evaluates it on the tiers."""

import functools
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from absl.flags import FlagValues

from eval import evaluation, table
from eval.agents import join_hosts, model_subject
from launch import monitor, presets
from models.source import Source, locate
from openagent_jax.commands import Flag, given, run_command
from openagent_jax.configuration import parse_assignments
from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.folders import Folder, claim, output_folder, read_versioned
from openagent_jax.hosts import HOST_FLAGS, Hosts, meeting
from openagent_jax.runs import Run
from openagent_jax.settings import TrainSettings
from sandbox.opening import open_world
from sandbox.world import World

FLAGS = (
    Flag(
        "config",
        "sft, paft, paft-paper, grpo, grpo-paft, or a YAML file of settings",
        "paft",
    ),
    Flag("model", "what to start from: nano, a Hugging Face id or folder, or a run", "auto"),
    Flag("data", "your own conversations to train on, in OpenAI's chat format or ShareGPT's"),
    Flag("mix", "FILE:WEIGHT: more conversations, against 1 for the rest; may be repeated", []),
    Flag("tools", "a file of the schemas that those conversations lack"),
    Flag(
        "world", "poi or a world file: what to evaluate on, and to train on without --data", "poi"
    ),
    Flag("protocol", "tags or native; if left out, tags for poi and native for all else"),
    Flag("steps", "the number of steps; the model's own suggestion, or the paper's, if left out"),
    Flag("seed", "of the training data and its order", 0),
    Flag("paper", "undo our departures from the paper's set-up", False),
    Flag("out", "the run folder, which resumes if unfinished; a new one under runs/ if left out"),
    Flag("set", "KEY=VALUE, such as paft.alpha=0.2; may be repeated", []),
    Flag("eval", "stop after training", True),
    Flag("dry_run", "only print the memory and disk that the run needs", False),
    Flag("machine", "with --dry_run: plan for another machine, such as 8xh100, 24gb or v5e-16"),
    *HOST_FLAGS,
)


def _run(flags: FlagValues) -> None:
    chosen = [
        (flags.config, presets.config_layer(flags.config)),
        ("flags", given(flags, "model", "data", "world", "protocol", "steps", "seed", "paper")),
        ("--mix", given(flags, "mix")),
        ("flags", {"logs": given(flags, "tools")}),
        ("--set", parse_assignments(flags.set)),
    ]
    asked = presets.asked_for(chosen)
    if flags.machine and not flags.dry_run:
        raise InputError("--machine is only for --dry_run")
    presets.load_functions(asked)
    if flags.eval:
        with _test_world(asked) as world:
            evaluation.plan(world, asked.eval)
    if asked.monitor.every:
        monitor.check(asked)
    with (
        open_world(asked.training_world(), "train", asked.seed, asked.paper) as world,
        join_hosts(meeting(flags)) as hosts,
    ):
        if world.recorded and asked.method == "grpo":
            raise InputError("GRPO needs live tools; give --world a world file, and no --data")
        world.check_hosts(hosts.count)
        run = Run.at(output_folder(flags.out, Path(flags.config).stem, hosts))
        if run.exists():
            run.read_record()  # a later format is reported as such, not as an unknown setting
            chosen = [*presets.inherited(run.config), *chosen]
        _train(flags, chosen, presets.starting_model(asked.model, run), world, run, hosts)


def _test_world(settings: TrainSettings) -> AbstractContextManager[World]:
    return open_world(
        settings.evaluation(), settings.eval.split, settings.eval.seed, settings.paper
    )


def _train(
    flags: FlagValues,
    chosen: presets.Layers,
    source: Source | None,
    world: World,
    run: Run,
    hosts: Hosts,
) -> None:
    # Imported only now, so that a mistake in the command is reported at once.
    from models import machines
    from train import advice, folder, methods, plan
    from train.data.mixing import mixed_in
    from train.forgetting import read_chat
    from train.job import Job

    machine = machines.named(flags.machine) if flags.machine else machines.present()
    choice = None
    if source is None:
        name, why = advice.auto_model(presets.training_settings(chosen, None), machine)
        source, choice = locate(name), f"Taking {name}, since {why}."
    settings = presets.training_settings(chosen, source)
    if settings.precision == "auto":
        precision = run.settings().precision if run.exists() else machine.precision("auto")
        settings = settings.model_copy(update={"precision": precision})
    hosts.check_same(settings.model_dump_json())
    planned = plan.make_plan(source.config, settings, machine)
    if flags.dry_run:
        if choice:
            log(choice)
        if machine.accelerated and not flags.machine:
            planned = plan.with_compilers_figure(planned)
        if hosts.leads:
            print(advice.render(planned, None if flags.machine else run))
        return
    advice.check(planned, run)
    read_chat(settings, is_tiny=True)  # a mistake in the user's file is reported before any work
    evaluate_step = functools.partial(monitor.evaluate_step, settings, run, hosts)
    job = Job(planned, source, world, run, hosts, mixed_in(settings, world.setup), evaluate_step)
    with claim(run, run.record.name, hosts):
        if choice:
            log(choice)
        if run.exists():
            folder.check_same(job)
        if job.steps_done() == settings.steps:
            log(f"{run} is already trained.")
        else:
            if _warms_up(settings):
                job = methods.warm_up(job, presets.warm_start_settings(settings, source))
            methods.train(job)
        if flags.eval:
            _evaluate(settings, run, hosts)


def _warms_up(settings: TrainSettings) -> bool:
    return settings.method == "grpo" and settings.grpo.warm_start > 0


def _evaluate(settings: TrainSettings, run: Run, hosts: Hosts) -> None:
    asked = settings.evaluation()

    def scores(model: str, out: Folder, template: str = "") -> dict[str, Any]:
        if hosts.gather(evaluation.is_finished(out))[0]:
            log(f"It is already evaluated too: these are the stored results from {out}.")
        else:
            with _test_world(settings) as world:
                subject = model_subject(model, asked, world.setup.native, template)
                evaluation.evaluate(subject, world, asked, out, hosts)
        return read_versioned(out.path / evaluation.RESULTS) if hosts.leads else {}

    results = scores(str(run), run.evaluation())
    if hosts.leads:
        print(table.render(results), flush=True)
    if settings.method == "grpo":
        start = str(run.warm_start()) if _warms_up(settings) else settings.model
        before = scores(start, run.evaluation("eval_start"), settings.chat_template)
        if hosts.leads:
            print(table.gain(before, results))
            evaluation.require_complete(before, run.evaluation("eval_start"), run)
    if hosts.leads:
        evaluation.require_complete(results, run.evaluation(), run)


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(_run, __doc__, FLAGS, argv)


if __name__ == "__main__":
    sys.exit(main())
