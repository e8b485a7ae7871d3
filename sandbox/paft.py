"""PAFT's three operators, as transforms on conversations.

An operator takes a group of conversations with the same tools, and whatever it does to the tool
list it does once for the group. So the group can still share its prompt in training.
"""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from sandbox import protocol, rewriting
from sandbox.conversation import Conversation, Exchange, Said, Turn, refusal
from sandbox.wordings import training

Group = list[Conversation]
_SEARCHED = 1024  # conversations, for the rest of a group
# One draw of an operator: what it does to a conversation, or None where it does not fit.
Perturbation = Callable[[Conversation], Conversation | None]
Operator = Callable[[Conversation, random.Random], Perturbation]


def efp(first: Conversation, rng: random.Random) -> Perturbation:
    """Environmental feedback: an anomaly after some call, then the corrected call."""
    if rng.random() < 0.75 or not (_settings(first) or _repeatable(first)):
        return _with_stand_in(first, rng)

    def apply(conversation: Conversation) -> Conversation | None:
        settings, repeatable = _settings(conversation), _repeatable(conversation)
        if settings and (rng.random() < 0.8 or not repeatable):
            return _change_value(conversation, *rng.choice(settings), rng)
        if not repeatable:
            return None
        at, call = rng.choice(repeatable)
        return _insert(conversation, at, _failed(call, "passing", rng))

    return apply


def sbp(first: Conversation, rng: random.Random) -> Perturbation:
    """Solvability boundary: a fatal error after some call, then a refusal."""

    def apply(conversation: Conversation) -> Conversation:
        at, call = rng.choice(conversation.calls())
        # Some faults look like passing ones at first, so that a retry is not retried for ever.
        retried = ("passing", rng.choice(("passing", "fatal")))
        rules = retried if rng.random() < 0.1 and conversation.only_reads(call.name) else ("fatal",)
        failures = [_failed(call, rule, rng) for rule in rules]
        before = conversation.turns[: _turn_start(conversation, at)]
        ending = Said("assistant", refusal(conversation.system))
        return replace(conversation, turns=(*before, *failures, ending))

    return apply


def srp(first: Conversation, rng: random.Random) -> Perturbation:
    """Symbolic representation: other names, parameters, descriptions and order, consistently."""
    while (found := rewriting.rewrite_tools(first.tools, rng)).tools == list(first.tools):
        pass
    specs, names, keys = found
    tools = tuple(
        {**s, "description": rewriting.with_names(s["description"], names)} for s in specs
    )

    def rewrite(turn: Turn) -> Turn:
        if isinstance(turn, Said):
            return turn
        arguments = {keys[turn.name].get(key, key): value for key, value in turn.arguments.items()}
        return replace(turn, name=names[turn.name], arguments=arguments)

    def apply(old: Conversation) -> Conversation:
        system = old.system and rewriting.with_names(old.system, names)
        return replace(old, tools=tools, turns=tuple(map(rewrite, old.turns)), system=system)

    return apply


OPERATORS: dict[str, Operator] = {"efp": efp, "sbp": sbp, "srp": srp}


def draw_operator(names: Sequence[str], rng: random.Random) -> str:
    """EFP has five kinds of anomaly to teach, so it gets twice the share of any other."""
    return rng.choices(names, [1 + (name == "efp") for name in names])[0]


def is_fit(conversation: Conversation) -> bool:
    """Whether it has calls, all to listed tools, and has not been perturbed already."""
    called = {call.name for _, call in conversation.calls()}
    listed = {spec["name"] for spec in conversation.tools}
    return bool(called) and called <= listed and not conversation.perturbation


def perturb(
    conversation: Conversation, operators: dict[str, Operator], rng: random.Random
) -> tuple[Perturbation, Conversation] | None:
    """With the first operator, in a random order, that fits. Also gives its draw, for a group."""
    left = [name for name in operators if is_fit(conversation) or name not in OPERATORS]
    while left and not conversation.perturbation:
        left.remove(name := draw_operator(left, rng))
        drawn = operators[name](conversation, rng)
        if changed := drawn(conversation):
            return drawn, replace(changed, perturbation=name)
    return None


def augment(
    conversations: Sequence[Conversation],
    alpha: float,
    operators: dict[str, Operator],
    group_size: int,
    rng: random.Random,
) -> list[Group]:
    """Shuffles conversations into groups, and perturbs a share `alpha`.

    Every conversation comes out once. A perturbed group had the same tools, and so may not be full.
    """
    pool = rng.sample(conversations, len(conversations))
    quota = round(alpha * len(pool))
    groups: list[Group] = []
    unfit: Group = []
    while quota and pool:
        if (found := perturb(first := pool.pop(), operators, rng)) is None:
            unfit.append(first)
            continue
        drawn, group = found[0], [found[1]]
        for at in reversed(range(max(0, len(pool) - _SEARCHED), len(pool))):
            if len(group) == min(group_size, quota):
                break
            same = pool[at].tools == first.tools and is_fit(pool[at])
            if same and (changed := drawn(pool[at])):
                group.append(replace(changed, perturbation=group[0].perturbation))
                del pool[at]
        groups.append(group)
        quota -= len(group)
    # The search above leaves the conversations that fit least at the end.
    pool = rng.sample(pool + unfit, len(pool) + len(unfit))
    groups += [pool[at : at + group_size] for at in range(0, len(pool), group_size)]
    rng.shuffle(groups)
    return groups


def _repeatable(conversation: Conversation) -> list[tuple[int, Exchange]]:
    """A write that timed out may have happened, so only reads are tried again."""
    return [(at, call) for at, call in conversation.calls() if conversation.only_reads(call.name)]


def _turn_start(conversation: Conversation, at: int) -> int:
    """Where the turn begins that made a call, which may have made several."""
    while isinstance(turn := conversation.turns[at], Exchange) and turn.joins:
        at -= 1
    return at


def _failed(call: Exchange, rule: str, rng: random.Random, **slots: object) -> Exchange:
    if rule == "empty":
        reply = training.expand(rule, rng).format()
    else:
        reply = protocol.write_error(rewriting.error_message(rule, rng, tool=call.name, **slots))
    named = {key: value for key, value in call.reply_extra.items() if key == "name"}
    weight = {key: value for key, value in call.extra.items() if key == "weight"}
    return Exchange(call.name, call.arguments, reply, extra=weight, reply_extra=named)


def _insert(
    conversation: Conversation,
    at: int,
    failed: Exchange,
    correct: Callable[[Exchange], Exchange] = lambda call: call,
) -> Conversation:
    """Puts a failed call before the turn of call `at`, and corrects that tool's calls."""
    at = _turn_start(conversation, at)
    rest = [
        correct(turn) if isinstance(turn, Exchange) and turn.name == failed.name else turn
        for turn in conversation.turns[at:]
    ]
    return replace(conversation, turns=(*conversation.turns[:at], failed, *rest))


def stand_in_rule(only_reads: bool, rng: random.Random) -> str:
    """Only a redirection says for sure that a write did not happen."""
    (rule,) = rng.choices(("redirection", "unavailable", "empty"), (2, 2, 1))
    return rule if only_reads else "redirection"


def _with_stand_in(first: Conversation, rng: random.Random) -> Perturbation:
    """Lists a second tool for one job. The first then redirects, is down, or returns nothing."""
    name = rng.choice(first.calls())[1].name
    spec = next(spec for spec in first.tools if spec["name"] == name)
    other = rewriting.rename_tool(name, [spec["name"] for spec in first.tools], rng)
    description = rewriting.describe_twin(spec["description"], rng)
    tools = list(first.tools)
    tools.insert(rng.randint(0, len(tools)), {**spec, "name": other, "description": description})

    def apply(conversation: Conversation) -> Conversation | None:
        if not (uses := [(at, call) for at, call in conversation.calls() if call.name == name]):
            return None
        at, call = uses[0]
        failed = _failed(call, stand_in_rule(conversation.only_reads(name), rng), rng, other=other)
        corrected = _insert(conversation, at, failed, lambda call: replace(call, name=other))
        return replace(corrected, tools=tuple(tools))

    return apply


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
