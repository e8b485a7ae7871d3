"""A call's arguments as the HTTP request that its OpenAPI operation asks for.

No value can lead the request to another path, or add a parameter or a header to it.
"""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote

import uritemplate

from sandbox.core.tool import CallError
from sandbox.formats.openapi import FORM, JSON, MULTIPART, Body, Operation, is_json

# OpenAPI's styles are those of URI templates (RFC 6570). Any other is a variant of `form`.
_OPERATORS = {"simple": "", "label": ".", "matrix": ";"}
_DELIMITERS = {"spaceDelimited": "%20", "pipeDelimited": "%7C"}
_IN_A_COOKIE = "!#$%&'()*+,/:<=>?@[]^`{|}"  # stay as they are, since few servers decode one
_HARMLESS_IN_A_QUERY = re.compile(r"%(2F|3A|3F|40|21|24|27|28|29|2A|2C)")


def request_of(operation: Operation, arguments: dict[str, Any]) -> dict[str, Any]:
    """The keyword arguments of httpx's `request`."""
    path, _, fixed_query = operation.path.partition("#")[0].partition("?")
    query = [fixed_query]
    cookies: list[str] = []
    headers = {}
    for argument, parameter in operation.parameters.items():
        name, place, value = parameter["name"], parameter["in"], arguments.get(argument)
        if "content" in parameter and value is not None:
            value = _written(value, next(iter(parameter["content"])))
        if place == "path":
            segment = _styled(name, value, {"style": "simple", **parameter})
            if not segment.strip("."):
                raise CallError("invalid_arguments")
            path = path.replace(f"{{{name}}}", segment)
        elif place == "header" and value is not None:
            headers[name] = unquote(_styled(name, value, {**parameter, "style": "simple"}))
        elif place == "query":
            query.append(_styled(name, value, parameter))
        elif place == "cookie":
            cookies.extend(filter(None, _styled(name, value, parameter).split("&")))
    if cookies:
        headers["Cookie"] = "; ".join(quote(unquote(pair), _IN_A_COOKIE) for pair in cookies)
    url = f"{path}?{'&'.join(filter(None, query))}".removesuffix("?")
    request = {"method": operation.method, "url": url, "headers": headers}
    if body := operation.body:
        fields = {key: value for key, value in arguments.items() if key not in operation.parameters}
        if body.argument in fields:
            _add_body(request, body, fields[body.argument])
        elif fields or body.is_required:
            _add_body(request, body, fields)
    return request


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _written(value: Any, media_type: str) -> str:
    return json.dumps(value, ensure_ascii=False) if is_json(media_type) else _text(value)


def _styled(name: str, value: Any, rules: dict[str, Any]) -> str:
    """A value as the `style`, `explode` and `allowReserved` of a parameter or a field have it."""
    if value is None:
        return ""
    style = rules.get("style", "form")
    if style == "deepObject":
        return "&".join(_bracketed(name, value))
    if isinstance(value, dict):  # as pairs, which keep their order
        value = [(key, _text(inner)) for key, inner in value.items() if inner is not None]
    elif isinstance(value, list):
        value = [_text(item) for item in value if item is not None]
    else:
        value = _text(value)
    variable = quote(name, safe="")
    star = "*" if rules.get("explode", style == "form") else ""
    template = f"{{{_OPERATORS.get(style, '?')}{variable}{star}}}"
    text = uritemplate.expand(template, {variable: value}).removeprefix("?")
    text = text.replace(",", _DELIMITERS.get(style, ","))
    if rules.get("allowReserved") and style not in _OPERATORS:
        text = _HARMLESS_IN_A_QUERY.sub(lambda found: unquote(found[0]), text)
    return text


def _bracketed(name: str, value: Any) -> Iterator[str]:
    """Pairs such as `filter[owner][id]=7`."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _bracketed(f"{name}[{key}]", inner)
    elif value is not None:
        yield _styled(name, value, {})


def _add_body(request: dict[str, Any], body: Body, value: Any) -> None:
    if body.media_type == MULTIPART and isinstance(value, dict):
        request["files"] = list(_parts(body, value))  # httpx adds the type, with its boundary
        return
    request["headers"]["Content-Type"] = body.media_type
    if body.media_type == FORM and isinstance(value, dict):
        pairs = (_form_field(name, inner, body) for name, inner in value.items())
        request["content"] = "&".join(filter(None, pairs))
    else:
        request["content"] = _written(value, body.media_type)


def _form_field(name: str, value: Any, body: Body) -> str:
    rules = body.encoding.get(name, {})
    has_a_style = not rules.keys().isdisjoint(("style", "explode", "allowReserved"))
    if isinstance(value, dict) and not has_a_style:
        value = _text(value)
    return _styled(name, value, rules)


def _parts(body: Body, fields: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """A part for each field, or for each item of a list. A file's content is the given text."""
    for name, value in fields.items():
        schema = body.schema.get("properties", {}).get(name, {})
        declared = body.encoding.get(name, {}).get("contentType", "").split(",")[0]
        for item in value if isinstance(value, list) else [value]:
            if item is not None:
                usual = JSON if isinstance(item, dict | list) else None
                media_type = declared if declared and "*" not in declared else usual
                file_name = name if _is_file(schema) else None
                yield name, (file_name, _text(item).encode(), media_type)


def _is_file(schema: Any) -> bool:
    if not isinstance(schema, dict):
        return False
    inner = [schema.get("items"), *schema.get("anyOf", ())]
    is_binary = schema.get("format") == "binary" or "contentMediaType" in schema
    return is_binary or any(map(_is_file, inner))
