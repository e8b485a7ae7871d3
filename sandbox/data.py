"""Writes the sandbox's demonstrations as JSON Lines, in OpenAI's chat format."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from absl.flags import FlagValues

from openagent_jax.commands import Flag, run_command
from openagent_jax.configuration import resolve
from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.folders import write_whole
from openagent_jax.settings import TrainSettings
from sandbox import demonstrations

FLAGS = (
    Flag("split", "train, dev or test", "train"),
    Flag("alpha", "the share of demonstrations that PAFT perturbs; 0 gives SFT's data", 0.3),
    Flag("seed", "of the tasks and the perturbations", 0),
    Flag("out", "a file that does not exist yet; standard output if left out"),
)


def _run(flags: FlagValues) -> None:
    settings = resolve(TrainSettings, [("--alpha", {"paft.alpha": flags.alpha})])
    out = Path(flags.out).expanduser() if flags.out else None
    if out and out.exists():
        raise InputError(f"{out} exists; delete it, or give --out a new file")
    groups = demonstrations.epoch(
        flags.split, flags.seed, flags.alpha, settings.paft.operators, settings.group_size
    )
    rows = [row for group in groups for row in group]
    lines = (json.dumps(row.to_json()) + "\n" for row in rows)
    if out is None:
        sys.stdout.writelines(lines)
        return
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, lines)
    perturbed = sum(bool(row.perturbation) for row in rows)
    log(f"Wrote {len(rows)} conversations, {perturbed} of them perturbed, to {out}")


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(_run, __doc__, FLAGS, argv)


if __name__ == "__main__":
    sys.exit(main())
