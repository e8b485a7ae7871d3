"""Examples as arrays: end to end in a row, with each prompt once, before its episodes.

Shapes: G rows, one for each device that has episodes of its own; N tokens of a row.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models.buckets import bucket
from models.chat import Example
from models.spans import Spans

Row = Sequence[Example]


class Batch(NamedTuple):
    tokens_GN: np.ndarray
    spans_GN: Spans
    targets_GN: np.ndarray  # the next token
    weights_GN: np.ndarray  # 1 where the assistant wrote that token


def by_prompt(row: Row) -> dict[tuple[int, ...], list[Example]]:
    found: dict[tuple[int, ...], list[Example]] = {}
    for example in row:
        found.setdefault(example.prompt, []).append(example)
    return found


def length(row: Row) -> int:
    return sum(map(len, by_prompt(row))) + sum(len(example.ids) for example in row)


def padded(tokens: int) -> int:
    return bucket(tokens, per_octave=8, step=128)


def split(examples: Row, episodes: int, tokens: int) -> list[Row]:
    """Into rows within both limits, longest first. A prompt is repeated only where it must be."""

    def fits(row: Row) -> bool:
        return len(row) <= episodes and length(row) <= tokens

    def parts(same: Row) -> list[Row]:
        half = len(same) // 2
        return [same] if fits(same) or not half else parts(same[:half]) + parts(same[half:])

    rows: list[Row] = []
    pieces = [piece for same in by_prompt(examples).values() for piece in parts(same)]
    for piece in sorted(pieces, key=length, reverse=True):
        at = next((at for at, row in enumerate(rows) if fits([*row, *piece])), None)
        if at is None:
            rows.append(piece)
        else:
            rows[at] = [*rows[at], *piece]
    return rows


def pack(rows: Sequence[Row], width: int | None = None) -> Batch:
    """Rows may be empty."""
    shape = (len(rows), width or padded(max(map(length, rows))))
    tokens, starts, prompt_starts, prompt_ends, targets = np.zeros((5, *shape), np.int32)
    weights = np.zeros(shape, np.float32)
    starts[:] = np.arange(shape[1])
    for g, row in enumerate(rows):
        end = 0
        for prompt, examples in by_prompt(row).items():
            first, last = end, (end := end + len(prompt))
            tokens[g, first:last], starts[g, first:last] = prompt, first
            for example in examples:
                start, end = end, end + len(example.ids)
                tokens[g, start:end], starts[g, start:end] = example.ids, start
                targets[g, start : end - 1] = example.ids[1:]
                weights[g, start : end - 1] = example.trained[1:]
            prompt_starts[g, last:end], prompt_ends[g, last:end] = first, last
    return Batch(tokens, Spans(starts, prompt_starts, prompt_ends), targets, weights)
