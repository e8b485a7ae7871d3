"""Training by the method that the settings name, and GRPO's supervised warm start."""

from models.source import Source, of_run
from openagent_jax.console import log
from openagent_jax.errors import RunError
from openagent_jax.hosts import Hosts
from openagent_jax.runs import Run
from openagent_jax.settings import TrainSettings
from train import folder, grpo, supervised
from train.plan import Plan, make_plan


def train(plan: Plan, source: Source, run: Run, hosts: Hosts) -> None:
    method = grpo if plan.settings.method == "grpo" else supervised
    method.train(plan, source, run, hosts)


def warm_up(plan: Plan, settings: TrainSettings, source: Source, run: Run, hosts: Hosts) -> Source:
    """Trains the run's warm start with these settings, unless that is done, and gives its model."""
    start = run.warm_start()
    if hosts.gather(start.latest_step())[0] != settings.steps and not run.steps():
        log(f"First a warm start: {settings.steps} supervised steps.")
        if hosts.leads:
            folder.start(run, plan.settings, source)
            start.path.mkdir(exist_ok=True)
        try:
            supervised.train(make_plan(plan.config, settings, plan.machine), source, start, hosts)
        except RunError as error:  # it is the whole run that the user resumes
            raise RunError(str(error).replace(f"--out={start}", f"--out={run}")) from error
    return source if run.steps() else of_run(run.warm_start())
