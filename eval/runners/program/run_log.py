"""`runs.json` and `output/`: how each run of a program has ended, and what it printed."""

import re
from dataclasses import asdict, dataclass
from pathlib import Path

from eval.runners.program.command import Ending
from openagent_jax.folders import FORMAT, read_versioned, write_json, write_whole

RUNS = "runs.json"


@dataclass(frozen=True)
class RunRecord:
    shift: str
    target: str | None
    exit_status: int
    has_hung: bool
    reached: list[str]  # the tasks that it began
    output: str  # the file with what it printed


class RunLog:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        stored = read_versioned(folder / RUNS)["runs"] if (folder / RUNS).exists() else []
        self._runs = {(run["shift"], run["target"]): RunRecord(**run) for run in stored}

    def get(self, shift: str, target: str | None) -> RunRecord | None:
        return self._runs.get((shift, target))

    def add(self, shift: str, target: str | None, ending: Ending, reached: list[str]) -> None:
        before = self.get(shift, target)
        label = re.sub(r"[^\w-]", "_", f"{shift}-{target}" if target else shift, flags=re.ASCII)
        name = before.output if before else f"output/{len(self._runs) + 1:03}-{label[:100]}.txt"
        (self._folder / "output").mkdir(exist_ok=True)
        write_whole(self._folder / name, ending.output)
        record = RunRecord(shift, target, ending.exit_status, ending.has_hung, reached, name)
        self._runs[shift, target] = record
        runs = list(map(asdict, self._runs.values()))
        write_json(self._folder / RUNS, {"format": FORMAT, "runs": runs})
