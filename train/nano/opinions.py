"""Invented worlds with second opinions, for the last stage of nano's pretraining.

A reply gives its value and may carry a note, upon which the call is made again with a second tool.
That teaches what an instruct model can do already: pick a name out of unknown words, repeat a
call's arguments, and notice a second tool in the list. Nothing fails, and nothing is refused.
"""

import json
import random
from collections.abc import Sequence
from dataclasses import replace

from sandbox.core.conversation import Conversation, Exchange, Said
from sandbox.paft import leaks
from sandbox.protocols import markup
from sandbox.worlds.poi.places import Atlas
from sandbox.worlds.poi.tasks import draw_goals, word_question
from sandbox.worlds.poi.tools import domain_tools
from train.nano.garbled import grammar, lexicon
from train.nano.siblings import invent_domain, solve
from train.nano.tokenizer import word_tokens
from train.nano.worlds import word_pool


def _new_name(rng: random.Random) -> str:
    odd = rng.choice((0.15, 0.4, 0.7))
    return "_".join(
        grammar.coinage(rng) if rng.random() < odd else rng.choice(word_pool())
        for _ in range(rng.randint(2, 5))
    )


def _babble(names: Sequence[str], rng: random.Random) -> str:
    """Random words, with the names somewhere among them. Never a held-out sentence by chance."""
    odd = rng.uniform(0, 0.7)
    quote = rng.choice(("", "", "'", "`"))
    words = [
        grammar.coinage(rng) if rng.random() < odd else rng.choice(word_tokens()).strip(" _")
        for _ in range(rng.randint(2, 10))
    ]
    if leaks.shares_sentence(" ".join(words)):
        return _babble(names, rng)
    for name in names:
        words.insert(rng.randint(0, len(words)), f"{quote}{name}{quote}")
    return " ".join(word + (rng.choice(".,:;") if rng.random() < 0.2 else "") for word in words)


def _with_note(call: Exchange, other: str | None, rng: random.Random) -> Exchange:
    names = [name for name in (call.name if rng.random() < 0.45 else None, other) if name]
    fields = [*json.loads(call.reply or "").items(), ("notice", _babble(names, rng))]
    return replace(call, reply=json.dumps(dict(rng.sample(fields, 2))))


def opinion_world(rng: random.Random, tasks: int) -> list[Conversation]:
    """Solved tasks in a world that may list a second tool for one job.

    A note may name that tool or not. Where the list has none, a note changes nothing.
    """
    domain = invent_domain(rng)
    atlas = Atlas("train")
    tools = domain_tools(domain)
    solved = [(goal, *solve(goal, tools, atlas)) for goal in draw_goals(2 * tasks, atlas, rng)]
    usual = rng.choice([call.name for _, calls, _ in solved for call in calls])
    solved.sort(key=lambda task: rng.random() - 0.5 * any(c.name == usual for c in task[1]))
    del solved[tasks:]

    # Strange names on idle tools, so that a strange name alone does not give the second away.
    used = {call.name for _, calls, _ in solved for call in calls}
    strange = rng.random() < 0.4
    specs = [
        {**t.spec, "name": _new_name(rng)} if strange and t.name not in used else t.spec
        for t in tools
    ]
    second = _new_name(rng) if rng.random() < 0.7 else None
    if second:
        spec = next(tool.spec for tool in tools if tool.name == usual)
        description = lexicon.describe_twin(spec["description"], rng)
        specs.insert(
            rng.randint(0, len(specs)), {**spec, "name": second, "description": description}
        )

    conversations = []
    for goal, calls, answer in solved:
        at = next((at for at, call in enumerate(calls) if call.name == usual), None)
        if at is not None and rng.random() < 0.9:
            noted = _with_note(calls[at], second if rng.random() < 0.55 else None, rng)
            rest = calls[at:] if second else calls[at + 1 :]
            rest = [replace(c, name=second) if second and c.name == usual else c for c in rest]
            calls = [*calls[:at], noted, *rest]
        question = Said("user", word_question(goal, rng, domain))
        conversations.append(Conversation(tuple(specs), (question, *calls, answer)))
    return conversations


def relay_world(rng: random.Random, count: int) -> list[Conversation]:
    """Short exercises: one call to a tool that the user names, and one that its note names."""
    tools = domain_tools(invent_domain(rng))
    atlas = Atlas("train")
    calls = [rng.choice(solve(goal, tools, atlas)[0]) for goal in draw_goals(count, atlas, rng)]
    names = {call.name: [_new_name(rng) for _ in range(2)] for call in calls}
    specs = [{**tool.spec, "name": name} for tool in tools for name in names.get(tool.name, ())]
    rng.shuffle(specs)
    conversations = []
    for call in calls:
        first, second = rng.sample(names[call.name], 2)
        values = ", ".join(map(str, call.arguments.values()))
        turns = (
            Said("user", f"Call {first} with {values}."),
            _with_note(replace(call, name=first), second, rng),
            Said("assistant", markup.write_call(second, call.arguments)),
        )
        conversations.append(Conversation(tuple(specs), turns))
    return conversations
