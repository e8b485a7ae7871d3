"""PAFT's three operators, as transforms on conversations.

An operator takes a group of conversations with the same tools, and whatever it does to the tool
list it does once for the group. So the group can still share its prompt in training.
"""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sandbox import protocol, rewriting
from sandbox.conversation import Conversation, Exchange, Said
from sandbox.wordings import training

Group = list[Conversation]


@dataclass(frozen=True)
class Perturbation:
    """One draw of an operator: the conversations that it fits, and what it does to each."""

    fits: Callable[[Conversation], bool]
    apply: Callable[[Conversation], Conversation]


def efp(first: Conversation, rng: random.Random) -> Perturbation:
    """Environmental feedback: an anomaly after some call, then the corrected call."""
    if rng.random() < 0.75:
        return _with_stand_in(first, rng)

    def apply(conversation: Conversation) -> Conversation:
        if (settings := _settings(conversation)) and rng.random() < 0.8:
            return _change_value(conversation, *rng.choice(settings), rng)
        at, call = rng.choice(conversation.calls())
        return _insert(conversation, at, _failed(call, "passing", rng))

    return Perturbation(_has_calls, apply)


def sbp(first: Conversation, rng: random.Random) -> Perturbation:
    """Solvability boundary: a fatal error after some call, then a refusal."""

    def apply(conversation: Conversation) -> Conversation:
        at, call = rng.choice(conversation.calls())
        # Some faults look like passing ones at first, so that a retry is not retried for ever.
        retried = ("passing", rng.choice(("passing", "fatal")))
        rules = retried if rng.random() < 0.1 else ("fatal",)
        failures = [_failed(call, rule, rng) for rule in rules]
        refusal = Said("assistant", protocol.tagged("refuse", training.REFUSAL))
        return replace(conversation, turns=(*conversation.turns[:at], *failures, refusal))

    return Perturbation(_has_calls, apply)


def srp(first: Conversation, rng: random.Random) -> Perturbation:
    """Symbolic representation: other names, parameters, descriptions and order, consistently."""
    tools, names, keys = rewriting.rewrite_tools(first.tools, rng)

    def rewrite(turn: Said | Exchange) -> Said | Exchange:
        if isinstance(turn, Said):
            return turn
        arguments = {keys[turn.name][key]: value for key, value in turn.arguments.items()}
        return Exchange(names[turn.name], arguments, turn.reply)

    return Perturbation(
        _has_calls, lambda c: replace(c, tools=tuple(tools), turns=tuple(map(rewrite, c.turns)))
    )


OPERATORS = {"efp": efp, "sbp": sbp, "srp": srp}
# EFP has five kinds of anomaly to teach, so it gets the largest share.
_WEIGHTS = {"efp": 2, "sbp": 1, "srp": 1}


def draw_operator(operators: Sequence[str], rng: random.Random) -> str:
    return rng.choices(operators, [_WEIGHTS[name] for name in operators])[0]


def augment(
    conversations: Sequence[Conversation],
    alpha: float,
    operators: Sequence[str],
    group_size: int,
    rng: random.Random,
) -> list[Group]:
    """Shuffles conversations with the same tools into groups, and perturbs a share `alpha`.

    Every conversation comes out once. Groups are full, but for a few that take what is left.
    """
    pool = rng.sample(conversations, len(conversations))
    quota = round(alpha * len(pool))
    groups: list[Group] = []
    unfit: Group = []
    while quota and pool:
        if not _has_calls(pool[-1]):
            unfit.append(pool.pop())
            continue
        name = draw_operator(operators, rng)
        perturbation = OPERATORS[name](pool[-1], rng)
        group: Group = []
        for at in reversed(range(len(pool))):
            if perturbation.fits(pool[at]):
                group.append(replace(perturbation.apply(pool.pop(at)), perturbation=name))
                if len(group) == min(group_size, quota):
                    break
        groups.append(group)
        quota -= len(group)
    # The search above leaves the conversations that fit least at the end.
    pool = rng.sample(pool + unfit, len(pool) + len(unfit))
    groups += [pool[at : at + group_size] for at in range(0, len(pool), group_size)]
    rng.shuffle(groups)
    return groups


def _has_calls(conversation: Conversation) -> bool:
    return bool(conversation.calls())


def _failed(call: Exchange, rule: str, rng: random.Random, **slots: object) -> Exchange:
    if rule == "empty":
        return replace(call, reply=training.expand(rule, rng).format())
    message = rewriting.error_message(rule, rng, tool=call.name, **slots)
    return replace(call, reply=protocol.write_error(message))


def _insert(
    conversation: Conversation,
    at: int,
    failed: Exchange,
    correct: Callable[[Exchange], Exchange] = lambda call: call,
) -> Conversation:
    """Puts a failed call before turn `at`, and corrects every call to that tool from there on."""
    rest = [
        correct(turn) if isinstance(turn, Exchange) and turn.name == failed.name else turn
        for turn in conversation.turns[at:]
    ]
    return replace(conversation, turns=(*conversation.turns[:at], failed, *rest))


def _with_stand_in(first: Conversation, rng: random.Random) -> Perturbation:
    """Lists a second tool for one job. The first then redirects, is down, or returns nothing."""
    name = rng.choice(first.calls())[1].name
    spec = next(spec for spec in first.tools if spec["name"] == name)
    other = rewriting.rename_tool(name, [spec["name"] for spec in first.tools], rng)
    description = rewriting.describe_twin(spec["description"], rng)
    tools = list(first.tools)
    tools.insert(rng.randint(0, len(tools)), {**spec, "name": other, "description": description})

    def uses(conversation: Conversation) -> list[tuple[int, Exchange]]:
        return [(at, call) for at, call in conversation.calls() if call.name == name]

    def apply(conversation: Conversation) -> Conversation:
        at, call = uses(conversation)[0]
        (rule,) = rng.choices(("redirection", "unavailable", "empty"), (2, 2, 1))
        failed = _failed(call, rule, rng, other=other)
        corrected = _insert(conversation, at, failed, lambda call: replace(call, name=other))
        return replace(corrected, tools=tuple(tools))

    return Perturbation(lambda conversation: bool(uses(conversation)), apply)


def _settings(conversation: Conversation) -> list[tuple[int, Exchange, str]]:
    """In each tool's first call, the whole-number arguments that its description dictates."""
    unused = {spec["name"]: spec["description"] for spec in conversation.tools}
    found = []
    for at, call in conversation.calls():
        description = unused.pop(call.name, "")
        for key, value in call.arguments.items():
            if type(value) is int and re.search(rf"\b{re.escape(key)}\W+{value}\b", description):
                found.append((at, call, key))
    return found


def _change_value(
    conversation: Conversation, at: int, call: Exchange, key: str, rng: random.Random
) -> Conversation:
    old = call.arguments[key]
    new = rng.choice([value for value in training.CHANGED_VALUES if value != old])
    failed = _failed(call, "changed_value", rng, key=key, old=old, new=new)
    return _insert(
        conversation, at, failed, lambda call: replace(call, arguments={**call.arguments, key: new})
    )
