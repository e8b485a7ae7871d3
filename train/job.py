"""What one training run works with."""

from dataclasses import dataclass

from models.chat import Chat
from models.loading import load_chat
from models.source import Source, of_run
from openagent_jax.hosts import Hosts
from openagent_jax.runs import Run
from sandbox.world import World
from train.plan import Plan


@dataclass(frozen=True)
class Job:
    plan: Plan
    source: Source  # the starting model
    world: World  # its train split
    run: Run
    hosts: Hosts

    def steps_done(self) -> int:
        """All hosts must ask together."""
        return self.hosts.gather(self.run.latest_step() or 0)[0]

    def chat(self) -> Chat:
        """A run that has begun keeps the template that it began with."""
        native = self.world.setup.native
        if self.steps_done():
            return load_chat(of_run(self.run), "", native)
        return load_chat(self.source, self.plan.settings.chat_template, native)
