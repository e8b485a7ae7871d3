"""Runs users' functions on one thread of their own, so that one that hangs can be left behind."""

import asyncio
import contextlib
import inspect
import os
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from openagent_jax import plugins, signals
from openagent_jax.errors import LostError


class RaisedError(Exception):
    """The function raised. The arguments are what it said, and the same with the place."""


class HungError(LostError):
    """The function may still be running."""


class Worker:
    """Runs functions, always on the same thread, since connections such as SQLite's need that."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._folder = os.getcwd()  # where the functions think that they are
        self._start()

    def _start(self) -> None:
        self._jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=_work, args=(self._jobs,), daemon=True).start()

    def run(self, what: str, function: Callable[..., Any], /, **arguments: Any) -> Any:
        future: Future[Any] = Future()
        # A function may change the working folder, which the whole process shares.
        with contextlib.chdir(self._folder):
            self._jobs.put((function, arguments, future))
            is_done = bool(wait([future], self._timeout).done)
            self._folder = os.getcwd()
        if not is_done:
            signals.ABANDONED.set()
            self.close()
            self._start()
            raise HungError(f"{what} gave no reply in {self._timeout:g} s (the world's `timeout`)")
        return future.result()

    def close(self) -> None:
        self._jobs.put(None)


def _work(jobs: queue.SimpleQueue[Any]) -> None:
    with asyncio.Runner() as loop:
        for function, arguments, future in iter(jobs.get, None):
            try:
                value = function(**arguments)
                future.set_result(loop.run(value) if inspect.iscoroutine(value) else value)
            except LostError as error:
                future.set_exception(error)
            except (Exception, SystemExit) as error:
                raised = RaisedError(f"{type(error).__name__}: {error}", plugins.cause(error))
                raised.__cause__ = error
                future.set_exception(raised)
