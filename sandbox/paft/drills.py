"""A drill: a thought that only compares tools, and of which only the verdicts are trained.

Whether two descriptions mean the same is the hardest choice, and a demonstration spends a thousand
tokens on each twin. A drill spends under a hundred.
"""

import random
from collections.abc import Sequence
from dataclasses import replace

from sandbox.core.conversation import Conversation, Said
from sandbox.core.tool import Listing, Tool
from sandbox.paft import thoughts
from sandbox.paft.recipe import Recipe

_REQUEST = "Compare these tools."
_NEIGHBOURS = 9  # tools on either side in the world's own order, which are of a like domain


def has_drills(recipe: Recipe) -> bool:
    """Whether they are asked for, and the world knows of twins."""
    return bool(recipe.settings.drills) and any(tool.twins for tool in recipe.knowledge.tools)


def drill(like: Conversation, recipe: Recipe, rng: random.Random) -> Conversation:
    """One under this conversation's prompt."""
    known = [tool for tool in recipe.knowledge.tools if tool.twins]
    thought = thoughts.Thought()
    for at in rng.choices(range(len(known)), k=recipe.settings.drills):
        neighbours = known[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS]
        thought += thoughts.comparison(known[at], _candidates(known[at], neighbours, recipe, rng))
    unlearned = (thoughts.ALL_BUT_ANSWERS,)
    said = Said("assistant", thought.text, deciding=thought.deciding, unlearned=unlearned)
    return replace(like, turns=(Said("user", _REQUEST), said))


def _candidates(
    tool: Tool, neighbours: Sequence[Tool], recipe: Recipe, rng: random.Random
) -> list[tuple[Tool, bool]]:
    """Some tools, each with whether it is a twin. One verdict tells little of the next."""
    others = [Listing(each.name, each.description) for each in neighbours if each.job != tool.job]
    options = [(twin.name, twin.description, True) for twin in tool.twins]
    unlike = [*tool.lookalikes, *rng.sample(others, min(1, len(others)))]
    rng.shuffle(unlike)
    options += [(name, description, False) for name, description in unlike[:3]]
    drawn = rng.sample(options, min(len(options), rng.randint(3, 4)))
    names = [name for name, _, _ in drawn]
    if rng.random() < 0.5:
        stem = rng.choice([tool.name, *names])
        names = recipe.lexicon.names_with_stem(stem, len(drawn), rng)
    return [
        (replace(tool, name=name, description=description), is_twin)
        for name, (_, description, is_twin) in zip(names, drawn, strict=True)
    ]
