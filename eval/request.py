"""An evaluation as a user asks for it: checked, run, and held against its gate.

`openagent tiers` and the Python API's `evaluate` both come here.
"""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from eval import evaluation
from eval.log.eval_log import EvalLog
from eval.log.journal import EPISODES
from eval.plan import Plan, plan_evaluation
from eval.reports import report
from eval.reports.changed import changed_lines
from eval.results import Results
from eval.resuming import limit_begun_with, record_of, refuse_finished, resuming
from eval.runners.agents import (
    AgentRunner,
    endpoint_runner,
    function_runner,
    model_runner,
    with_remedies,
)
from eval.runners.judge import Judge
from eval.runners.runner import Runner
from eval.scoring.gate import Gate
from eval.scoring.regrading import on_one_reference
from eval.setting_flags import unused_settings
from openagent_jax.configuration import Layer, refuse_unused, resolve
from openagent_jax.console import log
from openagent_jax.errors import InputError, RunError
from openagent_jax.folders import Folder, output_folder
from openagent_jax.hosts import ALONE, ClusterAddress, Hosts
from openagent_jax.runs import newest_run
from openagent_jax.settings import TiersSettings
from openagent_jax.signals import no_quiet_exit
from sandbox.worlds.registry import open_world

Layers = Sequence[tuple[str, Layer]]


@dataclass(frozen=True)
class Request:
    layers: Layers  # of settings
    model: str | None = None
    agent: str | None = None
    endpoint: str | None = None
    endpoint_model: str | None = None
    remedies: str | None = None  # a file of them
    gate: Gate = field(default_factory=Gate)
    out: str | None = None  # a new folder under runs/ if None
    keeps_files: bool = True
    cluster: ClusterAddress | None = None

    def settings(self, dry_run: bool = False) -> TiersSettings:
        named = [name for name in ("model", "agent", "endpoint") if getattr(self, name)]
        if len(named) > 1:
            raise InputError(f"give --{named[0]} or --{named[1]}, not both")
        if self.endpoint_model and not self.endpoint:
            raise InputError("--endpoint_model needs --endpoint")
        kind = "function" if self.agent else "endpoint" if self.endpoint else "model"
        begun = limit_begun_with(self.out) if kind == "model" else {}
        return settings_for(kind, [("", begun), *self.layers], self.endpoint, dry_run)

    def runner(self, plan: Plan, out: Folder, hosts: Hosts = ALONE) -> AgentRunner:
        runner = self._plain_runner(plan, out, hosts)
        return with_remedies(runner, plan, self.remedies) if self.remedies else runner

    def _plain_runner(self, plan: Plan, out: Folder, hosts: Hosts) -> AgentRunner:
        settings = plan.settings
        if self.agent:
            return function_runner(self.agent, hosts)
        if self.endpoint:
            model = self.endpoint_model
            return endpoint_runner(self.endpoint, model, settings.endpoint, out.path, hosts)
        name = self.model or _default_model()
        return model_runner(name, plan, settings.chat_template, hosts)


def settings_for(
    kind: str, layers: Layers, endpoint: str | None, dry_run: bool = False
) -> TiersSettings:
    """Refuses a user's setting that this kind of agent would ignore. Our own layers are unnamed."""
    settings = resolve(TiersSettings, layers)
    unused = unused_settings(kind, settings.model_dump())
    if dry_run:  # whose estimate takes prices for any agent
        unused = {rf"(?!endpoint\.\w+_price)(?:{keys})": why for keys, why in unused.items()}
    refuse_unused([(origin, layer) for origin, layer in layers if origin], unused)
    if settings.judge.is_named and endpoint:
        return resolve(TiersSettings, [("", {"judge.endpoint": endpoint}), *layers])
    return settings


def describe(request: Request) -> list[str]:
    """Checks the request, and says what would be played."""
    settings = request.settings(dry_run=True)
    with open_world(settings, settings.split, settings.seed, dry_run=True) as world:
        plan = plan_evaluation(world, settings)
        request.gate.check(plan)
        usage = plan.usage().in_words(settings.endpoint)
    skipped = (f"not applicable: {shift} ({why})" for shift, why in plan.not_applicable.items())
    return [plan.size, f"For a model, that is {usage}.", *skipped]


def run(request: Request, show: Callable[[Results], None] = lambda results: None) -> Results | None:
    """Gives the results to the leader. `show` gets them before a lost episode or a gate raises."""
    settings = request.settings()
    with (
        no_quiet_exit(),
        open_world(settings, settings.split, settings.seed) as world,
    ):
        plan = plan_evaluation(world, settings)
        request.gate.check(plan)
        with join_hosts(request.cluster) as hosts:
            if request.keeps_files:
                out = Folder.at(output_folder(request.out, "eval", hosts))
            else:
                out = Folder.temporary()
            refuse_finished(out)
            evaluate_into(out, plan, request.runner(plan, out, hosts), hosts)
    return conclude(out, request.gate, show) if hosts.leads else None


def evaluate_into(out: Folder, plan: Plan, runner: Runner, hosts: Hosts = ALONE) -> None:
    """Begins or resumes an evaluation in a folder, and writes its results and reports."""
    plan.world.check_hosts(hosts.count)
    judge = Judge(plan.settings.judge, runner.subject.served)
    with resuming(out, record_of(runner.subject, plan.world, plan.settings), hosts):
        refuse_finished(out)
        plan = evaluation.with_routes(plan, runner, judge, out)
        if hosts.leads:
            evaluation.announce(plan, out)
        results = evaluation.evaluate(plan, runner, judge, out, hosts)
        if hosts.leads:
            report.publish(results, plan, runner.subject)


def conclude(out: Folder, gate: Gate, show: Callable[[Results], None]) -> Results:
    """Shows the results in a folder, and then raises if episodes were lost or the gate is unmet."""
    results = Results.read(out)
    show(results)
    require_complete(results, out)
    if gate.baseline:
        for line in changed_lines(*on_one_reference([gate.baseline, results])):
            log(line)
    gate.hold(results)
    return results


def require_complete(results: EvalLog, resumed: Folder) -> None:
    """Raises if episodes were lost. `resumed` is the folder that the user names to try again."""
    if not results.lost:
        return
    cause = next(each.error for each in results.played.values() if each.is_lost)
    message = f"{results.lost} episodes were lost to errors, the first to this: {cause}"
    if not resumed.is_temporary:
        message += f". See `error` in {results.folder}/{EPISODES}. "
        message += f"The same flags with --out={resumed} try them again"
    raise RunError(message)


def join_hosts(cluster: ClusterAddress | None) -> contextlib.AbstractContextManager[Hosts]:
    """A command that runs alone neither looks for a cluster nor loads JAX for it."""
    if cluster is None:
        return contextlib.nullcontext(ALONE)
    from models.parallel.cluster import join

    return join(cluster)


def _default_model() -> str:
    newest = newest_run()
    if newest is None:
        log("Taking nano, as runs/ holds no run")
        return "nano"
    log(f"Taking the newest run, {newest.path}")
    return str(newest.path)
