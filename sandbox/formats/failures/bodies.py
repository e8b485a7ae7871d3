"""Tells an error's JSON body from a record that has a status or an error among its fields."""

import re
from typing import Any

from sandbox.core.conversation import Exchange
from sandbox.core.replies import parsed
from sandbox.formats.failures.texts import GRPC_CODES, is_error_text

# Keys are compared in lower case, and without underscores.
_ERRORS = ("error", "err", "exception", "errormessage", "errormsg", "errorcode", "errcode", "errno")
_FLAGS = ("success", "ok", "succeeded")
_CODES = ("status", "statuscode", "httpstatus", "code")
_STATES = ("status", "state", "conclusion", "level", "severity")
_MESSAGES = ("message", "msg", "detail", "details", "reason", "description", "errmsg", "title")
_PAYLOADS = ("result", "data", "content", "text", "output", "response", "body")
_TIMES = ("timestamp", "time", "date", "createdat", "lastseen")
_ASIDES = re.compile(
    r"err\w+|type|jsonrpc|instance|path|headers|extensions|meta|hint|tool|timestamp|statustext"
    r"|(request|trace|correlation)id|retry\w*|doc\w*url|stack\w*|traceback"
)
_ENVELOPE = {*_ERRORS, *_FLAGS, *_CODES, *_MESSAGES}
_FAILED = ("error", "fail", "failed", "failure", "timeout")
_FALSE = (False, "false")
_NO_ERROR = ("", "0", "ok", "none", "null", "success", "no error")
_ERROR_CODE = re.compile(rf"[45]\d\d|-32\d\d\d|{GRPC_CODES}")  # HTTP's, JSON-RPC's and gRPC's
_ASKS_STATE = re.compile("status|state", re.IGNORECASE)  # in the name of a tool
_RECORD_SIZE = 3  # so many fields of its own make a record of what does not open as an error


def is_error_reply(reply: Any, call: Exchange) -> bool:
    """Whether a reply, or the one thing that a reply wraps, is an error."""
    if isinstance(reply, str):
        value = parsed(reply)
        return is_error_text(reply, call) if value == reply else is_error_reply(value, call)
    if isinstance(reply, list):
        return len(reply) == 1 and is_error_reply(reply[0], call)
    return isinstance(reply, dict) and _is_error_body(reply, call)


def _is_error_body(reply: dict[str, Any], call: Exchange) -> bool:
    body = {key.lower().replace("_", ""): value for key, value in reply.items()}
    body = {key: value for key, value in body.items() if not _is_empty(value)}
    if isinstance(body.get("iserror"), bool):  # MCP's result
        return body["iserror"]
    if not body or any(body.get(key) is True for key in _FLAGS):
        return False
    if _is_problem(body):
        return True

    fields = [key for key in body if key not in _ENVELOPE and not _ASIDES.fullmatch(key)]
    asked_for = call.arguments.values()
    own = [key for key in fields if key not in _PAYLOADS and body[key] not in asked_for]
    opens_as_record = next(iter(body)) in fields
    if opens_as_record and len(own) >= _RECORD_SIZE:
        return False
    if any(body.get(key) in _FALSE for key in _FLAGS):
        return True

    status = str(body.get("status")).lower()
    has_error = any(_names_error(body.get(key)) for key in _ERRORS)
    is_explained = has_error or any(key in body for key in _MESSAGES)
    if status == "error" and is_explained and not (opens_as_record and own):
        return True
    if (own or opens_as_record) and any(_is_state(body.get(key)) for key in _STATES):
        return False
    if has_error:
        return True
    return not own and _is_bare_error(body, call)


def _is_bare_error(body: dict[str, Any], call: Exchange) -> bool:
    """The weaker signs, which count in a body that has no field of its own."""
    states = ("type",) if _ASKS_STATE.search(call.name) else ("status", "type", "result")
    if any(str(body.get(key)).lower() in _FAILED for key in states):
        return True
    if any(_ERROR_CODE.fullmatch(str(body.get(key))) for key in _CODES):
        return True
    if body.get("code") in range(2, 17) and "message" in body:  # gRPC's, but for 1: often "done"
        return True
    listed = body.get("errors", body.get("detail"))  # GraphQL's, or FastAPI's
    if isinstance(listed, list | dict):
        return "data" not in body and not any(map(_is_dated, listed))
    return any(is_error_reply(body.get(key), call) for key in ("errors", *_MESSAGES, *_PAYLOADS))


def _is_problem(body: dict[str, Any]) -> bool:
    """RFC 9457's problem details, to which a service may add any field."""
    has_error_code = bool(_ERROR_CODE.fullmatch(str(body.get("status"))))
    has_problem_type = str(body.get("type")).startswith(("about:blank", "http", "urn:", "/"))
    signs = (has_error_code, has_problem_type, "detail" in body)
    return "title" in body and sum(signs) >= 2


def _is_empty(value: Any) -> bool:
    if isinstance(value, dict):
        return all(map(_is_empty, value.values()))
    return value in (None, "", [])


def _names_error(value: Any) -> bool:
    is_measure = isinstance(value, float)
    return bool(value) and not is_measure and str(value).lower() not in _NO_ERROR


def _is_state(value: Any) -> bool:
    return isinstance(value, str) and not _ERROR_CODE.fullmatch(value)


def _is_dated(entry: Any) -> bool:
    """An error that has a time is one that a log has kept."""
    return isinstance(entry, dict) and any(key.lower().replace("_", "") in _TIMES for key in entry)
