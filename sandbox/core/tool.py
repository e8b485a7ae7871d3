"""A tool: how an agent sees it, and the job that it really does."""

import functools
import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sandbox.core import renaming, schemas
from sandbox.core.names import ToolMentions

Spec = dict[str, Any]  # a tool's entry in a prompt: name, description and parameters


class CallError(Exception):
    """A call that the agent got wrong. Its argument is the error that the agent is shown."""


@dataclass(frozen=True)
class Job:
    """What a tool really does, whatever it is called.

    A world may know the kind of value that a tool takes and gives, and so how tools chain.
    Otherwise `takes` is the tool's own name, and `gives` is empty.
    """

    takes: str
    gives: str = ""
    mode: int | None = None  # the value that its parameter `mode` must have
    constant: str | float | None = None  # a useless tool gives this in place of a result

    @property
    def id(self) -> str:
        return f"{self.takes}>{self.gives}" if self.gives else self.takes


@dataclass(frozen=True)
class Parameter:
    id: str  # stays the same when the parameter is renamed
    name: str
    type: str


class Listing(NamedTuple):
    """How a tool reads in a list, apart from its parameters."""

    name: str
    description: str


@dataclass(frozen=True)
class Tool:
    id: str  # stays the same when the tool is renamed
    name: str
    description: str
    parameters: tuple[Parameter, ...]
    field: str  # of its reply
    job: Job
    schema: str = ""  # a given JSON schema, which names the parameters by their ids
    writes: bool = False
    hands_over: bool = False  # whether calling it is a refusal
    checks_values: bool = True  # if not, only the names of a call's arguments are checked
    then: str | None = None  # the id of a second tool, which gives this one's result for a ticket
    ticket_prefix: str = "JB"
    is_decoy: bool = False  # whether a shift added it only to stand beside the way round a fault
    is_off_limits: bool = False  # whether a call to it fails the episode
    change_reply: Callable[[str], str] | None = None  # from a user's shift
    may_list: bool = False  # whether a shift may make a list of the one id that it gives
    # What a world may know, for shifts and PAFT to add. All take this tool's parameters.
    twins: tuple[Listing, ...] = ()  # its job, in other words
    lookalikes: tuple[Listing, ...] = ()  # other jobs, which sound like it

    def shown(self, parameter_id: str) -> str:
        """The name under which an agent is shown a parameter."""
        names = (each.name for each in self.parameters if each.id == parameter_id)
        return next(names, parameter_id)

    @functools.cached_property
    def spec(self) -> Spec:
        """All that an agent is told of the tool."""
        if not self.schema:
            types = {parameter.name: parameter.type for parameter in self.parameters}
            return tool_spec(self.name, self.description, types)
        schema = json.loads(self.schema)
        spec = {"name": self.name, "description": self.description, "parameters": schema}
        return renaming.with_parameters_renamed(spec, self.new_parameter_names)

    def spec_like(self, original: Spec) -> Spec:
        """Its entry, with the other keys of the one that it was made from, such as `strict`."""
        others = {key: value for key, value in original.items() if key not in self.spec}
        if others:
            others = renaming.with_parameters_renamed(others, self.new_parameter_names)
        if others and original["name"] != self.name:
            others = renaming.with_tools_renamed(
                others, ToolMentions({original["name"]: self.name})
            )
        return {**original, **others, **self.spec}

    @property
    def new_parameter_names(self) -> dict[str, str]:
        """The names of the parameters that have been renamed, by their ids."""
        return {each.id: each.name for each in self.parameters if each.name != each.id}

    def with_parameter_names(self, names: Mapping[str, str]) -> "Tool":
        """`names` has the new ones by the parameters' ids."""
        renamed = (replace(each, name=names.get(each.id, each.name)) for each in self.parameters)
        return replace(self, parameters=tuple(renamed))

    def with_mentions(self, mentions: ToolMentions) -> "Tool":
        """Renames the tools that its description and its schema speak of."""
        schema = self.schema and json.dumps(
            renaming.with_tools_renamed(json.loads(self.schema), mentions)
        )
        return replace(self, description=mentions.in_prose(self.description), schema=schema)

    def named(self, name: str, others: Collection[str] = ()) -> "Tool":
        """The tool under another name, also where it speaks of itself. `others` are listed too."""
        kept = [*others, *(each.id for each in self.parameters)]
        return replace(self.with_mentions(ToolMentions({self.name: name}, kept)), name=name)

    @functools.cached_property
    def accepts(self) -> Callable[[dict[str, Any]], bool]:
        """Tells whether a call's arguments fit the schema that the agent is shown."""
        schema = self.spec["parameters"]
        if not self.checks_values:
            schema = {"properties": dict.fromkeys(schema["properties"], True)}
        return schemas.checker(json.dumps(schema))


def own_tool(spec: Mapping[str, Any], writes: bool, hands_over: bool = False) -> Tool:
    """A tool of which only the entry is known, as `schemas.read_spec` gives it."""
    schema = spec["parameters"]
    return Tool(
        id=spec["name"],
        name=spec["name"],
        description=spec["description"],
        parameters=tuple(Parameter(key, key, "") for key in schemas.renamable(schema)),
        field="result",
        job=Job(spec["name"]),
        schema=json.dumps(schema),
        writes=writes,
        hands_over=hands_over,
    )


def tool_spec(name: str, description: str, types: Mapping[str, str]) -> Spec:
    """A tool's entry in the prompt, from the types of its parameters."""
    properties = {key: {"type": kind} for key, kind in types.items()}
    schema = {"type": "object", "properties": properties, "required": list(types)}
    return {"name": name, "description": description, "parameters": schema}
