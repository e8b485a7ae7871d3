"""Writes a world's demonstrations as JSON Lines, in OpenAI's chat format."""

import json
import sys
from collections.abc import Sequence

from absl.flags import FlagValues

from openagent_jax.commands import Flag, given, run_command
from openagent_jax.configuration import resolve
from openagent_jax.console import log
from openagent_jax.folders import write_new
from openagent_jax.seeds import stream
from openagent_jax.settings import TrainSettings
from sandbox import paft
from sandbox.opening import open_world
from sandbox.operators import load_operators

FLAGS = (
    Flag("world", "poi, or a world file", "poi"),
    Flag("protocol", "tags or native; if left out, tags for poi and native for other worlds"),
    Flag("split", "train, dev or test", "train"),
    Flag("alpha", "the share of demonstrations that PAFT perturbs; 0 gives SFT's data", 0.3),
    Flag("seed", "of the tasks and the perturbations", 0),
    Flag("out", "a file that does not exist yet; standard output if left out"),
)


def _run(flags: FlagValues) -> None:
    layers = [
        ("--alpha", {"paft.alpha": flags.alpha}),
        ("flags", given(flags, "world", "protocol")),
    ]
    settings, rng = resolve(TrainSettings, layers), stream("paft", flags.split, flags.seed, 0)
    with open_world(settings, flags.split, flags.seed) as world:
        operators = load_operators(settings.paft.operators)
        groups = paft.augment(
            world.demonstrations(), flags.alpha, operators, settings.group_size, rng
        )
    rows, tags = [row for group in groups for row in group], not world.setup.native
    write_new(flags.out, (json.dumps(row.to_json(tags)) + "\n" for row in rows))
    if flags.out:
        perturbed = sum(bool(row.perturbation) for row in rows)
        log(f"Wrote {len(rows)} conversations, {perturbed} of them perturbed, to {flags.out}")


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(_run, __doc__, FLAGS, argv)


if __name__ == "__main__":
    sys.exit(main())
