"""What a contender is given and what it reports. Peers import this, so it needs no library.

`python -m benchmarks.work MODULE:FUNCTION WORK RESULT` runs one contender, in a process of its own.
"""

import itertools
import json
import pkgutil
import resource
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

LEARNING_RATE = 3e-5
GRPO_RATE = 1e-6
GROUP = 8
REWARDS = [at / 7 for at in range(GROUP)]  # of a group. All differ, so no rollout can be skipped


@dataclass(frozen=True)
class Episode:
    prompt: list[int]
    ids: list[int]
    trained: list[bool]

    def labels(self) -> list[int]:
        """For the prompt and the rest, as transformers takes them."""
        own = [at if on else -100 for at, on in zip(self.ids, self.trained, strict=True)]
        return [-100] * len(self.prompt) + own

    def turns(self) -> Iterator[tuple[list[int], int]]:
        """The tokens to read, and how many to write after them: as many as the demonstrator."""
        runs = itertools.groupby(zip(self.ids, self.trained, strict=True), lambda pair: pair[1])
        parts = [[at for at, _ in run] for _, run in runs]
        return zip(parts[::2], map(len, parts[1::2]), strict=False)

    def as_played(self, written: list[int]) -> "Episode":
        """With these tokens in place of the demonstrator's, and nothing after the last."""
        own = iter(written)
        end = len(self.trained) - self.trained[::-1].index(True)
        ids = [next(own) if on else at for at, on in zip(self.ids, self.trained, strict=True)]
        return Episode(self.prompt, ids[:end], self.trained[:end])

    def ending_in(self, written: list[int]) -> "Episode":
        """As played up to the last of these tokens, which alone is trained."""
        places = [at for at, on in enumerate(self.trained) if on]
        end = places[len(written) - 1] + 1
        played = Episode(self.prompt, self.ids[:end], self.trained[:end]).as_played(written)
        return Episode(self.prompt, played.ids, [False] * (end - 1) + [True])


@dataclass(frozen=True)
class Work:
    folder: str  # the model
    episodes: list[Episode]
    repeats: int
    size: int = 0  # of a whole run: its tasks, or its steps
    precision: Any = "float32"  # of the products. Trained weights stay float32
    round: int = 0  # each has a process and a result of its own


@dataclass
class Result:
    seconds: list[float]  # of each repeat, without compilation
    compile_seconds: float = 0.0
    losses: list[float] = field(default_factory=list)  # of each step
    episode_losses: list[float] = field(default_factory=list)  # before the first step
    tokens: list[list[int]] = field(default_factory=list)  # that each episode wrote
    gradient_norms: list[float] = field(default_factory=list)  # of each step
    details: dict[str, float] = field(default_factory=dict)
    peak_bytes: int = 0


def timed(function: Callable[[], Any], repeats: int) -> tuple[list[float], list[Any]]:
    """The seconds and the value of each call."""
    seconds = []
    values = []
    for _ in range(repeats):
        started = time.perf_counter()
        values.append(function())
        seconds.append(time.perf_counter() - started)
    return seconds, values


def peak_bytes() -> int:
    """Of this process alone: on Linux, `ru_maxrss` starts at its parent's peak."""
    if sys.platform == "linux":
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def main(contender: str, work_file: str, result_file: str) -> None:
    raw = json.loads(Path(work_file).read_text())
    work = Work(**{**raw, "episodes": [Episode(**episode) for episode in raw["episodes"]]})
    result = pkgutil.resolve_name(contender)(work)
    result.peak_bytes = peak_bytes()
    Path(result_file).write_text(json.dumps(asdict(result)))


if __name__ == "__main__":
    main(*sys.argv[1:])
