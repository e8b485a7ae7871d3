"""Writes an agent program's conversations as a log: openagent record [FLAGS] -- COMMAND

The log can be evaluated with no side effects (tiers --world=LOG), augmented, and trained on.
"""

import contextlib
import json
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from absl.flags import FlagValues

from eval.costs import Budget
from eval.runners.program import command
from eval.runners.program.dialogue import Dialogue
from eval.runners.program.proxy import Proxy
from eval.runners.program.relay import Relay
from eval.runners.program.runner import NEVER_CALLED, confirm
from eval.runners.program.upstream import Upstream
from openagent_jax.commands import Flag, run_command
from openagent_jax.console import log
from openagent_jax.errors import InputError, RunError
from openagent_jax.folders import write_new
from openagent_jax.masking import masked_command
from openagent_jax.settings import EndpointSettings, ProgramSettings

FLAGS = (
    Flag("command", "the program and its arguments, which are given bare after --", [], bare=True),
    Flag("endpoint", "the base URL of the model's server; what the program would use if left out"),
    Flag("out", "a file that does not exist yet; standard output if left out"),
)
_STANDARD_ERROR = 2


def _run(flags: FlagValues) -> None:
    command.check_command(flags.command, "record")
    name = shlex.join(masked_command(flags.command))
    if flags.out and Path(flags.out).expanduser().exists():
        raise InputError(f"{flags.out} exists; delete it, or give --out a new file")
    with contextlib.closing(Upstream(flags.endpoint, ProgramSettings().request_timeout)) as model:
        confirm(f"Your tools will really run: {name} runs once, with nothing changed.")
        budget = Budget(EndpointSettings(), "endpoint")
        relay = Relay(model, budget, lambda request, history: Dialogue(history))
        proxy = Proxy(relay.answer)
        status = command.run_attended(flags.command, proxy, None if flags.out else _STANDARD_ERROR)
    if not proxy.requests:
        raise InputError(f"{name} exited with {status}, and {NEVER_CALLED}")
    transcripts = [each.transcript for each in relay.dialogues if each.transcript.requests]
    if not transcripts:
        causes = [message for _, message in relay.rejections] + list(relay.problems)
        raise RunError(f"{name} had no conversation with a model. {' '.join(causes[:1])}")
    write_new(flags.out, (json.dumps(each.as_row()) + "\n" for each in transcripts))
    log(f"Wrote {len(transcripts)} conversations.")
    for problem, count in relay.problems.items():
        log(f"warning: {count} requests are not in the log, as {problem}.")
    if status:
        raise RunError(f"{name} exited with {status}; the log holds what it did until then")


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(_run, __doc__, FLAGS, argv)


if __name__ == "__main__":
    sys.exit(main())
