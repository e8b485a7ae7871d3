"""The episodes that every contender gets: the sandbox's demonstrations, as training draws them."""

import statistics
from typing import NamedTuple

from benchmarks.work import GROUP, Episode
from models.io.chat import Chat, Example
from models.parallel.mesh import Shape
from openagent_jax.settings import PaftSettings, TrainSettings
from sandbox.core.protocol import Protocol
from sandbox.core.world import Setup
from sandbox.worlds.poi.world import PoiWorld
from train.data.packing import length
from train.data.pipeline import drilled_steps, make_dataset
from train.planning.layout import Layout

_STEPS = 200
ROLLOUTS = 64
_CLEAN = TrainSettings(paft=PaftSettings(alpha=0))


class Speaker(NamedTuple):
    """How a model's conversations become tokens."""

    chat: Chat
    protocol: Protocol


def _steps(speaker: Speaker, asked: TrainSettings, count: int) -> list[list[Example]]:
    settings = asked.model_copy(update={"steps": count})
    layout = Layout(Shape(), "float32", settings.batch_size, remat=False)
    world = PoiWorld(Setup(speaker.protocol, "train"))
    dataset = make_dataset(settings, world, speaker.chat, settings.max_length, layout, {0})
    return [dataset[step].rows[0] for step in range(count)]


def _episodes(examples: list[Example]) -> list[Episode]:
    return [Episode(list(e.prompt), list(e.ids), list(map(bool, e.trained))) for e in examples]


def usual_step(speaker: Speaker, settings: TrainSettings) -> list[Episode]:
    """The step of demonstrations nearest to a run's averages, with its share of the drills.

    Those averages are of the tokens, with and without sharing.
    """
    drilled = drilled_steps(settings.model_copy(update={"steps": _STEPS}))
    every = _steps(speaker, settings, _STEPS)
    steps = [step for number, step in enumerate(every) if number not in drilled]
    drills = [example for number in drilled for example in every[number]]
    sizes = [(length(step), sum(length([example]) for example in step)) for step in steps]
    means = [statistics.mean(column) for column in zip(*sizes, strict=True)]
    gaps = [sum(abs(n / mean - 1) for n, mean in zip(size, means, strict=True)) for size in sizes]
    return _episodes(steps[gaps.index(min(gaps))] + drills[: len(drills) // len(steps)])


def rollouts(speaker: Speaker) -> list[Episode]:
    return _episodes([e for step in _steps(speaker, _CLEAN, ROLLOUTS // 16) for e in step])


def group(speaker: Speaker) -> list[Episode]:
    """A GRPO group. It has one question, and its rollouts differ as their observations do."""
    step = usual_step(speaker, _CLEAN)
    episodes = [step[at] for at in sample(step, GROUP)]

    def asking(episode: Episode, first: Episode) -> Episode:
        own = episode.trained.index(True)
        new = first.trained.index(True)
        ids = first.ids[:new] + episode.ids[own:]
        trained = [False] * new + episode.trained[own:]
        return Episode(episode.prompt, ids, trained)

    return [asking(each, episodes[0]) for each in episodes]


def sample(episodes: list[Episode], count: int) -> list[int]:
    """The numbers of episodes that are spread evenly over the lengths, for the slowest peers."""
    order = sorted(range(len(episodes)), key=lambda at: len(episodes[at].ids))
    step = max(1, len(order) // count)
    return sorted(order[step // 2 :: step])
