"""Work on a few threads that never keep the command from ending."""

import queue
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Jobs(Generic[T]):
    """Runs each job on a thread of its own. `concurrent.futures` would wait for them at exit."""

    def __init__(self) -> None:
        self._done: queue.SimpleQueue[T | BaseException] = queue.SimpleQueue()
        self.running = 0

    def start(self, job: Callable[[], T]) -> None:
        def run() -> None:
            try:
                self._done.put(job())
            except BaseException as error:
                self._done.put(error)

        self.running += 1
        threading.Thread(target=run, daemon=True).start()

    def next(self) -> T:
        """Waits for any one, and raises what it raised."""
        found = self._done.get()
        self.running -= 1
        if isinstance(found, BaseException):
            raise found
        return found
