"""Tools' JSON schemas: made regular as users give them, and checked against."""

import functools
import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import referencing
from jsonschema import Draft202012Validator, SchemaError
from referencing.exceptions import Unresolvable

Schema = dict[str, Any]
# Python's names for types, which some published schemas use.
_TYPES = {
    "dict": "object",
    "float": "number",
    "int": "integer",
    "str": "string",
    "bool": "boolean",
    "list": "array",
    "tuple": "array",
}
_INNER = ("items", "additionalProperties", "anyOf", "oneOf", "allOf", "prefixItems")
_OPEN = {"$ref", "patternProperties", "propertyNames"}  # they speak of names that are not listed
_DEPENDENT = {"dependentSchemas", "dependencies"}
# Keywords whose schemas apply to the very object that their parent does.
SAME_OBJECT = {"anyOf", "oneOf", "allOf", "not", "if", "then", "else", *_DEPENDENT}
DEFINITIONS = {"$defs", "definitions"}
# Keywords whose schemas stand under names.
BY_NAME = {"properties", "patternProperties", *_DEPENDENT, *DEFINITIONS}


def _regular(schema: Any) -> Any:
    if isinstance(schema, list):
        return list(map(_regular, schema))
    if not isinstance(schema, dict):
        return schema
    found = {key: _regular(value) if key in _INNER else value for key, value in schema.items()}
    for key in ("properties", "$defs"):
        if isinstance(found.get(key), dict):
            found[key] = {name: _regular(inner) for name, inner in found[key].items()}
    if found.get("type") == "any":
        del found["type"]
    elif isinstance(found.get("type"), str):
        found["type"] = _TYPES.get(found["type"], found["type"])
    return found


def read_spec(entry: Any) -> dict[str, Any]:
    """A tool in OpenAI's, Anthropic's or MCP's form. Raises `ValueError` for any other."""
    spec = entry.get("function", entry) if isinstance(entry, dict) else None
    if not isinstance(spec, dict) or not isinstance(spec.get("name"), str) or not spec["name"]:
        raise ValueError("a tool has no name")
    keys = ("parameters", "input_schema", "inputSchema")
    schema = _regular(next((spec[key] for key in keys if spec.get(key)), {}))
    description = spec.get("description") or ""
    if not (
        isinstance(schema, dict)
        and isinstance(description, str)
        and isinstance(schema.get("properties", {}), dict)
        and isinstance(required := schema.get("required") or [], list)
        and all(isinstance(name, str) for name in required)
    ):
        raise ValueError(f"the tool {spec['name']} needs a text description and a JSON schema")
    if "properties" not in schema and is_flat(schema):
        schema = {"type": "object", "properties": {}, **schema}
    rest = {key: value for key, value in spec.items() if key not in (*keys, "type", "description")}
    return {"name": spec["name"], "description": description, "parameters": schema, **rest}


def hinted_as_reading(spec: Mapping[str, Any]) -> bool:
    """Whether MCP's annotation says that the tool changes nothing."""
    hints = spec.get("annotations")
    return isinstance(hints, dict) and hints.get("readOnlyHint") is True


def _branches(schema: Schema) -> Iterator[Schema]:
    """The schemas inside this one that speak of the same object, as those of `anyOf` do."""
    for key, value in schema.items():
        for inner in _subschemas(key, value) if key in SAME_OBJECT else ():
            yield inner
            yield from _branches(inner)


def _subschemas(key: str, value: Any) -> list[Schema]:
    """The schemas that stand right under a keyword."""
    if key in BY_NAME and isinstance(value, dict):
        value = list(value.values())
    return [each for each in (value if isinstance(value, list) else [value]) if type(each) is dict]


def is_flat(schema: Schema) -> bool:
    """Whether its own `properties` list all of its parameters."""
    listed = list(schema.get("properties", ()))
    for branch in _branches(schema):
        named = (branch.get("properties"), branch.get("required"))
        names = (name for each in named if isinstance(each, dict | list) for name in each)
        if _OPEN & branch.keys() or any(name not in listed for name in names):
            return False
    return _OPEN.isdisjoint(schema)


def renamable(schema: Schema) -> list[str]:
    """The parameters that may be renamed. A recursive schema has them inside its values too."""
    is_recursive = '"$ref": "#"' in json.dumps(schema)
    return list(schema["properties"]) if is_flat(schema) and not is_recursive else []


@functools.lru_cache(maxsize=1024)
def checker(text: str) -> Callable[[dict[str, Any]], bool]:
    """Makes the check of arguments against a schema, in which unlisted arguments are wrong.

    Each is built once, since that costs far more than using it.
    """
    schema = json.loads(text)
    if is_flat(schema):
        schema.setdefault("additionalProperties", False)
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError:  # hosted models accept many such schemas; their names can still be checked
        names = dict.fromkeys(schema.get("properties", ()), True)
        required = list(dict.fromkeys(schema.get("required") or ()))
        schema = {"properties": names, "required": required, "additionalProperties": False}
    # With a registry of its own, it never fetches a schema's references from the network.
    validator = Draft202012Validator(schema, registry=referencing.Registry())

    def is_valid(arguments: dict[str, Any]) -> bool:
        try:
            return validator.is_valid(arguments)
        except (Unresolvable, RecursionError):  # the schema's fault, so the tool is left to judge
            return True

    return is_valid
