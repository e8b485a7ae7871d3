"""The world file and its file of tasks. `docs/your-tools.md` explains their keys."""

import functools
import string
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

import pydantic
from pydantic import BeforeValidator, Field, model_validator

from openagent_jax import passed
from openagent_jax.configuration import invalid, read_layer
from openagent_jax.errors import InputError, unknown
from openagent_jax.settings import Patterns, Section
from openagent_jax.worlds import World
from sandbox.core.arguments import read_arguments
from sandbox.formats.rows import read_rows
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


def _as_list(value: Any) -> Any:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


_Reworded = Annotated[str, Field(pattern="^(instruction_blurring|missing_condition)$")]
_Texts = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]
_Value = Annotated[str, Field(pattern=r"\S")] | pydantic.StrictInt | pydantic.StrictFloat
_Values = Annotated[list[_Value], BeforeValidator(_as_list)]


class McpServer(Section):
    command: _Texts = []
    env: Patterns = ()
    url: str = ""
    token_variable: str = ""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either `command` or `url`")
        return self


class OpenApiService(Section):
    file: str
    url: str = Field(pattern="^https?://")
    token_variable: str = ""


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


def _without_nulls(row: Any) -> Any:
    """A data frame writes null for a key that a row lacks."""
    if not isinstance(row, dict):
        return row
    return {key: value for key, value in row.items() if value is not None}


class _Row(Section):
    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, row: Any) -> Any:
        return _without_nulls(row)


class TaskCall(_Row):
    name: str
    arguments: Annotated[dict[str, Any], BeforeValidator(lambda v: read_arguments(v) or v)] = {}
    optional: bool = False


class UserTurn(_Row):
    question: str = Field(pattern=r"\S")
    calls: list[TaskCall] = []
    answer: str = ""  # what a demonstration says at the end of the turn


class TaskRow(Section):
    id: str | int = ""
    split: Literal["train", "dev", "test"] = "test"
    turns: list[UserTurn] = Field(min_length=1)
    expected: _Values = []
    other_routes: list[list[TaskCall]] = []
    computed: bool = False
    check: str = ""
    wordings: dict[_Reworded, str] = {}
    data: Any = None  # for the user's own `reset` and `check`

    @model_validator(mode="before")
    @classmethod
    def _one_turn(cls, row: Any) -> Any:
        if not isinstance(row, dict):
            return row
        row = _without_nulls(row)
        if "turns" in row:
            return row
        if "question" not in row:
            raise ValueError("a task needs a `question`, or `turns`")
        turn = {key: value for key, value in row.items() if key in UserTurn.model_fields}
        return {**{key: value for key, value in row.items() if key not in turn}, "turns": [turn]}

    @model_validator(mode="after")
    def _gradable(self) -> Self:
        if not (self.expected or self.check):
            raise ValueError("a task needs an `expected` answer, or a `check`")
        return self

    @property
    def routes(self) -> list[list[TaskCall]]:
        """Each known list of calls that solves it, the demonstrated one first."""
        return [[call for turn in self.turns for call in turn.calls], *self.other_routes]

    def as_fingerprinted(self) -> dict[str, Any]:
        """Its content without the later keys that it does not use, so a stored hash still fits."""
        content = self.model_dump(exclude=set() if self.other_routes else {"other_routes"})
        for turn in content["turns"]:
            for call in turn["calls"]:
                if not call["optional"]:
                    del call["optional"]
        return content


class Definition(NamedTuple):
    """A world as its user wrote it."""

    name: str
    file: WorldFile
    folder: Path  # from which its paths start
    tasks: dict[str, TaskRow]  # by id, which is the task's number unless it has one


def read_world(path: Path) -> Definition:
    file = _world_file(read_layer(path), str(path))
    tasks: dict[str, TaskRow] = {}
    if not list(read_rows(path.parent / file.tasks, functools.partial(_add_task, tasks))):
        raise InputError(f"{path.parent / file.tasks} holds no task")
    return Definition(str(path), file, path.parent, tasks)


def from_python(world: World) -> Definition:
    """Names the world's functions as those of a file, so that both go the same way from here."""

    def named(function: Any) -> Any:
        function = as_function(function)
        return passed.add_function(function).rpartition(":")[2] if callable(function) else function

    content = {**vars(world), "tools": passed.FILE, "tasks": "tasks"}
    content["reset"] = named(world.reset) or ""
    for kind in ("reads", "writes", "handover"):
        content[kind] = list(map(named, content[kind]))
    tasks: dict[str, TaskRow] = {}
    for number, task in enumerate(world.tasks, 1):
        row = dict(task)
        if callable(check := row.get("check")):  # lambdas all have one name
            row["check"] = passed.add_function(check, role=f"task{number}")
        try:
            _add_task(tasks, row)
        except ValueError as error:
            raise InputError(f"the world's task {number}: {error}") from error
    return Definition(passed.WORLD, _world_file(content, "the world"), Path(), tasks)


def _world_file(content: Any, name: str) -> WorldFile:
    try:
        return WorldFile.model_validate(content)
    except pydantic.ValidationError as error:
        keys = [*WorldFile.model_fields, *McpServer.model_fields, *OpenApiService.model_fields]
        stray = (str(e["loc"][-1]) for e in error.errors() if e["type"] == "extra_forbidden")
        why = next((unknown("key", key, keys) for key in stray), None) or invalid(error)
        raise InputError(f"{name}: {why}") from error


def _add_task(tasks: dict[str, TaskRow], row: Any) -> None:
    try:
        task = TaskRow.model_validate(row)
    except pydantic.ValidationError as error:
        raise ValueError(invalid(error).removeprefix("turns.0.")) from None
    if tasks.setdefault(str(len(tasks) + 1 if task.id == "" else task.id), task) is not task:
        raise ValueError(f"another task has the id {task.id!r}")
