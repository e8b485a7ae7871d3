"""Evaluation during training: the weights of a step, on a few development tasks."""

import functools
from typing import TYPE_CHECKING

from eval import deciding
from eval.log.eval_log import EvalLog, is_finished
from eval.plan import Plan, plan_evaluation
from eval.reports import table
from eval.request import evaluate_into
from eval.runners.agents import AgentRunner, sampler_for
from eval.runners.runner import Subject
from eval.scoring.rates import rates_by_shift
from openagent_jax.console import log
from openagent_jax.settings import TiersSettings, TrainSettings
from sandbox.core.world import World
from sandbox.worlds.registry import open_world

if TYPE_CHECKING:  # these load JAX
    from models.decoder import Decoder
    from train.job import TrainingJob

_LOGGED = ("accuracy", "refusal_rate", "false_refusal_rate", "unlisted_rate")


def _monitor_settings(settings: TrainSettings) -> TiersSettings:
    """The settings of the run's last evaluation, but for what is played."""
    played = settings.monitor.model_dump(include={"split", "shifts", "tasks"})
    return settings.evaluation().model_copy(update={**played, "affected_only": True})


def _plan(settings: TrainSettings, asked: TiersSettings, world: World) -> Plan:
    wanted = settings.monitor.deciding_turns
    if wanted == "auto":
        wanted = deciding.obstacle(world) is None
    return plan_evaluation(world, asked.model_copy(update={"deciding_turns": wanted}))


def check(settings: TrainSettings, dry_run: bool) -> None:
    """Reports a mistake in these settings before any step is taken."""
    asked = _monitor_settings(settings)
    with open_world(asked, asked.split, asked.seed, dry_run=dry_run) as world:
        _plan(settings, asked, world)


def evaluate_step(job: "TrainingJob", step: int, decoder: "Decoder") -> dict[str, float]:
    """Writes an evaluation folder for the step. The leader prints its rates, and gets them."""
    settings = job.plan.settings
    hosts = job.hosts
    asked = _monitor_settings(settings)
    if not step:  # only a run keeps its template
        asked = asked.model_copy(update={"chat_template": settings.chat_template})
    out = job.run.evaluation(f"eval_step{step}")
    # A resumed run takes some steps again, and comes to the same weights.
    if not hosts.gather(is_finished(out))[0]:
        with open_world(asked, asked.split, asked.seed) as world:
            plan = _plan(settings, asked, world)
            start = functools.partial(sampler_for, plan, decoder, job.chat())
            evaluate_into(out, plan, AgentRunner(_subject(job, step), start, hosts), hosts)
    if not hosts.leads:
        return {}
    results = EvalLog.read(out)
    played = "deciding turns" if results.deciding_turns else "whole episodes"
    log(f"Step {step}, on {played} of the {asked.split} split, in % with 95% intervals:")
    for line in table.by_shift(results).splitlines():
        log(line)
    return _figures(results)


def _subject(job: "TrainingJob", step: int) -> Subject:
    run = job.run
    source = job.source
    if not step:
        identity = {"kind": "model", "fingerprint": source.fingerprint(), "step": source.step}
        flags = ("tiers", f"--model={source.name}")
        return Subject(source.name, identity, flags, {}, source.trained_on, source.run)
    record = job.hosts.gather(run.read_record() if job.hosts.leads else None)[0]
    identity = {"kind": "model", "fingerprint": record["id"], "step": step}
    flags = ("tiers", f"--model={run}/checkpoints/{step}")
    return Subject(str(run), identity, flags, {}, tuple(record["trained_on"]), run)


def _figures(results: EvalLog) -> dict[str, float]:
    """Each shift's rates and their intervals, under keys such as `deciding/clean/accuracy_low`."""
    prefix = "deciding" if results.deciding_turns else "eval"
    figures: dict[str, float] = {}
    for shift, rates in rates_by_shift(results).items():
        for metric in _LOGGED:
            if estimate := getattr(rates, metric):
                key = f"{prefix}/{shift}/{metric}"
                figures |= zip((key, f"{key}_low", f"{key}_high"), estimate, strict=True)
    return figures
