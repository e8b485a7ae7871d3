"""Reads the files of one split. `docs/domains.md` has their format."""

import functools
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from openagent_jax.errors import InputError
from sandbox.core.tool import Job, Listing, Parameter, Tool
from sandbox.worlds.domains.values import Kind, Pattern, Value, read_kind

DATA = Path(__file__).with_name("data")
SPLITS = ("train", "dev", "test")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass(frozen=True, eq=False)
class Operation:
    """One job, and the ways in which it may be listed."""

    domain: str
    takes: Mapping[str, Kind]
    gives: Mapping[str, Kind]
    writes: bool
    listings: tuple[Listing, ...]
    lookalikes: tuple[Listing, ...]

    @property
    def id(self) -> str:
        return self.listings[0].name

    @functools.cached_property
    def tools(self) -> tuple[Tool, ...]:
        """One for each listing. They have the same id, so no list may hold two of them."""
        parameters = tuple(Parameter(key, key, kind.type) for key, kind in self.takes.items())
        gives_one_id = [type(kind) for kind in self.gives.values()] == [Pattern]
        return tuple(
            Tool(
                id=self.id,
                name=listing.name,
                description=listing.description,
                parameters=parameters,
                field=next(iter(self.gives)),
                job=Job(self.id),
                writes=self.writes,
                may_list=gives_one_id and not self.writes,
                twins=tuple(other for other in self.listings if other != listing),
                lookalikes=self.lookalikes,
            )
            for listing in self.listings
        )


@dataclass(frozen=True, eq=False)
class Template:
    """A request and its answer, with slots for values, and the calls between them."""

    operations: tuple[Operation, ...]
    asks: Sequence[str]
    answer: str


@dataclass(frozen=True, eq=False)
class Domain:
    id: str
    singles: tuple[Template, ...]  # one for each operation
    chains: tuple[Template, ...]

    @property
    def operations(self) -> list[Operation]:
        return [template.operations[0] for template in self.singles]


class Chat(NamedTuple):
    """A request that needs no tool. All three may have slots."""

    ask: str
    answer: str
    expected: Value


@dataclass(frozen=True)
class Talk:
    """The words that belong to no domain."""

    values: Mapping[str, Kind]  # for the slots of `chats`
    chats: Sequence[Chat]
    both: Sequence[str]  # they join a `{first}` and a `{second}` ask
    follow_ups: Sequence[str]  # they lead to a second turn's `{ask}`
    # Only for training:
    prompts: Sequence[str] = ()
    cannot: Sequence[str] = ()  # they say that no tool serves a request
    after_cannot: Sequence[str] = ()
    asking_back: Sequence[str] = ()  # for the `{label}` of a `{thing}`


@dataclass(frozen=True, eq=False)
class Catalogue:
    domains: Mapping[str, Domain]
    talk: Talk
    fingerprint: str

    @functools.cached_property
    def operations(self) -> dict[str, Operation]:
        return {each.id: each for domain in self.domains.values() for each in domain.operations}


@functools.cache
def read_catalogue(split: str, folder: Path = DATA) -> Catalogue:
    files = sorted((folder / split).glob("*.yaml"))
    if not files:
        raise InputError(f"{folder / split} holds no domains; install the package again")
    # As text, so that a checkout's line endings do not enter the fingerprint.
    texts = [file.read_text("utf-8") for file in files]
    talk = (DATA / "talk" / f"{split}.yaml").read_text("utf-8")
    entries = (entry for text in texts for entry in yaml.load(text, _LOADER).items())
    domains = {name: _domain(name, entry) for name, entry in entries}
    digest = hashlib.sha256("".join([*texts, talk]).encode())
    return Catalogue(domains, _talk(yaml.load(talk, _LOADER)), digest.hexdigest()[:16])


def _domain(name: str, entry: Mapping[str, Any]) -> Domain:
    kinds = _kinds(entry["values"])
    operations = {}
    singles = []
    for tool in entry["tools"]:
        operation = Operation(
            domain=name,
            takes={key: kinds[key] for key in tool["takes"]},
            gives={key: kinds[key] for key in tool["gives"]},
            writes=tool.get("writes", False),
            listings=tuple(Listing(*pair) for pair in tool["as"].items()),
            lookalikes=tuple(Listing(*pair) for pair in tool["not"].items()),
        )
        operations[operation.id] = operation
        singles.append(Template((operation,), tool["asks"], tool["answer"]))
    chains = (
        Template(
            tuple(operations[call] for call in chain["calls"]), [chain["ask"]], chain["answer"]
        )
        for chain in entry["chains"]
    )
    return Domain(name, tuple(singles), tuple(chains))


def _kinds(entries: Mapping[str, Any]) -> dict[str, Kind]:
    return {key: read_kind(entry) for key, entry in entries.items()}


def _talk(entry: dict[str, Any]) -> Talk:
    values = _kinds(entry.pop("values"))
    chats = [Chat(*chat) for chat in entry.pop("chats")]
    return Talk(values, chats, **entry)
