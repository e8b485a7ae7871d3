"""Settings from YAML files and `--set`, merged and checked, with errors that name the key."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import pydantic

from openagent_jax.errors import InputError, unknown
from openagent_jax.masking import masked_json
from openagent_jax.settings import Section
from openagent_jax.yaml_files import SettingsLoader, read_documents

Layer = Mapping[str, Any]
S = TypeVar("S", bound=Section)
MAX_BYTES = 100_000
_LAYOUT = re.compile(
    r"\b(mesh\.\w+|micro_batch_size|remat|attention|sampler\.(groups|group_size)"
    r"|concurrency|retries|(idle_|request_)?timeout|(token_)?budget|(in|out)put_price|headers\..*"
    r"|evaluate_on|monitor\.(every|deciding_turns)|wandb\.project)$"
)

_TAKES_ANY_KEY = re.compile(r"((?:eval\.)?(?:endpoint|judge)\.)(?:body|headers)(?:\..+)?")


def read_layer(path: Path) -> Layer:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES:,} bytes, too large for a settings file")
    stored = path.read_bytes()
    try:
        text = stored.decode(json.detect_encoding(stored))
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: {error}; save it as UTF-8") from error
    content, *more = read_documents(path, text, SettingsLoader) or [{}]
    if more or not isinstance(content, dict):
        raise InputError(f"{path} must hold a single document, in lines of the form `key: value`")
    return content


def parse_assignments(assignments: Iterable[str]) -> Layer:
    """`a.b=value` pairs, as `--set` takes them."""
    layer = {}
    for assignment in assignments:
        key, sign, value = assignment.partition("=")
        if not sign:
            raise InputError(f"--set={assignment} has no value; write --set=KEY=VALUE")
        layer[key.strip()] = value.strip()
    return layer


def flatten(layer: Layer, prefix: str = "") -> dict[str, Any]:
    flat = {}
    for key, value in layer.items():
        is_section = isinstance(value, Mapping)
        flat.update(flatten(value, f"{prefix}{key}.") if is_section else {prefix + key: value})
    return flat


def refuse_changes(what: str, before: Layer, now: Layer) -> None:
    """Refuses to resume under other settings, but for those on how devices are used."""
    before = flatten(masked_json(before))
    now = flatten(masked_json(now))
    changes = [
        f"{key} was {before.get(key)}, is {now.get(key)}"
        for key in {**before, **now}
        if before.get(key) != now.get(key) and not _LAYOUT.search(key)
    ]
    if changes:
        raise InputError(f"{what} ({'; '.join(changes)}); change --out")


def refuse_unused(layers: Iterable[tuple[str, Layer]], unused: Mapping[str, str]) -> None:
    """Refuses a setting that would have no effect. `unused` has reasons, by patterns of keys."""
    for origin, layer in layers:
        for key in flatten(layer):
            for pattern, reason in unused.items():
                if re.fullmatch(pattern, key):
                    raise InputError(f"{origin}: {key} would be ignored, as {reason}; leave it out")


def resolve(schema: type[S], layers: Iterable[tuple[str, Layer]]) -> S:
    """Merges layers into checked settings. Later ones win, and each is named for errors."""
    known = flatten(schema().model_dump())
    nested: dict[str, Any] = {}
    origins = {}
    for origin, layer in layers:
        for key, value in flatten(layer).items():
            free = _TAKES_ANY_KEY.fullmatch(key)
            if key not in known and not (free and f"{free[1]}timeout" in known):
                # A key that is right but for its section is nearer than any misspelling.
                within = [name for name in known if key in name.split(".")]
                raise InputError(f"{origin}: {unknown('setting', key, within or known)}")
            *sections, leaf = key.split(".")
            section = nested
            for name in sections:
                section = section.setdefault(name, {})
                if not isinstance(section, dict):
                    raise InputError(f"{origin}: {name} is given both whole and by its keys")
            section[leaf] = value
            origins[key] = origin
    try:
        return schema.model_validate(nested)
    except pydantic.ValidationError as error:
        raise _explain(error, origins) from error


def invalid(error: pydantic.ValidationError) -> str:
    """The first thing that is wrong with a user's record, and where in it."""
    first = error.errors()[0]
    why = "no such key" if first["type"] == "extra_forbidden" else first["msg"]
    why = why.removeprefix("Value error, ")
    where = ".".join(map(str, first["loc"]))
    return f"{where}: {why}" if where else why


def _explain(error: pydantic.ValidationError, origins: Mapping[str, str]) -> InputError:
    first = error.errors()[0]
    where = ".".join(map(str, first["loc"]))
    key = next((key for key in origins if f"{where}.".startswith(f"{key}.")), None)
    if key is None:
        return InputError(first["msg"].removeprefix("Value error, "))
    given = first["input"]
    if first["type"] == "literal_error":
        choices = re.findall(r"'(\w+)'", first["ctx"]["expected"])
        return InputError(f"{origins[key]}: {unknown(key, str(given), choices)}")
    # A setting that also takes a word, such as `auto`, has a second error that names the word.
    words = [e for e in error.errors() if e["type"] == "literal_error" and e["input"] == given]
    cure = first["msg"].lower().removeprefix("value error, ") + "".join(
        f", or {e['ctx']['expected']}" for e in words[:1]
    )
    return InputError(f"{origins[key]}: {key} cannot be {given!r}: {cure}")
