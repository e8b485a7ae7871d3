"""Runs an agent under the shifts, and prints its metrics and the verdict."""

import dataclasses

from eval import request
from eval.flags import AGENT_AND_WORLD, GATE, OUT_AND_SET, gate_of, request_of
from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.hosts import HOST_FLAGS, cluster_address

FLAGS = (
    *AGENT_AND_WORLD,
    Flag("remedies", "a file of `openagent harden`'s, to apply to --agent or --endpoint"),
    *GATE,
    Flag(
        "dry_run", "only check the world, and estimate episodes, requests, tokens and cost", False
    ),
    *OUT_AND_SET,
    *HOST_FLAGS,
)


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    asked = dataclasses.replace(request_of(flags), remedies=flags.remedies)
    asked = dataclasses.replace(asked, gate=gate_of(flags), cluster=cluster_address(flags))
    if flags.dry_run:
        print("\n".join(request.describe(asked)))
    else:
        request.run(asked, show=lambda results: print(results, flush=True))


if __name__ == "__main__":
    raise SystemExit(main())
