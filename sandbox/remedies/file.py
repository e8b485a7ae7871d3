"""A set of remedies, and the file that holds it."""

import json
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from openagent_jax.errors import InputError
from openagent_jax.settings import Section
from sandbox.formats.files import read_text

FORMAT = 1
# What a reply may show. `notes` tells these apart.
Situation = Literal[
    "unconfirmed",
    "expired",
    "renewed",
    "stand_in",
    "same_arguments",
    "failed",
    "partial",
    "other_record",
]


class Remedies(Section):
    reads: tuple[str, ...] = ()  # the tools that only read; any other may write
    retry_reads: bool = False
    call_stand_ins: bool = False
    hold_repeated_writes: bool = False
    notes: dict[Situation, str] = {}  # noqa: RUF012 (pydantic copies it)
    prompt: tuple[str, ...] = ()  # lines for the end of the system prompt

    def to_json(self) -> dict[str, object]:
        return {"format": FORMAT, **self.model_dump(mode="json", exclude_defaults=True)}


def parse_remedies(text: str, origin: str) -> Remedies:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{origin} is not JSON: {error}") from None
    if not isinstance(fields, dict) or "format" not in fields:
        raise InputError(f"{origin} has no `format`; give a file that `openagent harden` wrote")
    if (version := fields.pop("format")) != FORMAT:
        is_newer = isinstance(version, int) and version > FORMAT
        cure = "upgrade OpenAgent-JAX to read it" if is_newer else f"it must be the number {FORMAT}"
        raise InputError(f"{origin} has format {version!r}; {cure}")
    try:
        return Remedies.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        raise InputError(f"{origin} holds no remedies: {key}: {first['msg']}") from None


def read_remedies(path: str | Path) -> Remedies:
    return parse_remedies(read_text(Path(path).expanduser()), str(path))
