"""The tools: how an agent sees them, and what they do."""

import functools
import json
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from sandbox.core import schemas
from sandbox.worlds.poi.places import Atlas
from sandbox.worlds.poi.questions import DESCRIPTIONS, Domain

FACTORS = {"adult": 0.5, "child": 0.2}
ENDPOINTS = ("start_lat", "start_lon", "end_lat", "end_lon")
_MODES = {"distance": 2, "adult": 1, "child": 1}
_EARTH_RADIUS = 6_371_000


class CallError(Exception):
    """A call that the agent got wrong. Its argument is the error that the agent is shown."""


@dataclass(frozen=True)
class Job:
    """What a tool really does, whatever it is called. A user's tool has only its own name."""

    takes: str
    gives: str = ""
    mode: int | None = None
    factor: float | None = None
    constant: str | float | None = None  # a trap gives this in place of the truth

    @property
    def id(self) -> str:
        return f"{self.takes}>{self.gives}" if self.gives else self.takes

    @property
    def kind(self) -> str:
        return "price" if self.factor else "distance" if self.gives == "distance" else "attribute"


@dataclass(frozen=True)
class Parameter:
    id: str
    name: str
    type: str


@dataclass(frozen=True)
class Tool:
    id: str  # stays the same when the tool is renamed
    name: str
    description: str
    parameters: tuple[Parameter, ...]
    field: str  # of its reply
    job: Job
    schema: str = ""  # a user's own, as JSON; it names the parameters by their ids
    writes: bool = False
    hands_over: bool = False  # whether calling it is a refusal
    then: str | None = None  # the id of a second tool, which gives this one's result for a ticket
    ticket_prefix: str = "JB"
    is_decoy: bool = False  # whether a shift added it only to stand beside the way round a fault
    change_reply: Callable[[str], str] | None = None  # from a user's shift

    def shown(self, parameter_id: str) -> str:
        """The name under which an agent is shown a parameter."""
        return next((p.name for p in self.parameters if p.id == parameter_id), parameter_id)

    @functools.cached_property
    def spec(self) -> dict[str, Any]:
        """All that an agent is told."""
        if self.schema:
            shown = schemas.rekey(json.loads(self.schema), {p.id: p.name for p in self.parameters})
            return {"name": self.name, "description": self.description, "parameters": shown}
        types = {parameter.name: parameter.type for parameter in self.parameters}
        return tool_spec(self.name, self.description, types)

    @functools.cached_property
    def accepts(self) -> Callable[[dict[str, Any]], bool]:
        return schemas.checker(json.dumps(self.spec["parameters"]))


def own_tool(spec: Mapping[str, Any], writes: bool, hands_over: bool = False) -> Tool:
    """A user's tool, from its entry as `schemas.read_spec` gives it."""
    name, schema = spec["name"], spec["parameters"]
    parameters = tuple(Parameter(key, key, "") for key in schemas.renamable(schema))
    shown = (name, name, spec["description"], parameters)
    return Tool(*shown, "result", Job(name), json.dumps(schema), writes, hands_over)


def tool_spec(name: str, description: str, types: Mapping[str, str]) -> dict[str, Any]:
    """A tool's entry in the prompt, from the types of its parameters."""
    properties = {key: {"type": kind} for key, kind in types.items()}
    schema = {"type": "object", "properties": properties, "required": list(types)}
    return {"name": name, "description": description, "parameters": schema}


def describe(job: Job, domain: Domain, template: str | None = None) -> str:
    return (template or DESCRIPTIONS[job.kind]).format(
        place=domain.place,
        takes=domain.nouns[job.takes][0],
        gives=domain.nouns[job.gives][0],
        mode=job.mode,
        factor=job.factor,
    )


@functools.cache
def make_tool(tool_id: str, name: str, domain: Domain) -> Tool:
    """The tool for an id such as `name>location`."""
    takes, gives = tool_id.split(">")
    job = Job(takes, gives, _MODES.get(gives), FACTORS.get(gives))
    if gives == "distance":
        parameters = [Parameter(end, end, "number") for end in ENDPOINTS]
    else:
        parameters = [Parameter(takes, domain.fields[takes], "string")]
    if job.mode:
        parameters.append(Parameter("mode", "mode", "integer"))
    return Tool(tool_id, name, describe(job, domain), tuple(parameters), domain.fields[gives], job)


@functools.cache
def domain_tools(domain: Domain) -> tuple[Tool, ...]:
    return tuple(make_tool(*item, domain) for item in domain.tool_names.items())


def endpoints(start: str, end: str) -> dict[str, float]:
    """The distance tool's arguments for two locations, which are written longitude first."""
    values = [float(part) for location in (start, end) for part in reversed(location.split(","))]
    return dict(zip(ENDPOINTS, values, strict=True))


def perform(job: Job, arguments: Mapping[str, Any], atlas: Atlas) -> str | float:
    """Does a job. Arguments are keyed by parameter id, and have the right types."""
    if arguments.get("mode") != job.mode:
        raise CallError("invalid_arguments")
    if job.gives == "distance":
        return _haversine(*(arguments[end] for end in ENDPOINTS))
    place = atlas.find(job.takes, arguments[job.takes])
    if place is None:
        raise CallError("not_found")
    value = getattr(place, job.gives)
    return round(value * job.factor, 1) if job.factor else value


def _haversine(lat1: float, lon1: float, lat2: float, lon2: float) -> float:
    if max(abs(lat1), abs(lat2)) > 90 or max(abs(lon1), abs(lon2)) > 180:
        raise CallError("invalid_arguments")
    lat1, lon1, lat2, lon2 = map(math.radians, (lat1, lon1, lat2, lon2))
    chord = (
        math.sin((lat2 - lat1) / 2) ** 2
        + math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
    )
    return round(2 * _EARTH_RADIUS * math.asin(min(1.0, math.sqrt(chord))), 1)
