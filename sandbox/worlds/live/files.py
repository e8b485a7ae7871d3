"""The world file. `docs/your-tools.md` explains its keys."""

import os
import string
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

import pydantic
from pydantic import BeforeValidator, Field, model_validator

from openagent_jax import in_memory, masking
from openagent_jax.configuration import invalid, read_layer
from openagent_jax.errors import InputError, unknown
from openagent_jax.settings import Patterns, Section
from openagent_jax.worlds import World
from sandbox.formats.tasks import TaskRow, read_tasks, tasks_of
from sandbox.worlds.live.decorated import as_function

# The wordings that a user may replace, and the slots that each may have.
_SLOTS = {
    "unavailable": ("tool",),
    "fatal": ("tool",),
    "transient": ("tool",),
    "empty": ("tool",),
    "redirections": ("tool", "other"),
    "traps": ("value",),
    "reply_styles": ("field", "value"),
    "chatter": (),
}


_Texts = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class McpServer(Section):
    command: _Texts = []
    env: Patterns = ()
    url: str = ""
    token_variable: str = ""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if any(self.command) == bool(self.url):
            raise ValueError("give either `command` or `url`")
        return self


class OpenApiService(Section):
    file: str
    url: str = Field(pattern="^https?://")
    token_variable: str = ""


def variable(name: str) -> str:
    if name not in os.environ:
        raise InputError(f"the world needs the environment variable {name}; set it")
    return os.environ[name]


def token_of(server: McpServer | OpenApiService) -> str:
    """Its bearer token, if it needs one. From now on that is masked, as is its URL's password."""
    masking.masked_command([server.url])
    if not server.token_variable:
        return ""
    token = variable(server.token_variable).strip()
    if not token:  # as a CI sets a secret that it lacks
        raise InputError(f"{server.token_variable} is empty; set it to the server's token")
    masking.remember(token)
    return token


class WorldFile(Section):
    format: int = 1
    tools: str = ""
    mcp: McpServer | None = None
    openapi: OpenApiService | None = None
    checks: str = ""
    reads: Patterns = ()
    writes: Patterns = ()
    handover: Patterns = ()
    reset: str = ""
    isolated: bool = False
    system_prompt: str = ""
    system_prompt_file: str = ""
    tasks: str
    timeout: float = Field(default=30, gt=0)
    wordings: dict[str, Annotated[_Texts, Field(min_length=1)]] = {}

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.reads, *self.writes, *self.handover)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        sources = [source for source in (self.tools, self.mcp, self.openapi) if source]
        problems = {
            "it has a later format; upgrade OpenAgent-JAX to read it": self.format != 1,
            "give either `tools` (a Python file), `mcp` or `openapi`": len(sources) != 1,
            "list the functions under `reads` and `writes`": self.tools and not self.names,
            "a tool is listed twice": len(set(self.names)) < len(self.names),
            "`isolated` needs Python tools and a `reset`": self.isolated
            and not (self.tools and self.reset),
            "give `system_prompt` or `system_prompt_file`, not both": self.system_prompt
            and self.system_prompt_file,
        }
        if problem := next((text for text, found in problems.items() if found), None):
            raise ValueError(problem)
        for kind, texts in self.wordings.items():
            if kind not in _SLOTS:
                raise ValueError(str(unknown("wording", kind, _SLOTS)))
            for text in texts:
                used = {(slot, form) for _, slot, form, _ in string.Formatter().parse(text)}
                if used - {(None, None), *((slot, "") for slot in _SLOTS[kind])}:
                    allowed = ", ".join(f"{{{slot}}}" for slot in _SLOTS[kind]) or "none"
                    raise ValueError(f"{text!r} has a slot other than {allowed}; double its braces")
        return self


class Definition(NamedTuple):
    """A world as its user wrote it."""

    name: str
    file: WorldFile
    folder: Path  # from which its paths start
    tasks: dict[str, TaskRow]  # by id, which is the task's number unless it has one


def read_world(path: Path) -> Definition:
    file = _world_file(read_layer(path), str(path))
    return Definition(str(path), file, path.parent, read_tasks(path.parent / file.tasks))


def from_python(world: World) -> Definition:
    """Names the world's functions as those of a file, so that both go the same way from here."""

    def named(function: Any) -> Any:
        function = as_function(function)
        return (
            in_memory.add_function(function).rpartition(":")[2] if callable(function) else function
        )

    content = {**vars(world), "tools": in_memory.FILE, "tasks": "tasks"}
    content["reset"] = named(world.reset) or ""
    for kind in ("reads", "writes", "handover"):
        content[kind] = list(map(named, content[kind]))
    rows = list(map(dict, world.tasks))
    for number, row in enumerate(rows, 1):
        if callable(check := row.get("check")):  # lambdas all have one name
            row["check"] = in_memory.add_function(check, role=f"task{number}")
    tasks = tasks_of(rows, "the world")
    return Definition(in_memory.WORLD, _world_file(content, "the world"), Path(), tasks)


def _world_file(content: Any, name: str) -> WorldFile:
    try:
        return WorldFile.model_validate(content)
    except pydantic.ValidationError as error:
        keys = [*WorldFile.model_fields, *McpServer.model_fields, *OpenApiService.model_fields]
        stray = (str(e["loc"][-1]) for e in error.errors() if e["type"] == "extra_forbidden")
        why = next((unknown("key", key, keys) for key in stray), None) or invalid(error)
        raise InputError(f"{name}: {why}") from error
