"""Invented worlds of the sandbox's shape, for the later stages of nano's pretraining.

A model this small does not learn to find a tool by its description, and so learns no planning
from free worlds. Here a tool's name starts with a word that the task supplies, which leaves
reading the question and chaining the calls to be learnt. Nothing fails, and nothing is refused.
"""

import json
import random
from collections.abc import Sequence
from dataclasses import replace

from sandbox.core.conversation import Conversation, Exchange, Said
from sandbox.core.solver import route
from sandbox.core.tool import Tool
from sandbox.worlds.poi.demonstrator import write_answer
from sandbox.worlds.poi.places import KEYS, Atlas
from sandbox.worlds.poi.questions import POI, Domain
from sandbox.worlds.poi.tasks import Goal, draw_goals, word_question
from sandbox.worlds.poi.tools import domain_tools, endpoints, job_of, perform
from train.nano.garbled import grammar
from train.nano.worlds import word_pool

_KEY_NOUNS = {
    "name": ("name", "title", "label"),
    "location": ("location", "position", "gps"),
    "tel": ("tel", "telephone", "contact"),
}


def _random_words(rng: random.Random, least: int) -> list[str]:
    count = rng.randint(least, least + 1)
    pool = word_pool()
    return [
        grammar.gibberish(rng) if rng.random() < 0.15 else rng.choice(pool) for _ in range(count)
    ]


def invent_domain(rng: random.Random) -> Domain:
    taken = {*POI.nouns, "district", *(noun for nouns in _KEY_NOUNS.values() for noun in nouns)}
    place, *spare = rng.sample([word for word in word_pool() if word not in taken], 6)
    nouns = {}
    for concept, usual in POI.nouns.items():
        noun = rng.choice(_KEY_NOUNS.get(concept) or (usual[0], spare[0], spare[0]))
        nouns[concept] = usual if noun == usual[0] else (noun,)
        spare = spare if concept in KEYS else spare[1:]
    fields = {c: "discounted_price" if c in ("adult", "child") else nouns[c][0] for c in nouns}
    names = {}
    for tool_id in rng.sample(list(POI.tool_names), len(POI.tool_names)):
        takes, gives = tool_id.split(">")
        lead = [takes] if gives in KEYS else [gives, takes]
        names[tool_id] = "_".join([*(nouns[c][0] for c in lead), *_random_words(rng, 1)])
    return Domain(rng.choice((place, POI.place)), nouns, fields, names)


def sibling_world(rng: random.Random, tasks: int, easy: bool = False) -> list[Conversation]:
    """Solved tasks in one new world. Some questions ask for a second tool with the same job.

    In an easy world that job is always a task's last, so that no description need be read.
    """
    domain = invent_domain(rng)
    atlas = Atlas("train")
    tools = domain_tools(domain)
    spared = ("adname", "category", *(KEYS if easy else ()))
    usual = rng.choice([tool for tool in tools if tool.job.gives not in spared])
    second = replace(usual, name="_".join(_random_words(rng, 3)))
    specs = [tool.spec for tool in tools]
    specs.insert(rng.randint(0, len(specs)), second.spec)

    conversations = []
    for goal in draw_goals(tasks, atlas, rng):
        hinted = rng.random() < 0.5
        calls, answer = solve(goal, [second if hinted and t is usual else t for t in tools], atlas)
        question = word_question(goal, rng, domain)
        if any(made.name == second.name for made in calls):
            quote = rng.choice(("", "", "'", "`"))
            question += f" {rng.choice(('Use', 'With', 'Call'))} {quote}{second.name}{quote}."
        conversations.append(Conversation(tuple(specs), (Said("user", question), *calls, answer)))
    return conversations


def solve(goal: Goal, tools: Sequence[Tool], atlas: Atlas) -> tuple[list[Exchange], Said]:
    """The calls that reach a goal, and the last turn."""
    calls: list[Exchange] = []

    def call(tool: Tool, values: list[str]) -> str:
        known = endpoints(*values) if len(values) == 2 else {tool.job.takes: values[0]}
        arguments = {**known, "mode": tool.job.mode}
        result = perform(job_of(tool), arguments, atlas)
        shown = {parameter.name: arguments[parameter.id] for parameter in tool.parameters}
        calls.append(Exchange(tool.name, shown, json.dumps({tool.field: result})))
        return str(result)

    values = []
    for fact in goal.facts:
        value = str(fact.value)
        chain = [tools[n] for n in route([t.job for t in tools], fact.key, goal.asks) or ()]
        for tool in chain[:-1] if goal.kind == "distance" else chain:
            value = call(tool, [value])
        values.append(value)
    if goal.kind == "distance":
        values = [call(chain[-1], values)]
    divisor = job_of(chain[-1]).factor if goal.list_price else None
    return calls, Said("assistant", write_answer(values, divisor))
