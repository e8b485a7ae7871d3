"""Orbax checkpoints: a folder for each saved step, with the weights and the optimizer's state."""

import orbax.checkpoint as ocp
from jax.sharding import Mesh

from models.loading import restore
from openagent_jax.errors import RunError
from openagent_jax.runs import Run
from train.update import Learner


def save(run: Run, step: int, learner: Learner) -> None:
    """Writes under a temporary name and renames at the end, so a crash harms no checkpoint."""
    items = ocp.args.Composite(
        weights=ocp.args.StandardSave(learner.weights),
        optimizer=ocp.args.StandardSave(learner.optimizer_state),
    )
    try:
        with ocp.Checkpointer(ocp.CompositeCheckpointHandler()) as writer:
            writer.save((run.checkpoints / str(step)).resolve(), items)
    except (OSError, ValueError) as error:  # TensorStore reports a full disk as a ValueError
        raise RunError(
            f"step {step} could not be saved; earlier ones are intact: {error}"
        ) from error


def resume(run: Run, learner: Learner, mesh: Mesh) -> int:
    """Loads the newest checkpoint, if there is one, and returns the number of steps done."""
    step = run.latest_step()
    if step is None:
        return 0
    folder = run.checkpoints / str(step)
    learner.weights = restore(folder / "weights", learner.weights, mesh)
    learner.optimizer_state = restore(folder / "optimizer", learner.optimizer_state, mesh)
    return step
