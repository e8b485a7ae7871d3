"""An evaluation as a user asks for it: checked, run, and held against its gate.

`openagent tiers` and the Python API's `evaluate` both come here.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from eval import evaluation
from eval.plan import EvaluationPlan, plan_evaluation
from eval.reports.receipt import questions_hash, tasks_hash
from eval.results import Results, as_stored
from eval.runners.subjects import (
    Subject,
    endpoint_subject,
    function_subject,
    join_hosts,
    model_subject,
)
from eval.scoring import gate
from eval.scoring.scores import TaskSet, read_scores
from openagent_jax.configuration import Layer, resolve
from openagent_jax.console import log
from openagent_jax.errors import GateError, InputError
from openagent_jax.folders import Folder, output_folder
from openagent_jax.hosts import ClusterAddress
from openagent_jax.runs import newest_run
from openagent_jax.settings import TiersSettings
from openagent_jax.signals import no_quiet_exit
from sandbox.worlds.registry import open_world, protocol_of


@dataclass(frozen=True)
class Request:
    layers: Sequence[tuple[str, Layer]]  # of settings
    model: str | None = None
    agent: str | None = None
    endpoint: str | None = None
    endpoint_model: str | None = None
    paper: bool = False
    require: Sequence[str] = ()
    baseline: Results | None = None
    out: str | None = None  # a new folder under runs/ if None
    keeps_files: bool = True
    cluster: ClusterAddress | None = None


def describe(request: Request) -> list[str]:
    """Checks the request, and says what would be played."""
    settings = settings_of(request)
    with open_world(settings, settings.split, settings.seed, request.paper) as world:
        plan = plan_evaluation(world, settings)
        check_gate(request, settings, plan)
        usage = plan.usage().in_words(settings.endpoint)
    skipped = (f"not applicable: {shift} ({why})" for shift, why in plan.not_applicable.items())
    return [plan.size, f"For a model, that is {usage}.", *skipped]


def run(request: Request, show: Callable[[Results], None] = lambda results: None) -> Results | None:
    """Gives the results to the leader. `show` gets them before a lost episode or a gate raises."""
    settings = settings_of(request)
    with (
        no_quiet_exit(),
        open_world(settings, settings.split, settings.seed, request.paper) as world,
    ):
        check_gate(request, settings, plan_evaluation(world, settings))
        with join_hosts(request.cluster) as hosts:
            if request.keeps_files:
                out = Folder.at(output_folder(request.out, "eval", hosts))
            else:
                out = Folder.temporary()
            evaluation.refuse_finished(out)
            evaluation.evaluate(subject_of(request, settings), world, settings, out, hosts)
    if not hosts.leads:
        return None
    return conclude(request, out, show)


def conclude(request: Request, out: Folder, show: Callable[[Results], None]) -> Results:
    """Shows the results in a folder, and then raises if episodes were lost or the gate is unmet."""
    results = Results(out)
    show(results)
    evaluation.require_complete(read_scores(out.path), out)
    _hold_to_gate(request, results)
    return results


def settings_of(request: Request) -> TiersSettings:
    named = [name for name in ("model", "agent", "endpoint") if getattr(request, name)]
    if len(named) > 1:
        raise InputError(f"give --{named[0]} or --{named[1]}, not both")
    if request.endpoint_model and not request.endpoint:
        raise InputError("--endpoint_model needs --endpoint")
    earlier = evaluation.inherited(Folder.at(request.out)) if request.out else {}
    layers = [("", earlier), *request.layers]
    settings = resolve(TiersSettings, layers)
    if settings.judge.model and request.endpoint:
        return resolve(TiersSettings, [("", {"judge.endpoint": request.endpoint}), *layers])
    return settings


def check_gate(request: Request, settings: TiersSettings, plan: EvaluationPlan) -> None:
    """Reports a mistake in the requirements or the baseline before any episode is played."""
    shifts = list(dict.fromkeys(condition.shift.id for condition in plan.conditions))
    for text in request.require:
        gate.read_requirement(text, shifts)
    if request.baseline:
        used = {**settings.model_dump(), "paper": request.paper}
        hashes = (tasks_hash(plan.world, plan.tasks), questions_hash(plan.world, plan.tasks))
        tasks = TaskSet.of(used, len(plan.tasks), *hashes)
        keys = [key for key in plan.jobs if key[0] == "clean" or key[2] not in plan.world.unrouted]
        gate.check_baseline(as_stored(request.baseline), tasks, keys, named=settings.shifts)


def subject_of(request: Request, settings: TiersSettings) -> Subject:
    if request.agent:
        return function_subject(request.agent)
    if request.endpoint:
        return endpoint_subject(request.endpoint, request.endpoint_model, settings.endpoint)
    name = request.model or _default_model()
    return model_subject(name, settings, protocol_of(settings), settings.chat_template)


def _default_model() -> str:
    newest = newest_run()
    if newest is None:
        log("Taking nano, as runs/ holds no run")
        return "nano"
    log(f"Taking the newest run, {newest.path}")
    return str(newest.path)


def _hold_to_gate(request: Request, results: Results) -> None:
    failures = []
    try:
        results.require(*request.require)
    except GateError as unmet:
        failures.append(str(unmet))
    if request.baseline:
        failures += gate.drops(as_stored(request.baseline), as_stored(results))
    if failures:
        raise GateError("; ".join(failures))
    if request.require or request.baseline:
        log("The gate is met.")
