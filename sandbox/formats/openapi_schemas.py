"""OpenAPI's dialect of schemas, as the JSON Schema of what a request may hold.

Where the two differ, more is allowed here: the service has the last word on a call.
"""

from typing import Any

from sandbox.core.schemas import Schema

_NOT_FOR_A_MODEL = ("nullable", "readOnly", "writeOnly", "discriminator", "xml", "externalDocs")
_INNER = ("items", "prefixItems", "additionalProperties", "anyOf")
_BOUNDS = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}


def request_schema(given: Any) -> Any:
    """Converts a schema whose references are written out, or a list of them."""
    if isinstance(given, list):
        return list(map(request_schema, given))
    if not isinstance(given, dict):
        return given
    schema = _merged(given)
    if "oneOf" in schema:  # branches overlap where only a discriminator tells them apart
        schema["anyOf"] = schema.pop("oneOf")
    for key in _INNER:
        if key in schema:
            schema[key] = request_schema(schema[key])
    if "properties" in schema:
        schema.update(_writable(schema))
    for exclusive, bound in _BOUNDS.items():  # a flag in 3.0, and a number since
        if isinstance(schema.get(exclusive), bool) and schema.pop(exclusive) and bound in schema:
            schema[exclusive] = schema.pop(bound)
    if schema.get("nullable"):
        schema.update(_with_null(schema))
    return {
        key: value
        for key, value in schema.items()
        if key not in _NOT_FOR_A_MODEL and not key.startswith("x-")
    }


def _merged(schema: Any) -> Schema:
    """One schema in place of those under `allOf`."""
    if not isinstance(schema, dict):
        return {}
    own = {key: value for key, value in schema.items() if key != "allOf"}
    merged: Schema = {}
    properties: Schema = {}
    required = []
    for part in (*map(_merged, schema.get("allOf", ())), own):
        merged.update(part)
        if isinstance(merged.pop("required", None), list):
            required.extend(part["required"])
        for name, inner in (merged.pop("properties", None) or {}).items():
            properties[name] = {"allOf": [properties[name], inner]} if name in properties else inner
    if properties:
        merged["properties"] = properties
    if required:
        merged["required"] = list(dict.fromkeys(required))
    return merged


def _writable(schema: Schema) -> Schema:
    """The properties, and the required ones, without those that only replies hold."""
    given = schema["properties"]
    read_only = {name for name, inner in given.items() if _merged(inner).get("readOnly")}
    kept = [name for name in given if name not in read_only]
    changes: Schema = {"properties": {name: request_schema(given[name]) for name in kept}}
    if "required" in schema:
        changes["required"] = [name for name in schema["required"] if name not in read_only]
    return changes


def _with_null(schema: Schema) -> Schema:
    changes = {}
    for key, null in {"type": "null", "enum": None, "anyOf": {"type": "null"}}.items():
        if key in schema:
            choices = schema[key] if isinstance(schema[key], list) else [schema[key]]
            changes[key] = choices if null in choices else [*choices, null]
    return changes
