"""Every setting, with its type, range and default. `docs/usage.md` explains them."""

import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveInt, model_validator


def _as_list(value: Any) -> Any:
    return re.findall(r"[^\s,\[\]]+", value) if isinstance(value, str) else value


Share = Annotated[float, Field(ge=0, le=1)]
Names = Annotated[tuple[str, ...], BeforeValidator(_as_list), Field(min_length=1)]
Auto = Literal["auto"]
Precision = Literal["auto", "float32", "bfloat16"]
Remat = bool | Literal["partial"]
Operator = Literal["efp", "sbp", "srp"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class OptimizerSettings(Section):
    name: Literal["adamw", "muon"] = "adamw"
    learning_rate: float = Field(default=3e-5, gt=0)
    warmup: Share = 0.03
    decay: Share = 0.8
    weight_decay: float = Field(default=0.0, ge=0)
    clip: float = Field(default=1.0, gt=0)


class PaftSettings(Section):
    alpha: Share = 0.3
    operators: Annotated[tuple[Operator, ...], BeforeValidator(_as_list), Field(min_length=1)] = (
        "efp",
        "sbp",
        "srp",
    )


class CheckpointSettings(Section):
    every: PositiveInt = 200


class MeshSettings(Section):
    fsdp: PositiveInt | Auto = "auto"
    tensor: PositiveInt | Auto = "auto"


class LoraSettings(Section):
    rank: int = Field(default=0, ge=0, le=1024)
    alpha: PositiveInt = 32


class SamplerSettings(Section):
    groups: PositiveInt = 2
    group_size: PositiveInt = 16
    max_turn_tokens: PositiveInt = 512
    max_episode_tokens: PositiveInt = 2048


class GrpoSettings(Section):
    rollouts: int = Field(default=8, ge=2)
    temperature: float = Field(default=1.0, ge=0.01)
    clip: float = Field(default=0.2, gt=0)
    kl: float = Field(default=0.0, ge=0)
    updates: PositiveInt = 1
    reward: str = ""
    warm_start: int = Field(default=0, ge=0)
    max_turns: PositiveInt = 15
    sample_every: PositiveInt = 10
    sampler: SamplerSettings = SamplerSettings(groups=8, group_size=8)


class EvalSettings(Section):
    split: Literal["train", "dev", "test"] = "test"
    shifts: Names = ("all",)
    targets: Names = ("all",)
    tasks: PositiveInt | Literal["all"] = "all"
    seed: int = 0
    max_turns: PositiveInt = 15
    precision: Precision = "auto"
    mesh: MeshSettings = MeshSettings()
    sampler: SamplerSettings = SamplerSettings()


class TrainSettings(Section):
    format: int = Field(default=1, ge=1, le=1)
    model: str = Field(default="auto", min_length=1)
    method: Literal["sft", "grpo"] = "sft"
    seed: int = 0
    paper: bool = False
    steps: PositiveInt = 800
    batch_size: PositiveInt = 16
    group_size: PositiveInt = 4
    max_length: PositiveInt = 4096
    precision: Precision = "auto"
    micro_batch_size: PositiveInt | Auto = "auto"
    remat: bool | Literal["auto", "partial"] = "auto"
    attention: Literal["auto", "xla", "cudnn"] = "auto"
    mesh: MeshSettings = MeshSettings()
    lora: LoraSettings = LoraSettings()
    optimizer: OptimizerSettings = OptimizerSettings()
    paft: PaftSettings = PaftSettings()
    grpo: GrpoSettings = GrpoSettings()
    checkpoint: CheckpointSettings = CheckpointSettings()
    eval: EvalSettings = EvalSettings()

    @model_validator(mode="after")
    def _whole_groups(self) -> "TrainSettings":
        groups = {
            "sft": ("group_size", self.group_size),
            "grpo": ("grpo.rollouts", self.grpo.rollouts),
        }
        name, size = groups[self.method]
        if self.batch_size % size:
            raise ValueError(
                f"{name} {size} does not divide batch_size {self.batch_size}; change one of them"
            )
        return self

    @property
    def updates(self) -> int:
        """Of the optimizer, in each step."""
        return self.grpo.updates if self.method == "grpo" else 1
