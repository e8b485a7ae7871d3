"""Runs many episodes against an agent, opening a new one whenever one ends."""

from collections.abc import Callable, Iterable, Iterator

from openagent_jax.agent import Agent, Reply
from sandbox.core.episode import Episode


def drive(
    episodes: Iterable[Episode],
    agent: Agent,
    serial: bool = False,
    hear: Callable[[Reply], None] = lambda reply: None,
) -> Iterator[tuple[int, Episode]]:
    """Yields each episode as it ends, with its position in `episodes`, which is read lazily."""
    waiting = enumerate(episodes)
    capacity = 1 if serial else agent.capacity
    running: dict[int, Episode] = {}
    while True:
        while len(running) < capacity and (opened := next(waiting, None)):
            key, episode = opened
            if episode.ending:  # in turns that were played for the agent
                yield key, episode
                continue
            running[key] = episode
            agent.submit(key, episode.messages, episode.scenario.offered)
        if not running:
            return
        for reply in agent.poll():
            hear(reply)
            episode = running[reply.key]
            prompt_tokens, completion_tokens = reply.usage
            episode.prompt_tokens += prompt_tokens
            episode.completion_tokens += completion_tokens
            episode.traceback = reply.traceback
            position = len(episode.messages)
            episode.step(reply.text, reply.stop, reply.calls)
            if reply.extra and not episode.ending:
                episode.messages[position].update(reply.extra)
            if episode.ending:
                agent.release(reply.key)
                yield reply.key, running.pop(reply.key)
            else:
                agent.submit(reply.key, episode.messages, episode.scenario.offered)
