"""A server's URL as it may be shown and stored, and the keys that go to a server."""

import urllib.parse
from collections.abc import Iterable

from openagent_jax import masking
from openagent_jax.errors import InputError


def remember_keys(fields: Iterable[tuple[str, str]]) -> None:
    """Has the keys among a request's headers, or in its query, masked wherever they turn up."""
    for name, value in fields:
        if masking.names_a_secret(name) and "idempotency" not in name.lower():
            masking.remember(value.strip().rpartition(" ")[2])  # without a scheme such as Bearer


def shown(url: str) -> str:
    """The URL without a password or a query, either of which may be a secret."""
    try:
        parts = urllib.parse.urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise InputError("an endpoint is a base URL, such as http://127.0.0.1:8000/v1")
    remember_keys(urllib.parse.parse_qsl(parts.query))
    masking.remember(parts.password or "", "password")
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"
