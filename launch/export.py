"""Writes a run as a Hugging Face model folder: launch.export RUN [--out=FOLDER]"""

import shlex

from models.io.source import locate
from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.console import log
from openagent_jax.errors import InputError, unknown
from openagent_jax.folders import Folder, claim
from openagent_jax.mirror import LOCK
from sandbox.worlds.registry import protocol_of

FLAGS = (
    Flag("run", "the run, or RUN/checkpoints/STEP; it may also be given bare", bare=True),
    Flag("out", "a new folder; RUN/export or RUN/adapter if left out"),
    Flag("adapter", "write a LoRA run's adapter for PEFT, in place of merging it", False),
    Flag("dtype", "float32 or bfloat16; if left out, the run's precision, or an adapter's float32"),
)
_DTYPES = ("float32", "bfloat16")


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    if not flags.run:
        raise InputError("name the run to export, as in: openagent export runs/mine")
    if flags.dtype and flags.dtype not in _DTYPES:
        raise unknown("dtype", flags.dtype, _DTYPES)
    source = locate(flags.run)
    if source.run is None:
        raise InputError(f"{flags.run} is not a run; give the --out of a training command")
    settings = source.run.settings()
    if flags.adapter and not settings.lora.rank:
        raise InputError(f"{flags.run} trained all its weights and has no adapter; drop --adapter")
    out = Folder.at(flags.out or f"{source.run}/{'adapter' if flags.adapter else 'export'}")
    with claim(out, marker=None):
        from models.io import export

        if flags.adapter:
            export.export_adapter(source, settings, flags.dtype or "float32", out.path)
        else:
            export.export_model(source, flags.dtype or settings.precision, out.path)
    (out.path / LOCK).unlink(missing_ok=True)
    print(out, flush=True)
    if not flags.adapter:
        command = ["vllm", "serve", str(out)]
        if protocol_of(settings.training_world()).passes_tools:
            from models.io.loading import load_chat

            parser = load_chat(source).syntax.name
            command += ["--enable-auto-tool-choice", "--tool-call-parser", parser]
        log(f"Serve it with: {shlex.join(command)}")
    if settings.paft.thinks:
        log("After a failed call it thinks aloud. Show your users only what follows </think>.")


if __name__ == "__main__":
    raise SystemExit(main())
