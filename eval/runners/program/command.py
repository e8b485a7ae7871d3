"""Runs a user's command once, behind a proxy. All that it starts ends with it, and with us."""

import contextlib
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from eval.runners.function import LONGEST_TRACEBACK
from eval.runners.program.proxy import Proxy
from openagent_jax.errors import InputError
from openagent_jax.excerpts import end_of, start_of
from openagent_jax.masking import masked
from openagent_jax.tether import tethered

# How an uncaught error is announced by Node.js, Go, Java and Rust, and by Python for task groups.
_UNCAUGHT = re.compile(
    r"^(Node\.js v\d|panic: |Exception in thread \"main\"|thread 'main'.* panicked at "
    r"| +\+ Exception Group Traceback)",
    re.MULTILINE,
)
_KEPT_OUTPUT = 1_000_000  # bytes, from its end
_RAISED = re.compile(r"^Traceback \(most recent call last\):\n(?: .*\n)+(\S.*)", re.MULTILINE)
# A traceback that does not go on from that of its exception's cause.
_FIRST_OF_CHAIN = re.compile(r"(?<!:\n\n)Traceback \(most recent call last\):")


class Ending(NamedTuple):
    exit_status: int  # minus the signal's number, if one ended it
    has_hung: bool
    output: str

    @property
    def crash(self) -> str | None:
        """What ended it, if that was not its own choice. A test that fails is no crash."""
        if self.has_hung:
            return "it hung, and was stopped"
        if self.exit_status < 0:
            return f"signal {-self.exit_status} ended it"
        if self.exit_status and _UNCAUGHT.search(self.output):
            return "an uncaught error ended it"
        raised = _RAISED.findall(self.output) if self.exit_status else []
        if raised and not raised[-1].startswith("AssertionError"):
            return start_of(raised[-1], 300)
        return None

    @property
    def traceback(self) -> str:
        """Python's last one. Other languages, too, print theirs at the end of the output."""
        starts = [found.start() for found in _FIRST_OF_CHAIN.finditer(self.output)]
        return end_of(self.output[max(starts, default=0) :].strip(), LONGEST_TRACEBACK)


def check_command(words: Sequence[str], verb: str) -> None:
    if not words:
        raise InputError(f"name your program, as in: openagent {verb} -- python my_agent.py")
    if not shutil.which(words[0]):
        cure = "for a script, put its interpreter first; for a shell's line, use sh -c '...'"
        raise InputError(f"{words[0]!r} is no program that can be run; {cure}")


def run_unattended(
    words: Sequence[str], proxy: Proxy, idle_timeout: float, variables: Mapping[str, str]
) -> Ending:
    """Runs it with no input, and keeps its output."""
    variables = {**variables, **proxy.boundary_environment()}
    with tempfile.TemporaryFile() as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        has_hung = False
        with _running(words, proxy, variables, start_new_session=True, **streams) as process:
            while process.poll() is None and not has_hung:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(min(1, idle_timeout))
                has_hung = process.returncode is None and proxy.idle_seconds() > idle_timeout
        output.seek(max(0, os.fstat(output.fileno()).st_size - _KEPT_OUTPUT))
        return Ending(process.returncode, has_hung, masked(output.read().decode(errors="replace")))


def run_attended(words: Sequence[str], proxy: Proxy, stdout: int | None) -> int:
    """Runs it on the user's terminal, where Ctrl-C is one way to end it. Gives its exit status."""
    with (
        _running(words, proxy, {}, stdout=stdout) as process,
        contextlib.suppress(KeyboardInterrupt),
    ):
        process.wait()
    return process.returncode


@contextlib.contextmanager
def _running(
    words: Sequence[str], proxy: Proxy, variables: Mapping[str, str], **options: Any
) -> Iterator[subprocess.Popen[bytes]]:
    with proxy.running():
        environment = {**os.environ, **variables, **proxy.environment()}
        process = subprocess.Popen(tethered(words), env=environment, **options)
        try:
            yield process
        finally:
            process.terminate()
            process.wait()
