"""The conversations to train on: each task done rightly, and requests that allow no call."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from openagent_jax.seeds import stream
from sandbox.core.conversation import Conversation, Exchange, Said, Turn
from sandbox.core.names import words_of
from sandbox.worlds.domains.catalogue import Catalogue, Template
from sandbox.worlds.domains.requests import Request, draw_request
from sandbox.worlds.domains.tasks import BLOCK, DomainTask

# The shares of blocks that get such a request, which make 6% and 3% of all conversations.
_UNSERVED = 0.8
_INCOMPLETE = 0.4
# The last words of parameters that identify a thing, and how an answer writes them.
_ID_WORDS = {"id": "ID", "ref": "reference", "no": "number", "number": "number", "code": "code"}


def turns_of(task: DomainTask, names: Mapping[str, str]) -> list[Turn]:
    """`names` has what the calls name their tools, by id."""
    turns: list[Turn] = []
    for request in task.requests:
        turns.append(Said("user", request.ask))
        for at, step in enumerate(request.steps):
            joins = request.is_parallel and at > 0
            name = names[step.operation.id]
            turns.append(Exchange(name, dict(step.arguments), step.reply, joins=joins))
        turns.append(Said("assistant", request.answer))
    return turns


def demonstration(task: DomainTask) -> Conversation:
    turns = turns_of(task, {tool.id: tool.name for tool in task.tools})
    specs = tuple(tool.spec for tool in task.tools)
    reads = frozenset(tool.name for tool in task.tools if not tool.writes)
    return Conversation(specs, tuple(turns), system=task.system, reads=reads)


def without_a_call(
    tasks: Sequence[DomainTask], catalogue: Catalogue, seed: int
) -> Iterator[Conversation]:
    """Under the training blocks' prompts, requests that no tool serves or that lack a value."""
    rng = stream("without a call", seed)
    for task in tasks[::BLOCK]:
        listed = {tool.id for tool in task.tools}
        for share, draw in ((_UNSERVED, _unserved), (_INCOMPLETE, _incomplete)):
            if rng.random() < share and (request := draw(listed, catalogue, rng)):
                yield demonstration(replace(task, requests=(request,)))


def _singles(catalogue: Catalogue) -> Iterator[Template]:
    return (template for domain in catalogue.domains.values() for template in domain.singles)


def _unserved(listed: set[str], catalogue: Catalogue, rng: random.Random) -> Request | None:
    """Where a listed domain lacks a tool, half of these ask for that, which is harder to tell."""
    operations = [catalogue.operations[tool_id] for tool_id in listed]
    domains = {operation.domain for operation in operations}
    given = {name for operation in operations for name in operation.gives}
    far = [each for each in _singles(catalogue) if given.isdisjoint(each.operations[0].gives)]
    near = [each for each in far if each.operations[0].domain in domains]
    if not far:
        return None
    template = rng.choice(rng.choice([near or far, far]))
    sentences = (rng.choice(catalogue.talk.cannot), rng.choice(catalogue.talk.after_cannot))
    return Request(draw_request(template, 0, rng).ask, " ".join(sentences).strip())


def _incomplete(listed: set[str], catalogue: Catalogue, rng: random.Random) -> Request | None:
    """An ask for a listed tool, with "my booking" where it had a booking's id."""
    options = []
    for template in _singles(catalogue):
        (operation,) = template.operations
        for parameter in operation.takes if operation.id in listed else ():
            if asks := _asks_without(parameter, template, rng):
                options.append((parameter, replace(template, asks=asks)))
    if not options:
        return None
    parameter, template = rng.choice(options)
    *words, last = words_of(parameter)
    thing = " ".join(words)
    form = rng.choice(catalogue.talk.asking_back)
    answer = form.format(thing=thing, label=f"{thing} {_ID_WORDS[last]}")
    return Request(draw_request(template, 0, rng).ask, answer)


def _asks_without(parameter: str, template: Template, rng: random.Random) -> list[str]:
    """Those of its asks that stay grammatical when the thing is named in place of its id."""
    *words, last = words_of(parameter)
    if not words or last not in _ID_WORDS:
        return []
    thing = " ".join(words)
    place = (
        rf"(?P<lead>^|\b(?:for|of|on|to|in|about|from|with|is|has|does) )"
        rf"(?:(?:my |our |the )?{thing} |(?<= )){{{parameter}}}(?!'| {thing})"
    )
    vague = rf"\g<lead>{rng.choice(['my', 'the', 'that'])} {thing}"
    changed = (re.sub(place, vague, ask, flags=re.IGNORECASE) for ask in template.asks)
    return [ask for ask in changed if f"{{{parameter}}}" not in ask]
