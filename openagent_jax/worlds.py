"""A world of tools and tasks that is given in Python, in place of a world file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Function = Callable[..., Any]


@dataclass(frozen=True, kw_only=True, eq=False)
class World:
    """The keys of a world file, with functions in place of their names.

    A task is a dict with the keys of a line in a file of tasks. Its `check` is a function.
    """

    tasks: Sequence[Mapping[str, Any]]
    reads: Sequence[Function] = ()
    writes: Sequence[Function] = ()
    handover: Sequence[Function] = ()
    reset: Function | None = None
    isolated: bool = False
    system_prompt: str = ""
    timeout: float = 30
    wordings: Mapping[str, Sequence[str]] = field(default_factory=dict)
