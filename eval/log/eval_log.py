"""The `EvalLog`: an evaluation as it is stored, loaded, compared and drawn."""

import dataclasses
import functools
import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from eval.log import journal
from eval.log.condition import ConditionResult
from eval.log.histories import Histories
from eval.log.outcome import Key, LoggedEpisode, Outcome, from_json
from eval.log.task_set import TaskSet
from openagent_jax.console import printable
from openagent_jax.errors import InputError, missing_path, unknown
from openagent_jax.folders import FORMAT, Folder, read_versioned, write_json
from sandbox.core.shift import OWN_TIER, Shift
from sandbox.shifts.conditions import find_shift
from sandbox.shifts.own_shifts import users_shift
from sandbox.worlds.registry import PROGRAM, target_labels

RESULTS = "results.json"
Played = TypeVar("Played", bound=Outcome)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class EvalLog:
    """After the first two, its fields are the keys of `results.json`. Older files lack some.

    Its episodes are read when they are first asked for.
    """

    name: str  # as the user knows it
    folder: Folder
    format: int = FORMAT
    version: str
    agent: Mapping[str, Any]
    settings: Mapping[str, Any]
    measure: str = "accuracy"  # or, for a log, agreement
    free_text_counts_as: str = ""
    notes: Sequence[str] = ()
    not_applicable: Mapping[str, str] = field(default_factory=dict)
    tasks: int
    tasks_hash: str = ""
    questions_hash: str = ""
    tasks_in_split: int
    left_out: Sequence[str] = ()  # the ids of a program's conversations that are no tasks
    untested: Mapping[str, int] = field(default_factory=dict)  # its conversations, by the cause
    expected: Sequence[str] = ()  # the ids of those for which a user has said what is right
    scope: str = ""  # what a reader must know of how these episodes were chosen
    command: str = ""  # that repeats the evaluation
    checks: Mapping[str, str] = field(default_factory=dict)  # their names, by task
    conditions: Sequence[ConditionResult]  # the clean one first

    @classmethod
    def read(cls, folder: Folder, name: str = "") -> Self:
        stored = read_versioned(folder.path / RESULTS)
        try:
            conditions = [from_json(ConditionResult, each) for each in stored["conditions"]]
            place = {"folder": folder, "name": name or stored["agent"]["name"]}
            return from_json(cls, {**stored, **place, "conditions": conditions})
        except (KeyError, TypeError) as error:
            raise InputError(f"{folder.path / RESULTS} is damaged: {error}") from error

    @classmethod
    def load(cls, name: str) -> Self:
        """The evaluation in a folder that a user names, which may be a run's."""
        for place in (name, f"{name.rstrip('/')}/eval"):
            folder = Folder.at(place)
            if (folder.path / RESULTS).is_file():
                return cls.read(folder, name)
            if place == name and not folder.path.exists():
                raise missing_path("the evaluation", folder.path)
        raise InputError(f"{name} holds no finished evaluation; it has no {RESULTS}")

    def save(self) -> None:
        """Writes `results.json`, which marks the folder as finished."""
        stored = {each.name: getattr(self, each.name) for each in dataclasses.fields(self)[2:]}
        stored["conditions"] = list(map(dataclasses.asdict, self.conditions))
        write_json(self.folder.path / RESULTS, stored)

    @functools.cached_property
    def played(self) -> Mapping[Key, Outcome]:
        """The outcomes that have a line in `episodes.jsonl`."""
        return journal.stored(self.folder.path)

    @functools.cached_property
    def outcomes(self) -> Mapping[Key, Outcome]:
        """Those, and the clean ones that are counted for unaffected tasks."""
        return {each.key: each for each in self._with_copies(self.played.values())}

    @functools.cached_property
    def episodes(self) -> list[LoggedEpisode]:
        """The same with their messages, by condition and task."""
        rows = map(Histories(self.folder.path).whole, journal.rows(self.folder.path))
        return self._with_copies(from_json(LoggedEpisode, row) for row in rows)

    def with_outcomes(self, played: Iterable[Outcome]) -> Self:
        """The same evaluation, graded otherwise, for a comparison."""
        regraded = dataclasses.replace(self)
        vars(regraded)["played"] = {each.key: each for each in played}
        return regraded

    def _with_copies(self, played: Iterable[Played]) -> list[Played]:
        by_condition: dict[tuple[str, str | None], dict[str, Played]] = {}
        for each in played:
            by_condition.setdefault((each.shift, each.target), {})[each.task] = each
        for condition in self.conditions:
            names = (condition.shift, condition.target)
            own = by_condition.pop(names, {})
            if condition.copied:
                clean = (each for each in by_condition["clean", None].values() if not each.is_lost)
                own = {each.task: each.copied_to(*names) for each in clean} | own
            by_condition[names] = own
        return list(itertools.chain.from_iterable(map(dict.values, by_condition.values())))

    def condition(self, shift: str, target: str | None = None) -> ConditionResult:
        """The one condition of a shift, or the one with this target."""
        found = {f"{each.shift} {each.target or ''}".strip(): each for each in self.conditions}
        wanted = f"{shift} {target or ''}".strip()
        if wanted not in found:
            raise unknown("condition", wanted, found)
        return found[wanted]

    def shift(self, name: str) -> Shift:
        """The one that was played under this name, which a user's own may share with ours."""
        is_own = any((each.shift, each.tier) == (name, OWN_TIER) for each in self.conditions)
        return users_shift(name) if is_own and "+" not in name else find_shift(name)

    @property
    def world(self) -> str:
        return self.settings.get("world", "poi")

    @property
    def deciding_turns(self) -> bool:
        """Whether only those were scored, in place of whole episodes."""
        return self.settings.get("deciding_turns", False)

    @property
    def is_by_first_run(self) -> bool:
        """Whether nobody has said what is right, so that some tasks only go by a first run."""
        return self.world == PROGRAM and len(self.expected) < self.tasks

    @property
    def lost(self) -> int:
        """The episodes that were lost to errors."""
        return sum(condition.errors for condition in self.conditions)

    @property
    def task_set(self) -> TaskSet:
        return TaskSet.of(self.settings, self.tasks, self.tasks_hash, self.questions_hash)

    @property
    def labels(self) -> dict[str, str]:
        """The short labels of the world's targets, by their names."""
        return {name: label for label, name in target_labels(self.world).items()}

    def label(self, shift: str, target: str | None) -> str:
        """A condition's name in tables and messages."""
        if target is None:
            return printable(shift)
        return printable(f"{shift} {self.labels.get(target, target)}")


def is_finished(folder: Folder) -> bool:
    return (folder.path / RESULTS).exists() and not EvalLog.read(folder).lost
