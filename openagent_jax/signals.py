"""Ctrl-C and SIGTERM, which is what schedulers send before they kill."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from typing import Any

ABANDONED = threading.Event()  # set once a user's function has been left behind, still running


@contextlib.contextmanager
def handling(number: signal.Signals, handler: Callable[[int, Any], Any]) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():  # signals go only to that one
        yield
        return
    before = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)


@contextlib.contextmanager
def deferred_stop() -> Iterator[threading.Event]:
    """Either signal only sets the event, so that work can be saved. A second Ctrl-C interrupts."""
    asked = threading.Event()

    def note(number: int, frame: Any) -> None:
        if asked.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        asked.set()

    with handling(signal.SIGINT, note), handling(signal.SIGTERM, note):
        yield asked
