"""Trains an agent with SFT, PAFT or GRPO, then evaluates it on the tiers."""

from launch import training
from openagent_jax.commands import Flag, FlagValues, as_command, given
from openagent_jax.configuration import parse_assignments
from openagent_jax.hosts import HOST_FLAGS, cluster_address

FLAGS = (
    Flag(
        "config",
        "sft, paft, paft-paper, grpo, grpo-paft, or a YAML file of settings",
        "paft",
    ),
    Flag("model", "what to start from: nano, a Hugging Face id or folder, or a run", "auto"),
    Flag("data", "your own conversations to train on, in OpenAI's chat format or ShareGPT's"),
    Flag("mix", "NAME:WEIGHT: a log or a world, against 1 for the rest; may be repeated", []),
    Flag("tools", "a file of the schemas that those conversations lack"),
    Flag(
        "world", "poi or a world file: what to evaluate on, and to train on without --data", "poi"
    ),
    Flag("protocol", "tags or native; if left out, tags for poi and native for all else"),
    Flag("steps", "the number of steps; the model's own suggestion, or the paper's, if left out"),
    Flag("seed", "of the training data and its order", 0),
    Flag("paper", "undo our departures from the paper's set-up", False),
    Flag("out", "the run folder, which resumes if unfinished; a new one under runs/ if left out"),
    Flag("set", "KEY=VALUE, such as paft.alpha=0.2; may be repeated", []),
    Flag("eval", "stop after training", True),
    Flag("dry_run", "only print the memory and disk that the run needs", False),
    Flag("machine", "with --dry_run: plan for another machine, such as 8xh100, 24gb or v5e-16"),
    *HOST_FLAGS,
)


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    layers = [
        ("flags", given(flags, "model", "data", "world", "protocol", "steps", "seed", "paper")),
        ("--mix", given(flags, "mix")),
        ("flags", {"logs": given(flags, "tools")}),
        ("--set", parse_assignments(flags.set)),
    ]
    request = training.Request(
        config=flags.config,
        layers=layers,
        out=flags.out,
        evaluates=flags.eval,
        dry_run=flags.dry_run,
        machine=flags.machine,
        cluster=cluster_address(flags),
        show=lambda text: print(text, flush=True),
    )
    training.run(request)


if __name__ == "__main__":
    raise SystemExit(main())
