"""The agents that an evaluation can run: a user's function, an endpoint, or a local model.

Only a model, or a second host, brings JAX in.
"""

import contextlib
import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from openagent_jax import passed, plugins
from openagent_jax.agent import Agent, Reply, Tools
from openagent_jax.awaiting import Blocking
from openagent_jax.errors import InputError
from openagent_jax.hosts import ALONE, Hosts, Meeting
from openagent_jax.messages import Message, calls_of, text_of
from openagent_jax.runs import Run
from openagent_jax.settings import EndpointSettings, EvalSettings
from sandbox.protocols.native import turn_end
from sandbox.worlds.poi.questions import POI


@dataclass(frozen=True)
class Subject:
    """What is being evaluated."""

    name: str
    start: Callable[[], Agent]  # may load weights
    identity: dict[str, Any]  # what must be the same for an evaluation to go on
    trained_on: tuple[str, ...] | None = None  # kinds of change, if known
    flags: tuple[str, ...] = ()  # that name it
    run: Run | None = None  # that trained it, if it is one of ours

    @property
    def training(self) -> dict[str, Any] | None:
        if self.run is None:
            return None
        record, settings = self.run.read_record(), self.run.settings()
        # Runs of the first release list no tools, and had the sandbox's.
        tools = record.get("tools", list(POI.tool_names.values()))
        regime = settings.model_dump(mode="json", exclude={"eval"})
        return {"tools": tools, "kinds_of_change": record["trained_on"], "settings": regime}


class FunctionAgent:
    """Implements `Agent` with a function from a conversation to the next turn's text."""

    capacity = 1  # one episode after another, so that a function may keep state

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._replies: list[Reply] = []

    def submit(self, key: int, messages: Sequence[Message], tools: Tools = None) -> None:
        try:
            if tools is None:
                turn = self._function([message.copy() for message in messages])
            else:
                turn = self._function(copy.deepcopy(messages), tools=copy.deepcopy(tools))
            turn = turn.model_dump() if hasattr(turn, "model_dump") else turn  # the SDK's message
            if isinstance(turn, str):
                self._replies.append(Reply(key, turn))
            elif isinstance(turn, dict) and tools is not None:
                text, calls = text_of(turn.get("content")), tuple(calls_of(turn))
                self._replies.append(Reply(key, text, calls=calls))
            else:
                raise TypeError(f"the agent returned {type(turn).__name__}, not text")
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
    name = reference.rpartition(":")[2] if passed.get(reference) else reference
    return Subject(
        name, lambda: FunctionAgent(Blocking(function)), identity, None, (f"--agent={reference}",)
    )


def endpoint_subject(url: str, model: str | None, settings: EndpointSettings) -> Subject:
    """Without a model's name, the server must have just one."""
    from eval.agents.endpoint import EndpointAgent
    from eval.agents.server import Server

    def server(name: str) -> Server:
        return Server(url, name, settings, "endpoint", "OPENAI_API_KEY")

    if not model and len(listed := server("").models()) != 1:
        raise InputError(f"give --endpoint_model, such as one of: {', '.join(listed[:10])}")
    own = server(model := model or listed[0])
    identity = {"kind": "endpoint", "url": own.url, "model": model}
    flags = (f"--endpoint={own.url}", f"--endpoint_model={model}")
    return Subject(
        f"{model} at {own.url}", lambda: EndpointAgent(own, settings), identity, None, flags
    )


def model_subject(
    name: str, settings: EvalSettings, native: bool = False, template: str = ""
) -> Subject:
    """`nano`, a Hugging Face id or folder, or a run."""
    from models.io.source import locate

    source = locate(name)  # a mistyped name is reported before the slow imports

    from models.io.loading import load, load_chat
    from models.sampling.sampler import Sampler
    from models.sampling.serving import rollout_compute

    compute = rollout_compute(source.config, settings)

    def start() -> Agent:
        chat = load_chat(source, template, native)
        return Sampler(
            load(source, compute, compute.dtype), chat, turn_end(native), settings.sampler
        )

    identity = {
        "kind": "model",
        "fingerprint": source.fingerprint(),
        "step": source.step,
        "precision": compute.dtype,
    }
    exact = f"{source.run}/checkpoints/{source.step}" if source.run else name
    return Subject(name, start, identity, source.trained_on, (f"--model={exact}",), source.run)


def join_hosts(meeting: Meeting | None) -> contextlib.AbstractContextManager[Hosts]:
    """A command that runs alone neither looks for a cluster nor loads JAX for it."""
    if meeting is None:
        return contextlib.nullcontext(ALONE)
    from models.parallel.cluster import join

    return join(meeting)
