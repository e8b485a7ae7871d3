"""The agents that an evaluation can run: a user's function, an endpoint, or a local model.

Only a model, or a second host, brings JAX in.
"""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from eval.runners.function import FunctionAgent
from openagent_jax import passed, plugins
from openagent_jax.agent import Agent
from openagent_jax.awaiting import Blocking
from openagent_jax.errors import InputError
from openagent_jax.hosts import ALONE, ClusterAddress, Hosts
from openagent_jax.runs import Run
from openagent_jax.settings import EndpointSettings, EvalSettings
from sandbox.core.protocol import Protocol
from sandbox.protocols import TAGS
from sandbox.worlds.registry import knowledge_of_logs


@dataclass(frozen=True)
class Subject:
    """What is being evaluated."""

    name: str
    start: Callable[[], Agent]  # may load weights
    identity: dict[str, Any]  # what must be the same for an evaluation to go on
    trained_on: tuple[str, ...] | None = None  # kinds of change, if known
    flags: tuple[str, ...] = ()  # that name it
    run: Run | None = None  # that trained it, if it is one of ours
    command: tuple[str, ...] = ()  # that repeats the evaluation, if `tiers` does not

    @property
    def training(self) -> dict[str, Any] | None:
        if self.run is None:
            return None
        record = self.run.read_record()
        settings = self.run.settings()
        tools = record.get("tools")
        if tools is None:  # the earliest runs list none, and had the sandbox's
            tools = [tool.name for tool in knowledge_of_logs().tools]
        regime = settings.model_dump(mode="json", exclude={"eval"})
        return {"tools": tools, "kinds_of_change": record["trained_on"], "settings": regime}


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
    """A model behind a server. Without its name, the server must have just one."""
    from eval.runners.endpoint import EndpointAgent
    from eval.runners.server import Server

    def server(name: str) -> Server:
        return Server(url, name, settings, "endpoint", "OPENAI_API_KEY")

    if not model:
        listed = server("").models()
        if len(listed) != 1:
            raise InputError(f"give --endpoint_model, such as one of: {', '.join(listed[:10])}")
        model = listed[0]
    own = server(model)
    identity = {"kind": "endpoint", "url": own.url, "model": model}
    flags = (f"--endpoint={own.url}", f"--endpoint_model={model}")
    return Subject(
        f"{model} at {own.url}", lambda: EndpointAgent(own, settings), identity, None, flags
    )


def model_subject(
    name: str, settings: EvalSettings, protocol: Protocol = TAGS, template: str = ""
) -> Subject:
    """`nano`, a Hugging Face id or folder, or a run."""
    from models.io.source import locate

    source = locate(name)  # a mistyped name is reported before the slow imports

    from models.compile_cache import keep_compiled
    from models.io.loading import load, load_chat
    from models.sampling.sampler import Sampler
    from models.sampling.serving import rollout_compute

    keep_compiled()
    compute = rollout_compute(source.config, settings)

    def start() -> Agent:
        chat = load_chat(source, template, protocol.passes_tools)
        return Sampler(
            load(source, compute, compute.dtype), chat, protocol.turn_end, settings.sampler
        )

    identity = {
        "kind": "model",
        "fingerprint": source.fingerprint(),
        "step": source.step,
        "precision": compute.dtype,
    }
    exact = f"{source.run}/checkpoints/{source.step}" if source.run else name
    return Subject(name, start, identity, source.trained_on, (f"--model={exact}",), source.run)


def join_hosts(cluster: ClusterAddress | None) -> contextlib.AbstractContextManager[Hosts]:
    """A command that runs alone neither looks for a cluster nor loads JAX for it."""
    if cluster is None:
        return contextlib.nullcontext(ALONE)
    from models.parallel.cluster import join

    return join(cluster)
