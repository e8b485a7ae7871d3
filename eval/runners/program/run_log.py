"""`runs.json` and `output/`: how each run of a program has ended, and what it printed."""

import re
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path

from eval.runners.program.command import Ending
from openagent_jax.folders import FORMAT, read_versioned, write_json, write_whole

RUNS = "runs.json"
FIRST_RUN = "first run"  # in a shift's place


@dataclass(frozen=True)
class RunRecord:
    shift: str
    target: str | None
    exit_status: int
    has_hung: bool
    reached: list[str]  # the tasks that it began
    output: str  # the file with what it printed
    untested: dict[str, int] = field(default_factory=dict)  # conversations, by the cause


class RunLog:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        stored = read_versioned(folder / RUNS)["runs"] if (folder / RUNS).exists() else []
        self._runs = {(run["shift"], run["target"]): RunRecord(**run) for run in stored}

    def get(self, shift: str, target: str | None) -> RunRecord | None:
        return self._runs.get((shift, target))

    def untested(self) -> Counter[str]:
        """For each cause, the most conversations that it kept from being tested in any run."""
        most = Counter[str]()
        for run in self._runs.values():
            most |= Counter(run.untested)
        return most

    def add(
        self,
        shift: str,
        target: str | None,
        ending: Ending,
        reached: list[str],
        untested: dict[str, int],
    ) -> None:
        """A run that is repeated for its lost episodes has still reached what it did before."""
        number = sum(each.shift != FIRST_RUN for each in self._runs.values()) + 1
        label = re.sub(r"[^\w-]", "_", f"{shift}-{target}" if target else shift, flags=re.ASCII)
        name = f"output/{0 if shift == FIRST_RUN else number:03}-{label[:100]}.txt"
        if before := self.get(shift, target):
            name = before.output
            reached = list(dict.fromkeys([*before.reached, *reached]))
        (self._folder / "output").mkdir(exist_ok=True)
        write_whole(self._folder / name, ending.output)
        ended = (ending.exit_status, ending.has_hung)
        self._runs[shift, target] = RunRecord(shift, target, *ended, reached, name, untested)
        runs = list(map(asdict, self._runs.values()))
        write_json(self._folder / RUNS, {"format": FORMAT, "runs": runs})
