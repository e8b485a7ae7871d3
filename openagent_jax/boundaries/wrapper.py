"""Wraps the function that calls a service, so that `openagent test` can make faults happen there.

Each call asks the proxy twice: whether the function is to run, and whether its result stands.
"""

import contextlib
import functools
import inspect
import json
import os
import threading
import traceback
import urllib.parse
from collections.abc import Awaitable, Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar, cast, overload

from openagent_jax.boundaries import clients
from openagent_jax.boundaries.clients import Reply
from openagent_jax.boundaries.plain import plain
from openagent_jax.errors import LostError

VARIABLE = "OPENAGENT_BOUNDARY_URL"  # which only `openagent test` sets
LOOPBACK = "127.0.0.1"
_TIMEOUT = 60  # seconds, for the proxy's answer
_OUTER: ContextVar[int | None] = ContextVar("outer_crossing", default=None)

Function = TypeVar("Function", bound=Callable[..., Any])
FailsWith = Callable[[int | None, str], Any]


@overload
def boundary(
    function: Function, /, *, key: str = "", reads: bool = False, fails: FailsWith | None = None
) -> Function: ...
@overload
def boundary(
    *, key: str = "", reads: bool = False, fails: FailsWith | None = None
) -> Callable[[Function], Function]: ...
def boundary(
    function: Callable[..., Any] | None = None,
    /,
    *,
    key: str = "",
    reads: bool = False,
    fails: FailsWith | None = None,
) -> Any:
    """Marks the function that calls a service. Outside `openagent test`, it is given back as it is.

    Under `openagent test`, faults happen here and writes are counted here, so the retries and the
    idempotency keys in the code round it are tested.

    `key` names the argument, field or header with the idempotency key, if its name does not say so.
    `reads` says that the function changes nothing, if its name or HTTP method does not.
    `fails` gets an error's status (None for a time-out) and text, and gives the exception to raise
    or the value to return. Without it, the function fails as its HTTP client would.
    """
    if function is None:
        return functools.partial(boundary, key=key, reads=reads, fails=fails)
    if not callable(function):
        raise TypeError(f"boundary wraps a function, and got a {type(function).__name__}")
    url = os.environ.get(VARIABLE)
    # Calling a generator does none of its work, so there is no moment at which it could fail.
    if not url or inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
        return function
    wrapped = _Wrapped(function, url, key, reads, fails)

    def call(*arguments: Any, **keywords: Any) -> Any:
        crossing = _Crossing(wrapped, arguments, keywords)
        if crossing.reply:
            return crossing.faulted()
        with crossing.running():
            result = function(*arguments, **keywords)
        return crossing.awaited(result) if inspect.iscoroutine(result) else crossing.ended(result)

    async def call_async(*arguments: Any, **keywords: Any) -> Any:
        crossing = _Crossing(wrapped, arguments, keywords)
        if crossing.reply:
            return crossing.faulted()
        with crossing.running():
            result = await function(*arguments, **keywords)
        return crossing.ended(result)

    return functools.wraps(function)(call_async if inspect.iscoroutinefunction(function) else call)


@dataclass(frozen=True)
class _Wrapped:
    function: Callable[..., Any]
    url: str
    key: str
    reads: bool
    fails: FailsWith | None

    @property
    def name(self) -> str:
        inner = getattr(self.function, "func", self.function)  # that of a `partial`
        return getattr(inner, "__qualname__", type(inner).__name__).rpartition("<locals>.")[2]

    def named(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
        """A call's arguments by their names, or by their positions if it fits no signature."""
        try:
            signature = inspect.signature(self.function)
            named = signature.bind(*arguments, **keywords).arguments
        except (TypeError, ValueError):
            return {**{str(at): value for at, value in enumerate(arguments)}, **keywords}
        for name, parameter in signature.parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                named |= named.pop(name, {})
        named.pop("self", None)
        return named

    def ask(self, step: str, **facts: Any) -> Any:
        """It blocks even in a coroutine: the proxy answers at once, and any event loop will do."""
        import http.client  # which is slow to import, and of no use outside a test

        url = urllib.parse.urlsplit(self.url)
        connection = http.client.HTTPConnection(LOOPBACK, url.port, timeout=_TIMEOUT)
        try:
            with contextlib.closing(connection):
                connection.request("POST", f"{url.path}/{step}", json.dumps(facts).encode())
                response = connection.getresponse()
                body = response.read()
        except (OSError, http.client.HTTPException) as error:
            raise LostError(f"{VARIABLE} is set, but its proxy does not answer") from error
        if response.status != 200:
            raise LostError(f"{VARIABLE} is set, but its proxy answers {response.status}")
        return json.loads(body)


class _Crossing:
    """One call of a wrapped function."""

    def __init__(
        self, wrapped: _Wrapped, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> None:
        self._wrapped = wrapped
        answer = wrapped.ask(
            "begin",
            function=wrapped.name,
            arguments=plain(wrapped.named(arguments, keywords)),
            key=wrapped.key,
            reads=wrapped.reads,
            stack=[frame.f_code.co_name for frame, _ in traceback.walk_stack(None)],
            thread=f"{os.getpid()}/{threading.get_ident()}",
            inside=_OUTER.get(),
        )
        self._id: int | None = answer["id"]  # None if it is made for no call of the agent's
        self._form: str = answer["form"]
        self.reply = Reply(*answer["reply"]) if answer["reply"] else None

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        token = _OUTER.set(self._id)
        try:
            yield
        except BaseException as error:  # also a cancelled task, after which nobody knows
            status = clients.status_of(getattr(error, "response", error))
            self._end(raised=True, status=status, text=f"{type(error).__name__}: {error}")
            raise
        finally:
            _OUTER.reset(token)

    async def awaited(self, coroutine: Awaitable[Any]) -> Any:
        """For a plain function that gives a coroutine, in whose place no value could stand."""
        with self.running():
            result = await coroutine
        return self.ended(result, is_awaited=True)

    def ended(self, result: Any, is_awaited: bool = False) -> Any:
        """Gives the function's result, unless a fault takes its place."""
        form = clients.form_of(result)
        status = clients.status_of(result)
        value = clients.body_of(result) if status else plain(result)
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        self._end(raised=False, status=status, text=text, form="" if is_awaited else form)
        return self.faulted() if self.reply else result

    def faulted(self) -> Any:
        reply = cast(Reply, self.reply)
        wrapped = self._wrapped
        if wrapped.fails and reply.is_error:
            outcome = wrapped.fails(reply.status, reply.text)
        else:
            outcome = clients.outcome_of(reply, wrapped.function, self._form)
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    def _end(self, **facts: Any) -> None:
        if self._id is not None and (reply := self._wrapped.ask("end", id=self._id, **facts)):
            self.reply = Reply(*reply)
