"""The training set: the demonstrator's episodes in the clean world."""

import functools

from sandbox.core.conversation import Conversation, Exchange, Said
from sandbox.core.episode import Episode
from sandbox.core.task import Task
from sandbox.protocols import markup, tags
from sandbox.worlds.poi.demonstrator import demonstrator
from sandbox.worlds.poi.tasks import Split, clean_scenario, make_split


def _demonstrate(task: Task, split: Split) -> Conversation:
    episode = Episode(clean_scenario(task), split.perform)
    turns: list[Said | Exchange] = [Said("user", task.question)]
    while not episode.ending:
        text = demonstrator(episode.messages)
        episode.step(text)
        if call := markup.read_turn(text).call:
            reply = episode.messages[-1]["content"].removeprefix(tags.OBSERVATION)
            turns.append(Exchange(call["name"], call["arguments"], reply))
        else:
            turns.append(Said("assistant", text))
    return Conversation(tuple(tool.spec for tool in episode.scenario.tools), tuple(turns))


@functools.lru_cache(maxsize=2)
def clean_demonstrations(split: str, seed: int) -> tuple[Conversation, ...]:
    made = make_split(split, seed)
    return tuple(_demonstrate(task, made) for task in made.tasks)
