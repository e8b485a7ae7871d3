"""Functions and worlds that a program passes to the Python API, under names that settings hold.

Settings are text, so that they can be stored. While a call to the API lasts, a name such as
`<python>.py:my_shift` stands for the object that was passed, as a file's name would.
"""

import contextlib
import functools
import hashlib
import inspect
import re
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

from openagent_jax.errors import InputError

FILE = "<python>.py"
WORLD = "<python>"
_OBJECTS: ContextVar[dict[str, Any] | None] = ContextVar("in_memory", default=None)


@contextlib.contextmanager
def scope() -> Iterator[None]:
    """What is added inside is forgotten afterwards."""
    token = _OBJECTS.set({})
    try:
        yield
    finally:
        _OBJECTS.reset(token)


def add(name: str, value: Any) -> str:
    objects = _OBJECTS.get()
    assert objects is not None, "objects are passed only inside a scope"
    if objects.setdefault(name, value) != value:
        raise InputError(f"two functions are called {name.rpartition(':')[2]}; rename one")
    return name


def add_function(function: Callable[..., Any], role: str = "") -> str:
    """Gives the function's reference. Functions in different roles may have the same name."""
    return add(f"{role}{FILE}:{name_of(function)}", function)


def get(name: str) -> Any:
    """The object that was passed under this name, or None."""
    return (_OBJECTS.get() or {}).get(name)


def name_of(function: Callable[..., Any]) -> str:
    return re.sub(r"\W", "", getattr(_inner(function), "__name__", type(function).__name__))


def fingerprint(function: Callable[..., Any]) -> str:
    """A hash of the function's own code, and not of what that calls or refers to."""
    inner = _inner(function)
    code = getattr(inner if inspect.isroutine(inner) else type(inner).__call__, "__code__", None)
    described: list[object] = [name_of(function)]
    if code:
        texts = [each for each in code.co_consts if isinstance(each, str | int | float)]
        described += [code.co_code, code.co_names, texts]
    return hashlib.sha256(repr(described).encode()).hexdigest()[:16]


def _inner(function: Callable[..., Any]) -> Callable[..., Any]:
    return function.func if isinstance(function, functools.partial) else function
