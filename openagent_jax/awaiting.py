"""Calls users' functions that may be `async`, also where an event loop runs, as in a notebook."""

import asyncio
import functools
import inspect
import threading
import weakref
from collections.abc import Callable
from typing import Any


class Blocking:
    """A function that waits for its result, if that is a coroutine.

    Every call is awaited on the same loop, since clients such as `AsyncOpenAI` are tied to one.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        value = self._function(*arguments, **keywords)
        if not inspect.iscoroutine(value):
            return value
        result, stop = asyncio.run_coroutine_threadsafe(_outcome(value), self._loop).result()
        if stop:
            raise stop
        return result

    @functools.cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        loop = asyncio.new_event_loop()
        threading.Thread(target=_serve, args=(loop,), daemon=True).start()
        weakref.finalize(self, loop.call_soon_threadsafe, loop.stop)
        return loop


async def _outcome(coroutine: Any) -> tuple[Any, SystemExit | None]:
    """Hands `sys.exit()` to the caller. Left alone, it would end the loop, and the caller hang."""
    try:
        return await coroutine, None
    except SystemExit as stop:
        return None, stop


def _serve(loop: asyncio.AbstractEventLoop) -> None:
    loop.run_forever()
    loop.close()
