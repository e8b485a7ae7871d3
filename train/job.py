"""What one training run works with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from models.decoder import Decoder
from models.io.chat import Chat
from models.io.loading import load_chat
from models.io.source import Source, of_run
from openagent_jax.hosts import Hosts
from openagent_jax.runs import Run
from sandbox.core.world import World
from train.data.mixing import MixedWorld
from train.planning.plan import Plan

# Evaluates the model that a step has made, and gives figures to log beside the step's own.
Monitor = Callable[["TrainingJob", int, Decoder], dict[str, float]]


@dataclass(frozen=True)
class TrainingJob:
    plan: Plan
    source: Source  # the starting model
    world: World  # its train split
    run: Run
    hosts: Hosts
    mixed: Sequence[MixedWorld] = ()
    monitor: Monitor | None = None

    @property
    def worlds(self) -> list[World]:
        """All that is trained on."""
        return [self.world, *(each.world for each in self.mixed)]

    @property
    def data_fingerprint(self) -> str | None:
        """A hash of the user's files, if any are trained on."""
        return "".join(world.fingerprint or "" for world in self.worlds) or None

    def steps_done(self) -> int:
        """The step of the newest checkpoint, or 0. All hosts must ask together."""
        return self.hosts.gather(self.run.latest_step() or 0)[0]

    def chat(self) -> Chat:
        """The tokenizer and template. A run that has begun keeps those that it began with."""
        needs_tools = any(world.setup.protocol.passes_tools for world in self.worlds)
        if self.steps_done():
            return load_chat(of_run(self.run), "", needs_tools)
        return load_chat(self.source, self.plan.settings.chat_template, needs_tools)
