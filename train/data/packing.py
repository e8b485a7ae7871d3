"""Examples as arrays: a row holds them as prefix trees, depth first, each shared prefix once.

A place in a row has one token and one target, so examples share it only if they agree in both, and
in all before. Where they part, each thus has its own copy of their last common token. A place
weighs as much as all that share it, which makes the loss that of the examples apart.

Shapes: G rows, one for each device that has episodes of its own; N tokens of a row; T tokens of an
example; C columns.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from models.buckets import bucket
from models.io.chat import Example

Row = Sequence[Example]
E = TypeVar("E", bound=Example)
FINEST_STEP = 128  # tokens, between the lengths of rows
# Prompts that part sooner get a tree each: the far keys would cost more than the tokens saved.
_WORTH_SHARING = 256


class Batch(NamedTuple):
    tokens_GN: np.ndarray
    positions_GN: np.ndarray  # where each token stands in its conversations
    ends_GN: np.ndarray  # of each token's subtree, as in `models.attention.trees`
    targets_GN: np.ndarray  # the next token
    weights_GN: np.ndarray  # of that token in the loss: 0 unless the assistant wrote it
    advantages_GN: np.ndarray | None = None  # these two only in GRPO
    sampled_GN: np.ndarray | None = None  # the target's log-probability when it was drawn

    @property
    def computed_tokens(self) -> int:
        """The tokens that are not padding, each of which is trained or comes before one that is."""
        has_children_GN = self.ends_GN > np.arange(self.ends_GN.shape[1]) + 1
        return int((has_children_GN | (self.weights_GN != 0)).sum())


class Branch(NamedTuple):
    """An example as the places that its loss needs, which end at its last trained target."""

    root: tuple[int, ...]  # only branches with the same are in one tree
    columns_TC: np.ndarray  # the token, the target, and whatever else the loss reads but the weight
    weights_T: np.ndarray


@functools.singledispatch
def branch_of(example: Example) -> Branch:
    """A method whose examples have further columns registers its own."""
    tokens = np.array(example.prompt + example.ids, np.float64)
    weights = np.concatenate([np.zeros(len(example.prompt)), example.trained])
    weights_T = np.trim_zeros(weights[1:], "b")
    columns_TC = np.stack([tokens[:-1], tokens[1:]], axis=1)[: len(weights_T)]
    return Branch(example.prompt[:_WORTH_SHARING], columns_TC, weights_T)


class _Trees(NamedTuple):
    """Examples in depth-first order."""

    order: list[int]  # where each was among those given
    branches: list[Branch]
    shared: list[int]  # the places that each has in common with the one before

    @classmethod
    def of(cls, row: Row) -> "_Trees":
        given = list(map(branch_of, row))
        keys = [(branch.root, branch.columns_TC.tobytes()) for branch in given]
        order = sorted(range(len(row)), key=keys.__getitem__)
        branches = [given[at] for at in order]
        shared = itertools.starmap(_common, itertools.pairwise(branches))
        return cls(order, branches, [0, *shared][: len(row)])

    def length(self, numbers: Sequence[int]) -> int:
        """The tokens in a row of only these branches."""
        pairs = itertools.pairwise(sorted(numbers))
        saved = sum(min(self.shared[first + 1 : second + 1]) for first, second in pairs)
        return sum(len(self.branches[number].weights_T) for number in numbers) - saved

    def fork(self, numbers: range) -> int:
        """Where to cut these branches in two: nearest to the root, and then to their middle."""
        cuts = range(1, len(numbers))
        return min(cuts, key=lambda at: (self.shared[numbers[at]], abs(2 * at - len(numbers))))


def _common(first: Branch, second: Branch) -> int:
    if first.root != second.root:
        return 0
    most = min(len(first.weights_T), len(second.weights_T))
    differs_T = (first.columns_TC[:most] != second.columns_TC[:most]).any(1)
    return int(differs_T.argmax()) if differs_T.any() else most


def depth_first(examples: Sequence[E]) -> list[E]:
    """The examples in an order in which those that share most are neighbours."""
    return [examples[at] for at in _Trees.of(examples).order]


def length(row: Row) -> int:
    """The tokens that are computed for these examples."""
    return _Trees.of(row).length(range(len(row)))


def padded(tokens: int, step: int = FINEST_STEP) -> int:
    """Where steps are slow enough for the finest `step`, twice as many lengths pay their way."""
    per_octave = 16 if step == FINEST_STEP else 8
    return bucket(tokens, per_octave, step)


def split(examples: Sequence[E], episodes: int, tokens: int) -> list[Sequence[E]]:
    """Splits examples into rows within both limits. A tree is cut only if no row can hold it."""
    trees = _Trees.of(examples)

    def fits(numbers: Sequence[int]) -> bool:
        return len(numbers) <= episodes and trees.length(numbers) <= tokens

    def subtrees() -> Iterator[range]:
        roots = [number for number, shared in enumerate(trees.shared) if not shared]
        waiting = list(itertools.starmap(range, itertools.pairwise([*roots, len(examples)])))
        while waiting:
            numbers = waiting.pop()
            if len(numbers) == 1 or fits(numbers):
                yield numbers
            else:
                at = trees.fork(numbers)
                waiting += [numbers[:at], numbers[at:]]

    rows: list[list[int]] = []
    for subtree in sorted(subtrees(), key=trees.length, reverse=True):
        roomy = [row for row in rows if fits([*row, *subtree])]
        if roomy:
            growth = [trees.length([*row, *subtree]) - trees.length(row) for row in roomy]
            roomy[growth.index(min(growth))].extend(subtree)
        else:
            rows.append(list(subtree))
    return [[examples[trees.order[number]] for number in row] for row in rows]


def pack(rows: Sequence[Row], width: int | None = None, further: int = 0) -> Batch:
    """Lays rows out as arrays. A row may be empty. Branches have so many `further` columns."""
    shape = (len(rows), width or padded(max(map(length, rows))))
    columns_GNC = np.zeros((*shape, 2 + further))
    positions_GN, ends_GN = np.zeros((2, *shape), np.int32)
    weights_GN = np.zeros(shape, np.float32)
    ends_GN[:] = np.arange(shape[1]) + 1
    for g, row in enumerate(rows):
        trees = _Trees.of(row)
        places_T = np.arange(0)
        end = 0
        for branch, shared in zip(trees.branches, trees.shared, strict=True):
            own = np.arange(end, end + len(branch.weights_T) - shared)
            end += len(own)
            places_T = np.concatenate([places_T[:shared], own])
            columns_GNC[g, own] = branch.columns_TC[shared:]
            positions_GN[g, own] = np.arange(shared, len(places_T))
            ends_GN[g, places_T] = end
            weights_GN[g, places_T] += branch.weights_T
    columns_CGN = np.moveaxis(columns_GNC, -1, 0)
    tokens_GN, targets_GN = columns_CGN[:2].astype(np.int32, order="C")
    rest = columns_CGN[2:].astype(np.float32, order="C")
    return Batch(tokens_GN, positions_GN, ends_GN, targets_GN, weights_GN, *rest)
