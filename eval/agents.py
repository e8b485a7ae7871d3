"""The agents that an evaluation can run: a user's Python function, or a local model.

Only a model, or a second host, brings JAX in.
"""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from openagent_jax import plugins
from openagent_jax.agent import Agent, Message, Reply
from openagent_jax.hosts import ALONE, Hosts, Meeting
from openagent_jax.settings import EvalSettings
from sandbox.protocol import TURN_END


@dataclass(frozen=True)
class Subject:
    """What is being evaluated."""

    name: str
    start: Callable[[], Agent]  # may load weights
    identity: dict[str, Any]  # what must be the same for an evaluation to go on
    trained_on: tuple[str, ...] | None = None  # kinds of change, if known


class FunctionAgent:
    """Implements `Agent` with a function from a conversation to the next turn's text."""

    capacity = 1  # one episode after another, so that a function may keep state

    def __init__(self, function: Callable[[list[Message]], str]) -> None:
        self._function = function
        self._replies: list[Reply] = []

    def submit(self, key: int, messages: Sequence[Message]) -> None:
        try:
            text = self._function([message.copy() for message in messages])
            if not isinstance(text, str):
                raise TypeError(f"the agent returned {type(text).__name__}, not text")
            self._replies.append(Reply(key, text))
        except (Exception, SystemExit) as error:
            self._replies.append(Reply(key, plugins.cause(error), "error"))

    def poll(self) -> list[Reply]:
        replies, self._replies = self._replies, []
        return replies

    def release(self, key: int) -> None:
        """Nothing is kept between turns."""


def function_subject(reference: str) -> Subject:
    """Loads `path/to/file.py:function`."""
    function = plugins.load_function(reference, "agent")
    identity = {
        "kind": "function",
        "function": reference.rpartition(":")[2],
        "fingerprint": plugins.fingerprint(reference, "agent"),
    }
    return Subject(reference, lambda: FunctionAgent(function), identity)


def model_subject(name: str, settings: EvalSettings) -> Subject:
    """`nano`, a Hugging Face id or folder, or a run."""
    from models.source import locate

    source = locate(name)  # a mistyped name is reported before the slow imports

    from models.loading import load, load_chat
    from models.sampler import Sampler
    from models.serving import rollout_compute

    compute = rollout_compute(source.config, settings)

    def start() -> Agent:
        chat = load_chat(source)
        return Sampler(load(source, compute, compute.dtype), chat, TURN_END, settings.sampler)

    identity = {
        "kind": "model",
        "fingerprint": source.fingerprint(),
        "step": source.step,
        "precision": compute.dtype,
    }
    return Subject(name, start, identity, source.trained_on)


def join_hosts(meeting: Meeting | None) -> contextlib.AbstractContextManager[Hosts]:
    """A command that runs alone neither looks for a cluster nor loads JAX for it."""
    if meeting is None:
        return contextlib.nullcontext(ALONE)
    from models.cluster import join

    return join(meeting)
