"""Rebuilds the embedded model, nano, from nothing: its tokenizer, then its pretraining."""

from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.console import log, progress
from openagent_jax.errors import InputError
from openagent_jax.folders import Folder, claim, output_folder

FLAGS = (
    Flag("steps", "stop each stage after so many updates; 0 runs them whole", 0),
    Flag("out", "a new folder for the model; one under runs/ if left out"),
)


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    if flags.steps < 0:
        raise InputError("--steps cannot be negative")
    out = Folder.at(output_folder(flags.out, "nano"))
    with claim(out, marker=None):
        from train.nano.pretrain import pretrain, total_steps

        with progress("Pretraining", total_steps(flags.steps or None)) as advance:
            for metrics in pretrain(out.path, flags.steps or None):
                advance(f"loss {metrics['loss']:.3f}")
    log(f"Done. Train it with --model={out}")


if __name__ == "__main__":
    raise SystemExit(main())
