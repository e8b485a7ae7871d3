"""The three splits of tasks. A task is built backwards, from what is given and what is asked."""

import functools
import itertools
import json
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from openagent_jax.errors import unknown
from openagent_jax.seeds import stream
from sandbox.core.protocol import Protocol
from sandbox.core.scenario import Scenario
from sandbox.core.task import Fact, Task
from sandbox.core.tool import Tool
from sandbox.protocols import TAGS
from sandbox.worlds.poi import unseen
from sandbox.worlds.poi.places import KEYS, SPLITS, Atlas
from sandbox.worlds.poi.questions import POI, QUESTIONS, REFERENCES, Domain
from sandbox.worlds.poi.tools import FACTORS, domain_tools, job_of, perform

SIZES = {"train": 6050, "dev": 880, "test": 880}
# Test tasks that take 1, 2, ... calls. The other splits have the same mix.
MIX = {
    "price": (20, 40, 60, 70, 60, 50),
    "distance": (10, 30, 90, 80, 40),
    "attribute": (150, 180),
}


@dataclass(frozen=True)
class Goal:
    """What a question means."""

    asks: str
    facts: tuple[Fact, ...]
    list_price: bool = False

    @property
    def kind(self) -> str:
        if self.asks in FACTORS:
            return "price" if len(self.facts) == 1 else "total"
        return "distance" if self.asks == "distance" else "attribute"

    @property
    def needs_arithmetic(self) -> bool:
        return self.list_price or self.kind == "total"


def goal_of(holder: Task | Scenario) -> Goal:
    assert isinstance(holder.goal, Goal), "every question of this world has one"
    return holder.goal


def clean_scenario(task: Task, protocol: Protocol = TAGS) -> Scenario:
    return Scenario(task.question, domain_tools(POI), protocol, task.goal)


@dataclass(frozen=True)
class Split:
    """The places and tasks of one split. The tasks are so ordered that any first N have its mix."""

    name: str
    seed: int
    atlas: Atlas
    tasks: tuple[Task, ...]

    def perform(self, tool: Tool, arguments: Mapping[str, Any]) -> str:
        return json.dumps({tool.field: perform(job_of(tool), arguments, self.atlas)})


def word_question(
    goal: Goal,
    rng: random.Random,
    domain: Domain = POI,
    templates: Mapping[str, Sequence[str]] = QUESTIONS,
    references: Mapping[str, Sequence[str]] = REFERENCES,
    vague: Sequence[str] = (),
) -> str:
    """Words a goal. A phrase from `vague` stands in for a fact that is left out."""
    places = [
        rng.choice(vague if fact.value is None else references[fact.key]).format(
            place=domain.place, noun=rng.choice(domain.nouns[fact.key]), value=fact.value
        )
        for fact in goal.facts
    ]
    return rng.choice(templates[goal.kind]).format(
        a=places[0],
        b=places[-1],
        what=rng.choice(domain.nouns[goal.asks]),
        basis="list" if goal.list_price else "discounted",
    )


def _hops(start: str, end: str) -> int:
    return (KEYS.index(end) - KEYS.index(start)) % len(KEYS)


def _shapes() -> dict[tuple[str, int], list[tuple[str, tuple[str, ...]]]]:
    """Every pairing of an ask with given keys, by family and by the calls that it takes."""
    shapes: dict[tuple[str, int], list[tuple[str, tuple[str, ...]]]] = defaultdict(list)
    singles = itertools.product(KEYS)
    pairs = list(itertools.product(KEYS, repeat=2))
    for key, asks in itertools.product(KEYS, (*KEYS, "adname", "category")):
        if asks != key:
            shapes["attribute", _hops(key, asks) if asks in KEYS else 1].append((asks, (key,)))
    for keys in pairs:
        calls = 1 + sum(_hops(key, "location") for key in keys)
        shapes["distance", calls].append(("distance", keys))
    for keys, asks in itertools.product([*singles, *pairs], FACTORS):
        shapes["price", sum(_hops(key, "name") + 1 for key in keys)].append((asks, keys))
    return shapes


def _strata(size: int, rng: random.Random) -> list[tuple[str, int]]:
    """`size` pairs of family and calls, each stratum spread evenly along the list."""
    counts = {(family, i + 1): n for family, row in MIX.items() for i, n in enumerate(row)}
    running_totals = itertools.accumulate(counts.values())
    edges = [0, *(round(total * size / SIZES["test"]) for total in running_totals)]
    spread = []
    for stratum, (start, end) in zip(counts, itertools.pairwise(edges), strict=True):
        offset = rng.random()
        spread += [((i + offset) / (end - start), stratum) for i in range(end - start)]
    return [stratum for _, stratum in sorted(spread)]


def draw_goals(count: int, atlas: Atlas, rng: random.Random) -> Iterator[Goal]:
    """Goals about new places, with the mix of the test split."""
    shapes = _shapes()
    for stratum in _strata(max(count, SIZES["test"]), rng)[:count]:
        asks, keys = rng.choice(shapes[stratum])
        facts = tuple(Fact(key, getattr(atlas.add_place(rng), key)) for key in keys)
        yield Goal(asks, facts, list_price=asks in FACTORS and rng.random() < 0.5)


def _rephrased(test: Split) -> Split:
    """The test split's tasks, in phrasings that training never has."""
    rng = stream("tasks", "unseen", test.seed)
    tasks = []
    for task in test.tasks:
        question = word_question(goal_of(task), rng, POI, unseen.QUESTIONS, unseen.REFERENCES)
        tasks.append(Task(f"unseen-{task.index:04d}", task.index, question, goal=task.goal))
    return Split("unseen", test.seed, test.atlas, tuple(tasks))


@functools.lru_cache(maxsize=8)
def make_split(name: str, seed: int) -> Split:
    if name == "unseen":
        return _rephrased(make_split("test", seed))
    if name not in SPLITS:
        raise unknown("split", name, (*SPLITS, "unseen"))
    rng = stream("tasks", name, seed)
    atlas = Atlas(name)
    tasks = tuple(
        Task(f"{name}-{index:04d}", index, word_question(goal, rng), goal=goal)
        for index, goal in enumerate(draw_goals(SIZES[name], atlas, rng))
    )
    return Split(name, seed, atlas, tasks)
