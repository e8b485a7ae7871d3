"""The tools of a log's rows: as a row lists them, as the user gives them, or as its calls imply."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from openagent_jax.errors import InputError
from sandbox.core.conversation import Conversation, Exchange
from sandbox.core.tool import Spec
from sandbox.formats.chat_rows import lists_tools, read_specs
from sandbox.formats.files import is_parquet
from sandbox.formats.logs.spans import UNLOGGED
from sandbox.formats.openapi import is_openapi, read_operations
from sandbox.formats.rows import read_rows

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


def read_tools(path: Path) -> tuple[Spec, ...]:
    """From a file of schemas: an array, one a line, an object with `tools`, or OpenAPI."""
    if not is_parquet(path) and is_openapi(path):
        return tuple(operation.spec for operation in read_operations(path))

    def read(row: Any) -> tuple[Spec, ...]:
        return read_specs(row["tools"] if lists_tools(row) and "name" not in row else row)

    specs = {spec["name"]: spec for row in read_rows(path, read) for spec in row}
    if not specs:
        raise InputError(f"{path} holds no tool")
    return tuple(specs.values())


class LogTools:
    """It observes every row, and can then complete each. A bare row lists no tools at all."""

    def __init__(self, given: Sequence[Spec]) -> None:
        self._given = {spec["name"]: spec for spec in given}
        self.inferred: dict[str, Spec] = {}
        self._types: dict[tuple[str, str], set[str]] = {}  # by tool and parameter

    def observe(self, row: Conversation, is_bare: bool) -> None:
        unlogged = {spec["name"] for spec in row.tools if spec["parameters"] == UNLOGGED}
        for _, call in row.calls():
            if (is_bare and not self._given) or call.name in unlogged - self._given.keys():
                self._infer(call)

    def _infer(self, call: Exchange) -> None:
        """Widens a tool's schema, so that this call fits it too."""
        first = {"type": "object", "properties": {}, "required": list(call.arguments)}
        spec = {"name": call.name, "description": "", "parameters": first}
        schema = self.inferred.setdefault(call.name, spec)["parameters"]
        schema["required"] = [key for key in schema["required"] if key in call.arguments]
        for key, value in call.arguments.items():
            types = self._types.setdefault((call.name, key), set())
            types.add(_JSON_TYPES[type(value)])
            if "number" in types:
                types.discard("integer")
            schema["properties"][key] = {"type": min(types)} if len(types) == 1 else {}
        if len(self.inferred) > _MOST_INFERRED:
            raise InputError(f"rows without `tools` call over {_MOST_INFERRED} tools; list them")

    def of(self, row: Conversation, is_bare: bool) -> tuple[Spec, ...]:
        if is_bare:
            inferred = (self.inferred[name] for name in sorted(self.inferred))
            return tuple(self._given.values() or inferred)
        tools = {spec["name"]: self._with_schema(spec) for spec in row.tools}
        for _, call in row.calls():
            if call.name in self._given:
                tools.setdefault(call.name, self._given[call.name])
        return tuple(tools.values())

    def _with_schema(self, spec: Spec) -> Spec:
        if spec["parameters"] != UNLOGGED:
            return spec
        uncalled = {"parameters": {"type": "object", "properties": {}}}
        schema = self.inferred.get(spec["name"], uncalled)["parameters"]
        return self._given.get(spec["name"], {**spec, "parameters": schema})
