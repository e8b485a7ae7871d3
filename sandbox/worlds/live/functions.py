"""Python functions as tools. Their signatures and docstrings are what the agent is told."""

import functools
import inspect
import json
import typing
from collections.abc import Callable, Mapping
from typing import Any

import pydantic
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import to_jsonable_python

from openagent_jax.configuration import invalid
from openagent_jax.errors import InputError
from openagent_jax.excerpts import start_of
from sandbox.core import schemas
from sandbox.core.tool import CallError, Spec
from sandbox.worlds.live.decorated import FrameworkTool
from sandbox.worlds.live.worker import RaisedError, Worker

STATE = "state"  # in a world with a `reset`, gets what that returned, and the agent never sees it


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _parameters(
    name: str, function: Callable[..., Any], hidden: str | None
) -> type[pydantic.BaseModel]:
    """A function's parameters as a model. Fields go by alias, since a model reserves some names."""
    hints = typing.get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {}
    for at, (key, parameter) in enumerate(inspect.signature(function).parameters.items()):
        if key != hidden and parameter.kind not in (
            parameter.VAR_POSITIONAL,
            parameter.VAR_KEYWORD,
        ):
            default = ... if parameter.default is parameter.empty else parameter.default
            kind = typing.Annotated[hints.get(key, Any), pydantic.Field(alias=key)]  # type: ignore[valid-type]
            fields[f"field{at}"] = (kind, default)
    return pydantic.create_model(name, **fields)


def _as_plain(value: Any) -> Any:
    """The whole content of a value that is no JSON type. Its `str` might leave items out."""
    if hasattr(value, "to_dict") and hasattr(value, "columns"):  # a data frame
        return value.to_dict("records")
    if hasattr(value, "tolist"):  # an array, or one of its numbers
        return value.tolist()
    if hasattr(value, "keys") and hasattr(value, "__getitem__"):  # such as a database's row
        return dict(value)
    return str(value)


def _as_text(value: Any) -> str:
    convert = functools.partial(to_jsonable_python, inf_nan_mode="null", fallback=_as_plain)
    try:
        plain = convert(value)
    except UnicodeDecodeError:  # it holds bytes that are no text
        plain = convert(value, bytes_mode="base64")
    return plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)


class Functions:
    """Implements `Toolbox`."""

    def __init__(
        self, functions: Mapping[str, Callable[..., Any]], worker: Worker, has_state: bool
    ) -> None:
        self._hidden = STATE if has_state else None
        self._functions = functions
        self._worker = worker
        self._models = {}
        self.specs: list[Spec] = []
        for name, function in functions.items():
            if isinstance(function, FrameworkTool):
                self.specs.append(schemas.read_spec({**function.spec, "name": name}))
                continue
            try:
                model = self._models[name] = _parameters(name, function, self._hidden)
                schema = model.model_json_schema(schema_generator=_Untitled)
            except (pydantic.PydanticUserError, NameError, TypeError, ValueError) as error:
                why = start_of(str(error).splitlines()[0], 200)
                raise InputError(f"the parameters of {name} have no JSON schema: {why}") from error
            del schema["title"]
            entry = {"name": name, "description": inspect.getdoc(function), "parameters": schema}
            self.specs.append(schemas.read_spec(entry))

    def call(self, name: str, arguments: dict[str, Any], state: Any) -> str:
        function = self._functions[name]
        try:
            given = self._typed(name, arguments) if name in self._models else arguments
            if self._hidden in inspect.signature(function).parameters:
                given[STATE] = state
            value = self._worker.run(name, function, **given)
            return self._worker.run(name, _as_text, value=value)  # a generator runs only now
        except pydantic.ValidationError as error:
            raise CallError(invalid(error)) from error
        except RaisedError as error:
            raise CallError(error.args[0]) from error

    def _typed(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """The arguments as the types that the function's hints name."""
        model = self._models[name]
        typed = model.model_validate(arguments)
        return {str(f.alias): getattr(typed, key) for key, f in model.model_fields.items()}

    def close(self) -> None:
        """The worker is the world's."""
