"""Renames parameters or tools throughout a tool's entry, so that no old name is left behind."""

from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, unquote

from sandbox.core.names import ToolMentions, letters_of, with_parameter_names, words_of
from sandbox.core.schemas import BY_NAME, DEFINITIONS, SAME_OBJECT, Schema

_PROSE = {"description", "$comment"}
_EXAMPLES = {"examples", "example", "input_examples"}
_VALUES = {"const", "enum", "default", *_EXAMPLES}  # these hold arguments, and no schemas
_LISTS_OF_NAMES = {"required", "propertyOrdering"}
_DEPENDENCIES = {"dependentRequired", "dependentSchemas", "dependencies"}


def with_parameters_renamed(spec: dict[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    """A tool's entry with other names for parameters. `names` has the new ones by the old."""
    if not names:
        return spec

    def edit(key: str, value: Any) -> Any:
        if key == "$ref" and isinstance(value, str):
            return _with_pointer_renamed(value, names)
        if key in _PROSE and isinstance(value, str):
            return with_parameter_names(value, names)
        return value

    renamed = _rekeyed(with_edits(spec, edit), names)
    if "parameters" in spec:
        renamed["parameters"] = _rekeyed(renamed["parameters"], names)
    return renamed


def with_tools_renamed(schema: Schema, mentions: ToolMentions) -> Schema:
    """Libraries make titles and definitions from a tool's name, as in `get_orderArguments`."""
    if not mentions.may_be_in(str(schema)):
        return schema

    def edit(key: str, value: Any) -> Any:
        if key in DEFINITIONS and isinstance(value, dict):
            return {mentions.in_title(name): inner for name, inner in value.items()}
        if not isinstance(value, str):
            return value
        if key == "$ref":
            steps = value.split("/")
            for at, step in enumerate(steps[:-1]):
                if step in DEFINITIONS:
                    steps[at + 1] = mentions.in_title(steps[at + 1])
            return "/".join(steps)
        if key == "title":
            return mentions.in_title(value)
        return mentions.in_prose(value) if key in _PROSE else value

    return with_edits(schema, edit)


def with_edits(schema: Any, edit: Callable[[str, Any], Any]) -> Any:
    """Applies `edit` to each keyword and its value, at any depth."""
    if isinstance(schema, list):
        return [with_edits(inner, edit) for inner in schema]
    if not isinstance(schema, dict):
        return schema
    edited = {}
    for key, value in schema.items():
        if key in BY_NAME and isinstance(value, dict):  # a parameter may be called `title`
            value = {name: with_edits(inner, edit) for name, inner in value.items()}
        elif key not in _VALUES:
            value = with_edits(value, edit)
        edited[key] = edit(key, value)
    return edited


def _rekeyed(schema: Any, names: Mapping[str, str]) -> Any:
    """Renames the properties of the object that a schema describes, and of none inside it."""
    if isinstance(schema, list):
        return [_rekeyed(inner, names) for inner in schema]
    if isinstance(schema, str):  # in a list of names
        return names.get(schema, schema)
    if not isinstance(schema, dict):
        return schema
    rekeyed = dict(schema)
    for key, value in schema.items():
        if key == "properties" and isinstance(value, dict):
            retitled = {old: _retitled(inner, old, names) for old, inner in value.items()}
            rekeyed[key] = _with_keys(retitled, names)
        elif key in _DEPENDENCIES and isinstance(value, dict):
            needed = {old: _rekeyed(inner, names) for old, inner in value.items()}
            rekeyed[key] = _with_keys(needed, names)
        elif key in SAME_OBJECT or key in _LISTS_OF_NAMES:
            rekeyed[key] = _rekeyed(value, names)
        elif key in _VALUES:
            rekeyed[key] = _with_keys(value, names)
    return rekeyed


def _with_keys(value: Any, names: Mapping[str, str]) -> Any:
    """An object, or each of a list of them, with its keys renamed."""
    if isinstance(value, list):
        return [_with_keys(each, names) for each in value]
    if isinstance(value, dict):
        return {names.get(key, key): inner for key, inner in value.items()}
    return value


def _retitled(schema: Any, old: str, names: Mapping[str, str]) -> Any:
    """Pydantic gives `order_id` the title "Order Id"."""
    title = schema.get("title") if isinstance(schema, dict) else None
    if old not in names or not isinstance(title, str) or letters_of(title) != letters_of(old):
        return schema
    return {**schema, "title": " ".join(words_of(names[old])).title()}


def _with_pointer_renamed(pointer: str, names: Mapping[str, str]) -> str:
    prefix = "#/properties/"
    if not pointer.startswith(prefix):
        return pointer
    step, slash, rest = pointer.removeprefix(prefix).partition("/")
    old = unquote(step).replace("~1", "/").replace("~0", "~")
    return prefix + quote(names[old]) + slash + rest if old in names else pointer
