"""Runs an agent that is asked for one turn at a time: a function, an endpoint, or a local model.

Only a model brings JAX in.
"""

import contextlib
import functools
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from eval.costs import Budget
from eval.log.models_seen import ModelsSeen
from eval.plan import Plan, PlannedEpisode
from eval.runners.function import FunctionAgent
from eval.runners.runner import OnEnd, Subject
from openagent_jax import in_memory, plugins, sources
from openagent_jax.agent import Agent
from openagent_jax.awaiting import Blocking
from openagent_jax.console import progress
from openagent_jax.errors import InputError
from openagent_jax.hosts import ALONE, Hosts
from openagent_jax.settings import EndpointSettings
from sandbox.core.driver import drive
from sandbox.core.episode import Episode
from sandbox.core.scenario import Scenario
from sandbox.core.shift import LAYOUTS
from sandbox.formats.apis.api import Json
from sandbox.remedies.file import Remedies, read_remedies
from sandbox.remedies.functions import hardened_function
from sandbox.shifts.cases import Case
from sandbox.shifts.conditions import Condition

if TYPE_CHECKING:
    from models.decoder import Decoder
    from models.io.chat import Chat

_BLOCK = 128  # tasks
_SMALL_GROUP = 4  # slots


@dataclass(frozen=True)
class AgentRunner:
    """Implements `Runner`. Each host plays its share of the episodes."""

    subject: Subject
    start: Callable[[], Agent]  # may load weights
    hosts: Hosts = ALONE
    # Starts it under remedies, and is told whether a turn that was got before may serve again.
    start_under: Callable[[Remedies, bool], Agent] | None = None

    def under(self, remedies: Remedies, remembers: bool = False) -> "AgentRunner":
        if self.start_under is None:
            raise InputError("remedies are for --agent or --endpoint; serve the model to use them")
        return replace(self, start=functools.partial(self.start_under, remedies, remembers))

    @functools.cached_property
    def _agent(self) -> Agent:
        return self.start()

    def play(self, plan: Plan, episodes: Sequence[PlannedEpisode], on_end: OnEnd) -> None:
        agent = self._agent
        own = _deal(plan, episodes, self.hosts)
        running: dict[int, Case] = {}

        def begun() -> Iterator[Episode]:
            for key, planned in enumerate(own):
                case = running[key] = plan.case(*planned)
                yield plan.begin(case)

        label = "Evaluating" if self.hosts.count == 1 else "Evaluating this host's share"
        # What an agent prints is no result.
        with progress(label, len(own)) as advance, contextlib.redirect_stdout(sys.stderr):
            for key, episode in drive(begun(), agent, plan.world.serial):
                case = running.pop(key)
                on_end(case, episode)
                advance(case.condition.shift.id)


def _prompt(scenario: Scenario) -> str:
    return sys.intern(scenario.system_prompt + json.dumps(scenario.offered))


def _deal(plan: Plan, episodes: Sequence[PlannedEpisode], hosts: Hosts) -> list[PlannedEpisode]:
    """This host's episodes, in the order that lets a model share the most.

    Those with the same prompt go together. Among them, a block of tasks goes through all its
    conditions before the next, since their episodes are the same up to a fault.
    """
    prompts: dict[tuple[Condition, int | str], str] = {}
    blocks: dict[str, dict[tuple[int, int], list[PlannedEpisode]]] = {}
    for planned in episodes:
        condition, task = planned
        layout = task.index % LAYOUTS
        alike = (condition, task.id if plan.world.tools_vary else layout)
        if alike not in prompts:
            prompts[alike] = _prompt(plan.case(condition, task).scenario)
        same_prompt = blocks.setdefault(prompts[alike], {})
        same_prompt.setdefault((task.index // _BLOCK, layout), []).append(planned)
    ordered = [same_prompt[key] for same_prompt in blocks.values() for key in sorted(same_prompt)]
    return [planned for block in ordered[hosts.index :: hosts.count] for planned in block]


def function_runner(reference: str, hosts: Hosts = ALONE) -> AgentRunner:
    """Loads `path/to/file.py:function`."""
    function = plugins.load_function(reference, "agent")
    file, _, name = reference.rpartition(":")
    fingerprint = plugins.fingerprint(reference, "agent")
    identity = {"kind": "function", "function": name, "fingerprint": fingerprint}
    flags = ("tiers", f"--agent={reference}")
    if in_memory.get(reference):
        subject = Subject(name, identity, flags, sources.of_function(function))
    else:
        subject = Subject(reference, identity, flags, sources.of_files([Path(file).expanduser()]))

    def start_under(remedies: Remedies, remembers: bool) -> Agent:
        """A function may keep state, so it is asked for every turn."""
        return FunctionAgent(hardened_function(Blocking(function), remedies))

    return AgentRunner(subject, lambda: FunctionAgent(Blocking(function)), hosts, start_under)


def endpoint_runner(
    url: str, model: str | None, settings: EndpointSettings, out: Path, hosts: Hosts = ALONE
) -> AgentRunner:
    """A model behind a server. Without its name, the server must have just one."""
    from eval.runners.endpoint import EndpointAgent, EndpointModel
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
    flags = ("tiers", f"--endpoint={own.url}", f"--endpoint_model={model}")
    served = EndpointModel(model, Budget(settings, "endpoint"), own)

    memory: dict[bytes, Json] = {}

    def start(remedies: Remedies | None = None, remembers: bool = False) -> Agent:
        on_model = ModelsSeen(out).refuse_change
        known = memory if remembers else None
        return EndpointAgent(own, settings, on_model, served.budget, remedies, known)

    subject = Subject(f"{model} at {own.url}", identity, flags, served=served)
    return AgentRunner(subject, start, hosts, start)


def model_runner(name: str, plan: Plan, template: str = "", hosts: Hosts = ALONE) -> AgentRunner:
    """`nano`, a Hugging Face id or folder, or a run."""
    from models.io.source import locate

    source = locate(name)  # a mistyped name is reported before the slow imports

    from models.compile_cache import keep_compiled
    from models.io.loading import load, load_chat
    from models.sampling.serving import rollout_compute

    keep_compiled()
    compute = rollout_compute(source.config, plan.settings)

    def start() -> Agent:
        chat = load_chat(source, template, plan.world.setup.protocol.passes_tools)
        decoder = load(source, compute, compute.dtype)
        return sampler_for(plan, decoder, chat)

    identity = {
        "kind": "model",
        "fingerprint": source.fingerprint(),
        "step": source.step,
        "precision": compute.dtype,
    }
    exact = f"{source.run}/checkpoints/{source.step}" if source.run else name
    flags = ("tiers", f"--model={exact}")
    subject = Subject(name, identity, flags, trained_on=source.trained_on, run=source.run)
    return AgentRunner(subject, start, hosts)


def with_remedies(runner: AgentRunner, plan: Plan, file: str) -> AgentRunner:
    """The agent under the remedies in a file, which become a part of what it is."""
    if not plan.world.setup.protocol.passes_tools:
        raise InputError("remedies need native tool calls; give --protocol=native")
    remedies = read_remedies(file)
    identity = {**runner.subject.identity, "remedies": json.dumps(remedies.to_json())}
    flags = (*runner.subject.flags, f"--remedies={file}")
    subject = replace(runner.subject, identity=identity, flags=flags)
    return replace(runner.under(remedies), subject=subject)


def sampler_for(plan: Plan, decoder: "Decoder", chat: "Chat") -> Agent:
    """A group of slots has one prompt. Where few episodes share one, `auto` takes small groups."""
    from models.sampling.sampler import Sampler
    from models.sampling.serving import fills_memory, groups_for

    slots = plan.settings.sampler
    if slots.groups == "auto" and plan.world.tools_vary and _prompts_are_seldom_shared(plan):
        slots = slots.model_copy(update={"group_size": min(slots.group_size, _SMALL_GROUP)})
        if not fills_memory(decoder, slots):  # or else the sampler takes as many as fit
            groups = groups_for(decoder, slots, needed=len(plan.episodes))
            slots = slots.model_copy(update={"groups": groups})
    return Sampler(decoder, chat, plan.world.setup.protocol.turn_end, slots)


def _prompts_are_seldom_shared(plan: Plan) -> bool:
    sample = (each for each in plan.episodes.values() if each.task.index < _BLOCK)
    prompts = Counter(_prompt(plan.case(*each).scenario) for each in sample)
    return prompts.total() < plan.settings.sampler.group_size * len(prompts)
