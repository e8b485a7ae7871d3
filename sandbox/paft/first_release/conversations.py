"""EFP, SBP and SRP on conversations, as `paft.version: 1` has them."""

import random
import re
from collections.abc import Callable
from dataclasses import replace

from sandbox.core.conversation import Conversation, Exchange, Said, Turn
from sandbox.core.fault import error_reply
from sandbox.core.protocol import Protocol
from sandbox.paft import renaming
from sandbox.paft.anomalies import CHANGED_VALUES
from sandbox.paft.garbled import grammar, rewriting
from sandbox.paft.groups import Operator, Perturbation
from sandbox.paft.vocabulary import GARBLED
from sandbox.protocols import markup, tags


def as_first_read(conversation: Conversation, protocol: Protocol) -> Conversation:
    """Reads a user's conversation as that version did: any weight but 0 is 1, and in the tag
    protocol only our own sentence is a refusal.
    """
    was_tagged = tags.INTRODUCTION in (conversation.system or "")
    turns = []
    for turn in conversation.turns:
        if turn.extra.get("weight", 0) != 0:
            turn = replace(turn, extra={**turn.extra, "weight": 1})
        is_speech = isinstance(turn, Said) and turn.role == "assistant"
        if is_speech and not (
            protocol.plain_speech or was_tagged or markup.read_turn(turn.text).tag
        ):
            words = markup.without_thoughts(turn.text).strip()
            tag = "refuse" if words.startswith("I cannot finish this") else "answer"
            turn = replace(turn, text=markup.tagged(tag, turn.text))
        turns.append(turn)
    return replace(conversation, turns=tuple(turns))


def efp(first: Conversation, rng: random.Random) -> Perturbation:
    """Environmental feedback: an anomaly after some call, then the corrected call."""
    if rng.random() < 0.75 or not (_settings(first) or _repeatable(first)):
        return _with_stand_in(first, rng)

    def apply(conversation: Conversation) -> Conversation | None:
        settings = _settings(conversation)
        repeatable = _repeatable(conversation)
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
        text = grammar.REFUSAL
        if conversation.system is None:
            text = markup.tagged("refuse", text)
        ending = Said("assistant", text)
        return replace(conversation, turns=(*before, *failures, ending))

    return apply


def srp(first: Conversation, rng: random.Random) -> Perturbation:
    """Symbolic representation: other names, parameters, descriptions and order, consistently."""
    while (found := renaming.rewrite_tools(first.tools, GARBLED, rng)).tools == list(first.tools):
        pass
    specs, names, keys = found
    tools = tuple({**s, "description": renaming.with_names(s["description"], names)} for s in specs)

    def rewrite(turn: Turn) -> Turn:
        if isinstance(turn, Said):
            return turn
        arguments = {keys[turn.name].get(key, key): value for key, value in turn.arguments.items()}
        return replace(turn, name=names[turn.name], arguments=arguments)

    def apply(old: Conversation) -> Conversation:
        system = old.system and renaming.with_names(old.system, names)
        return replace(old, tools=tools, turns=tuple(map(rewrite, old.turns)), system=system)

    return apply


OPERATORS: dict[str, Operator] = {"efp": efp, "sbp": sbp, "srp": srp}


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
        reply = grammar.expand(rule, rng).format()
    else:
        reply = error_reply(rewriting.error_message(rule, rng, tool=call.name, **slots))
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
    new = rng.choice([value for value in CHANGED_VALUES if value != old])
    failed = _failed(call, "changed_value", rng, key=key, old=old, new=new)
    return _insert(
        conversation, at, failed, lambda call: replace(call, arguments={**call.arguments, key: new})
    )
