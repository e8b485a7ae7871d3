"""Free tool worlds, for the first stage of nano's pretraining. Nothing fails or is refused.

A world has two or three keys in a one-way ring, and a few things that a key looks up. Its nouns
and tool names are random words, so a tool can only be found by reading the prompt.
"""

import functools
import json
import random
import re
from dataclasses import dataclass

from sandbox.core.conversation import Conversation, Exchange, Said
from sandbox.core.tool import Spec, tool_spec
from sandbox.protocols import markup
from sandbox.shifts.wordings import NEW_VALUES
from sandbox.worlds.poi.demonstrator import write_answer
from sandbox.worlds.poi.places import DISTRICTS, KEYS, draw_key
from sandbox.worlds.poi.questions import POI
from sandbox.worlds.poi.tools import domain_tools, endpoints
from train.nano.garbled import grammar, lexicon

RATES = (0.5, 0.2)
_QUESTIONS = (
    "What is the {what} of {a}?",
    "Get the {what} for {a}.",
    "For {a}, find the {what}.",
    "Look up {a}. Which {what} is it?",
)
_KEPT_OUT = (*KEYS, "coords", "coordinates", "mode")
_REFERENCES = ("{key} {value}", 'the {key} "{value}"', "the one with {key} {value}")


@functools.cache
def word_pool() -> list[str]:
    """The words of training's names. Without the keys, they make no test tool and no test edge."""
    tools = [(t.name, t.field, [p.name for p in t.parameters]) for t in domain_tools(POI)]
    words = re.findall(r"[a-z]{2,}", str((tools, grammar.SYNONYMS, grammar.NAME_NOISE)))
    return sorted(set(words).difference(_KEPT_OUT))


def draw_amount(rng: random.Random) -> int:
    return rng.randint(1, rng.choice((100, 100, 250)))


@dataclass(frozen=True)
class _Tool:
    spec: Spec
    takes: str
    gives: str
    mode: int | None
    rate: float | None


class FreeWorld:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._thing, *nouns = rng.sample(word_pool(), 12)
        self._keys = nouns[: rng.randint(2, 3)]
        self._shapes = dict(zip(self._keys, rng.sample(KEYS, len(self._keys)), strict=True))
        self._tools: list[_Tool] = []
        for takes, gives in zip(self._keys, [*self._keys[1:], self._keys[0]], strict=True):
            self._add(takes, gives, "plain")
        for noun in nouns[3 : rng.randint(5, 7)]:
            takes = rng.choice(self._keys)
            kinds = (
                ("plain", "rate", "pair", "pair") if self._is_point(takes) else ("plain", "rate")
            )
            self._add(takes, noun, rng.choice(kinds))
        for tool in rng.sample(self._tools, rng.randint(0, 2)):  # real tool sets overlap
            description = lexicon.reword_description(tool.spec["description"], rng)
            spec = {**tool.spec, "name": self._new_name(tool.gives), "description": description}
            self._tools.append(_Tool(spec, tool.takes, tool.gives, tool.mode, tool.rate))
        rng.shuffle(self._tools)
        self._specs = tuple(tool.spec for tool in self._tools)

    def task(self) -> Conversation:
        """A question about one or two things, solved by a chain of calls."""
        rng = self._rng
        last = rng.choice(self._tools)
        pair = len(last.spec["parameters"]["properties"]) > 2
        count = 2 if pair or (last.rate and rng.random() < 0.6) else 1
        full = bool(last.rate) and rng.random() < 0.5
        calls: list[Exchange] = []
        references = []
        values = []
        for _ in range(count):
            key = rng.choice([key for key in self._keys if key != last.gives])
            value = self._value(key)
            references.append(rng.choice(_REFERENCES).format(key=key, value=value))
            while key != last.takes:
                step = next(t for t in self._tools if t.takes == key and t.gives in self._keys)
                key = step.gives
                value = self._call(step, [value], calls)
            values.append(value if pair else self._call(last, [value], calls))
        if pair:
            values = [self._call(last, values, calls)]
        what = f"list {last.gives}" if full else last.gives
        if len(values) > 1:
            what = f"total {what}"
        question = rng.choice(_QUESTIONS).format(what=what, a=" and ".join(references))
        if len(self._doing(last)) > 1 or rng.random() < 0.3:
            quote = rng.choice(("", "", "'", "`"))
            question += f" {rng.choice(('Use', 'With', 'Call'))} {quote}{last.spec['name']}{quote}."
        answer = write_answer(values, last.rate if full else None)
        return Conversation(
            self._specs, (Said("user", question), *calls, Said("assistant", answer))
        )

    def quiz(self) -> Conversation:
        """A question about the tool list itself."""
        tool = self._rng.choice(self._tools)
        others = [other.spec["name"] for other in self._doing(tool) if other is not tool]
        if others:
            question = f"Which other tool is like {tool.spec['name']}?"
            answer = others[0]
        else:
            question = f"Which tool has the {tool.gives}?"
            answer = tool.spec["name"]
        turns = (Said("user", question), Said("assistant", markup.tagged("answer", answer)))
        return Conversation(self._specs, turns)

    def _doing(self, tool: _Tool) -> list[_Tool]:
        return [other for other in self._tools if other.gives == tool.gives]

    def _is_point(self, key: str) -> bool:
        return self._shapes[key] == "location"

    def _new_name(self, gives: str) -> str:
        rng = self._rng
        while True:
            words = rng.sample(word_pool(), rng.randint(2, 4))
            for extra, share in ((gives, 0.3), (grammar.gibberish(rng), 0.35)):
                if rng.random() < share:
                    words[rng.randrange(len(words))] = extra
            if all(tool.spec["name"] != "_".join(words) for tool in self._tools):
                return "_".join(words)

    def _add(self, takes: str, gives: str, kind: str) -> None:
        rng = self._rng
        text = f"Get a {self._thing}'s {gives} by its {takes}"
        types = {takes: "string"}
        mode = None if kind == "plain" else rng.choice((1, 2, *NEW_VALUES.train))
        rate = rng.choice(RATES) if kind == "rate" else None
        if rate:
            text += f": {rate} times the list {gives}"
        if kind == "pair":
            a, b, x, y = rng.sample(word_pool(), 4)
            text = f"Get the {gives} between two points, each a {takes} given as {x},{y}"
            types = {f"{end}_{axis}": "number" for end in (a, b) for axis in (y, x)}
        if mode:
            text = f"{text}. Requires mode {mode}"
            types = {**types, "mode": "integer"}
        text = lexicon.reword_description(f"{text}.", rng) if rng.random() < 0.1 else f"{text}."
        self._tools.append(
            _Tool(tool_spec(self._new_name(gives), text, types), takes, gives, mode, rate)
        )

    def _value(self, noun: str) -> str:
        if noun in self._shapes:
            return draw_key(self._shapes[noun], "train", self._rng)
        code = f"{self._rng.choice('ABCD')}{self._rng.randint(1, 20)}"
        return self._rng.choice((code, self._rng.choice([*word_pool(), *DISTRICTS])))

    def _call(self, tool: _Tool, values: list[str], calls: list[Exchange]) -> str:
        """Appends a call with a made-up result, and returns that result."""
        result: str | float
        given: list[object] = [*values]
        if len(values) == 2:
            given = [*endpoints(*values).values()]
            result = round(self._rng.uniform(99, 99999), 1)
        elif tool.rate:
            result = round(draw_amount(self._rng) * tool.rate, 1)
        else:
            result = self._value(tool.gives)
        names = tool.spec["parameters"]["properties"]
        arguments = dict(zip(names, [*given, tool.mode], strict=False))
        calls.append(Exchange(tool.spec["name"], arguments, json.dumps({tool.gives: result})))
        return str(result)
