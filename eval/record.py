"""Writes an agent program's conversations as a log: openagent record [FLAGS] -- COMMAND

The log can be evaluated with no side effects (tiers --world=LOG), augmented, and trained on.
"""

import contextlib
import json

from eval.flags import PROGRAM
from eval.runners.program import command
from eval.runners.program.causes import why_untestable
from eval.runners.program.consent import Consent
from eval.runners.program.dialogue import Dialogue
from eval.runners.program.proxy import Proxy
from eval.runners.program.relay import Relay
from eval.runners.program.runner import Program
from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.console import log
from openagent_jax.errors import InputError, RunError
from openagent_jax.growing_rows import growing_rows
from openagent_jax.settings import TiersSettings

FLAGS = (*PROGRAM, Flag("out", "a file that does not exist yet; standard output if left out"))
_STANDARD_ERROR = 2


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    program = Program(flags.command, flags.endpoint, TiersSettings(), "record")
    name = program.name
    with contextlib.closing(program), growing_rows(flags.out) as put:
        notice = f"Your tools will really run: {name} runs once, with nothing changed."
        Consent(flags.yes).ask(notice, is_needed=False)  # as if the user had run it
        relay = Relay(
            program.upstream,
            program.budget,
            lambda has_functions, history: Dialogue(),
            on_turn=lambda dialogue: put(id(dialogue), json.dumps(dialogue.as_row())),
        )
        proxy = Proxy(relay.answer)
        status = command.run_attended(flags.command, proxy, None if flags.out else _STANDARD_ERROR)
    if not relay.conversations:
        failure = RunError if relay.paths else InputError
        raise failure(f"{name} exited with {status}, and {why_untestable(relay)}")
    log(f"Wrote {len(relay.conversations)} conversations.")
    for problem, missing in relay.problems.items():
        log(f"warning: {missing} conversations are not in the log, as {problem}.")
    if status:
        raise RunError(f"{name} exited with {status}; the log holds what it did until then")


if __name__ == "__main__":
    raise SystemExit(main())
