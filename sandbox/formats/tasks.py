"""A file of tasks, as JSON, Parquet, YAML, CSV or TSV. `docs/your-tools.md` explains the keys."""

import difflib
import functools
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import BeforeValidator, Field, model_validator

from openagent_jax.configuration import invalid
from openagent_jax.console import log
from openagent_jax.errors import InputError, unknown
from openagent_jax.settings import Section
from openagent_jax.yaml_files import read_documents
from sandbox.core.arguments import read_arguments
from sandbox.core.replies import as_json
from sandbox.formats.files import is_parquet, open_text, read_text
from sandbox.formats.rows import parse, read_rows
from sandbox.formats.tables import Table, read_table

# What teams and other tools call our keys. Each counts where the key itself is absent.
_OTHER_NAMES = {
    "question": ("prompt", "input", "query", "user_input"),
    "expected": ("expected_answer", "expected_output", "expected_result", "ground_truth", "answer"),
}
_JSON_CELLS = ("calls", "turns", "other_routes", "wordings")
_STRUCTURE = re.compile(r"""[\[{]\s*["'\]]|\[[-\d., ]+\]$""")  # in a cell that may be text
_TYPO = 0.85  # likeness from which a key is a misspelling: `chek` is one, and `checked` is not


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


_Reworded = Annotated[str, Field(pattern="^(instruction_blurring|missing_condition)$")]
_Value = Annotated[str, Field(pattern=r"\S")] | pydantic.StrictInt | pydantic.StrictFloat
_Truth = BeforeValidator(lambda value: json.dumps(value) if isinstance(value, bool) else value)
_AnyCase = BeforeValidator(lambda value: str(value).strip().lower())


class _Record(Section):
    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, row: Any) -> Any:
        """A data frame writes null for a key that a row lacks."""
        if not isinstance(row, dict):
            return row
        return {_key(name): value for name, value in row.items() if value is not None}


class TaskCall(_Record):
    name: str
    arguments: Annotated[dict[str, Any], BeforeValidator(lambda v: read_arguments(v) or v)] = {}
    optional: bool = False


_Calls = Annotated[
    list[Annotated[TaskCall, BeforeValidator(lambda v: {"name": v} if isinstance(v, str) else v)]],
    BeforeValidator(_as_list),
]


class UserTurn(_Record):
    question: str = Field(pattern=r"\S")
    calls: Annotated[list[TaskCall], BeforeValidator(_as_list)] = []
    answer: str = ""  # what a demonstration says at the end of the turn


class TaskRow(Section):
    id: str | int = ""
    split: Annotated[Literal["train", "dev", "test"], _AnyCase] = "test"
    turns: list[UserTurn] = Field(min_length=1)
    expected: Annotated[list[Annotated[_Value, _Truth]], BeforeValidator(_as_list)] = []
    other_routes: list[list[TaskCall]] = []
    writes: _Calls | None = None  # all that must happen, if the row says
    forbidden_writes: _Calls = []
    computed: bool = False
    check: str = ""
    wordings: dict[_Reworded, str] = {}
    data: Any = None  # for the user's own `reset` and `check`

    @model_validator(mode="after")
    def _gradable(self) -> Self:
        if not (self.expected or self.check or self.forbidden_writes) and self.writes is None:
            raise ValueError("a task needs an `expected` answer, or a `check`, or `writes`")
        return self

    @property
    def routes(self) -> list[list[TaskCall]]:
        """Each known list of calls that solves it, the demonstrated one first."""
        return [[call for turn in self.turns for call in turn.calls], *self.other_routes]

    def renamed(self, name_of: Callable[[str], str]) -> Self:
        """The same task, with other names for the tools that it calls."""
        task = self.model_copy(deep=True)
        stated = (task.writes or [], task.forbidden_writes)
        for calls in (*(turn.calls for turn in task.turns), *task.other_routes, *stated):
            calls[:] = [call.model_copy(update={"name": name_of(call.name)}) for call in calls]
        return task

    def as_fingerprinted(self) -> dict[str, Any]:
        """Its content without the later keys that it does not use, so a stored hash still fits."""
        unused = {key for key in ("other_routes", "forbidden_writes") if not getattr(self, key)}
        content = self.model_dump(exclude=unused | ({"writes"} if self.writes is None else set()))
        for turn in content["turns"]:
            for call in turn["calls"]:
                if not call["optional"]:
                    del call["optional"]
        return content


_KEYS = (*TaskRow.model_fields, *UserTurn.model_fields)


def read_tasks(path: Path) -> dict[str, TaskRow]:
    """The tasks by id, which is a task's number unless it has one."""
    if {".yaml", ".yml"} & set(map(str.lower, path.suffixes)):
        return tasks_of(read_documents(path, read_text(path)), str(path))
    found = _Tasks()
    if _is_table(path):
        _add_table(found, path)
    else:
        list(read_rows(path, found.add))
    return found.finished(str(path))


def tasks_of(rows: list[Any], source: str) -> dict[str, TaskRow]:
    """The same for tasks that are in memory."""
    found = _Tasks()
    try:
        found.add(rows[0] if len(rows) == 1 else rows)
    except ValueError as error:
        raise InputError(f"{source}: {error}") from error
    return found.finished(source)


class _Tasks:
    def __init__(self) -> None:
        self._by_id: dict[str, TaskRow] = {}
        self._unread: dict[str, None] = {}

    def add(self, row: Any) -> None:
        """Takes a task, a list of them, or that under the key `tasks`."""
        if isinstance(row, list):
            for number, each in enumerate(row, 1):
                try:
                    self.add(each)
                except ValueError as error:
                    raise ValueError(f"task {number}: {error}") from error
        elif not isinstance(row, dict):
            raise ValueError("a task has keys, such as `question` and `expected`")
        elif isinstance(row.get("tasks"), list):
            self.add(row["tasks"])
        else:
            keys = _keys_of(tuple(row))
            self._unread.update({name: None for name in row if name and name not in keys})
            task = _task({key: row[name] for name, key in keys.items()})
            task_id = str(len(self._by_id) + 1 if task.id == "" else task.id)
            if self._by_id.setdefault(task_id, task) is not task:
                raise ValueError(f"another task has the id {task_id!r}")

    def finished(self, source: str) -> dict[str, TaskRow]:
        if not self._by_id:
            raise InputError(f"{source} holds no task")
        if self._unread:
            log(f"Not read in {source}: {', '.join(map(str, self._unread))}.")
        return self._by_id


def _key(name: object) -> str:
    return re.sub(r"[\W_]+", "_", str(name).lower()).strip("_")


@functools.lru_cache(maxsize=64)
def _keys_of(names: tuple[str, ...]) -> dict[str, str]:
    """Our key for each name that stands for one. The others are the user's own, such as notes."""
    present = set(map(_key, names))
    if "check" in present:  # beside one, `answer` is only what a demonstration says
        present.discard("answer")
    meanings = {key: key for key in _KEYS}
    for key, others in _OTHER_NAMES.items():
        if key not in present:
            meanings.update(dict.fromkeys([name for name in others if name in present][:1], key))
    keys = {name: meanings[_key(name)] for name in names if _key(name) in meanings}
    absent = [key for key in _KEYS if key not in keys.values()]
    for name in names:
        if name not in keys and difflib.get_close_matches(_key(name), absent, cutoff=_TYPO):
            raise ValueError(str(unknown("key", _key(name), absent)))
    if twice := [key for key in _KEYS if sum(keys.get(name) == key for name in names) > 1]:
        raise ValueError(f"`{twice[0]}` is given twice; keep one")
    return keys


def _task(row: dict[str, Any]) -> TaskRow:
    row = {key: value for key, value in row.items() if value not in (None, "") or key == "data"}
    if "turns" not in row:
        if "question" not in row:
            raise ValueError("a task needs a `question`, or `turns`")
        row["turns"] = [{key: row.pop(key) for key in UserTurn.model_fields if key in row}]
    try:
        return TaskRow.model_validate(row)
    except pydantic.ValidationError as error:
        raise ValueError(invalid(error).removeprefix("turns.0.")) from None


def _is_table(path: Path) -> bool:
    if is_parquet(path) or ".json" in path.name.lower():
        return False
    with open_text(path) as file:
        return not file.read(1000).lstrip().startswith(("{", "["))


def _is_header(cells: list[str]) -> bool:
    return not {"question", "turns", *_OTHER_NAMES["question"]}.isdisjoint(map(_key, cells))


def _add_table(found: _Tasks, path: Path) -> None:
    table = read_table(path, _is_header)
    if table is None:
        raise InputError(f"{path} has no column headed `question`; add a header row that has one")
    line = table.header_line
    try:
        keys = _keys_of(table.headings)
        for line, cells in table.rows:  # noqa: B007
            row = dict.fromkeys(table.headings)
            for heading, cell in zip(table.headings, cells, strict=False):
                if cell and heading in keys:
                    row[heading] = _cell_value(keys[heading], cell, table)
            if any(row[heading] is not None for heading in keys if keys[heading] != "id"):
                found.add(row)
    except ValueError as error:
        raise InputError(f"{path}, line {line}: {error}") from error


def _cell_value(key: str, cell: str, table: Table) -> Any:
    if key not in (*_JSON_CELLS, "expected", "data", "writes", "forbidden_writes"):
        return cell
    if key in _JSON_CELLS or _STRUCTURE.match(cell):
        try:
            return parse(as_json(cell))  # a data frame writes Python's form
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from error
    number = table.number(cell)
    return cell if number is None else number
