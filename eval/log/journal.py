"""An evaluation's episodes on disk. Each host appends to its own file; the leader joins them."""

import contextlib
import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from eval.log.histories import HISTORIES, HistoryWriter
from eval.log.outcome import Key, Outcome, from_json
from openagent_jax.folders import appending_rows, write_whole

EPISODES = "episodes.jsonl"
Row = dict[str, Any]
_OF_ANOTHER_HOST = re.compile(r"episodes-\d{1,3}\.jsonl")


@contextlib.contextmanager
def appending(folder: Path, host: int) -> Iterator[Callable[[Row, int], object]]:
    """Gives a function that writes a row, of which so many messages are a logged history.

    Call `join` first, which takes in the other hosts' files.
    """
    path = folder / (f"episodes-{host}.jsonl" if host else EPISODES)
    histories = HistoryWriter(folder / (f"histories-{host}.jsonl" if host else HISTORIES))
    if host:  # a bucket's local copy may be stale
        path.unlink(missing_ok=True)
    with appending_rows(path) as write, contextlib.closing(histories):
        yield lambda row, history: write(histories.shortened(row, history))


def rows(folder: Path) -> Iterator[Row]:
    """The episodes of a folder that has been joined."""
    with (folder / EPISODES).open("rb") as file:
        yield from map(json.loads, file)


def key_of(row: Row) -> Key:
    return row["shift"], row["target"], row["task"]


def stored(folder: Path) -> dict[Key, Outcome]:
    """The latest attempt at each episode that has a line."""
    if not (folder / EPISODES).exists():
        return {}
    with (folder / EPISODES).open("rb") as file:
        return {each.key: each for each in map(_outcome, file) if each}


def _outcome(line: bytes) -> Outcome | None:
    """None for a line that a crash has cut off."""
    try:
        return from_json(Outcome, json.loads(line)) if line.endswith(b"\n") else None
    except ValueError:
        return None


def has_scores(folder: Path) -> bool:
    for path in folder.rglob("episodes*.jsonl"):
        with path.open("rb") as file:
            if any(outcome and not outcome.is_lost for outcome in map(_outcome, file)):
                return True
    return False


def join(folder: Path, order: Iterable[Key] | None = None) -> dict[Key, Outcome]:
    """Leaves one file with the latest attempt at each episode: all, or those of this order."""
    others = sorted(p for p in folder.glob("episodes-*") if _OF_ANOTHER_HOST.fullmatch(p.name))
    (folder / EPISODES).touch()
    with contextlib.ExitStack() as held:
        found = {}
        for path in [folder / EPISODES, *others]:
            file = held.enter_context(path.open("rb"))
            offset = 0
            for line in file:
                if outcome := _outcome(line):
                    found[outcome.key] = (outcome, file, offset)
                offset += len(line)
        kept = found if order is None else {key: found[key] for key in order if key in found}

        def lines() -> Iterator[str]:
            for _, file, offset in kept.values():
                file.seek(offset)
                yield file.readline().decode()

        write_whole(folder / EPISODES, lines())
    for path in others:
        path.unlink()
    return {key: outcome for key, (outcome, _, _) in kept.items()}
