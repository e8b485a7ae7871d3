"""Groups of examples as arrays: each group's prompt once, and its episodes packed into rows.

Shapes: G groups, P prompt tokens, R rows of a group, T tokens of a row.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models.buckets import bucket
from models.chat import Example

Group = Sequence[Example]  # all with the same prompt


class Widths(NamedTuple):
    prompt: int
    row: int


class Batch(NamedTuple):
    prompt_GP: np.ndarray
    prompt_length_G: np.ndarray
    tokens_GRT: np.ndarray
    positions_GRT: np.ndarray
    segments_GRT: np.ndarray  # 0 is padding
    targets_GRT: np.ndarray  # the next token
    weights_GRT: np.ndarray  # 1 where the assistant wrote that token


def _length(row: Group) -> int:
    return sum(len(example.ids) for example in row)


def row_count(group_size: int) -> int:
    """Two episodes a row pair long with short; more would only widen the attention matrix."""
    return -(-group_size // 2)


def _rows(group: Group, group_size: int) -> list[list[Example]]:
    """Longest first, each into the emptiest row, so that rows come out nearly even."""
    rows: list[list[Example]] = [[] for _ in range(row_count(group_size))]
    for example in sorted(group, key=lambda example: -len(example.ids)):
        min(rows, key=_length).append(example)
    return rows


def needed_widths(groups: Sequence[Group], group_size: int) -> Widths:
    prompt = max(len(group[0].prompt) for group in groups if group)
    row = max(_length(row) for group in groups for row in _rows(group, group_size))
    return Widths(bucket(prompt), bucket(row))


def pack(groups: Sequence[Group], group_size: int, widths: Widths | None = None) -> Batch:
    """Groups may be short or empty. The number of rows follows from `group_size` alone."""
    widths = widths or needed_widths(groups, group_size)
    packed = [_rows(group, group_size) for group in groups]
    prompts = [group[0].prompt if group else () for group in groups]
    shape = (len(groups), row_count(group_size), widths.row)
    batch = Batch(
        np.zeros((len(groups), widths.prompt), np.int32),
        np.array(list(map(len, prompts)), np.int32),
        *(np.zeros(shape, kind) for kind in (np.int32, np.int32, np.int32, np.int32, np.float32)),
    )
    for g, (prompt, rows) in enumerate(zip(prompts, packed, strict=True)):
        batch.prompt_GP[g, : len(prompt)] = prompt
        for r, row in enumerate(rows):
            start = 0
            for segment, example in enumerate(row, 1):
                end = start + len(example.ids)
                batch.tokens_GRT[g, r, start:end] = example.ids
                batch.positions_GRT[g, r, start:end] = len(prompt) + np.arange(end - start)
                batch.segments_GRT[g, r, start:end] = segment
                batch.targets_GRT[g, r, start : end - 1] = example.ids[1:]
                batch.weights_GRT[g, r, start : end - 1] = example.trained[1:]
                start = end
    return batch
