"""What a tool replies: a record that follows from the seed and the arguments, with no state."""

from collections.abc import Collection, Mapping
from typing import Any

from openagent_jax.seeds import stream
from sandbox.core.tool import CallError
from sandbox.worlds.domains.catalogue import Operation
from sandbox.worlds.domains.values import Value, normal


def key_of(operation: Operation, arguments: Mapping[str, Any]) -> tuple[str, ...]:
    """Two calls with the same key are the same call."""
    return (operation.id, *(normal(arguments.get(name)) for name in operation.takes))


def look_up(
    operation: Operation,
    arguments: Mapping[str, Any],
    seed: int,
    unlike: Collection[tuple[str, Value]] = (),
) -> dict[str, Value]:
    """The reply's fields. None of them has a value that it has in `unlike`."""
    if not all(kind.admits(arguments.get(name)) for name, kind in operation.takes.items()):
        raise CallError("not_found")
    rng = stream("record", seed, ascii(key_of(operation, arguments)))
    fields = {}
    for name, kind in operation.gives.items():
        value = kind.draw(rng)
        while (name, value) in unlike:
            value = kind.draw(rng)
        fields[name] = value
    return fields
