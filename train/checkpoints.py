"""Orbax checkpoints, written beside the training. Each host writes its own shards.

A checkpoint counts only once it is complete, so a crash harms none. Only the newest keeps the
optimizer's state. The step's number is all the data state there is.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

import orbax.checkpoint as ocp

from models.io.loading import restore
from openagent_jax.errors import InputError, RunError
from openagent_jax.hosts import Hosts
from openagent_jax.runs import FROZEN, Run
from train.update import State


class Saver(contextlib.AbstractContextManager["Saver"]):
    def __init__(self, run: Run, hosts: Hosts, step: int) -> None:
        self._run = run
        self._hosts = hosts
        # XLA lets a process pin 64 GB of the host's memory, and the 7B's state is 91 GB.
        unpinned = ocp.PyTreeCheckpointHandler(enable_pinned_host_transfer=False)
        handlers = ocp.handlers.create_default_handler_registry(
            weights=unpinned, optimizer=unpinned
        )
        self._writer = ocp.AsyncCheckpointer(
            ocp.CompositeCheckpointHandler(handler_registry=handlers)
        )
        self._step = step  # the last one saved, or being saved

    def save(self, step: int, state: State) -> None:
        """Starts a save. It waits for the last one, and for the arrays to leave the devices."""
        if step == self._step:
            return
        self._finish()
        self._run.publish()  # a resumed run needs the log of every step that was saved
        first = not self._step
        self._step = step
        with self._explained():
            if first and (unchanging := state.frozen or state.reference):
                self._write(FROZEN, weights=unchanging)
            self._write(str(step), weights=state.weights, optimizer=state.optimizer)

    def check(self) -> None:
        """Raises if the save in the background has failed."""
        with self._explained():
            self._writer.check_for_errors()

    def __exit__(self, *error: object) -> None:
        self._finish()
        self._writer.close()

    def _write(self, name: str, **items: Any) -> None:
        saves = {item: ocp.args.PyTreeSave(tree) for item, tree in items.items()}
        # What is overwritten can only be left from a save that was cut off.
        self._writer.save(self._run.checkpoints / name, ocp.args.Composite(**saves), force=True)

    def _finish(self) -> None:
        with self._explained():
            self._writer.wait_until_finished()
        for step in self._run.steps()[:-1] if self._hosts.leads else ():
            (self._run.checkpoints / str(step) / "optimizer").rmtree(missing_ok=True)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:  # TensorStore reports a full disk as a ValueError
            raise RunError(
                f"step {self._step} could not be saved; earlier ones are intact: {error}"
            ) from error


def load_state(run: Run, step: int, shapes: State) -> State:
    folder = run.checkpoints / str(step)
    if not (folder / "optimizer").exists():
        raise InputError(
            f"{folder} has weights but no optimizer state; start a new run with --model={run}"
        )
    return State(
        restore(folder / "weights", shapes.weights),
        shapes.frozen and restore(run.checkpoints / FROZEN / "weights", shapes.frozen),
        restore(folder / "optimizer", shapes.optimizer),
        shapes.reference and restore(run.checkpoints / FROZEN / "weights", shapes.reference),
    )
