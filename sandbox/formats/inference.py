"""Schemas for tools that a log calls and does not define."""

from openagent_jax.errors import InputError
from sandbox.core.conversation import Exchange
from sandbox.core.tool import Spec

_JSON_TYPES: dict[type, str] = {
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    list: "array",
    dict: "object",
    type(None): "null",
}
_MOST_INFERRED = 256


class Inference:
    """Finds the simplest schemas that all the calls fit."""

    def __init__(self) -> None:
        self._types: dict[str, dict[str, set[str]]] = {}  # by tool and parameter
        self._required: dict[str, set[str]] = {}

    def add(self, call: Exchange) -> None:
        required = self._required.setdefault(call.name, set(call.arguments))
        required.intersection_update(call.arguments)
        types = self._types.setdefault(call.name, {})
        for key, value in call.arguments.items():
            types.setdefault(key, set()).add(_JSON_TYPES[type(value)])
        if len(self._types) > _MOST_INFERRED:
            raise InputError(f"rows without `tools` call over {_MOST_INFERRED} tools; list them")

    def specs(self) -> tuple[Spec, ...]:
        return tuple(map(self._spec, sorted(self._types)))

    def _spec(self, name: str) -> Spec:
        properties = {key: _schema_of(types) for key, types in self._types[name].items()}
        required = [key for key in properties if key in self._required[name]]
        schema = {"type": "object", "properties": properties, "required": required}
        return {"name": name, "description": "", "parameters": schema}


def _schema_of(types: set[str]) -> dict[str, str]:
    if "number" in types:
        types = types - {"integer"}
    return {"type": min(types)} if len(types) == 1 else {}
