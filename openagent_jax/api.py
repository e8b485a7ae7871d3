"""The Python API. Keywords have the names and the meanings of the commands' flags.

In this package only it and `env` import the others, and only inside their functions. So
importing it is quick, and JAX is loaded only when a model runs.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from openagent_jax import in_memory
from openagent_jax.errors import explaining_extras
from openagent_jax.worlds import World

if TYPE_CHECKING:
    from eval.reports.exports import Comparison
    from eval.results import Results
    from launch.training import TrainedRun

Path = str | os.PathLike[str]
Function = Callable[..., Any]
Agent = TypeVar("Agent")
Named = str | Function | Sequence[str | Function]  # by name, as `file.py:function`, or as it is


@explaining_extras()
def evaluate(
    *,
    agent: str | Function | None = None,
    model: Path | None = None,
    endpoint: str | None = None,
    endpoint_model: str | None = None,
    world: Path | World | None = None,
    protocol: Literal["tags", "native"] | None = None,
    tools: Path | None = None,
    shifts: Named | None = None,
    targets: str | Sequence[str] | None = None,
    split: str | None = None,
    tasks: int | Literal["all"] | None = None,
    seed: int | None = None,
    paper: bool = False,
    require: str | Sequence[str] = (),
    baseline: Path | Results | None = None,
    out: Path | None = None,
    set: Mapping[str, Any] | None = None,
) -> Results:
    """Runs an agent, a model or an endpoint under the shifts, as `openagent tiers` does.

    Without `out`, it leaves no file behind. It raises `InputError` for bad input, `RunError` if
    episodes were lost, and an `AssertionError` if `require` or `baseline` is not met.
    """
    from eval import request
    from eval.scoring.gate import Gate

    with in_memory.scope():
        given = {
            "world": world,
            "protocol": protocol,
            "logs.tools": tools,
            "shifts": shifts,
            "targets": targets,
            "split": split,
            "tasks": tasks,
            "seed": seed,
            "paper": paper,
        }
        asked = request.Request(
            layers=setting_layers(given, set),
            model=_as_setting("model", model),
            agent=in_memory.add_function(agent, "agent") if callable(agent) else agent,
            endpoint=endpoint,
            endpoint_model=endpoint_model,
            gate=Gate(
                [require] if isinstance(require, str) else require,
                None if baseline is None else _as_results(baseline),
            ),
            out=_as_setting("out", out),
            keeps_files=out is not None,
        )
        results = request.run(asked)
    assert results is not None, "a single host is the leader"
    return results


@explaining_extras()
def load(folder: Path) -> Results:
    """The results in an evaluation's folder, or in that of a run which has been evaluated."""
    from eval.results import Results

    return Results.load(os.fspath(folder))


def hardened(agent: Agent, remedies: Path) -> Agent:
    """An OpenAI or Anthropic client, or an agent function, under a file of `openagent harden`'s.

    The client may be `async`, and may stream. What is passed in stays as it is.
    """
    from sandbox.remedies import clients, file, functions

    chosen = file.read_remedies(os.fspath(remedies))
    if callable(agent):
        return cast(Agent, functions.hardened_function(agent, chosen))
    return clients.hardened_client(agent, chosen)


@explaining_extras()
def compare(
    before: Path | Results, after: Path | Results, *more: Path | Results, pooled: bool = False
) -> Comparison:
    """Pairs evaluations of the same tasks, as `openagent compare` does."""
    from eval.reports.exports import Comparison

    return Comparison([_as_results(each) for each in (before, after, *more)], pooled)


@explaining_extras()
def augment(
    conversations: Iterable[Mapping[str, Any]],
    alpha: float = 0.3,
    *,
    operators: Named | None = None,
    tools: Sequence[Mapping[str, Any]] = (),
    reads: str | Sequence[str] = (),
    handover: str | Sequence[str] = (),
    seed: int = 0,
    set: Mapping[str, Any] | None = None,
) -> list[dict[str, Any]]:
    """Applies PAFT to rows in OpenAI's chat format, as `openagent augment` does to a file.

    `tools` are the schemas for rows that list none. The rows that are given stay as they are.
    """
    from sandbox.augment import augment_rows

    with in_memory.scope():
        layers = setting_layers({"paft.alpha": alpha, "paft.operators": operators}, set)
        return augment_rows(
            conversations, layers, tools, {"reads": reads, "handover": handover}, seed
        )


@explaining_extras()
def train(
    config: Path = "paft",
    *,
    model: Path | None = None,
    data: Path | None = None,
    mix: Mapping[Path, float] | None = None,
    tools: Path | None = None,
    world: Path | World | None = None,
    protocol: Literal["tags", "native"] | None = None,
    steps: int | None = None,
    seed: int | None = None,
    paper: bool | None = None,
    eval: bool = True,
    out: Path | None = None,
    set: Mapping[str, Any] | None = None,
) -> TrainedRun:
    """Trains a model and evaluates it, as `openagent train` does. The same `out` resumes."""
    from launch import training
    from openagent_jax.commands import parsed_global_flags

    with in_memory.scope(), parsed_global_flags():
        given = {
            "model": model,
            "data": data,
            "mix": [_mix_entry(*each) for each in mix.items()] if mix else None,
            "logs.tools": tools,
            "world": world,
            "protocol": protocol,
            "steps": steps,
            "seed": seed,
            "paper": paper,
        }
        folder = _as_setting("out", out)
        return training.run(
            training.Request(os.fspath(config), setting_layers(given, set), folder, eval)
        )


def _mix_entry(name: Path, weight: float) -> str:
    """With a decimal point, since `domains:4` is also a world's name."""
    return f"{os.fspath(name)}:{float(weight) if isinstance(weight, int) else weight}"


def _as_results(given: Path | Results) -> Results:
    return load(given) if isinstance(given, str | os.PathLike) else given


def setting_layers(
    keywords: Mapping[str, Any], assignments: Mapping[str, Any] | None
) -> list[tuple[str, dict[str, Any]]]:
    """The settings that were given, each with where it is from."""
    from openagent_jax.configuration import flatten

    layers = []
    for origin, values in (("keywords", keywords), ("set", flatten(assignments or {}))):
        given = {key: _as_setting(key, value) for key, value in values.items() if value is not None}
        layers.append((origin, given))
    return layers


def _as_setting(key: str, value: Any) -> Any:
    """The value with names in place of paths, functions and worlds."""
    if isinstance(value, World):
        return in_memory.add(in_memory.WORLD, value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, list | tuple):
        return [_as_setting(key, each) for each in value]
    return in_memory.add_function(value, key) if callable(value) else value
