"""The tasks of a split, each with the tools that it lists."""

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from openagent_jax.seeds import stream
from sandbox.core.task import Task
from sandbox.core.tool import Tool
from sandbox.worlds.domains.catalogue import Catalogue, Domain, Operation, Template
from sandbox.worlds.domains.requests import Request, Step, draw_chat, draw_request, joined

T = TypeVar("T")

FEWEST_TOOLS = 3  # that a list may have, since a chain needs as many
BLOCK = 12  # training tasks that share their tools and their system prompt
_BLOCKS = 500
_ROUNDS = 25  # tasks of each domain in the other splits
# For every 25 blocks, the fewest and the most tools that each lists.
_LIST_SIZES = [(FEWEST_TOOLS, 6)] * 15 + [(7, 16)] * 7 + [(17, 44)] * 3
# In their shares, and so spread that any stretch has about those shares too.
_KINDS = (
    *("single", "chain", "single", "two_turns", "single", "chain", "no_call"),
    *("single", "parallel", "chain", "single", "single", "two_turns", "chain"),
    *("single", "no_call", "single", "chain", "parallel", "single"),
)
_STRIDE = 7  # from one round to the next; it is coprime to the number of kinds


@dataclass(frozen=True, kw_only=True)
class DomainTask(Task):
    kind: str
    requests: tuple[Request, ...] = field(compare=False)  # one for each of the user's turns
    tools: tuple[Tool, ...] = field(compare=False)
    system: str = ""

    @property
    def steps(self) -> list[Step]:
        return _steps(self.requests)


def _steps(requests: Sequence[Request]) -> list[Step]:
    return [step for request in requests for step in request.steps]


def _deck(items: Sequence[T], rng: random.Random) -> Iterator[T]:
    """Goes through the items again and again, in a new order each time."""
    while True:
        yield from rng.sample(items, len(items))


class _Dealer:
    """Deals out requests, evenly over those that some operations can serve."""

    def __init__(
        self, catalogue: Catalogue, operations: Sequence[Operation], seed: int, rng: random.Random
    ) -> None:
        domains = [catalogue.domains[name] for name in dict.fromkeys(o.domain for o in operations)]
        served = set(operations).issuperset
        singles = [each for d in domains for each in d.singles if served(each.operations)]
        chains = [each for d in domains for each in d.chains if served(each.operations)]
        self._singles = _deck(singles, rng)
        self._reads = _deck([each for each in singles if not each.operations[0].writes], rng)
        self._chains = _deck(chains, rng)
        self._talk = catalogue.talk
        self._seed = seed
        self._rng = rng

    def deal(self, kind: str) -> tuple[Request, ...]:
        talk = self._talk
        rng = self._rng
        if kind == "no_call":
            return (draw_chat(rng.choice(talk.chats), talk, rng),)
        if kind == "parallel":
            template = next(self._reads)
            other = rng.choice([template, next(self._reads)])
            return (joined(*self._two(template, other), rng.choice(talk.both)),)
        if kind == "two_turns":
            first, second = self._two(next(self._singles), next(self._singles))
            return first, replace(second, ask=rng.choice(talk.follow_ups).format(ask=second.ask))
        templates = self._chains if kind == "chain" else self._singles
        return (draw_request(next(templates), self._seed, rng),)

    def _two(self, template: Template, other: Template) -> tuple[Request, Request]:
        """They never make the same call."""
        first = draw_request(template, self._seed, self._rng)
        while True:
            second = draw_request(other, self._seed, self._rng)
            if second.steps[0].key != first.steps[0].key:
                return first, second


def _task(
    index: int, kind: str, requests: tuple[Request, ...], tools: tuple[Tool, ...], domain: str
) -> DomainTask:
    return DomainTask(
        id=f"{domain}-{index}",
        index=index,
        question=requests[0].ask,
        cluster=domain,
        kind=kind,
        requests=requests,
        tools=tools,
    )


def held_out_tasks(catalogue: Catalogue, size: int | None, seed: int) -> list[DomainTask]:
    """Round after round, a task of each domain. Only their lists of tools depend on `size`."""
    rng = stream("domains", seed)
    listed = {each: rng.choice(each.tools) for each in catalogue.operations.values()}
    domains = list(catalogue.domains.values())
    dealers = [_Dealer(catalogue, domain.operations, seed, rng) for domain in domains]
    tasks: list[DomainTask] = []
    for number in range(_ROUNDS):
        # Shifts take their layouts by a task's index, so a fixed order would give a domain one.
        for at in rng.sample(range(len(domains)), len(domains)):
            kind = _KINDS[(at + _STRIDE * number) % len(_KINDS)]
            requests = dealers[at].deal(kind)
            needed = [step.operation for step in _steps(requests)]
            tools = _domains_list(domains[at], needed, listed, size, seed)
            tasks.append(_task(len(tasks), kind, requests, tools, domains[at].id))
    return tasks


def _domains_list(
    domain: Domain,
    needed: Sequence[Operation],
    listed: Mapping[Operation, Tool],
    size: int | None,
    seed: int,
) -> tuple[Tool, ...]:
    """It is the same for all tasks of the domain, unless it is too short for the domain's tools."""
    rng = stream("list", seed, domain.id)
    ranked = rng.sample(list(listed), len(listed))
    order = rng.sample(ranked, len(ranked))
    ranked.sort(key=lambda each: (each not in needed, each.domain != domain.id))
    chosen = set(ranked[: size or len(domain.operations)])
    return tuple(listed[each] for each in order if each in chosen)


def training_tasks(catalogue: Catalogue, size: int | None, seed: int) -> list[DomainTask]:
    """Block after block. Each draws anew under which of its names a tool is listed."""
    rng = stream("domains", seed)
    domains = _deck(list(catalogue.domains.values()), rng)
    prompts = _deck([*catalogue.talk.prompts, *[""] * len(catalogue.talk.prompts)], rng)
    kinds = itertools.cycle(_KINDS)
    tasks: list[DomainTask] = []
    for sizes in itertools.islice(_deck(_LIST_SIZES, rng), _BLOCKS):
        count = size or min(rng.randint(*sizes), len(catalogue.operations))
        operations = _blocks_operations(domains, count, rng)
        tools = tuple(rng.choice(each.tools) for each in rng.sample(operations, count))
        system = next(prompts)
        dealer = _Dealer(catalogue, operations, seed, rng)
        for kind in itertools.islice(kinds, BLOCK):
            requests = dealer.deal(kind)
            steps = _steps(requests)
            about = steps[0].operation if steps else operations[0]
            task = _task(len(tasks), kind, requests, tools, about.domain)
            tasks.append(replace(task, system=system))
    return tasks


def _blocks_operations(
    domains: Iterator[Domain], count: int, rng: random.Random
) -> list[Operation]:
    """Whole domains, and a part of the last. A chain's come first, so every block has a chain."""
    operations: dict[Operation, None] = {}
    while len(operations) < count:
        domain = next(domains)
        chain = rng.choice(domain.chains)
        others = rng.sample(domain.operations, len(domain.operations))
        operations.update(dict.fromkeys([*chain.operations, *others]))
    return list(operations)[:count]
