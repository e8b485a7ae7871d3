"""A pass over a world's demonstrations, with PAFT applied. All training data comes from here."""

from openagent_jax.seeds import stream
from openagent_jax.settings import PaftSettings
from sandbox.core.world import World
from sandbox.formats.tagged_rows import parse_tags
from sandbox.paft import groups
from sandbox.paft.operators import load_operators
from sandbox.paft.recipe import Recipe


class Epochs:
    def __init__(self, world: World, settings: PaftSettings, group_size: int) -> None:
        protocol = world.setup.protocol
        self._setup = world.setup
        self._alpha = settings.alpha
        self._group_size = group_size
        self._operators = load_operators(Recipe(settings, world.knowledge(), protocol))
        spoken = [row for row in world.demonstrations() if row.has_assistant_turn]
        self.conversations = list(map(parse_tags, spoken))

    def make(self, number: int) -> list[groups.Group]:
        """The groups of an epoch, which shuffles and perturbs them afresh."""
        rng = stream("paft", self._setup.split, self._setup.seed, number)
        return groups.augment(
            self.conversations, self._alpha, self._operators, self._group_size, rng
        )
