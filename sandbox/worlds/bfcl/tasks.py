"""What BFCL's single-turn and multi-turn tasks have in common."""

import abc
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sandbox.conduct.record import Record, record_of
from sandbox.conduct.tool_classes import class_of
from sandbox.core import schemas
from sandbox.core.conversation import Said
from sandbox.core.episode import Episode
from sandbox.core.scenario import Scenario
from sandbox.core.task import Task
from sandbox.core.tool import Tool, own_tool
from sandbox.core.verbs import is_named_as_reading


@dataclass(frozen=True, kw_only=True)
class BfclTask(Task, abc.ABC):
    tools: tuple[Tool, ...] = field(compare=False)
    jobs: Sequence[str] = field(compare=False)  # the tools that its right calls go to
    ground_truth: Any = field(compare=False)  # as BFCL has it
    system: str = ""
    earlier: tuple[Said, ...] = ()
    follow_ups: tuple[str, ...] = ()

    @abc.abstractmethod
    def begin(self, scenario: Scenario, max_turns: int, is_solvable: bool) -> Episode: ...

    def record_of(self, episode: Episode) -> Record:
        return record_of(episode, {tool.id: class_of(tool.spec) for tool in self.tools})


def tool_name(function_name: str) -> str:
    """Hosted models take no dot in a name, so BFCL too sends them an underscore."""
    return function_name.replace(".", "_")


def read_tools(functions: Iterable[Mapping[str, Any]]) -> tuple[Tool, ...]:
    """Values are left for BFCL's rules to judge, since some right ones break their schemas."""
    tools: dict[str, Tool] = {}
    for function in functions:
        spec = schemas.read_spec({**function, "name": tool_name(function["name"])})
        tool = own_tool(spec, writes=not is_named_as_reading(spec["name"]))  # BFCL does not say
        tools.setdefault(tool.id, replace(tool, checks_values=False))
    return tuple(tools.values())
