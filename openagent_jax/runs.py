"""The layout of a run folder."""

from pathlib import Path
from typing import Any

from etils import epath

from openagent_jax.configuration import read_layer, resolve
from openagent_jax.folders import RUNS, Folder, read_versioned
from openagent_jax.settings import EARLIER_EVALUATION, EARLIER_LOGS, TrainSettings

FROZEN = "base"  # among the checkpoints: LoRA's frozen weights, or those that a KL term needs
_COMMITTED = "commit_success.txt"  # Orbax's mark in a bucket, where it cannot rename a folder


def read_settings(path: Path) -> TrainSettings:
    """The settings that training has stored in a file."""
    unversioned = ("", {"paft.version": 1})  # the first release wrote no version
    earlier = ("", {**EARLIER_LOGS, "eval": EARLIER_EVALUATION})
    return resolve(TrainSettings, [unversioned, earlier, (str(path), read_layer(path))])


class Run(Folder):
    @property
    def record(self) -> Path:
        return self.path / "run.json"

    @property
    def config(self) -> Path:
        return self.path / "config.yaml"

    @property
    def model(self) -> Path:
        """The starting model's configuration and tokenizer, so that the run opens without it."""
        return self.path / "model"

    @property
    def checkpoints(self) -> epath.Path:
        return epath.Path(self.mirror.remote if self.mirror else self.path.resolve(), "checkpoints")

    @property
    def metrics(self) -> Path:
        return self.path / "metrics.jsonl"

    @property
    def chat_loss(self) -> Path:
        return self.path / "chat_loss.json"

    @property
    def rollouts(self) -> Path:
        return self.path / "rollouts"

    def warm_start(self) -> "Run":
        """The supervised run that GRPO starts from, if its settings ask for one."""
        return Run.at(f"{self}/start")

    def evaluation(self, name: str = "eval") -> Folder:
        return Folder.at(f"{self}/{name}")

    def exists(self) -> bool:
        return self.record.is_file() and self.config.is_file()

    def read_record(self) -> dict[str, Any]:
        return read_versioned(self.record)

    def settings(self) -> TrainSettings:
        self.read_record()  # a later format is reported as such, not as an unknown setting
        return read_settings(self.config)

    def steps(self) -> list[int]:
        """The steps with a complete checkpoint. On a disk, only that has a bare number as name."""
        entries = self.checkpoints.iterdir() if self.checkpoints.exists() else ()
        numbered = (entry for entry in entries if entry.name.isdecimal())
        return sorted(int(e.name) for e in numbered if not self.mirror or (e / _COMMITTED).exists())

    def latest_step(self) -> int | None:
        return max(self.steps(), default=None)


def newest_run() -> Run | None:
    runs = [Run(path) for path in RUNS.glob("*")]
    trained = [run for run in runs if run.exists() and run.steps()]
    return max(trained, key=lambda run: Path(run.checkpoints).stat().st_mtime, default=None)
