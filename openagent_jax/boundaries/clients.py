"""What a function would really raise or return for a fault, by the HTTP client that it uses.

A program's `except` names its own client's errors, so any other would test nothing.
"""

import importlib
import inspect
import io
import json
from collections.abc import Callable
from typing import Any, NamedTuple

_LIBRARIES = ("requests", "httpx", "httpx2", "aiohttp")
_URL = "http://service.invalid/"  # a response must have one
_FORMS: dict[type, str] = {dict: "dict", list: "list", str: "text", bytes: "bytes"}
# The forms of result in which a reply of ours can be given.
WRITABLE_FORMS = (*_FORMS.values(), "requests", "httpx", "httpx2")


class Reply(NamedTuple):
    """What the service is to have said."""

    status: int | None  # None if it timed out
    text: str
    is_error: bool = True  # which it may be with status 200


def _library_of(value: Any) -> str:
    """The client that a module, a class, a function or an object is from, or ""."""
    if inspect.ismodule(value):
        module = value.__name__
    else:
        owner = value if inspect.isclass(value) or inspect.isroutine(value) else type(value)
        module = getattr(owner, "__module__", None) or ""
    package = module.partition(".")[0]
    return package if package in _LIBRARIES else ""


def _names_in(function: Callable[..., Any]) -> tuple[str, ...]:
    return function.__code__.co_names if hasattr(function, "__code__") else ()


def _client_of(function: Callable[..., Any]) -> str:
    """The client that a function is from or names, or else one that its module has imported."""
    names = _names_in(function)
    if "urlopen" in names or getattr(function, "__module__", "") == "urllib.request":
        return "urllib"
    known = dict(getattr(function, "__globals__", {}))
    values = [function, *(known[name] for name in names if name in known), *known.values()]
    found = [_library_of(function), *(name for name in names if name in _LIBRARIES)]
    return next(filter(None, [*found, *map(_library_of, values)]), "")


def form_of(result: Any) -> str:
    """One of `WRITABLE_FORMS`, or "" for a result of any other type."""
    library = _library_of(result)
    if type(result).__name__ == "Response" and library in WRITABLE_FORMS:
        return library
    return _FORMS.get(type(result), "")


def status_of(result: Any) -> int | None:
    """That of a result which is a response."""
    status = getattr(result, "status_code", None) or getattr(result, "status", None)
    return status if isinstance(status, int) else None


def body_of(response: Any) -> str:
    """The text of a response, unless it is a stream, which is for the program to read."""
    content = getattr(response, "_content", None)  # `requests` and `httpx` both keep it there
    return content.decode(errors="replace") if isinstance(content, bytes) else ""


def outcome_of(reply: Reply, function: Callable[..., Any], form: str) -> Any:
    """An exception to raise, or a value to return. `form` is that of the function's results."""
    function = inspect.unwrap(getattr(function, "func", function))  # that of a `partial`
    client = form if form in _LIBRARIES else _client_of(function)
    if reply.status is None:
        return _timeout(client, reply.text)
    gives_any_response = form in _LIBRARIES and "raise_for_status" not in _names_in(function)
    if reply.status >= 400 and not gives_any_response:
        return _status_error(client, reply)
    if form in _LIBRARIES:
        return _response(client, reply)
    if form in ("dict", "list"):
        return _data(reply.text, form)
    return reply.text.encode() if form == "bytes" else reply.text


def _data(text: str, form: str) -> Any:
    try:
        value = json.loads(text)
    except ValueError:
        value = text.strip(" '")
    if form == "list":
        return value if isinstance(value, list | dict) else []
    return value if isinstance(value, dict) else {"message": value} if value else {}


def _timeout(client: str, text: str) -> Exception:
    if client == "requests":
        return importlib.import_module(client).ReadTimeout(text)
    if client.startswith("httpx"):
        httpx = importlib.import_module(client)
        return httpx.ReadTimeout(text, request=httpx.Request("POST", _URL))
    if client == "aiohttp":
        return importlib.import_module(client).ServerTimeoutError(text)
    return TimeoutError(text)


def _response(client: str, reply: Reply) -> Any:
    library = importlib.import_module(client)
    body = reply.text.encode()
    if client.startswith("httpx"):
        return library.Response(reply.status, content=body, request=library.Request("POST", _URL))
    response = library.Response()
    response.status_code = reply.status
    response.reason = reply.text  # which `raise_for_status` quotes
    response.url = _URL
    response.encoding = "utf-8"
    response.raw = io.BytesIO(body)
    return response


def _status_error(client: str, reply: Reply) -> Exception:
    """As from `raise_for_status`."""
    status, text, _ = reply
    if not client:
        return ConnectionError(text)
    if client == "urllib":
        body = io.BytesIO(text.encode())
        headers = importlib.import_module("http.client").HTTPMessage()
        return importlib.import_module("urllib.error").HTTPError(_URL, status, text, headers, body)
    library = importlib.import_module(client)
    if client == "aiohttp":
        request = library.RequestInfo(_URL, "POST", {}, _URL)
        return library.ClientResponseError(request, (), status=status, message=text, headers={})
    response = _response(client, reply)
    if client == "requests":
        return library.HTTPError(text, response=response)
    return library.HTTPStatusError(text, request=response.request, response=response)
