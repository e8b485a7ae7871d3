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
from sandbox.core.tool import Job, tool_spec
from sandbox.paft.garbled import grammar
from sandbox.paft.groups import Perturbation
from sandbox.paft.vocabulary import Vocabulary
from sandbox.protocols import tags
from sandbox.worlds.poi.questions import DESCRIPTIONS, POI, QUESTIONS

_VERBS = grammar.SYNONYMS[0].split()


def _value(rng: random.Random) -> str:
    alphabet = rng.choice((string.ascii_lowercase, string.digits))
    return "".join(rng.choices(alphabet, k=rng.randint(5, 7)))  # real names and tels have 8


def tgp(words: Vocabulary, first: Conversation, rng: random.Random) -> Perturbation:
    keys, count = list[str](), rng.randint(4, 6)
    while len(keys) < count:
        keys += {words.new_key(rng)} - {*keys, *POI.fields}
    cycle = list(itertools.pairwise([*keys, keys[0]]))
    others = [edge for edge in itertools.permutations(keys, 2) if edge not in cycle]
    edges = cycle + rng.sample(others, rng.randint(0, 3))
    jobs = [Job(*edge) for edge in rng.sample(edges, len(edges))]
    specs = []
    for job in jobs:
        text = DESCRIPTIONS["attribute"].format(place=POI.place, takes=job.takes, gives=job.gives)
        text = words.reword({"description": text}, rng) if rng.random() < 0.3 else text
        name = f"{rng.choice(_VERBS)}_{job.gives}_{rng.choice(('by', 'by', 'from'))}_{job.takes}"
        specs.append(tool_spec(name, text, {job.takes: "string"}))

    def apply(conversation: Conversation) -> Conversation | None:
        if conversation.system is not None:  # a user's conversations are not ours to replace
            return None
        (have, want), value = rng.sample(keys, 2), _value(rng)
        place = f"the {POI.place} with {have} {value}"
        turns: list[Turn] = [
            Said("user", rng.choice(QUESTIONS["attribute"]).format(a=place, what=want))
        ]
        for at in route(jobs, have, want, keys) or ():
            given, value = {jobs[at].takes: value}, _value(rng)
            turns.append(Exchange(specs[at]["name"], given, json.dumps({jobs[at].gives: value})))
        return Conversation(tuple(specs), (*turns, Said("assistant", tags.tagged("answer", value))))

    return apply
