"""Writes a world's demonstrations as JSON Lines, in OpenAI's chat format."""

import contextlib
import json
import sys

from openagent_jax.commands import Flag, FlagValues, as_command, given
from openagent_jax.configuration import parse_assignments, resolve
from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.folders import write_new
from openagent_jax.settings import TrainSettings
from sandbox.formats.chat_rows import training_row
from sandbox.paft.epochs import Epochs
from sandbox.worlds.registry import open_world

FLAGS = (
    Flag("world", "poi, domains, or a world file", "poi"),
    Flag("protocol", "tags or native; if left out, tags for poi and native for other worlds"),
    Flag("split", "train, dev, test or unseen", "train"),
    Flag("alpha", "the share of demonstrations that PAFT perturbs; 0 gives SFT's data", 0.3),
    Flag("operators", "PAFT's operators or path/to/file.py:function, with commas", "efp,sbp,srp"),
    Flag("set", "KEY=VALUE, such as paft.faults=2; may be repeated", []),
    Flag("seed", "of the tasks and the perturbations", 0),
    Flag("out", "a file that does not exist yet; standard output if left out"),
)


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    layers = [
        ("--alpha", {"paft.alpha": flags.alpha}),
        ("--operators", {"paft.operators": flags.operators}),
        ("flags", given(flags, "world", "protocol")),
        ("--set", parse_assignments(flags.set)),
    ]
    settings = resolve(TrainSettings, layers)
    if settings.paft.drills:
        raise InputError("a file cannot say which words of a drill to train; leave paft.drills out")
    with open_world(settings, flags.split, flags.seed) as world:
        with contextlib.redirect_stdout(sys.stderr):  # what an operator prints is no row
            groups = Epochs(world, settings.paft, settings.group_size).make(0)
    rows = [row for group in groups for row in group]
    written = (training_row(row, world.setup.protocol) for row in rows)
    write_new(flags.out, (json.dumps(row) + "\n" for row in written))
    if flags.out:
        perturbed = sum(bool(row.perturbation) for row in rows)
        log(f"Wrote {len(rows)} conversations, {perturbed} of them perturbed, to {flags.out}")


if __name__ == "__main__":
    raise SystemExit(main())
