"""The operations of an OpenAPI 3 file, as tools."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from openagent_jax.errors import InputError
from sandbox.core import schemas
from sandbox.core.tool import Spec
from sandbox.formats.files import open_text
from sandbox.formats.rows import MAX_NESTING, parse

MAX_CHARACTERS = 20_000_000
_MOST_VALUES = 100_000  # in one operation, with its references written out
_METHODS = ("get", "head", "post", "put", "patch", "delete")
_VERSION = re.compile(r"""(?:^|[{,])\s*["']?(openapi|swagger)["']?\s*:\s*["']?\d""", re.MULTILINE)
_FORM = "application/x-www-form-urlencoded"
_WHOLE_BODY = "body"  # the parameter for a body that is no object


class _Loader(yaml.SafeLoader):
    """OpenAPI is YAML 1.2, in which `NO` and `on` are text."""

    def construct_yaml_bool(self, node: Any) -> Any:
        return {"true": True, "false": False}.get(node.value.lower(), node.value)


_Loader.add_constructor("tag:yaml.org,2002:bool", _Loader.construct_yaml_bool)


@dataclass(frozen=True)
class Operation:
    spec: Spec
    method: str
    path: str  # with slots, as in /orders/{id}
    places: dict[str, str]  # of each parameter: path, query, header, form, field (of JSON) or body


def is_openapi(path: Path) -> bool:
    with open_text(path) as file:
        return bool(_VERSION.search(file.read(MAX_CHARACTERS)))


def read_operations(path: Path) -> list[Operation]:
    with open_text(path) as file:
        text = file.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path} has more than {MAX_CHARACTERS:,} characters")
    try:
        document = parse(text) if text.lstrip().startswith("{") else yaml.load(text, _Loader)
        if "openapi" not in document:
            raise ValueError("it has no `openapi` key; convert a Swagger 2 file to OpenAPI 3")
        operations = list(_operations(document))
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from error
    except (LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path} does not have the shape of OpenAPI 3: {error!r}") from error
    names = [operation.spec["name"] for operation in operations]
    if len(set(names)) < len(names):
        raise InputError(f"{path}: two operations have one name; give each an `operationId`")
    return operations


def _operations(document: dict[str, Any]) -> Iterator[Operation]:
    for route, item in document["paths"].items():
        if "$ref" in item:
            item = _Expander(document).target(item["$ref"])
        for method in _METHODS:
            if method not in item:
                continue
            own = item[method]
            parameters = [*item.get("parameters", ()), *own.get("parameters", ())]
            inputs = _Expander(document).expanded([parameters, own.get("requestBody", {})])
            schema, places = _schema(*inputs)
            name = own.get("operationId") or f"{method} {route}"
            description = " ".join(filter(None, (own.get("summary"), own.get("description"))))
            entry = {
                "name": re.sub(r"[^\w-]+", "_", name, flags=re.ASCII).strip("_")[:64],
                "description": description,
                "parameters": schema,
                "annotations": {"readOnlyHint": method in ("get", "head")},
            }
            yield Operation(schemas.read_spec(entry), method, route, places)


def _schema(parameters: list[Any], body: Any) -> tuple[dict[str, Any], dict[str, str]]:
    """One schema for an operation's parameters and its body, and the place of each."""
    properties = {}
    places = {}
    required = []
    for parameter in parameters:
        name = parameter["name"]
        if parameter["in"] == "cookie":
            continue
        described = {key: parameter[key] for key in ("description",) if key in parameter}
        properties[name] = {**parameter.get("schema", {}), **described}
        places[name] = parameter["in"]
        if parameter.get("required"):
            required.append(name)
    media = body.get("content", {})
    kind = next((kind for kind in media if "json" in kind), _FORM)
    content = media.get(kind, {}).get("schema")
    fields = (content or {}).get("properties", {})
    if fields and properties.keys().isdisjoint(fields):
        properties.update(fields)
        places.update(dict.fromkeys(fields, "form" if kind == _FORM else "field"))
        required.extend(content.get("required", ()))
    elif content is not None:
        properties[_WHOLE_BODY] = content
        places[_WHOLE_BODY] = "body"
        if body.get("required"):
            required.append(_WHOLE_BODY)
    required = list(dict.fromkeys(required))
    return {"type": "object", "properties": properties, "required": required}, places


class _Expander:
    """Writes references out. One that leads back to itself allows any value."""

    def __init__(self, document: dict[str, Any]) -> None:
        self._document = document
        self._values = 0

    def expanded(self, value: Any, inside: tuple[str, ...] = (), depth: int = 0) -> Any:
        self._values += 1
        if self._values > _MOST_VALUES or depth > MAX_NESTING:
            raise ValueError(
                f"an operation has over {_MOST_VALUES:,} values or {MAX_NESTING} levels"
            )
        if isinstance(value, list):
            return [self.expanded(item, inside, depth + 1) for item in value]
        if not isinstance(value, dict):
            return value if isinstance(value, str | int | float | None) else str(value)  # a date
        if not isinstance(reference := value.get("$ref"), str):
            return {str(key): self.expanded(v, inside, depth + 1) for key, v in value.items()}
        if reference in inside:
            return {}
        return self.expanded(self.target(reference), (*inside, reference), depth)

    def target(self, reference: str) -> Any:
        if not reference.startswith("#/"):
            raise ValueError(f"{reference} is in another file; bundle them into one")
        found = self._document
        for key in reference.split("/")[1:]:
            found = found[key.replace("~1", "/").replace("~0", "~")]
        return found
