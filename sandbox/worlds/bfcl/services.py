"""Runs the simulated services of BFCL's multi-turn tasks, whose code is the user's copy."""

import copy
import functools
import importlib
import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from openagent_jax.errors import InputError
from sandbox.core.tool import Tool
from sandbox.formats.rows import read_rows
from sandbox.worlds.bfcl.files import INSTALL
from sandbox.worlds.bfcl.tasks import read_tools


class Library:
    """BFCL's services by their class names. `data` is the folder of its files."""

    def __init__(self, data: Path) -> None:
        self._data = data
        self._config = self._import("bfcl_eval.constants.executable_backend_config")
        self.tools = functools.cache(self._tools)
        self.service = functools.cache(self._service)

    def is_stateless(self, name: str) -> bool:
        return name in self._config.STATELESS_CLASSES

    def _tools(self, name: str) -> tuple[Tool, ...]:
        file = self._config.MULTI_TURN_FUNC_DOC_FILE_MAPPING[name]
        return read_tools(read_rows(self._data / "multi_turn_func_doc" / file, dict))

    def _service(self, name: str) -> type:
        return getattr(self._import(self._config.CLASS_FILE_PATH_MAPPING[name]), name)

    def _import(self, module: str) -> ModuleType:
        """A clone of BFCL has its code beside its data."""
        clone = str(self._data.resolve().parent.parent)
        before = list(sys.path)
        sys.path.append(clone)
        try:
            return importlib.import_module(module)
        except ImportError as error:
            raise InputError(
                f"multi-turn tasks run BFCL's code ({error}); run: {INSTALL}"
            ) from error
        finally:
            sys.path[:] = before


class Services:
    """The services of one task, each in a state of its own."""

    def __init__(self, library: Library, states: Mapping[str, Any], long_context: bool) -> None:
        self._instances = []
        for name, state in states.items():
            instance = library.service(name)()
            if not library.is_stateless(name):
                instance._load_scenario(copy.deepcopy(state), long_context=long_context)
            self._instances.append(instance)

    def call(self, name: str, positional: Sequence[Any], keywords: Mapping[str, Any]) -> str:
        """The reply, as text. What a service raises is a reply too."""
        owner = next(each for each in reversed(self._instances) if hasattr(each, name))
        try:  # a service may keep an argument, and change it later
            result = getattr(owner, name)(*copy.deepcopy(positional), **copy.deepcopy(keywords))
        except Exception as error:
            return f"Error: {error}"
        return json.dumps(result, default=str) if isinstance(result, dict) else str(result)

    def state(self) -> list[dict[str, Any]]:
        """The public attributes of each service."""
        return [
            {key: value for key, value in vars(instance).items() if not key.startswith("_")}
            for instance in self._instances
        ]
