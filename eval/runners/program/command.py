"""Runs a user's command once, behind a proxy."""

import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from typing import Any, NamedTuple

from eval.runners.program.proxy import Proxy
from eval.runners.rejections import without_keys
from openagent_jax.errors import InputError, RunError

_KEPT_OUTPUT = 1_000_000  # bytes, from its end
_SECONDS_TO_END = 3
_NAME_OF_A_KEY = r"[\w-]{0,100}(?:key|token|secret|password)"
_NAMED_KEY = re.compile(  # also inside a line for a shell
    rf"""({_NAME_OF_A_KEY}=|--{_NAME_OF_A_KEY} +)(?:"[^"]*"|'[^']*'|[^\s;&|]+)""", re.IGNORECASE
)
_KEY = re.compile(r"\bsk-[\w-]{8,}")


class Ending(NamedTuple):
    exit_status: int  # minus the signal's number, if one ended it
    has_hung: bool
    output: str


def check_command(words: Sequence[str], verb: str) -> None:
    if not words:
        raise InputError(f"name your program, as in: openagent {verb} -- python my_agent.py")
    if not shutil.which(words[0]):
        cure = "for a script, put its interpreter first; for a shell's line, use sh -c '...'"
        raise InputError(f"{words[0]!r} is no program that can be run; {cure}")


def secrets_in_environment() -> list[str]:
    names = (name for name in os.environ if re.fullmatch(_NAME_OF_A_KEY, name, re.IGNORECASE))
    return [os.environ[name] for name in names]


def shown_words(words: Sequence[str]) -> list[str]:
    """A command in a form that may be stored: without a key that was typed into it."""
    shown = []
    for before, word in zip(["", *words], words, strict=False):
        if re.fullmatch(rf"-{_NAME_OF_A_KEY}", before, re.IGNORECASE):
            word = "[key]"
        word = _KEY.sub("[key]", _NAMED_KEY.sub(r"\1[key]", word))
        shown.append(without_keys(word, secrets_in_environment()))
    return shown


def run_unattended(words: Sequence[str], proxy: Proxy, idle_timeout: float) -> Ending:
    """Runs it with no input, and keeps its output. It ends with all processes that it started."""
    with tempfile.TemporaryFile() as output, proxy.running():
        process = _start(words, proxy, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        has_hung = False
        try:
            while process.poll() is None and not has_hung:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(min(1, idle_timeout))
                has_hung = process.returncode is None and proxy.idle_seconds() > idle_timeout
        finally:
            _end_group(process)
        output.seek(max(0, os.fstat(output.fileno()).st_size - _KEPT_OUTPUT))
        return Ending(process.returncode, has_hung, output.read().decode(errors="replace"))


def run_attended(words: Sequence[str], proxy: Proxy, stdout: int | None) -> int:
    """Runs it on the user's terminal, where Ctrl-C is one way to end it. Gives its exit status."""
    with proxy.running():
        process = _start(words, proxy, stdout=stdout, start_new_session=False)
        try:
            return process.wait()
        except KeyboardInterrupt:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_END)
            process.kill()
            return process.wait()


def _start(words: Sequence[str], proxy: Proxy, **options: Any) -> subprocess.Popen[bytes]:
    given = {"start_new_session": True, **options}
    try:
        return subprocess.Popen(words, env=os.environ | proxy.environment(), **given)
    except OSError as error:
        raise RunError(f"{shlex.join(shown_words(words))} did not start: {error}") from error


def _end_group(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGTERM)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_TO_END)
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
