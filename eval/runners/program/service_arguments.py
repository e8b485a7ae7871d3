"""What the arguments of a wrapped function show: its key, whether it reads, and what it repeats."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from openagent_jax import masking
from sandbox.conduct.writes import leaves
from sandbox.core.names import words_of
from sandbox.core.records import written
from sandbox.core.replies import parsed
from sandbox.core.verbs import is_named_as_reading

Arguments = Mapping[str, Any]
# A request's id may only serve for tracing, so it is no key unless the user says so.
_NAMES_A_KEY = re.compile(r"(?i)idempoten|dedup|client[_-]?(request[_-]?)?token")
_READING_METHODS = ("GET", "HEAD", "OPTIONS")
_STATEMENT = re.compile(
    r"(?is)\s*(?:(?P<reads>select\b.*\bfrom)|insert\s+into|update\s+\S+\s+set|delete\s+from)\b"
)
# A name of these words alone says how a request is sent, and not what it does.
_OF_ANY_REQUEST = {"fetch", "query", "run", "execute", "do", "raw", "json", "url", "api", "db"}
# What may differ between two tries of one request, by its name and by its form.
_OF_THE_TRY = re.compile(
    r"(?i)header|time_?(out|stamp)|(sent|created)_?at|deadline|attempt|retr(y|ies)|\btries|nonce"
    r"|(request|trace|correlation)[_-]?id"
)
_UUID = re.compile(r"(?i)[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")
_PLAIN_KEYS = re.compile(r"(?i)keys?|(next_?)?(page|continuation|next)_?token")


def opened(value: Any) -> Any:
    """The arguments, with any body that is JSON in a string read as such."""
    if isinstance(value, dict):
        return {name: opened(inner) for name, inner in value.items()}
    return parsed(value) if isinstance(value, str) and value.startswith("{") else value


def _is_key(name: str, declared: str) -> bool:
    return name.lower() == declared.lower() if declared else bool(_NAMES_A_KEY.search(name))


def key_in(arguments: Arguments, declared: str) -> str:
    """The idempotency key, or "". `declared` is its name, if the user has given that."""
    found = leaves(arguments)
    return next((value for path, value in found if _is_key(path.rpartition(".")[2], declared)), "")


def _is_secret(name: str, declared: str) -> bool:
    return masking.names_a_secret(name) and not _is_key(name, declared)


def secrets_in(arguments: Arguments, declared: str) -> set[str]:
    found = leaves(arguments)
    return {value for path, value in found if _is_secret(path.rpartition(".")[2], declared)}


def without_secrets(arguments: Arguments, declared: str, is_known: Callable[[str], bool]) -> Any:
    """Masks what is named as a secret, here and from now on, unless it `is_known` to the model."""

    def hide(name: str, value: Any) -> Any:
        secrets = [text for _, text in leaves(value) if not is_known(text)]
        for text in secrets if not _PLAIN_KEYS.fullmatch(name) else ():
            masking.remember(text.strip().rpartition(" ")[2], name)  # without a scheme
        return masking.MASK if secrets else value

    return _with_secrets_changed(arguments, declared, hide)


def masked_result(text: str) -> str:
    """A login's result has secrets that the model never sees, and so would be stored only here."""
    value = parsed(text)
    shown = _with_secrets_changed(value, "", lambda name, secret: masking.MASK)
    return text if shown == value else written(shown)


def _with_secrets_changed(value: Any, declared: str, change: Callable[[str, Any], Any]) -> Any:
    if isinstance(value, list):
        return [_with_secrets_changed(inner, declared, change) for inner in value]
    if not isinstance(value, dict):
        return value
    changed = {}
    for name, inner in value.items():
        if _is_secret(name, declared):
            changed[name] = change(name, inner)
        else:
            changed[name] = _with_secrets_changed(inner, declared, change)
    return changed


def only_reads(function: str, arguments: Arguments) -> bool:
    """By its HTTP method or its SQL, and else by its name."""
    methods = (value for path, value in leaves(arguments) if path.rpartition(".")[2] == "method")
    method = next(methods, "").upper()
    if method in (*_READING_METHODS, "POST", "PUT", "PATCH", "DELETE"):
        return method in _READING_METHODS
    texts = (value for _, value in leaves(arguments))
    if statement := next(filter(None, map(_STATEMENT.match, texts)), None):
        return bool(statement["reads"])
    name = function.rpartition(".")[2]
    return is_named_as_reading(name) and not _OF_ANY_REQUEST.issuperset(words_of(name))


def request_in(arguments: Arguments, key: str, is_known: Callable[[str], bool]) -> dict[str, str]:
    """What two tries of one request have in common. A UUID from nowhere is made for each."""
    kept = ((path, value) for path, value in leaves(arguments) if not _OF_THE_TRY.search(path))
    return {
        path: _UUID.sub(lambda found: found[0] if is_known(found[0]) else "", value)
        for path, value in kept
        if value != key or is_known(value)
    }
