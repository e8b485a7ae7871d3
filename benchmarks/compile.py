"""Compiles the 7B's steps for 1 and 8 H100s, with no GPU, and estimates their time."""

from pathlib import Path

from benchmarks import h100, report
from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.errors import InputError, unknown
from openagent_jax.folders import FORMAT, write_json

_KINDS = ("train", "grpo", "prefill", "decode")
STEPS = {f"{kind}_{count}xh100": (kind, count) for kind in _KINDS for count in (1, 8)}
FLAGS = (
    Flag("steps", "which to compile, with commas", ",".join(STEPS)),
    Flag("json", "a file to write the figures to"),
    Flag(
        "compiler", "a folder for XLA's GPU compiler, which is installed if missing", ".venv-cuda"
    ),
)


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    names = flags.steps.split(",")
    if mistyped := [name for name in names if name not in STEPS]:
        raise unknown("step", mistyped[0], STEPS)
    if flags.json and not Path(flags.json).parent.is_dir():
        raise InputError(f"--json={flags.json}: there is no such folder")
    h100.use_compiler(Path(flags.compiler))
    from benchmarks import compiled_steps  # JAX must not start before the compiler is there

    figures = {}
    print(report.COMPILED_HEADING, flush=True)
    for name in names:
        figures[name] = compiled_steps.figures(*STEPS[name])
        print(report.compiled(name, figures[name]), flush=True)
    print(f"\n{report.COMPILED_KEY}")
    if flags.json:
        write_json(Path(flags.json), {"format": FORMAT, "model": compiled_steps.MODEL, **figures})


if __name__ == "__main__":
    raise SystemExit(main())
