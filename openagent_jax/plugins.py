"""Users' own functions, named as `path/to/file.py:function`."""

import contextlib
import hashlib
import importlib.machinery
import importlib.util
import inspect
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from openagent_jax import in_memory
from openagent_jax.awaiting import Blocking
from openagent_jax.errors import InputError, missing_path, unknown

_MODULES: dict[tuple[Path, str], ModuleType] = {}


def cause(error: BaseException) -> str:
    """What a user's function raised, and where. Call it where the error is caught."""
    _, *frames = traceback.extract_tb(error.__traceback__)
    frames = [frame for frame in frames if frame.filename != inspect.getfile(Blocking)]
    theirs = frames and not isinstance(error, SyntaxError)
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if theirs else ""
    return f"{type(error).__name__}: {error}{place}"


def _parts(reference: str, what: str, folder: Path) -> tuple[Path, str]:
    file, _, name = reference.rpartition(":")
    if not file.endswith(".py"):
        raise InputError(f"the {what} {reference!r} is not of the form path/to/file.py:function")
    path = folder / Path(file).expanduser()
    if not path.is_file():
        raise missing_path(f"the {what} file", path)
    return path, name


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def fingerprint(reference: str, what: str, folder: Path = Path()) -> str:
    """A hash of the function's own file, not of what that imports."""
    if function := in_memory.get(reference):
        return in_memory.fingerprint(function)
    return digest(_parts(reference, what, folder)[0])


def _module(path: Path) -> ModuleType:
    """Loads a file. It runs once, also if a neighbour imports it, so all share its state."""
    file = path.resolve()
    if (key := (file, digest(path))) in _MODULES:
        return _MODULES[key]
    sys.path.append(str(file.parent))  # its neighbours import, but hide nothing of ours
    found = importlib.machinery.PathFinder.find_spec(path.stem)
    imported = getattr(sys.modules.get(path.stem), "__file__", None)
    if imported == str(file) and all(known != file for known, _ in _MODULES):
        return _MODULES.setdefault(key, sys.modules[path.stem])
    plain = found and found.origin == str(file) and path.stem not in sys.modules
    spec = importlib.util.spec_from_file_location(
        path.stem if plain else f"openagent_user_{len(_MODULES)}", file
    )
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        del sys.modules[spec.name]
        raise InputError(f"{path} could not be loaded: {cause(error)}") from error
    return _MODULES.setdefault(key, module)


def load_function(
    reference: str,
    what: str,
    folder: Path = Path(),
    unwrap: Callable[[Any], Any] = lambda value: value,
) -> Callable[..., Any]:
    """Loads `path/to/file.py:function`. A relative path starts from `folder`.

    `unwrap` gives the function for an object that a decorator has put in its place.
    """
    if function := in_memory.get(reference):
        return function
    path, name = _parts(reference, what, folder)
    defined = vars(_module(path))
    if callable(function := unwrap(defined.get(name))):
        return function
    functions = [key for key, value in defined.items() if callable(value)]
    if not functions:
        raise InputError(f"{path} defines no function")
    raise unknown("function", name, functions)


def load_callback(reference: str, what: str, *parameters: str) -> Callable[..., Any]:
    """A function that we call with these positional parameters, and wait for if it is `async`."""
    function = load_function(reference, what)
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError as error:
        wanted = ", ".join(parameters)
        raise InputError(f"the {what} {reference} must take ({wanted}): {error}") from error
    return Blocking(function)
