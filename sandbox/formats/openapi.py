"""The operations of an OpenAPI 3 file, as tools."""

import collections
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import url2pathname

from referencing import Registry, Resource
from referencing.exceptions import Unresolvable

from openagent_jax.errors import InputError
from openagent_jax.yaml_files import read_documents
from sandbox.core import schemas
from sandbox.core.tool import Spec
from sandbox.formats.files import MAX_CHARACTERS, open_text, read_text
from sandbox.formats.openapi_schemas import request_schema
from sandbox.formats.rows import MAX_NESTING, parse
from sandbox.formats.tool_names import accepted_names

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"
_MOST_VALUES = 100_000  # in one operation, with its references written out
_METHODS = ("get", "head", "post", "put", "patch", "delete")
_VERSION = re.compile(r"""(?:^|[{,])\s*["']?(openapi|swagger)["']?\s*:\s*["']?\d""", re.MULTILINE)
_PLACES = ("path", "query", "header", "cookie")
_IGNORED_HEADERS = ("accept", "content-type", "authorization")  # as the standard says


@dataclass(frozen=True)
class Body:
    media_type: str
    schema: schemas.Schema
    encoding: dict[str, Any]  # of a form's fields, by name
    is_required: bool
    argument: str | None  # that holds all of it; if None, each field is an argument


@dataclass(frozen=True)
class Operation:
    id: str  # its `operationId`, or else its method and path
    spec: Spec
    method: str
    path: str  # with slots, as in /orders/{id}
    parameters: dict[str, Any]  # OpenAPI's Parameter Objects, by the names of their arguments
    body: Body | None


def is_openapi(path: Path) -> bool:
    with open_text(path) as file:
        return bool(_VERSION.search(file.read(MAX_CHARACTERS)))


def is_json(media_type: str) -> bool:
    return re.search(r"[/+]json\s*(;|$)", media_type) is not None


def read_operations(path: Path) -> list[Operation]:
    @functools.cache
    def load(uri: str) -> Resource[Any]:
        file = Path(url2pathname(uri.removeprefix("file://"))).resolve()
        if not (uri.startswith("file://") and file.is_relative_to(path.parent.resolve())):
            raise InputError("only files in its own folder are read; bundle them into one")
        return Resource.opaque(_read_document(file))

    try:
        document = _read_document(path)
        if "openapi" not in document:
            raise ValueError("it has no `openapi` key; convert a Swagger 2 file to OpenAPI 3")
        uri = (path.parent.resolve() / path.name).as_uri()
        registry = Registry(retrieve=load).with_resource(uri, Resource.opaque(document))  # type: ignore[call-arg]
        return _operations(list(_entries(document, registry.resolver(uri))))
    except Unresolvable as error:
        why = getattr(error.__cause__, "__cause__", None) or "there is no such entry"
        raise InputError(f"{path}: cannot follow the reference {error.ref}: {why}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from error
    except (LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path} does not have the shape of OpenAPI 3: {error!r}") from error


def _read_document(path: Path) -> Any:
    text = read_text(path)
    if text.lstrip().startswith("{"):
        return parse(text)
    return next(iter(read_documents(path, text)), {})


def _entries(document: dict[str, Any], root: Any) -> Iterator[dict[str, Any]]:
    """Each Operation Object, with its method and path, and its inputs' references written out."""
    for route, item in document["paths"].items():
        if route.startswith("x-") or not item:
            continue
        resolver = root
        if "$ref" in item:
            resolved = root.lookup(item["$ref"])
            item, resolver = resolved.contents, resolved.resolver
        for method in _METHODS:
            if method in item:
                own = item[method] or {}
                parameters = [*(item.get("parameters") or ()), *(own.get("parameters") or ())]
                inputs = {"parameters": parameters, "requestBody": own.get("requestBody") or {}}
                inputs = _Expander().expanded(inputs, resolver)
                yield {**own, **inputs, "method": method, "path": route}


def _operations(entries: list[dict[str, Any]]) -> list[Operation]:
    uses = collections.Counter(entry.get("operationId") for entry in entries)
    ids = []
    for entry in entries:
        given = entry.get("operationId")  # FastAPI repeats it for each method of a route
        is_unique = given and uses[given] == 1
        ids.append(str(given) if is_unique else f"{entry['method']} {entry['path']}")
    names = accepted_names(ids)
    return [_operation(entry, each, names[each]) for entry, each in zip(entries, ids, strict=True)]


def _operation(entry: dict[str, Any], operation_id: str, name: str) -> Operation:
    parameters = _parameters(entry)
    body = _body(entry["requestBody"], parameters)
    described = {
        "name": name,
        "description": " ".join(filter(None, (entry.get("summary"), entry.get("description")))),
        "parameters": _arguments_schema(parameters, body),
        "annotations": {"readOnlyHint": entry["method"] in ("get", "head")},
    }
    spec = schemas.read_spec(described)
    return Operation(operation_id, spec, entry["method"], entry["path"], parameters, body)


def _parameters(entry: dict[str, Any]) -> dict[str, Any]:
    slots = [{"name": name, "in": "path"} for name in re.findall(r"{([^{}]+)}", entry["path"])]
    # The operation's own come last, and so replace those of its path.
    declared = {(str(each["name"]), each["in"]): each for each in (*slots, *entry["parameters"])}
    parameters: dict[str, Any] = {}
    for (name, place), parameter in declared.items():
        if place not in _PLACES:
            raise ValueError(f"the parameter {name} is in {place!r}, which is none of {_PLACES}")
        if place != "header" or name.lower() not in _IGNORED_HEADERS:
            argument = f"{name}_{place}" if name in parameters else name
            parameters[argument] = {**parameter, "name": name}
    return parameters


def _body(request_body: dict[str, Any], parameters: dict[str, Any]) -> Body | None:
    content = request_body.get("content")
    if not content:
        return None
    given = min(content, key=_preference)
    media = content[given] or {}
    schema = request_schema(media.get("schema") or {})
    media_type = given if is_json(given) else given.partition(";")[0].strip()
    if "*" in given:
        is_text = schema.get("type") == "string" and not is_json(given)
        media_type = "text/plain" if is_text else JSON
    is_structured = is_json(media_type) or media_type in (FORM, MULTIPART)
    if not is_structured and schema.get("type") != "string":
        schema = {"type": "string", "description": f"The request's body, as {media_type}."}
    fields = schema.get("properties", {})
    argument = "request_body" if "body" in parameters else "body"
    is_spread = fields and "anyOf" not in schema and parameters.keys().isdisjoint(fields)
    is_required = bool(request_body.get("required"))
    encoding = media.get("encoding") or {}
    return Body(media_type, schema, encoding, is_required, None if is_spread else argument)


def _preference(media_type: str) -> int:
    essence = media_type.partition(";")[0].strip()
    best_first = [essence == JSON, is_json(essence), essence == FORM, essence == MULTIPART, True]
    return best_first.index(True)


def _arguments_schema(parameters: dict[str, Any], body: Body | None) -> schemas.Schema:
    properties = {}
    required = []
    for argument, parameter in parameters.items():
        holder = next(iter(parameter.get("content", {}).values()), parameter)
        described = {key: parameter[key] for key in ("description",) if key in parameter}
        properties[argument] = {**request_schema(holder.get("schema") or {}), **described}
        if parameter.get("required") or parameter["in"] == "path":
            required.append(argument)
    schema = {"type": "object", "properties": properties, "required": required}
    if body and body.argument:
        properties[body.argument] = body.schema
        if body.is_required:
            required.append(body.argument)
    elif body:
        properties.update(body.schema["properties"])
        required.extend(name for name in body.schema.get("required", ()) if name in properties)
        if body.schema.get("additionalProperties", False) is not False:
            schema["additionalProperties"] = body.schema["additionalProperties"]
    return schema


class _Expander:
    """Writes references out. One that leads back to itself allows any value."""

    def __init__(self) -> None:
        self._values = 0
        self._targets: dict[int, Any] = {}  # by the id of a reference, since a look-up is slow

    def expanded(
        self, value: Any, resolver: Any, inside: tuple[int, ...] = (), depth: int = 0
    ) -> Any:
        self._values += 1
        if self._values > _MOST_VALUES or depth > MAX_NESTING:
            raise ValueError(
                f"an operation has over {_MOST_VALUES:,} values or {MAX_NESTING} levels"
            )
        if isinstance(value, list):
            return [self.expanded(item, resolver, inside, depth + 1) for item in value]
        if not isinstance(value, dict):
            return value
        found = {key: self.expanded(v, resolver, inside, depth + 1) for key, v in value.items()}
        if not isinstance(found.get("$ref"), str):
            return found
        reference = found.pop("$ref")
        if id(value) not in self._targets:
            self._targets[id(value)] = resolver.lookup(reference)
        target = self._targets[id(value)]
        if id(target.contents) in inside:
            return found
        inside = (*inside, id(target.contents))
        written = self.expanded(target.contents, target.resolver, inside, depth)
        if "properties" in found:  # a schema that adds to the one that it refers to
            return {"allOf": [written, found]}
        return {**written, **found} if found else written
