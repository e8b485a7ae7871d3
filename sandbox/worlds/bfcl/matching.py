"""Whether calls are among those that a single-turn task of BFCL allows.

A right call gives a list of allowed values for each parameter. An empty string in that list means
that the parameter may be left out. The tests hold this rule against BFCL's own checker.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

Allowed = Sequence[Any]
_OMITTED = ""
_TYPES: dict[str, type] = {
    "string": str,
    "any": str,
    "integer": int,
    "float": float,
    "boolean": bool,
    "array": list,
    "tuple": list,
    "dict": dict,
}


class MadeCall(NamedTuple):
    name: str
    arguments: Mapping[str, Any]


class RightCall(NamedTuple):
    name: str
    allowed: Mapping[str, Allowed]  # by parameter
    schema: Mapping[str, Any]  # as BFCL has it


def all_match(made: Sequence[MadeCall], right: Sequence[RightCall]) -> bool:
    """In any order. Each right call takes the first made one that fits it."""
    left = list(made)
    for wanted in right:
        at = next((at for at, call in enumerate(left) if _matches(call, wanted)), None)
        if at is None:
            return False
        del left[at]
    return not left


def _matches(call: MadeCall, right: RightCall) -> bool:
    given = call.arguments
    properties = right.schema["properties"]
    if call.name != right.name or not _has_right_keys(given, right.allowed):
        return False
    if not set(right.schema.get("required", ())) <= given.keys() <= properties.keys():
        return False
    return all(_is_allowed(given[key], properties[key], right.allowed[key]) for key in given)


def _has_right_keys(given: Mapping[str, Any], allowed: Mapping[str, Allowed]) -> bool:
    needed = {key for key, values in allowed.items() if _OMITTED not in values}
    return needed <= given.keys() <= allowed.keys()


def _is_allowed(value: Any, schema: Mapping[str, Any], allowed: Allowed) -> bool:
    declared = _TYPES.get(schema.get("type", ""))
    item_type = _TYPES.get(schema.get("items", {}).get("type", ""))
    if declared is float and type(value) is int:
        value = float(value)
    # An answer may have another type than its parameter, as where it names a variable.
    answered = _type_of(allowed)
    if type(value) not in (declared, answered):
        return False
    is_list = declared is list and isinstance(value, list)
    if is_list and not _has_right_items(value, item_type, allowed):
        return False
    if type(value) is not declared or answered not in (declared, None):
        return value in allowed
    if declared is dict:
        return any(_is_same_object(value, option) for option in allowed)
    if isinstance(value, list):
        options = [option for option in allowed if isinstance(option, list | str)]
        if item_type is dict:
            return any(_are_same_objects(value, option) for option in options)
        return _plain_items(value) in map(_plain_items, options)
    return _plain(value) in _plain_items(allowed)


def _type_of(allowed: Allowed) -> type | None:
    return next((type(value) for value in allowed if value != _OMITTED), None)


def _has_right_items(items: list[Any], item_type: type | None, allowed: Allowed) -> bool:
    return any(
        not isinstance(option, list)
        or all(type(item) in (item_type, _type_of(option)) for item in items)
        for option in allowed
    )


def _is_same_object(value: Any, option: Any) -> bool:
    """An allowed object has, in turn, a list of allowed values for each key."""
    if not (isinstance(value, dict) and isinstance(option, dict)):
        return False
    if not _has_right_keys(value, option):
        return False
    return all(_plain(value[key]) in _plain_items(option[key]) for key in value)


def _are_same_objects(values: list[Any], option: Allowed) -> bool:
    return len(values) == len(option) and all(map(_is_same_object, values, option))


def _plain(value: Any) -> Any:
    """Text is compared without its case, its spaces and most of its punctuation."""
    if not isinstance(value, str):
        return value
    return re.sub(r"[ ,./_*^-]", "", value.lower()).replace("'", '"')


def _plain_items(values: Allowed) -> list[Any]:
    return list(map(_plain, values))
