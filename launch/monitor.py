"""Evaluation during training: the weights of a step, on a few development tasks."""

from collections.abc import Callable

from eval.log.eval_log import EvalLog, is_finished
from eval.plan import plan_evaluation
from eval.request import evaluate_into
from eval.runners.agents import AgentRunner
from eval.runners.runner import Subject
from openagent_jax.agent import Agent
from openagent_jax.hosts import Hosts
from openagent_jax.runs import Run
from openagent_jax.settings import TiersSettings, TrainSettings
from sandbox.worlds.registry import open_world


def _monitor_settings(settings: TrainSettings) -> TiersSettings:
    """The settings of the run's last evaluation, but for what is played."""
    played = settings.monitor.model_dump(include={"split", "shifts", "tasks"})
    return settings.evaluation().model_copy(update={**played, "affected_only": True})


def check(settings: TrainSettings, dry_run: bool) -> None:
    """Reports a mistake in these settings before any step is taken."""
    asked = _monitor_settings(settings)
    with open_world(asked, asked.split, asked.seed, dry_run=dry_run) as world:
        plan_evaluation(world, asked)


def evaluate_step(
    settings: TrainSettings, run: Run, hosts: Hosts, step: int, start: Callable[[], Agent]
) -> dict[str, float]:
    """Writes an evaluation folder for the step, and gives its headline figures to the leader."""
    asked = _monitor_settings(settings)
    out = run.evaluation(f"eval_step{step}")
    # A resumed run takes some steps again, and comes to the same weights.
    if not hosts.gather(is_finished(out))[0]:
        record = hosts.gather(run.read_record() if hosts.leads else None)[0]
        identity = {"kind": "model", "fingerprint": record["id"], "step": step}
        flags = ("tiers", f"--model={run}/checkpoints/{step}")
        subject = Subject(str(run), identity, flags, {}, tuple(record["trained_on"]), run)
        runner = AgentRunner(subject, start, hosts)
        with open_world(asked, asked.split, asked.seed) as world:
            evaluate_into(out, plan_evaluation(world, asked), runner, hosts)
    return _headlines(EvalLog.read(out)) if hosts.leads else {}


def _headlines(log: EvalLog) -> dict[str, float]:
    """Each shift's rates over all its targets, under keys such as `eval/clean/accuracy`."""
    weighted: dict[str, list[tuple[float, int]]] = {}
    for condition in log.conditions:
        unsolvable = condition.unsolvable
        solvable = condition.tasks - unsolvable
        counts = {"accuracy": solvable, "false_refusal_rate": solvable, "refusal_rate": unsolvable}
        for metric, count in counts.items():
            if (rate := getattr(condition, metric)) is not None:
                key = f"eval/{condition.shift}/{metric}"
                weighted.setdefault(key, []).append((rate, count))
    return {
        key: sum(rate * count for rate, count in rates) / sum(count for _, count in rates)
        for key, rates in weighted.items()
    }
