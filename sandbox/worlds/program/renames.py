"""Puts an episode of one version of a program under the names that another gave its tools."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import SequenceMatcher

from sandbox.conduct.record import MadeCall, Record
from sandbox.core.tool import Spec

_LEAST_LIKENESS = 1.4  # of 3: one each for the name, the description and the parameters


def _parameters(spec: Spec) -> list[str]:
    return list(spec["parameters"].get("properties", {}))


def _likeness(one: Spec, other: Spec) -> float:
    def parts(spec: Spec) -> tuple[str, str, str]:
        return spec["name"], spec["description"][:500], json.dumps(_parameters(spec))

    pairs = zip(parts(one), parts(other), strict=True)
    return sum(SequenceMatcher(None, mine, theirs).ratio() for mine, theirs in pairs)


def _renamed_tools(own: Mapping[str, Spec], other: Mapping[str, Spec]) -> Iterator[tuple[str, str]]:
    """Pairs the tools that only one version has, the most alike first."""
    new, gone = own.keys() - other.keys(), other.keys() - own.keys()
    scored = [(_likeness(own[a], other[b]), a, b) for a in new for b in gone]
    for likeness, mine, theirs in sorted(scored, reverse=True):
        if likeness >= _LEAST_LIKENESS and mine in new and theirs in gone:
            new.remove(mine)
            gone.remove(theirs)
            yield mine, theirs


class Renames:
    def __init__(self, own: Mapping[str, Spec], other: Mapping[str, Spec]) -> None:
        self.tools = {name: name for name in own if name in other} | dict(
            _renamed_tools(own, other)
        )
        self._parameters: dict[str, dict[str, str]] = {}
        for mine, theirs in self.tools.items():
            now, then = _parameters(own[mine]), _parameters(other[theirs])
            new = [key for key in now if key not in then]
            gone = [key for key in then if key not in now]
            if len(new) == len(gone):
                self._parameters[mine] = dict(zip(new, gone, strict=True))

    def applied_to(self, record: Record, other: Record) -> Record:
        """A tool that both versions have is classed as in the `other`."""

        def classed(own: list[str], theirs: list[str]) -> list[str]:
            return [*theirs, *(name for name in own if name not in self.tools)]

        return replace(
            record,
            calls=list(map(self._call, record.calls)),
            writing=classed(list(record.writing), list(other.writing)),
            surely_writing=classed(list(record.surely_writing), list(other.surely_writing)),
        )

    def _call(self, call: MadeCall) -> MadeCall:
        keys = self._parameters.get(call.name, {})
        arguments = {keys.get(key, key): value for key, value in call.arguments.items()}
        return replace(call, name=self.tools.get(call.name, call.name), arguments=arguments)
