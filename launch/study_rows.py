"""A study's rows: the runs that they train, the checkpoints that they test, and what that costs."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from launch import presets
from models.io.source import Source
from openagent_jax.configuration import Layer, flatten, parse_assignments, read_layer
from openagent_jax.errors import InputError, unknown
from openagent_jax.runs import is_outdated, read_settings
from openagent_jax.settings import TrainSettings
from train.methods import method_of

BASE = "base"
ROWS: dict[str, Layer] = {
    "sft": presets.PRESETS["sft"],
    "paft": {"paft.alpha": 0.3},
    **{f"alpha{alpha}": {"paft.alpha": alpha} for alpha in (0.2, 0.4)},
    **{name: {"paft.operators": name} for name in ("efp", "sbp", "srp")},
    **{name: presets.PRESETS[name] for name in ("grpo", "grpo-paft")},
}
_OPTIONAL: dict[str, Layer] = {"paft-ours": {"paft": presets.OUR_RECIPE}}
_OF_THE_PAPER = {*ROWS} - {"grpo", "grpo-paft"}  # rows that follow its recipe
_CURVES = ("sft", "paft")
_CHECKPOINTS = 4
# Rough figures for the estimate of hours.
_CPU_RATE = 6e10  # operations a second in training
_ACCELERATOR_RATE = 2e14
_TOKENS = 400  # of an episode
_LEAST_SECONDS = 0.04  # that an episode takes


@dataclass(frozen=True)
class StudyRow:
    name: str
    settings: TrainSettings  # but for the seed
    steps: tuple[int, ...]  # that are evaluated; only 0 for the starting model

    def seconds(self, parameters: int, devices: int, evaluated: int) -> float:
        """Estimates one seed's time. `devices` is 0 on a CPU. Sampling counts as training."""
        episode = 6 * parameters * _TOKENS / (_ACCELERATOR_RATE * devices or _CPU_RATE)
        own = self.settings
        episodes = evaluated * len(self.steps)
        if self.name != BASE:
            episodes += own.steps * own.batch_size * own.updates
            if method_of(own).samples:
                episodes += own.steps * own.batch_size + 16 * own.grpo.warm_start
        return episodes * max(episode, _LEAST_SECONDS / (devices or 1))


def _layer(word: str) -> tuple[str, Layer]:
    known = {BASE: {}, **ROWS, **_OPTIONAL}
    if word in known:
        return word, known[word]
    if Path(word).suffix not in (".yaml", ".yml"):
        raise unknown("row", word, known)
    if Path(word).stem in known:
        raise InputError(f"there is a row called {Path(word).stem} already; rename {word}")
    return Path(word).stem, presets.config_layer(word)


def make_rows(
    words: Sequence[str],
    source: Source,
    paper: bool,
    assignments: Sequence[str],
    out: Path | None = None,
) -> list[StudyRow]:
    """The rows that the words name. `--set` holds for all, but not over what makes a row itself.

    A row that an earlier release began in `out` keeps the settings that it began with.
    """
    rows: dict[str, StudyRow] = {}
    expanded = ([BASE, *ROWS] if word == "all" else [word] for word in words)
    for word in itertools.chain.from_iterable(expanded):
        name, layer = _layer(word)
        chosen = [("--set", parse_assignments(assignments)), (word, flatten(layer))]
        asked = presets.asked_for(chosen)
        stored = out / f"{name}.yaml" if out else None
        if stored and stored.is_file() and is_outdated(read_layer(stored)):
            chosen.insert(0, (str(stored), read_settings(stored).model_dump()))
        elif name in _OF_THE_PAPER:
            chosen.insert(0, ("", {"paft": presets.PAPER_RECIPE}))
        if asked.model not in ("auto", source.name) or (asked.paper and not paper):
            raise InputError(f"all rows share the model and `paper`; give them as flags ({word})")
        presets.load_functions(asked)
        chosen.append(("", {"paper": paper}))
        settings = presets.training_settings(chosen, source)
        every = max(1, settings.steps // _CHECKPOINTS) if name in _CURVES else settings.steps
        steps = (*range(every, settings.steps, every)[: _CHECKPOINTS - 1], settings.steps)
        if name in _CURVES:
            settings = presets.training_settings(
                [*chosen, ("", {"checkpoint.every": every})], source
            )
        rows[name] = StudyRow(name, settings, (0,) if name == BASE else steps)
    return list(rows.values())
