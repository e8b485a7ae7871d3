"""Examples as arrays: end to end in a row, with each prompt once, before its episodes.

Shapes: G rows, one for each device that has episodes of its own; N tokens of a row.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from models.attention.spans import Spans
from models.buckets import bucket
from models.io.chat import Example

Row = Sequence[Example]
E = TypeVar("E", bound=Example)
FINEST_STEP = 128  # tokens, between the lengths of rows


class Batch(NamedTuple):
    tokens_GN: np.ndarray
    spans_GN: Spans
    targets_GN: np.ndarray  # the next token
    weights_GN: np.ndarray  # of that token in the loss: 0 unless the assistant wrote it
    advantages_GN: np.ndarray | None = None  # these two only in GRPO
    sampled_GN: np.ndarray | None = None  # the target's log-probability when it was drawn


def by_prompt(row: Sequence[E]) -> dict[tuple[int, ...], list[E]]:
    found: dict[tuple[int, ...], list[E]] = {}
    for example in row:
        found.setdefault(example.prompt, []).append(example)
    return found


def length(row: Row) -> int:
    return sum(map(len, by_prompt(row))) + sum(len(example.ids) for example in row)


def places(row: Sequence[E]) -> Iterator[tuple[E, slice, slice]]:
    """Each example, with where its prompt lies in the row, and where its own tokens do."""
    end = 0
    for prompt, examples in by_prompt(row).items():
        shared = slice(end, end + len(prompt))
        end = shared.stop
        for example in examples:
            own = slice(end, end + len(example.ids))
            end = own.stop
            yield example, shared, own


def padded(tokens: int, step: int = FINEST_STEP) -> int:
    """Where steps are slow enough for the finest `step`, twice as many lengths pay their way."""
    per_octave = 16 if step == FINEST_STEP else 8
    return bucket(tokens, per_octave, step)


def split(examples: Sequence[E], episodes: int, tokens: int) -> list[Sequence[E]]:
    """Splits examples into rows within both limits. A prompt with too many is halved."""

    def fits(row: Row) -> bool:
        return len(row) <= episodes and length(row) <= tokens

    def parts(same: Sequence[E]) -> list[Sequence[E]]:
        half = len(same) // 2
        return [same] if fits(same) or not half else parts(same[:half]) + parts(same[half:])

    rows: list[Sequence[E]] = []
    pieces = [piece for same in by_prompt(examples).values() for piece in parts(same)]
    for piece in sorted(pieces, key=length, reverse=True):
        at = next((at for at, row in enumerate(rows) if fits([*row, *piece])), None)
        if at is None:
            rows.append(piece)
        else:
            rows[at] = [*rows[at], *piece]
    return rows


def pack(rows: Sequence[Row], width: int | None = None) -> Batch:
    """Lays rows out as arrays. A row may be empty."""
    shape = (len(rows), width or padded(max(map(length, rows))))
    tokens, starts, prompt_starts, prompt_ends, targets = np.zeros((5, *shape), np.int32)
    weights = np.zeros(shape, np.float32)
    starts[:] = np.arange(shape[1])
    for g, row in enumerate(rows):
        for example, shared, own in places(row):
            tokens[g, shared] = example.prompt
            starts[g, shared] = shared.start
            tokens[g, own] = example.ids
            starts[g, own] = own.start
            prompt_starts[g, own] = shared.start
            prompt_ends[g, own] = shared.stop
            targets[g, own][:-1] = example.ids[1:]
            weights[g, own][:-1] = example.trained[1:]
    return Batch(tokens, Spans(starts, prompt_starts, prompt_ends), targets, weights)
