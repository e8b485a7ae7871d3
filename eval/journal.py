"""An evaluation's episodes on disk. Each host appends to its own file; the leader joins them."""

import contextlib
import dataclasses
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from eval.histories import HISTORIES, HistoryWriter
from eval.scoring.evidence import evidence
from eval.scoring.outcomes import Outcome, copied, outcome_of
from eval.scoring.scores import ConditionResult
from openagent_jax.folders import appending_rows, write_whole
from sandbox.core.episode import Episode
from sandbox.shifts.cases import Case

EPISODES = "episodes.jsonl"
Key = tuple[str, str | None, str]  # shift, target and task
_FIELDS = [field.name for field in dataclasses.fields(Outcome)]
_OF_ANOTHER_HOST = re.compile(r"episodes-\d{1,3}\.jsonl")
_BEFORE_MESSAGES = b', "messages": '  # cannot be inside a string, where quotes are escaped


@contextlib.contextmanager
def appending(folder: Path, host: int) -> Iterator[Callable[[Case, Episode], Outcome]]:
    """Gives a function that writes an episode. Call `join` first, which empties others' files."""
    path = folder / (f"episodes-{host}.jsonl" if host else EPISODES)
    histories = HistoryWriter(folder / (f"histories-{host}.jsonl" if host else HISTORIES))
    if host:  # a bucket's local copy may be stale
        path.unlink(missing_ok=True)
    with appending_rows(path) as write, contextlib.closing(histories):

        def append(case: Case, episode: Episode) -> Outcome:
            outcome = outcome_of(case, episode)
            tools = episode.scenario.offered
            row = {name: getattr(outcome, name) for name in _FIELDS}
            if not outcome.overruled:
                del row["overruled"]
            row |= {"messages": episode.messages, "evidence": evidence(case, episode)}
            if case.scenario.earlier or case.scenario.since:
                row = histories.shortened(row, episode.opening)
            if tools:
                row["tools"] = tools
            write(row)
            return outcome

        yield append


def rows(folder: Path) -> Iterator[dict[str, Any]]:
    """The episodes of a folder that has been joined."""
    with (folder / EPISODES).open("rb") as file:
        yield from map(json.loads, file)


def key_of(outcome: Outcome) -> Key:
    return outcome.shift, outcome.target, outcome.task


def rows_of(folder: Path, wanted: Iterable[Outcome]) -> dict[Key, dict[str, Any]]:
    """The lines of a few episodes. The others are passed over by how they start."""
    names = ("task", "shift", "target")
    starts = {json.dumps({name: getattr(each, name) for name in names})[:-1] for each in wanted}
    prefixes = tuple(start.encode() for start in starts)
    with (folder / EPISODES).open("rb") as file:
        found = (json.loads(line) for line in file if line.startswith(prefixes))
        return {(row["shift"], row["target"], row["task"]): row for row in found}


def stored(folder: Path) -> dict[Key, Outcome]:
    """The latest attempt at each episode that has a line."""
    if not (folder / EPISODES).exists():
        return {}
    with (folder / EPISODES).open("rb") as file:
        return {key_of(each): each for each in map(_outcome, file) if each}


def with_copies(
    lines: Mapping[Key, Outcome], conditions: Iterable[ConditionResult]
) -> dict[Key, Outcome]:
    """Every outcome that the conditions count, by condition. Copies of clean ones have no line."""
    played: dict[tuple[str, str | None], dict[str, Outcome]] = {}
    for (shift, target, task), outcome in lines.items():
        played.setdefault((shift, target), {})[task] = outcome
    found = {}
    for condition in conditions:
        names = (condition.shift, condition.target)
        own = played.get(names, {})
        if condition.copied:
            clean = (each for each in played["clean", None].values() if each.ending != "error")
            own = {each.task: copied(each, *names) for each in clean} | own
        found.update({(*names, task): outcome for task, outcome in own.items()})
    return found


def _outcome(line: bytes) -> Outcome | None:
    """Reads a line up to its messages. Gives None for one that a crash has cut off."""
    try:
        outcome = Outcome(**json.loads(line[: line.index(_BEFORE_MESSAGES)] + b"}"))
    except (ValueError, TypeError):
        return None
    is_whole = line.endswith(b"\n") and line.rstrip(b"\r\n").endswith((b"}]}", b"}}"))
    return outcome if is_whole else None


def has_scores(folder: Path) -> bool:
    for path in folder.rglob("episodes*.jsonl"):
        with path.open("rb") as file:
            if any(outcome and outcome.ending != "error" for outcome in map(_outcome, file)):
                return True
    return False


def join(folder: Path, order: Iterable[Key]) -> dict[Key, Outcome]:
    """Leaves one file, in this order, with the latest attempt at each episode."""
    others = sorted(p for p in folder.glob("episodes-*") if _OF_ANOTHER_HOST.fullmatch(p.name))
    (folder / EPISODES).touch()
    with contextlib.ExitStack() as held:
        found = {}
        for path in [folder / EPISODES, *others]:
            file = held.enter_context(path.open("rb"))
            offset = 0
            for line in file:
                if outcome := _outcome(line):
                    found[key_of(outcome)] = (outcome, file, offset)
                offset += len(line)
        kept = {key: found[key] for key in order if key in found}

        def lines() -> Iterator[str]:
            for _, file, offset in kept.values():
                file.seek(offset)
                yield file.readline().decode()

        write_whole(folder / EPISODES, lines())
    for path in others:
        path.unlink()
    return {key: outcome for key, (outcome, _, _) in kept.items()}
