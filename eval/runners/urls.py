"""A server's URL as it may be shown and stored."""

import urllib.parse

from openagent_jax.errors import InputError


def shown(url: str) -> str:
    """The URL without a password or a query, either of which may be a secret."""
    try:
        parts = urllib.parse.urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise InputError("an endpoint is a base URL, such as http://127.0.0.1:8000/v1")
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"
