"""The layout of a run folder."""

from pathlib import Path
from typing import Any

from etils import epath

from openagent_jax.configuration import Layer, flatten, read_layer, resolve
from openagent_jax.folders import RUNS, Folder, read_versioned
from openagent_jax.settings import SETTINGS_FORMAT, TrainSettings

FROZEN = "base"  # among the checkpoints: LoRA's frozen weights, or those that a KL term needs
_COMMITTED = "commit_success.txt"  # Orbax's mark in a bucket, where it cannot rename a folder

# What was in effect for a run from before these settings existed.
_BEFORE_THEY_EXISTED = {"logs.join_requests": False, "eval.unaffected": "play"}
_FIRST_RECIPE = {"paft.vocabulary": "garbled", "paft.decoys": 0, "paft.srp_on_top": 0}


def is_outdated(layer: Layer) -> bool:
    """Whether an earlier release stored these settings, whose defaults were others."""
    return layer.get("format") in [str(number) for number in range(1, SETTINGS_FORMAT)]


def _migrated(layer: Layer) -> Layer:
    """Brings a settings file up to date. Format 2 has today's keys."""
    if not is_outdated(layer):
        return layer
    if layer["format"] == "2":
        return {**layer, "format": SETTINGS_FORMAT}
    settings = {**_BEFORE_THEY_EXISTED, **flatten(layer), "format": SETTINGS_FORMAT}
    if settings.pop("paft.version", "1") == "1":
        settings |= _FIRST_RECIPE
    settings.pop("paft.shares.tgp", None)
    operators = settings.get("paft.operators")
    if operators == ["tgp"]:
        settings |= {"paft.alpha": 0, "paft.operators": "efp"}
    elif isinstance(operators, list):
        settings["paft.operators"] = [name for name in operators if name != "tgp"]
    return settings


def read_settings(path: Path) -> TrainSettings:
    """The settings that training has stored in a file."""
    return resolve(TrainSettings, [(str(path), _migrated(read_layer(path)))])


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

    def is_of_earlier_release(self) -> bool:
        self.read_record()
        return is_outdated(read_layer(self.config))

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
