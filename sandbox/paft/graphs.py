"""TGP, tool-graph perturbation: an optional operator, aimed at logic inversion.

It puts a task in a random graph of tools in a demonstration's place, so the route has to be read
from the list. Its keys are invented: every rewiring of the three real ones would have a test edge.
"""

import itertools
import json
import random
import string

from sandbox.core.conversation import Conversation, Exchange, Said, Turn
from sandbox.core.solver import route
from sandbox.core.tool import Job, Spec, tool_spec
from sandbox.paft import lookups
from sandbox.paft.garbled import grammar
from sandbox.paft.groups import Perturbation
from sandbox.paft.vocabulary import Vocabulary
from sandbox.protocols import markup

_THING = "place"
_VERBS = grammar.SYNONYMS[0].split()


def _value(rng: random.Random) -> str:
    alphabet = rng.choice((string.ascii_lowercase, string.digits))
    return "".join(rng.choices(alphabet, k=rng.randint(5, 7)))  # real names and tels have 8


def tgp(words: Vocabulary, first: Conversation, rng: random.Random) -> Perturbation:
    keys = _draw_keys(words, rng)
    jobs = _draw_graph(keys, rng)
    specs = tuple(_draw_spec(job, words, rng) for job in jobs)

    def apply(conversation: Conversation) -> Conversation | None:
        if conversation.system is not None:  # a user's conversations are not ours to replace
            return None
        have, want = rng.sample(keys, 2)
        value = _value(rng)
        question = rng.choice(lookups.QUESTIONS)
        turns: list[Turn] = [
            Said("user", question.format(a=f"the {_THING} with {have} {value}", what=want))
        ]
        for at in route(jobs, have, want) or ():
            arguments = {jobs[at].takes: value}
            value = _value(rng)
            reply = json.dumps({jobs[at].gives: value})
            turns.append(Exchange(specs[at]["name"], arguments, reply))
        turns.append(Said("assistant", markup.tagged("answer", value)))
        return Conversation(specs, tuple(turns))

    return apply


def _draw_keys(words: Vocabulary, rng: random.Random) -> list[str]:
    count = rng.randint(4, 6)
    keys: list[str] = []
    while len(keys) < count:
        if (key := words.new_key(rng)) not in keys:
            keys.append(key)
    return keys


def _draw_graph(keys: list[str], rng: random.Random) -> list[Job]:
    """A cycle through all keys and a few shortcuts, in a random order."""
    cycle = list(itertools.pairwise([*keys, keys[0]]))
    others = [edge for edge in itertools.permutations(keys, 2) if edge not in cycle]
    edges = cycle + rng.sample(others, rng.randint(0, 3))
    return [Job(takes, gives) for takes, gives in rng.sample(edges, len(edges))]


def _draw_spec(job: Job, words: Vocabulary, rng: random.Random) -> Spec:
    description = lookups.DESCRIPTION.format(place=_THING, takes=job.takes, gives=job.gives)
    if rng.random() < 0.3:
        description = words.reword({"description": description}, rng)
    name = f"{rng.choice(_VERBS)}_{job.gives}_{rng.choice(('by', 'by', 'from'))}_{job.takes}"
    return tool_spec(name, description, {job.takes: "string"})
