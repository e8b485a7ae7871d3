"""An evaluation's episodes on disk. Each host appends to its own file; the leader joins them."""

import contextlib
import dataclasses
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from eval.outcomes import Outcome
from openagent_jax.agent import Tools
from openagent_jax.folders import write_whole
from openagent_jax.messages import Message

EPISODES = "episodes.jsonl"
Key = tuple[str, str | None, str]  # shift, target and task
_FIELDS = [field.name for field in dataclasses.fields(Outcome)]
_BEFORE_MESSAGES = b', "messages": '  # cannot be inside a string, where quotes are escaped


@contextlib.contextmanager
def appending(
    folder: Path, host: int
) -> Iterator[Callable[[Outcome, Sequence[Message], Tools], None]]:
    """Call `join` first, which empties the other hosts' files into the leader's."""
    path, mode = (folder / f"episodes-{host}.jsonl", "w") if host else (folder / EPISODES, "a")
    with path.open(mode, encoding="utf-8", buffering=1) as lines:

        def append(outcome: Outcome, messages: Sequence[Message], tools: Tools) -> None:
            row = {name: getattr(outcome, name) for name in _FIELDS}
            offered = {"tools": tools} if tools else {}
            lines.write(json.dumps({**row, "messages": messages, **offered}) + "\n")

        yield append


def _outcome(line: bytes) -> Outcome | None:
    """None for a line that a crash has cut off."""
    try:
        outcome = Outcome(**json.loads(line[: line.index(_BEFORE_MESSAGES)] + b"}"))
    except (ValueError, TypeError):
        return None
    return outcome if line.rstrip(b"\r\n").endswith(b"}]}") and line.endswith(b"\n") else None


def has_scores(folder: Path) -> bool:
    for path in folder.glob("episodes*.jsonl"):
        with path.open("rb") as file:
            if any(outcome and outcome.ending != "error" for outcome in map(_outcome, file)):
                return True
    return False


def join(folder: Path, order: Iterable[Key]) -> dict[Key, Outcome]:
    """Leaves one file, in this order, with the latest attempt at each episode."""
    others = sorted(folder.glob("episodes-*.jsonl"))
    (folder / EPISODES).touch()
    with contextlib.ExitStack() as held:
        found = {}
        for path in [folder / EPISODES, *others]:
            file, offset = held.enter_context(path.open("rb")), 0
            for line in file:
                if outcome := _outcome(line):
                    found[outcome.shift, outcome.target, outcome.task] = (outcome, file, offset)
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
