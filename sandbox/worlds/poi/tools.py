"""The world's tools, and what they do."""

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sandbox.core.tool import CallError, Job, Parameter, Tool
from sandbox.worlds.poi.places import Atlas
from sandbox.worlds.poi.questions import DESCRIPTIONS, Domain

# The ids of the tools that shifts aim at.
T1 = "location>distance"
T2 = "name>location"
T3 = "name>adult"
T4 = "name>child"
USUAL_TARGETS = (T1, T2, T3)
SHORTCUTS = ("name>tel", "location>name", "tel>location")

FACTORS = {"adult": 0.5, "child": 0.2}
ENDPOINTS = ("start_lat", "start_lon", "end_lat", "end_lon")
_MODES = {"distance": 2, "adult": 1, "child": 1}
_EARTH_RADIUS = 6_371_000


@dataclass(frozen=True)
class PlaceJob(Job):
    factor: float | None = None  # from a list price to the discounted one

    @property
    def kind(self) -> str:
        if self.factor:
            return "price"
        return "distance" if self.gives == "distance" else "attribute"


def job_of(tool: Tool) -> PlaceJob:
    """The job of one of this world's own tools, or of its twin."""
    assert isinstance(tool.job, PlaceJob)
    return tool.job


def describe(job: PlaceJob, domain: Domain, template: str | None = None) -> str:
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
    job = PlaceJob(takes, gives, _MODES.get(gives), factor=FACTORS.get(gives))
    if gives == "distance":
        parameters = [Parameter(end, end, "number") for end in ENDPOINTS]
    else:
        parameters = [Parameter(takes, domain.fields[takes], "string")]
    if job.mode:
        parameters.append(Parameter("mode", "mode", "integer"))
    return Tool(tool_id, name, describe(job, domain), tuple(parameters), domain.fields[gives], job)


@functools.cache
def domain_tools(domain: Domain) -> tuple[Tool, ...]:
    return tuple(make_tool(tool_id, name, domain) for tool_id, name in domain.tool_names.items())


def endpoints(start: str, end: str) -> dict[str, float]:
    """The distance tool's arguments for two locations, which are written longitude first."""
    start_lon, start_lat = map(float, start.split(","))
    end_lon, end_lat = map(float, end.split(","))
    return dict(zip(ENDPOINTS, (start_lat, start_lon, end_lat, end_lon), strict=True))


def perform(job: PlaceJob, arguments: Mapping[str, Any], atlas: Atlas) -> str | float:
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
