"""The supervised run that GRPO may start from."""

from dataclasses import replace

from models.io.source import of_run
from openagent_jax.console import log
from openagent_jax.errors import RunError
from openagent_jax.settings import TrainSettings
from train import folder
from train.job import TrainingJob
from train.methods import sft
from train.planning.plan import make_plan


def warm_up(job: TrainingJob, settings: TrainSettings) -> TrainingJob:
    """Trains the run's warm start with these settings, unless that is done, to go on from it."""
    if job.steps_done():
        return job
    plan = make_plan(job.plan.config, settings, job.plan.machine)
    start = replace(job, plan=plan, run=job.run.warm_start(), monitor=None)
    if start.steps_done() != settings.steps:
        job.chat()  # an unusable template is reported before anything is written
        log(f"First a warm start: {settings.steps} supervised steps.")
        folder.start(job)
        start.run.path.mkdir(exist_ok=True)
        try:
            sft.train(start)
        except RunError as error:  # it is the whole run that the user resumes
            raise RunError(str(error).replace(f"--out={start.run}", f"--out={job.run}")) from error
    return replace(job, source=of_run(job.run.warm_start()))
