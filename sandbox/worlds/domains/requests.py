"""One turn of a user's, made of a template by filling in values and making its calls."""

import json
import random
from collections.abc import Mapping
from dataclasses import dataclass

from sandbox.worlds.domains.catalogue import Chat, Operation, Talk, Template
from sandbox.worlds.domains.records import key_of, look_up
from sandbox.worlds.domains.values import Value


@dataclass(frozen=True)
class Step:
    """A call that a request needs, and what it gives."""

    operation: Operation
    arguments: dict[str, Value]
    fields: Mapping[str, Value]

    @property
    def key(self) -> tuple[str, ...]:
        return key_of(self.operation, self.arguments)

    @property
    def reply(self) -> str:
        return json.dumps(self.fields, ensure_ascii=False)


@dataclass(frozen=True)
class Request:
    ask: str
    answer: str  # a right one
    expected: tuple[Value, ...] = ()  # what any right answer states
    steps: tuple[Step, ...] = ()
    is_parallel: bool = False  # whether no step needs another's reply


def draw_request(template: Template, seed: int, rng: random.Random) -> Request:
    asked: dict[str, Value] = {}
    given: dict[str, Value] = {}
    steps = []
    for operation in template.operations:
        for name, kind in operation.takes.items():
            if name not in asked and name not in given:
                asked[name] = kind.draw(rng)
        known = asked | given
        arguments = {name: known[name] for name in operation.takes}
        step = Step(operation, arguments, look_up(operation, arguments, seed))
        given.update(step.fields)
        steps.append(step)
    ask = rng.choice(template.asks).format_map(asked)
    answer = template.answer.format_map(asked | given)
    return Request(ask, answer, tuple(steps[-1].fields.values()), tuple(steps))


def draw_chat(chat: Chat, talk: Talk, rng: random.Random) -> Request:
    values = {name: kind.draw(rng) for name, kind in talk.values.items()}
    expected = chat.expected
    if isinstance(expected, str):
        expected = expected.format_map(values)
    return Request(chat.ask.format_map(values), chat.answer.format_map(values), (expected,))


def joined(first: Request, second: Request, form: str) -> Request:
    """Both in one turn."""
    opening = first.ask if first.ask.endswith((".", "?", "!")) else f"{first.ask}."
    return Request(
        ask=form.format(first=opening, second=second.ask),
        answer=f"{first.answer} {second.answer}",
        expected=first.expected + second.expected,
        steps=first.steps + second.steps,
        is_parallel=True,
    )
