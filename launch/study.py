"""Trains and evaluates every row of the paper's table. The same command resumes."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml

from eval.log.eval_log import EvalLog, is_finished
from eval.plan import plan_evaluation
from eval.reports import study_table
from eval.resuming import turn_limit_of
from eval.setting_flags import setting_flags
from launch import presets
from launch.study_rows import BASE, StudyRow, make_rows
from models.io.source import Source, locate
from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.configuration import parse_assignments, read_layer, refuse_changes, resolve
from openagent_jax.console import log
from openagent_jax.errors import InputError, RunError
from openagent_jax.folders import (
    FORMAT,
    Folder,
    claim,
    is_foreign,
    output_folder,
    read_versioned,
    write_json,
    write_whole,
)
from openagent_jax.runs import Run, read_settings
from openagent_jax.settings import TiersSettings
from sandbox.worlds.registry import open_world

FLAGS = (
    Flag("model", "nano, a Hugging Face id or folder, or a run", "nano"),
    Flag("seeds", "of the training, with commas; all rows get the same test tasks", "0"),
    Flag(
        "rows",
        "all, or some of base, sft, paft, alpha0.2, alpha0.4, efp, sbp, srp, grpo, grpo-paft, "
        "paft-ours and settings files of your own, with commas",
        "all",
    ),
    Flag("shifts", "those to evaluate on", ",".join(study_table.SHIFTS)),
    Flag("paper", "undo our departures from the paper's set-up", False),
    Flag("set", "KEY=VALUE for every row, such as eval.tasks=200; may be repeated", []),
    Flag("dry_run", "only print the hours and the disk that the study needs", False),
    Flag("out", "the folder, which resumes if unfinished; a new one under runs/ if left out"),
)
_RECORD = "study.json"
_TABLE = "table.json"
_PAGE = "study.html"
_EPISODE_BYTES = 7000


def _seeds(text: str) -> list[int]:
    try:
        return list(dict.fromkeys(map(int, text.split(","))))
    except ValueError:
        raise InputError(f"--seeds={text} is not a list of whole numbers, as in 0,1,2") from None


def _evaluation(flags: FlagValues, source: Source, begun: Path | None) -> TiersSettings:
    """The settings to evaluate all rows with, on all tasks unless `--set` says otherwise."""
    own: dict[str, object] = {
        "eval.tasks": "all",
        "eval.shifts": flags.shifts,
        "paper": flags.paper,
    }
    if begun and (begun / _RECORD).is_file() and not is_foreign(begun / _RECORD):
        own["eval"] = turn_limit_of(read_versioned(begun / _RECORD)["evaluation"])
    chosen = [("flags", own), ("--set", parse_assignments(flags.set))]
    return presets.training_settings(chosen, source).evaluation()


def _costs(rows: Sequence[StudyRow], seeds: int, source: Source, episodes: int) -> Iterator[str]:
    from models.parallel import machines
    from train.planning.plan import make_plan

    machine = machines.present()
    hours = 0.0
    disk = 0.0
    yield f"{'row':<16}{'runs':>6}{'evaluations':>13}{'hours':>8}{'GB':>9}"
    for row in rows:
        plan = make_plan(source.config, row.settings, machine)
        count = 1 if row.name == BASE else seeds
        runs = 0 if row.name == BASE else seeds
        tests = count * len(row.steps)
        accelerators = machine.devices if machine.accelerated else 0
        own = count * row.seconds(plan.parameters, accelerators, episodes) / 3600
        size = (runs * plan.disk + tests * episodes * _EPISODE_BYTES) / 1e9
        hours += own
        disk += size
        fits = "" if plan.fits or not runs else "  does not fit in memory"
        yield f"{row.name:<16}{runs:>6}{tests:>13}{own:>8.1f}{size:>9.1f}{fits}"
    yield f"{'in all':<35}{hours:>8.1f}{disk:>9.1f}"
    yield f"On {machine}, at {episodes:,} episodes an evaluation. The hours are a rough estimate."


def _command(module: str, *flags: str) -> None:
    """Runs a command in a process of its own, which gives all its memory back."""
    command = [sys.executable, "-P", "-m", module, *flags]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        try:
            status = child.wait()
        except KeyboardInterrupt:
            child.terminate()  # which makes it save
            child.wait()
            raise
    if status:
        kind = InputError if status == 2 else RunError
        raise kind(f"{module} stopped; the study goes on with the same flags and --out")


def _lines(
    row: StudyRow, seeds: Sequence[int], asked: TiersSettings, out: Path
) -> Iterator[study_table.Line]:
    found: dict[int, list[EvalLog]] = {step: [] for step in row.steps}
    for seed in seeds[:1] if row.name == BASE else seeds:
        run = out / row.name / f"seed{seed}"
        settings = out / f"{row.name}.yaml"
        for step in row.steps:
            folder = Folder(run.with_name(f"{run.name}-eval{step}"))
            if not is_finished(folder):
                log(f"Row {row.name}, seed {seed}, step {step}")
                if step and Run(run).latest_step() != row.settings.steps:
                    _command(
                        "launch.train",
                        f"--config={settings}",
                        f"--seed={seed}",
                        "--noeval",
                        f"--out={run}",
                    )
                model = f"{run}/checkpoints/{step}" if step else row.settings.model
                used = asked.model_dump(mode="json")
                used["judge"] |= {"endpoint": asked.judge.endpoint, "body": asked.judge.body}
                used["protocol"] = row.settings.evaluation().protocol
                used["chat_template"] = "" if step else row.settings.chat_template
                _command(
                    "eval.tiers",
                    f"--model={model}",
                    *setting_flags("model", used),
                    f"--out={folder}",
                )
            found[step].append(EvalLog.read(folder))
    return (study_table.Line(row.name, step, results) for step, results in found.items())


def _refuse_users_files(rows: Sequence[StudyRow], words: Sequence[str], out: Path) -> None:
    """A user may well keep a row's own file in the study's folder, under the name that we write."""
    given = {Path(word).expanduser().resolve() for word in words}
    theirs = [file for file in (out / _TABLE, out / _PAGE) if is_foreign(file)]
    for file in (out / f"{row.name}.yaml" for row in rows):
        if file.exists() and (file.resolve() in given or not presets.is_stored(read_layer(file))):
            theirs.append(file)
    if theirs:
        raise InputError(f"the study would overwrite {theirs[0]}; move it out of {out}")


def _record(rows: Sequence[StudyRow], asked: TiersSettings, out: Path) -> None:
    """Stores the study's settings. Rows may be added later, but none that has begun may change."""
    record = {"format": FORMAT, "evaluation": asked.model_dump(mode="json")}
    if (out / _RECORD).exists():
        before = read_versioned(out / _RECORD)["evaluation"]
        refuse_changes(
            f"{out} holds another study",
            resolve(TiersSettings, [("", {"paper": asked.paper, **before})]).model_dump(),
            asked.model_dump(),
        )
    write_json(out / _RECORD, record)
    for row in rows:
        file = out / f"{row.name}.yaml"
        begun = (any((out / row.name).glob(each)) for each in ("*-eval*", "*/checkpoints/*"))
        if file.exists() and any(begun):
            before = read_settings(file).model_dump()
            refuse_changes(f"{out} holds another row {row.name}", before, row.settings.model_dump())
        write_whole(file, yaml.safe_dump(row.settings.model_dump(mode="json"), sort_keys=False))


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    source = locate(flags.model)
    seeds = _seeds(flags.seeds)
    words = [word.strip() for word in flags.rows.split(",")]
    begun = Path(flags.out).expanduser() if flags.out else None
    rows = make_rows(words, source, flags.paper, flags.set, begun)
    asked = _evaluation(flags, source, begun)
    with open_world(asked, asked.split, asked.seed, dry_run=flags.dry_run) as world:
        episodes = len(plan_evaluation(world, asked).episodes)
    if flags.dry_run:
        print("\n".join(_costs(rows, len(seeds), source, episodes)))
        return
    if "://" in (flags.out or ""):
        raise InputError("a study needs a folder on a disk")
    with claim(out := Folder.at(output_folder(flags.out, "study")), _RECORD):
        _refuse_users_files(rows, words, out.path)
        _record(rows, asked, out.path)
        lines = [line for row in rows for line in _lines(row, seeds, asked, out.path)]
        write_json(out.path / _TABLE, {"format": FORMAT, "lines": study_table.as_json(lines)})
        write_whole(out.path / _PAGE, study_table.as_page(flags.model, lines))
    print(study_table.render(lines), flush=True)
    log(f"The curves are in {out}/{_PAGE}")


if __name__ == "__main__":
    raise SystemExit(main())
