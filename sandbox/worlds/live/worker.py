"""Runs users' functions on one thread of their own, so that one that hangs can be left behind."""

import asyncio
import inspect
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from openagent_jax import plugins
from openagent_jax.errors import LostError


class RaisedError(Exception):
    """The function raised. The arguments are what it said, and the same with the place."""


class HungError(LostError):
    """The function may still be running."""


class Worker:
    """Runs functions, always on the same thread, since connections such as SQLite's need that."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._start()

    def _start(self) -> None:
        self._jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=_work, args=(self._jobs,), daemon=True).start()

    def run(self, what: str, function: Callable[..., Any], /, **arguments: Any) -> Any:
        future: Future[Any] = Future()
        self._jobs.put((function, arguments, future))
        if not wait([future], self._timeout).done:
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
