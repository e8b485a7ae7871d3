"""Trains an agent with SFT or PAFT, then evaluates it on the tiers."""

import sys
from collections.abc import Sequence
from pathlib import Path

from absl.flags import FlagValues

from eval import evaluation, table
from eval.agents import model_subject
from launch.presets import training_settings
from openagent_jax.commands import Flag, given, run_command
from openagent_jax.configuration import parse_assignments
from openagent_jax.console import log
from openagent_jax.runs import Run, claim, default_folder, read_versioned

FLAGS = (
    Flag("config", "a preset (sft, paft) or a YAML file, such as a run's config.yaml", "paft"),
    Flag("model", "what to start from: nano, a Hugging Face folder or a run", "nano"),
    Flag("steps", "the number of updates; the model's own suggestion, or 800, if left out"),
    Flag("seed", "of the training data and its order", 0),
    Flag("paper", "undo our departures from the paper's set-up", False),
    Flag("out", "the run folder, which resumes if unfinished; a new one under runs/ if left out"),
    Flag("set", "KEY=VALUE, such as paft.alpha=0.2; may be repeated", []),
    Flag("eval", "stop after training", True),
)


def _run(flags: FlagValues) -> None:
    overrides = [
        ("flags", given(flags, "model", "steps", "seed", "paper")),
        ("--set", parse_assignments(flags.set)),
    ]
    settings, source = training_settings(flags.config, overrides)
    evaluation.plan(settings.eval)
    run = Run(
        Path(flags.out).expanduser() if flags.out else default_folder(Path(flags.config).stem)
    )
    with claim(run.path, marker=run.record.name):
        # Imported only now, so that a mistake in the command is reported at once.
        from train import folder, supervised

        if run.exists():
            folder.check_same(run, settings)
        if run.latest_step() == settings.steps:
            log(f"{run.path} is already trained.")
        else:
            supervised.train(settings, source, run)
        if not flags.eval:
            return
        if (stored := run.evaluation / evaluation.RESULTS).exists():
            log(f"It is already evaluated too: these are the stored results from {stored}.")
            results = read_versioned(stored)
        else:
            subject = model_subject(str(run.path), settings.eval.sampler)
            results = evaluation.evaluate(subject, settings.eval, settings.paper, run.evaluation)
    print(table.render(results))


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(_run, __doc__, FLAGS, argv)


if __name__ == "__main__":
    sys.exit(main())
