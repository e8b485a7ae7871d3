"""A training run as a user asks for it: planned, trained and evaluated.

`openagent train` and the Python API's `train` both come here.
"""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eval.log.eval_log import is_finished
from eval.plan import plan_evaluation
from eval.reports import table
from eval.request import evaluate_into, join_hosts, require_complete
from eval.results import Results
from eval.runners.agents import model_runner
from launch import monitor, presets
from models.io.source import Source, locate
from openagent_jax.configuration import refuse_unused
from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.folders import Folder, claim, output_folder
from openagent_jax.hosts import ClusterAddress, Hosts
from openagent_jax.runs import Run
from openagent_jax.settings import TrainSettings
from sandbox.core.world import World
from sandbox.worlds.registry import open_world
from train.methods import method_of


@dataclass(frozen=True)
class Request:
    config: str  # a preset, or a file of settings
    layers: presets.Layers  # of settings, above those
    out: str | None = None  # a new folder under runs/ if None
    evaluates: bool = True
    dry_run: bool = False
    machine: str | None = None  # to plan for, in a dry run
    cluster: ClusterAddress | None = None
    show: Callable[[str], None] = lambda text: None  # gets the plan and the tables


class TrainedRun:
    """A finished run, as the Python API gives it. It serves as a `model` to evaluate or train."""

    def __init__(self, stored: Run) -> None:
        self._run = stored
        self.path = str(stored)

    @property
    def metrics(self) -> list[dict[str, Any]]:
        """The figures of each step."""
        return [json.loads(line) for line in self._run.metrics.read_text().splitlines()]

    @property
    def results(self) -> Results | None:
        """The evaluation that followed training, if there was one."""
        folder = self._run.evaluation()
        return Results.read(folder, self.path) if is_finished(folder) else None

    def __fspath__(self) -> str:
        return self.path

    def __repr__(self) -> str:
        return f"TrainedRun({self.path!r}, {self._run.latest_step()} steps)"


def run(request: Request) -> TrainedRun:
    chosen = [(request.config, presets.config_layer(request.config)), *request.layers]
    begun = Run.at(request.out) if request.out else None
    if begun and begun.exists() and begun.is_of_earlier_release():  # whose defaults were others
        chosen.insert(0, (str(begun.config), begun.settings().model_dump()))
    # A stored settings file names `poi` also where nobody asked for it, so only these layers count.
    if any("world" in layer for _, layer in request.layers):
        chosen.append(("", {"evaluate_on": "world"}))
    asked = presets.asked_for(chosen)
    if request.machine and not request.dry_run:
        raise InputError("--machine is only for --dry_run")
    presets.load_functions(asked)
    if request.evaluates:
        with _test_world(asked, request.dry_run) as world:
            plan_evaluation(world, asked.evaluation())
    if asked.monitor.every:
        monitor.check(asked, request.dry_run)
    trained_on = asked.training_world()
    with (
        open_world(trained_on, "train", asked.seed, dry_run=request.dry_run) as world,
        join_hosts(request.cluster) as hosts,
        ExitStack() as opened,
    ):
        if world.recorded and method_of(asked).samples:
            name = asked.method.upper()
            raise InputError(f"{name} needs live tools; give --world a world file, and no --data")
        world.check_hosts(hosts.count)
        stored = Run.at(output_folder(request.out, Path(request.config).stem, hosts))
        source = presets.starting_model(asked.model, stored)
        _train(request, chosen, source, world, stored, hosts, opened)
    return TrainedRun(stored)


def _test_world(settings: TrainSettings, dry_run: bool = False) -> AbstractContextManager[World]:
    asked = settings.evaluation()
    return open_world(asked, asked.split, asked.seed, dry_run=dry_run)


def _train(
    request: Request,
    chosen: presets.Layers,
    source: Source | None,
    world: World,
    run: Run,
    hosts: Hosts,
    opened: ExitStack,
) -> None:
    """`opened` closes the worlds of the mix, which a model's own settings may name."""
    # Imported only now, so that a mistake in the command is reported at once.
    from models.compile_cache import keep_compiled
    from models.parallel import machines
    from train import folder
    from train.data.mixing import mixed_in
    from train.forgetting import read_chat
    from train.job import TrainingJob
    from train.methods import warm_start
    from train.planning import advice, layout, plan

    keep_compiled()
    machine = machines.named(request.machine) if request.machine else machines.present()
    choice = None
    if source is None:
        name, why = advice.auto_model(presets.training_settings(chosen, None), machine)
        source = locate(name)
        choice = f"Taking {name}, since {why}."
    settings = presets.training_settings(chosen, source)
    if settings.precision == "auto":
        fastest = layout.precision(source.config, settings, machine)
        precision = run.settings().precision if run.exists() else fastest
        settings = settings.model_copy(update={"precision": precision})
    typed = [(origin, layer) for origin, layer in chosen if origin not in presets.PRESETS]
    typed = [(origin, layer) for origin, layer in typed if not presets.is_stored(layer)]
    refuse_unused(typed, presets.unused_settings(settings))
    hosts.check_same(settings.model_dump_json())
    mixed = opened.enter_context(mixed_in(settings, world.setup))
    for each, _ in mixed:
        each.check_hosts(hosts.count)
        if each.recorded and method_of(settings).samples:
            name = settings.method.upper()
            raise InputError(f"{name} needs live tools; take the log {each.name} out of mix")
    planned = plan.make_plan(source.config, settings, machine)
    if not request.machine:
        planned = plan.with_checked_kernel(planned, hosts)
    if request.dry_run:
        if choice:
            log(choice)
        if machine.accelerated and not request.machine:
            planned = plan.with_compilers_figure(planned)
        if hosts.leads:
            request.show(advice.render(planned, None if request.machine else run))
        return
    advice.check(planned, run)
    read_chat(settings, is_tiny=True)  # a mistake in the user's file is reported before any work
    job = TrainingJob(planned, source, world, run, hosts, mixed, monitor.evaluate_step)
    with claim(run, run.record.name, hosts):
        if choice:
            log(choice)
        if run.exists():
            folder.check_same(job)
        if job.steps_done() == settings.steps:
            log(f"{run} is already trained.")
        else:
            if job.steps_done() and run.is_of_earlier_release():
                log(
                    f"An earlier release began {run}. It goes on with the settings in its "
                    "config.yaml, on the data that they give today."
                )
            if _warms_up(settings):
                job = warm_start.warm_up(job, presets.warm_start_settings(settings, source))
            method_of(settings).load().train(job)
        if request.evaluates:
            _evaluate(settings, run, hosts, request.show)


def _warms_up(settings: TrainSettings) -> bool:
    return method_of(settings).samples and settings.grpo.warm_start > 0


def _evaluate(settings: TrainSettings, run: Run, hosts: Hosts, show: Callable[[str], None]) -> None:
    """A method that samples also has its starting model evaluated, to show what it gained."""
    asked = settings.evaluation()

    def evaluate(model: str, out: Folder, template: str = "") -> None:
        if hosts.gather(is_finished(out))[0]:
            log(f"It is already evaluated too: these are the stored results from {out}.")
            return
        with _test_world(settings) as world:
            plan = plan_evaluation(world, asked)
            evaluate_into(out, plan, model_runner(model, plan, template, hosts), hosts)

    out = run.evaluation()
    evaluate(str(run), out)
    if hosts.leads:
        after = Results.read(out)
        show(str(after))
    if method_of(settings).samples:
        start = str(run.warm_start()) if _warms_up(settings) else settings.model
        start_out = run.evaluation("eval_start")
        evaluate(start, start_out, settings.chat_template)
        if hosts.leads:
            before = Results.read(start_out)
            show(table.gain(before, after))
            require_complete(before, run)
    if hosts.leads:
        require_complete(after, run)
