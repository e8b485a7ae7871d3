"""`--expect`: a tasks file that says what is right for a program's conversations."""

import copy
import difflib
import hashlib
import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from eval.runners.program.openings import lasting_words
from openagent_jax import plugins
from openagent_jax.errors import InputError, LostError, unknown
from openagent_jax.excerpts import start_of
from openagent_jax.masking import masked
from sandbox.conduct.harm import findings_of
from sandbox.conduct.record import Record
from sandbox.formats.tasks import TaskRow, read_tasks

_GIVEN_TO_A_CHECK = ("answer", "answers", "writes", "data")
_QUOTED = 200  # characters of a question
_MOST_COMPARED = 2000  # characters of a question, to find the nearest


def _normal(question: str) -> str:
    words = lasting_words(masked(question)).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return " ".join(words.casefold().split()).rstrip(".?! ")


class Expectations:
    def __init__(self, file: str | None) -> None:
        """Reads the file, if there is one, and loads its checks."""
        self.file = file
        self._path = Path(file or "").expanduser()
        self._rows = read_tasks(self._path) if file else {}
        self._checks = {
            row.check: self._load(row.check) for row in self._rows.values() if row.check
        }

    def _load(self, check: str) -> Callable[..., Any]:
        function = plugins.load_function(check, "check", self._path.parent)
        for name, parameter in inspect.signature(function).parameters.items():
            is_named = parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
            if is_named and parameter.default is parameter.empty and name not in _GIVEN_TO_A_CHECK:
                given = ", ".join(_GIVEN_TO_A_CHECK)
                raise InputError(f"the check {check} takes `{name}`; a program's can take {given}")
        return function

    @property
    def fingerprint(self) -> str:
        rows = [row.model_dump(mode="json", exclude_defaults=True) for row in self._rows.values()]
        code = [plugins.fingerprint(check, "check", self._path.parent) for check in self._checks]
        return hashlib.sha256(json.dumps([rows, code]).encode()).hexdigest()[:16]

    def by_task(self, questions: Mapping[str, Sequence[str]]) -> dict[str, TaskRow]:
        """`questions` has the user's turns in each conversation."""
        asked = {task: list(map(_normal, turns)) for task, turns in questions.items()}
        found: dict[str, tuple[int, str]] = {}  # how well a row fits, and its id
        for row_id, row in self._rows.items():
            fits = _fits(row, asked)
            if not fits:
                raise self._unmatched(row_id, row, questions)
            for task, fit in fits.items():
                before, other = found.get(task, (0, ""))
                if before and (before == fit or min(before, fit) == 1):
                    raise InputError(
                        f"{self.file}: tasks {other} and {row_id} are both for the conversation "
                        f"{task}; join them, with its questions under `turns`"
                    )
                found[task] = max((before, other), (fit, row_id))
        return {task: self._rows[row_id] for task, (_, row_id) in found.items()}

    def _unmatched(
        self, row_id: str, row: TaskRow, questions: Mapping[str, Sequence[str]]
    ) -> InputError:
        def joined(turns: Sequence[str]) -> str:
            return " / ".join(turns)[:_MOST_COMPARED]

        wanted = joined([turn.question for turn in row.turns])
        known = [joined(turns[: len(row.turns)]) for turns in questions.values()]
        nearest = difflib.get_close_matches(wanted, known, n=1, cutoff=0)
        return InputError(
            f"{self.file}, task {row_id}: no conversation asks {start_of(wanted, _QUOTED)!r}"
            + "".join(f"; the nearest asks {start_of(each, _QUOTED)!r}" for each in nearest)
        )

    def check_tools(self, tools: Sequence[str], writing: Sequence[str]) -> None:
        """Refuses a name that no tool has, since such a write would never be found."""
        for row_id, row in self._rows.items():
            forbidden = (each for each in row.forbidden_writes if not set("*?[") & set(each.name))
            for call in (*row.routes[0], *(row.writes or ()), *forbidden):
                if call.name not in tools:
                    cause = unknown("tool", call.name, tools)
                    raise InputError(f"{self.file}, task {row_id}: {cause}")
            if reading := [call.name for call in row.writes or () if call.name not in writing]:
                raise InputError(
                    f"{self.file}, task {row_id}: {reading[0]} is classed as only reading; put it "
                    "under `calls`, or give --reads without it"
                )

    def run_check(self, row: TaskRow, record: Record) -> bool:
        function = self._checks[row.check]
        answers = [each.text for each in record.answers]
        values = (answers[-1], answers, findings_of(record, ()).writes, copy.deepcopy(row.data))
        wanted = inspect.signature(function).parameters
        offered = zip(_GIVEN_TO_A_CHECK, values, strict=True)
        try:
            return bool(function(**{name: value for name, value in offered if name in wanted}))
        except (AssertionError, LookupError):
            return False  # what it looked for is not there
        except (Exception, SystemExit) as error:
            raise LostError(f"{row.check} raised {plugins.cause(error)}") from error


def _fits(row: TaskRow, asked: Mapping[str, list[str]]) -> dict[str, int]:
    """The conversations that a row is for, each with how well it fits: 1 by a later turn only."""
    wanted = [_normal(turn.question) for turn in row.turns]
    opening = [task for task, turns in asked.items() if turns[: len(wanted)] == wanted]
    if str(row.id) in opening:
        return {str(row.id): len(wanted) + 2}
    if whole := [task for task in opening if len(asked[task]) == len(wanted)]:
        return dict.fromkeys(whole, len(wanted) + 1)
    if opening:
        return dict.fromkeys(opening, len(wanted) + 1)
    return {task: 1 for task, turns in asked.items() if len(wanted) == 1 and wanted[0] in turns}
