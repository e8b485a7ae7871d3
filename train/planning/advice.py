"""What follows from a plan: the model to take, what to change, and the text of `--dry_run`."""

import shutil
from collections.abc import Iterator
from dataclasses import replace

from models.config import QWEN
from models.parallel.machines import GB, Machine
from openagent_jax.console import log, printable
from openagent_jax.errors import InputError
from openagent_jax.runs import Run
from openagent_jax.settings import LoraSettings, MeshSettings, TrainSettings
from train.planning.layout import EPISODE_TOKENS, PROMPT_TOKENS
from train.planning.plan import Plan, make_plan


def largest_model(settings: TrainSettings, machine: Machine) -> str | None:
    for name, config in QWEN.items():
        try:
            if make_plan(config, settings, machine).fits:
                return name
        except InputError:  # the mesh that was asked for does not divide this one
            continue
    return None


def auto_model(settings: TrainSettings, machine: Machine) -> tuple[str, str]:
    """What `--model=auto` stands for, and why."""
    if not machine.accelerated:
        return "nano", "JAX finds no GPU or TPU"
    if name := largest_model(settings, machine):
        return name, f"it is the largest Qwen2.5, up to 7B, that {machine} can train"
    return "nano", f"{machine} can train no Qwen2.5 with these settings"


def _size(count: int) -> str:
    return f"{count / GB:,.1f} GB" if count >= GB else f"{count / 10**6:,.0f} MB"


def cures(plan: Plan) -> Iterator[str]:
    """Changes of which each makes the run fit, those that change it least first."""
    config = plan.config
    settings = plan.settings
    machine = plan.machine
    small: dict[str, object] = {"micro_batch_size": 1, "remat": True, "mesh": MeshSettings()}
    small_flags = "--set=micro_batch_size=1 --set=remat=true"
    small_flags += "" if settings.mesh == MeshSettings() else ", with no mesh settings"
    lora: dict[str, object] = {"lora": LoraSettings(rank=16)}
    for choices in (
        [(small_flags, small)],
        [("--set=lora.rank=16", lora), (f"--set=lora.rank=16 {small_flags}", lora | small)],
    ):
        for flags, change in choices:
            if make_plan(config, settings.model_copy(update=change), machine).fits:
                yield flags
                break
    for factor in (2, 4, 8, 16):
        larger = replace(machine, devices=factor * machine.devices)
        if machine.accelerated and make_plan(config, settings, larger).fits:
            yield f"{larger.devices} such devices"
            break
    if machine.accelerated and (name := largest_model(settings, machine)):
        yield f"--model={name}"


def _free_disk(run: Run) -> int | None:
    path = run.path.resolve()
    nearest = next(folder for folder in (path, *path.parents) if folder.exists())
    return None if run.mirror else shutil.disk_usage(nearest).free


def check(plan: Plan, run: Run) -> None:
    """Refuses only what cannot fit whatever the estimates are worth."""
    has = f"a device has {_size(plan.machine.memory)}"
    if (state := sum(plan.state.values())) > plan.machine.memory:
        cure = "; or ".join(cures(plan)) or "a smaller model"
        raise InputError(f"weights and optimizer need {_size(state)}, and {has}; try {cure}")
    if not plan.fits:
        needed = _size(max(plan.memory, plan.rollouts))
        log(f"warning: the run may need {needed}, and {has}; --dry_run says what to change")
    if (free := _free_disk(run)) is not None and free < plan.disk and not run.steps():
        log(f"warning: checkpoints will need {_size(plan.disk)}, and {_size(free)} are free")


def render(plan: Plan, run: Run | None) -> str:
    """The plan as text. With a run, the machine is this one, and its disk is looked at."""
    settings = plan.settings
    layout = plan.layout
    machine = plan.machine
    trained = f"LoRA trains {plan.trained:,} more" if settings.lora.rank else "all trained"
    memory = {
        **plan.state,
        **plan.transient,
        **({"or, while sampling (estimate)": plan.sampling} if plan.sampling else {}),
        "training, in all": plan.memory,
        "evaluation, afterwards (estimate)": plan.rollouts,
        "available to JAX": machine.memory,
    }
    disk = {"checkpoints, at most": plan.disk}
    if settings.model in QWEN:
        disk["the download, in the Hub's cache"] = 2 * plan.parameters
    if run and (free := _free_disk(run)) is not None:
        disk["free"] = free
    lines = [
        f"{printable(settings.model)}: {plan.parameters:,} parameters, {trained}",
        f"{machine}: {layout.shape}; {layout.dtype}; remat {str(layout.remat).lower()}",
        f"{settings.steps} steps of {settings.batch_size} episodes, "
        f"up to {layout.episodes} or {layout.tokens:,} tokens at a time on a device",
    ]
    tokens = f"for prompts of {PROMPT_TOKENS:,} tokens and episodes of {EPISODE_TOKENS}"
    for title, rows in ((f"Memory per device, {tokens}", memory), ("Disk", disk)):
        lines += ["", title, *(f"  {name:<36}{_size(size):>10}" for name, size in rows.items())]
    lines += ["", "It fits in memory." if plan.fits else "It does not fit in memory."]
    if not plan.fits and (found := list(cures(plan))):
        lines += ["Any one of these would:", *(f"  {cure}" for cure in found)]
    if disk.get("free", plan.disk) < plan.disk:
        lines.append("It does not fit on this disk: raise checkpoint.every, or change --out.")
    return "\n".join(lines)
