"""Sudden ends: Ctrl-C, a terminal that closes, a scheduler's SIGTERM, and `os._exit`."""

import contextlib
import os
import signal
import threading
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from openagent_jax.console import report

ABANDONED = threading.Event()  # set once a user's function has been left behind, still running


@contextlib.contextmanager
def handling(number: signal.Signals, handler: Callable[[int, Any], Any]) -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()  # signals go only to that one
    is_under_nohup = number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
    if is_under_nohup or not is_main:
        yield
        return
    before = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)


@contextlib.contextmanager
def handling_ends(handler: Callable[[int, Any], Any]) -> Iterator[None]:
    with handling(signal.SIGTERM, handler), handling(signal.SIGHUP, handler):
        yield


@contextlib.contextmanager
def deferred_stop() -> Iterator[threading.Event]:
    """A signal only sets the event, so that work can be saved. A second Ctrl-C interrupts."""
    asked = threading.Event()

    def note(number: int, frame: Any) -> None:
        if asked.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        asked.set()

    with handling(signal.SIGINT, note), handling_ends(note):
        yield asked


@contextlib.contextmanager
def no_quiet_exit() -> Iterator[None]:
    """A user's function that ends the process with status 0 would pass for a gate that is met."""
    real_exit = os._exit
    process = os.getpid()

    def guarded_exit(status: int) -> NoReturn:
        is_quiet = status == 0 and os._exit is guarded_exit and os.getpid() == process
        if is_quiet:
            report("error: a tool or the agent ended the process before the evaluation was done")
        real_exit(1 if is_quiet else status)

    os._exit = guarded_exit
    try:
        yield
    finally:
        os._exit = real_exit
