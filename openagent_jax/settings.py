"""Every setting, with its type, range and default. `docs/usage.md` explains them."""

import json
import re
import urllib.parse
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    PlainSerializer,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from openagent_jax.masking import names_a_secret

PAPER_OPERATORS = ("efp", "sbp", "srp")
OUR_OPERATORS = ("twins", "reply_formats", "changed_schemas", "split_tools", "distractors")
SETTINGS_FORMAT = 3
_HIDDEN = "[hidden]"
_ITEM = re.compile(r"[^\s,\[\]][^,\[\]]*\.py:\w+|[^\s,\[\]]+")  # a path may hold spaces


def _as_list(value: Any) -> Any:
    return _ITEM.findall(value) if isinstance(value, str) else value


def name_and_weight(entry: str) -> tuple[str, float]:
    """Reads an entry of `mix`, such as `chat.jsonl:0.25` or `domains:50:1`."""
    name, _, weight = entry.strip().rpartition(":")
    if not (name and re.fullmatch(r"\d*\.?\d+", weight) and 0.001 <= float(weight) <= 1000):
        raise ValueError("write FILE:WEIGHT or WORLD:WEIGHT, with a weight from 0.001 to 1000")
    return name, float(weight)


def _mix_entries(value: Any) -> Any:
    """A path may hold spaces, so only a comma after a weight ends an entry."""
    if not isinstance(value, str):
        return value
    return [entry for entry in re.split(r"(?<=\d)\s*,", value) if entry.strip()]


def _mix_entry(entry: str) -> str:
    name, weight = name_and_weight(entry)
    if name == "domains" and weight >= 3 and "." not in entry:  # which also names a world
        size = int(weight)
        raise ValueError(
            f"write domains:{size}:1 for {size} tools, or domains:{size}.0 for the weight"
        )
    return entry.strip()


def _typed(value: Any) -> Any:
    """`--set` and YAML give only text, so text that is JSON stands for its value."""
    if isinstance(value, dict):
        return {key: _typed(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_typed, value))
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return value


def _as_object(value: Any) -> Any:
    return _typed(value) if isinstance(value, str) else value


def _hidden(secret: str) -> str:
    """A secret is stored only as the name of a variable that holds it."""
    return secret if re.fullmatch(r"\$\w+", secret) else _HIDDEN


def _stored_headers(headers: dict[str, str]) -> dict[str, str]:
    """Any header may be a key."""
    return {name: _hidden(text) for name, text in headers.items()}


def _stored_body(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _stored_body(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_stored_body(inner, key) for inner in value]
    return _hidden(value) if isinstance(value, str) and names_a_secret(key) else value


def _stored_url(url: str) -> str:
    """The URL without its user and password, or a key in its query."""
    address, mark, query = re.sub(r"(?<=://)[^/]*@", "", url, count=1).partition("?")
    fields = [field for field in urllib.parse.parse_qsl(query) if not names_a_secret(field[0])]
    return address + mark + urllib.parse.urlencode(fields) if fields else address


Body = Annotated[
    dict[str, Any], BeforeValidator(_typed), PlainSerializer(lambda body: _stored_body(body))
]
Headers = Annotated[dict[str, str], BeforeValidator(_as_object), PlainSerializer(_stored_headers)]
Url = Annotated[str, PlainSerializer(_stored_url)]
Share = Annotated[float, Field(ge=0, le=1)]
Names = Annotated[tuple[str, ...], BeforeValidator(_as_list), Field(min_length=1)]
Auto = Literal["auto"]
Attention = Literal["auto", "xla", "cudnn"]
Precision = Literal["auto", "float32", "bfloat16"]
Remat = bool | Literal["partial"]
Patterns = Annotated[tuple[str, ...], BeforeValidator(_as_list)]
Mix = Annotated[
    tuple[Annotated[str, AfterValidator(_mix_entry)], ...], BeforeValidator(_mix_entries)
]
Split = Literal["train", "dev", "test", "unseen", "all"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class OptimizerSettings(Section):
    name: Literal["adamw", "muon"] = "adamw"
    learning_rate: float = Field(default=3e-5, gt=0)
    warmup: Share = 0.03
    decay: Share = 0.8
    weight_decay: float = Field(default=0.0, ge=0)
    clip: float = Field(default=1.0, gt=0)


class OperatorShares(Section):
    """How often each operator that is in use is drawn, relative to the others."""

    contrasts: PositiveFloat = 1
    efp: PositiveFloat = 2
    sbp: PositiveFloat = 1
    srp: PositiveFloat = 1
    twins: PositiveFloat = 0.15
    reply_formats: PositiveFloat = 0.15
    changed_schemas: PositiveFloat = 0.15
    split_tools: PositiveFloat = 0.15
    distractors: PositiveFloat = 0.15
    own: PositiveFloat = 1  # for each other operator, such as a user's


class AnomalyShares(Section):
    """How often EFP draws each of its anomalies, relative to the others."""

    redirection: NonNegativeFloat = 30
    unavailable: NonNegativeFloat = 20
    empty: NonNegativeFloat = 8
    changed_value: NonNegativeFloat = 24
    passing: NonNegativeFloat = 18

    @model_validator(mode="after")
    def _some_anomaly(self) -> "AnomalyShares":
        if not any(dict(self).values()):
            raise ValueError("every share in paft.anomalies is 0; leave efp out of paft.operators")
        return self


class PaftSettings(Section):
    alpha: Share = 0.3
    operators: Names = PAPER_OPERATORS
    shares: OperatorShares = OperatorShares()
    anomalies: AnomalyShares = AnomalyShares()
    misleading: Share = 0.1
    faults: int = Field(default=1, ge=1, le=16)
    decoys: int = Field(default=3, ge=0, le=32)
    srp_on_top: Share = 0.15
    explain: bool = False
    candidates: int = Field(default=0, ge=0, le=16)
    drills: float = Field(default=0.0, ge=0, lt=1)  # a share of the steps
    deciding_weight: float = Field(default=1.0, ge=1)
    vocabulary: Literal["natural", "garbled"] = "natural"

    @property
    def thinks(self) -> bool:
        """Whether any demonstration has a thought."""
        return bool(self.alpha and self.candidates)


class CheckpointSettings(Section):
    every: PositiveInt = 200


class MeshSettings(Section):
    fsdp: PositiveInt | Auto = "auto"
    tensor: PositiveInt | Auto = "auto"


class LoraSettings(Section):
    rank: int = Field(default=0, ge=0, le=1024)
    alpha: PositiveInt = 32
    layers: PositiveInt | Literal["all"] = "all"  # counted from the top


class SamplerSettings(Section):
    groups: PositiveInt | Auto = "auto"
    group_size: PositiveInt = 16
    max_turn_tokens: PositiveInt = 1024
    max_episode_tokens: PositiveInt = 2048


class RolloutSamplerSettings(SamplerSettings):
    group_size: PositiveInt = 8


class GrpoSettings(Section):
    rollouts: int = Field(default=8, ge=2)
    temperature: float = Field(default=1.0, ge=0.01)
    clip: float = Field(default=0.2, gt=0)
    min_std: float = Field(default=0.0, ge=0)
    kl: float = Field(default=0.0, ge=0)
    updates: PositiveInt = 1
    reward: str = ""
    warm_start: int = Field(default=0, ge=0)
    max_turns: PositiveInt = 15
    sample_every: PositiveInt = 10
    sampler: RolloutSamplerSettings = RolloutSamplerSettings()


class LogSettings(Section):
    tools: str = ""
    reads: Patterns = ()
    handover: Patterns = ()
    ignore_arguments: Patterns = ()
    skip_bad_rows: bool = False
    join_requests: bool = True


class WorldSettings(Section):
    world: str = Field(default="poi", min_length=1)
    protocol: Literal["auto", "tags", "native"] = "auto"
    chat_template: str = ""
    logs: LogSettings = LogSettings()
    paper: bool = False  # the preset that undoes our departures from the paper


class EndpointSettings(Section):
    concurrency: int = Field(default=8, ge=1, le=1000)
    retries: int = Field(default=5, ge=0)
    timeout: float = Field(default=120, gt=0)
    token_budget: int = Field(default=0, ge=0)
    budget: NonNegativeFloat = 0
    input_price: NonNegativeFloat = 0  # of a million tokens
    output_price: NonNegativeFloat = 0
    max_tokens: PositiveInt = 1024
    max_tokens_name: Literal["max_tokens", "max_completion_tokens", "none"] = "max_tokens"
    temperature: Annotated[float, Field(ge=0)] | Literal["none"] = 0.0
    stop: bool = True
    body: Body = Field(default_factory=dict)
    headers: Headers = Field(default_factory=dict)

    @model_validator(mode="after")
    def _priced(self) -> "EndpointSettings":
        if self.budget and not (self.input_price or self.output_price):
            raise ValueError("a budget needs input_price and output_price, of a million tokens")
        return self


class ProgramSettings(Section):
    idle_timeout: PositiveFloat = 300
    request_timeout: PositiveFloat = 600
    repeats: int = Field(default=3, ge=0, le=100)


class JudgeSettings(EndpointSettings):
    model: str = ""  # the agent's own, if a server runs that; `none` for no judge
    endpoint: Url = ""
    key_variable: str = "OPENAI_API_KEY"

    @property
    def is_off(self) -> bool:
        return self.model == "none"

    @property
    def is_named(self) -> bool:
        return bool(self.model) and not self.is_off


class EvalSettings(Section):
    split: Split = "test"
    shifts: Names = ("all",)
    targets: Names = ("all",)
    tasks: PositiveInt | Literal["all"] = "all"
    deciding_turns: bool = False
    affected_only: bool = False
    unaffected: Literal["auto", "play", "copy"] = "auto"
    seed: int = 0
    max_turns: PositiveInt = 15
    precision: Precision = "auto"
    attention: Attention = "auto"
    mesh: MeshSettings = MeshSettings()
    sampler: SamplerSettings = SamplerSettings()
    judge: JudgeSettings = JudgeSettings()


class TiersSettings(EvalSettings, WorldSettings):
    endpoint: EndpointSettings = EndpointSettings()
    program: ProgramSettings = ProgramSettings()


class MonitorSettings(Section):
    every: int = Field(default=0, ge=0)
    split: Split = "dev"
    shifts: Names = ("tool_redirection", "error_return", "fatal_error")
    tasks: PositiveInt | Literal["all"] = 32
    deciding_turns: bool | Auto = "auto"  # wherever the world has them
    chat: str = Field(default="auto", min_length=1)


class WandbSettings(Section):
    project: str = ""


class TrainSettings(WorldSettings):
    format: int = Field(default=SETTINGS_FORMAT, ge=1, le=SETTINGS_FORMAT)
    model: str = Field(default="auto", min_length=1)
    method: str = "sft"
    data: str = ""
    evaluate_on: Literal["auto", "world"] = "auto"  # `auto` prefers `data` to the sandbox
    mix: Mix = ()
    seed: int = 0
    steps: PositiveInt = 800
    batch_size: PositiveInt = 16
    group_size: PositiveInt = 4
    max_length: PositiveInt = 4096
    precision: Precision = "auto"
    micro_batch_size: PositiveInt | Auto = "auto"
    remat: bool | Literal["auto", "partial"] = "auto"
    attention: Attention = "auto"
    mesh: MeshSettings = MeshSettings()
    lora: LoraSettings = LoraSettings()
    optimizer: OptimizerSettings = OptimizerSettings()
    paft: PaftSettings = PaftSettings()
    grpo: GrpoSettings = GrpoSettings()
    checkpoint: CheckpointSettings = CheckpointSettings()
    eval: EvalSettings = EvalSettings()
    monitor: MonitorSettings = MonitorSettings()
    wandb: WandbSettings = WandbSettings()

    @model_validator(mode="after")
    def _whole_groups(self) -> "TrainSettings":
        name = "grpo.rollouts" if self.method == "grpo" else "group_size"
        size = self.grpo.rollouts if self.method == "grpo" else self.group_size
        if self.batch_size % size:
            raise ValueError(
                f"{name} {size} does not divide batch_size {self.batch_size}; change one of them"
            )
        return self

    def training_world(self) -> WorldSettings:
        """Recorded conversations, if there are any, are what is trained on."""
        return self.model_copy(update={"world": self.data or self.world})

    def rollouts(self) -> EvalSettings:
        """Those of `eval`. Fused attention that is turned off for training is off there too."""
        follows = self.attention == "xla" and self.eval.attention == "auto"
        return self.eval.model_copy(update={"attention": "xla"}) if follows else self.eval

    def evaluation(self) -> TiersSettings:
        """The settings to evaluate with: in `world`, or else on what was held out of `data`."""
        native = self.data and self.protocol == "auto"
        on_data = self.data and self.world == "poi" and self.evaluate_on == "auto"
        return TiersSettings(
            **dict(self.rollouts()),
            world=self.data if on_data else self.world,
            protocol="native" if native else self.protocol,
            logs=self.logs,
            paper=self.paper,
        )

    @property
    def updates(self) -> int:
        """The optimizer's updates in each step."""
        return self.grpo.updates if self.method == "grpo" else 1
