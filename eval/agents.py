"""The agents that an evaluation can run: a user's Python function, or a local model.

Only a model, or a second host, brings JAX in.
"""

import contextlib
import hashlib
import importlib.util
import sys
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from openagent_jax.agent import Agent, Message, Reply
from openagent_jax.errors import InputError, missing_path, unknown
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
            self._replies.append(Reply(key, _cause(error), "error"))

    def poll(self) -> list[Reply]:
        replies, self._replies = self._replies, []
        return replies

    def release(self, key: int) -> None:
        """Nothing is kept between turns."""


def _cause(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    ours = frame.filename == __file__ or isinstance(error, SyntaxError)
    place = "" if ours else f" ({Path(frame.filename).name}, line {frame.lineno})"
    return f"{type(error).__name__}: {error}{place}"


def function_subject(reference: str) -> Subject:
    """Loads `path/to/file.py:function`."""
    file, _, name = reference.rpartition(":")
    if not file.endswith(".py"):
        raise InputError(f"--agent={reference} is not of the form path/to/file.py:function")
    path = Path(file).expanduser()
    if not path.is_file():
        raise missing_path("the agent file", path)
    spec = importlib.util.spec_from_file_location("openagent_user_agent", path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.parent.resolve()))  # its neighbours import, but hide nothing of ours
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise InputError(f"{path} could not be loaded: {_cause(error)}") from error
    functions = {key: value for key, value in vars(module).items() if callable(value)}
    if not functions:
        raise InputError(f"{path} defines no function")
    if name not in functions:
        raise unknown("function", name, functions)
    digest = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
    identity = {"kind": "function", "function": name, "fingerprint": digest}
    return Subject(reference, lambda: FunctionAgent(functions[name]), identity)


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
