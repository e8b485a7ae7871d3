"""Measures SFT, GRPO and rollouts beside TRL, Tunix, llama.cpp and transformers, on the CPU."""

import os
from pathlib import Path
from typing import Any

from benchmarks import contest, report, workloads
from benchmarks.work import Work
from launch.presets import PRESETS, training_settings
from models.io.loading import load_chat
from models.io.source import locate
from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.errors import InputError, RunError, unknown
from openagent_jax.folders import FORMAT, output_folder, write_json
from openagent_jax.hosts import ALONE
from sandbox.protocols import NATIVE, TAGS

_MODELS = {
    "smollm2": ("HuggingFaceTB/SmolLM2-135M-Instruct", TAGS),
    "granite": ("ibm-granite/granite-4.0-350m", NATIVE),
}
_PRESETS = ("sft", "paft")
_REPEATS = 2  # in a process, of which the last is timed
# Jobs without a peer: the function, and the sizes at which it runs.
_GROWTH = {
    "training": ("whole_runs:training", "steps", (20, 200)),
    "evaluation": ("whole_runs:evaluation", "tasks", (4, 40)),
    "endpoint": ("users_inputs:endpoint", "at once", (1, 32)),
    "augment": ("users_inputs:augmenting", "MB", (100, 1000)),
}
JOBS = (*_PRESETS, "rollouts", "grpo", *_GROWTH)
FLAGS = (
    Flag("jobs", "which to run, with commas", ",".join(JOBS)),
    Flag("model", "smollm2 under the tag protocol, or granite under the native one", "smollm2"),
    Flag("repeats", "rounds, in which the fastest of each side take turns", 3),
    Flag("precision", "run only contenders with its bits, and ours in float32 to check them"),
    Flag("json", "a file to write the figures to"),
    Flag(
        "out", "the folder for logs and results, which resumes; a new one under runs/ if left out"
    ),
    Flag("peers", "the peers' environment, which is made if it is missing", ".venv-peers"),
)


def _growth(arena: contest.Arena, job: str) -> dict[int, dict[str, Any]]:
    found = {}
    function, _, sizes = _GROWTH[job]
    for size in sizes:
        result = arena.run(function, Work("nano", [], 1, size))
        costs = {"compile_seconds": result.compile_seconds, "peak_bytes": result.peak_bytes}
        found[size] = {"seconds": result.seconds[0], **costs, **result.details}
    return found


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    jobs = flags.jobs.split(",")
    if mistyped := [job for job in jobs if job not in JOBS]:
        raise unknown("job", mistyped[0], JOBS)
    if flags.model not in _MODELS:
        raise unknown("model", flags.model, _MODELS)
    if flags.repeats < 1:
        raise InputError("--repeats must be at least 1")
    if flags.precision and flags.precision not in contest.PRECISIONS:
        raise unknown("precision", flags.precision, contest.PRECISIONS)
    if flags.json and not Path(flags.json).parent.is_dir():
        raise InputError(f"--json={flags.json}: there is no such folder")
    os.environ["JAX_PLATFORMS"] = "cpu"
    out = Path(output_folder(flags.out, "benchmarks", ALONE)).resolve()
    out.mkdir(parents=True, exist_ok=True)
    arena = contest.Arena(out, Path(flags.peers).resolve())
    model, protocol = _MODELS[flags.model]
    figures = dict[str, Any]()
    ratios = {}
    if contests := [job for job in jobs if job not in _GROWTH]:
        arena.install_peers()
        source = locate(model)
        speaker = workloads.Speaker(load_chat(source), protocol)
        folder = str(source.weights_folder())
    for job in contests:
        if job in _PRESETS:
            contenders = contest.TRAINERS
            settings = training_settings([(job, PRESETS[job])], source)
            episodes = workloads.usual_step(speaker, settings)
        elif job == "grpo":
            contenders = contest.GRPO
            episodes = workloads.group(speaker)
        else:
            contenders = contest.DECODERS
            episodes = workloads.rollouts(speaker)
        if flags.model == "granite":  # for which Tunix has no class
            contenders = tuple(each for each in contenders if each != contest.TUNIX)
        if contest.has_bfloat16_units() or flags.precision == "bfloat16":
            contenders = contest.with_bfloat16(contenders)
        if flags.precision:
            contenders = contest.only(flags.precision, contenders)
        work = Work(folder, episodes, _REPEATS)
        figures[job] = contest.hold(arena, contenders, work, flags.repeats)
        ratios[job] = contest.ratio(figures[job])
        print(report.contest(job, figures[job], ratios[job]), flush=True)
    for job in (job for job in jobs if job in _GROWTH):
        figures[job] = _growth(arena, job)
        print(report.growth(job, _GROWTH[job][1], figures[job]), flush=True)
    if flags.json:
        heading = {"format": FORMAT, "model": model, "cores": os.cpu_count()}
        write_json(Path(flags.json), {**heading, "ratio_to_fastest_peer": ratios, **figures})
    if differing := [job for job, ratio in ratios.items() if ratio is None]:
        raise RunError(f"a peer did other work in {', '.join(differing)}; its results are in {out}")


if __name__ == "__main__":
    raise SystemExit(main())
