"""Ties a command, and all that it starts, to our life: tether.py OUR_PID COMMAND...

A process that is killed can clean nothing up, so this one stands between us and the command. It
is run as a script, and imports nothing of ours, in order to start quickly.
"""

import contextlib
import ctypes
import os
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Sequence

import psutil

_POLL_SECONDS = 0.02
_SECONDS_TO_END = 1  # between SIGTERM and SIGKILL
_SET_CHILD_SUBREAPER = 36  # in linux/prctl.h
_CANNOT_START = 126  # as in a shell


def tethered(command: Sequence[str]) -> list[str]:
    """A command that does the same, and leaves nothing running once it or we have ended.

    It has the same streams and exit status, and SIGTERM ends it.
    """
    return [sys.executable, "-P", __file__, str(os.getpid()), *command]


def _reap(statuses: dict[int, int]) -> bool:
    """Collects the exit statuses of children that have ended. Tells whether any is left."""
    with contextlib.suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            statuses[ended[0]] = os.waitstatus_to_exitcode(ended[1])
        return True
    return False


def _signal_all(number: signal.Signals, known: set[psutil.Process]) -> None:
    """`known` keeps the descendants that lose their parent, where orphans do not come to us."""
    known.update(psutil.Process().children(recursive=True))
    for process in known:
        with contextlib.suppress(psutil.Error):
            process.send_signal(number)


def _end_descendants(statuses: dict[int, int]) -> None:
    known: set[psutil.Process] = set()
    _signal_all(signal.SIGTERM, known)
    deadline = time.monotonic() + _SECONDS_TO_END
    while _reap(statuses) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    deadline += _SECONDS_TO_END  # another user's process, as after sudo, cannot be killed
    _signal_all(signal.SIGKILL, known)
    while _reap(statuses) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
        _signal_all(signal.SIGKILL, known)  # one may have forked meanwhile


def _exit_as(status: int) -> None:
    """Ends with the command's exit status, or by the signal that ended it."""
    if status < 0:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(OSError):  # SIGKILL has no handler
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    sys.exit(status)


def _main(owner: int, command: Sequence[str]) -> None:
    asked_to_end: list[int] = []
    signal.signal(signal.SIGTERM, lambda number, frame: asked_to_end.append(number))
    if sys.platform == "linux":  # a daemon, which leaves its parent, then becomes our child
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    is_group_leader = os.getpgrp() == os.getpid()
    try:
        child = subprocess.Popen(command, process_group=0 if is_group_leader else None)
    except OSError as error:
        print(f"{command[0]} did not start: {error.strerror}", file=sys.stderr)
        sys.exit(_CANNOT_START)
    # The command keeps its terminal, and a signal to its whole group spares us.
    if not is_group_leader:
        os.setpgid(0, 0)
    statuses: dict[int, int] = {}
    while _reap(statuses) and child.pid not in statuses:
        if asked_to_end or os.getppid() != owner:
            break
        time.sleep(_POLL_SECONDS)
    _end_descendants(statuses)
    if is_group_leader:  # outside Linux, this reaches the orphans
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
    _exit_as(statuses.get(child.pid, -signal.SIGKILL))


if __name__ == "__main__":
    _main(int(sys.argv[1]), sys.argv[2:])
