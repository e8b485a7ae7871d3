"""The end of a turn as a table over tokens, so that the decoding loop can test it inside `jit`."""

from collections.abc import Collection, Sequence

import numpy as np

from openagent_jax.agent import TurnEnd

START = 0
DONE = 1


def _byte_steps(end: TurnEnd) -> np.ndarray:
    """The next state for each state and byte. A state is a mode, and the part of a mark seen."""
    opening, closing = (mark.encode() for mark in end.ignored)
    marks = {
        "outside": {opening: "inside", **{stop.encode(): "done" for stop in end.stops}},
        "inside": {closing: "outside"},
    }
    begun = [(mode, mark[:n]) for mode in marks for mark in marks[mode] for n in range(len(mark))]
    numbers = {s: n for n, s in enumerate(dict.fromkeys([("outside", b""), ("done", b""), *begun]))}
    steps = np.full((len(numbers), 256), DONE, np.int16)
    for mode, seen in set(begun):
        for byte in range(256):
            text = seen + bytes([byte])
            then = [(after, b"") for mark, after in marks[mode].items() if text.endswith(mark)]
            then += [(mode, text[cut:]) for cut in range(len(text) + 1)]
            steps[numbers[mode, seen], byte] = next(numbers[s] for s in then if s in numbers)
    return steps


def stop_table(token_texts: Sequence[str], end: TurnEnd, end_ids: Collection[int]) -> np.ndarray:
    """The next state for each token and state. A stop may span tokens, or end inside one."""
    steps = _byte_steps(end)
    encoded = [text.encode() for text in token_texts]
    lengths = np.array(list(map(len, encoded)))
    starts = lengths.cumsum() - lengths
    flat = np.frombuffer(b"".join(encoded), np.uint8)
    table = np.tile(np.arange(len(steps), dtype=np.int16), (len(encoded), 1))
    for offset in range(lengths.max()):
        longer = np.flatnonzero(lengths > offset)
        table[longer] = steps[table[longer], flat[starts[longer] + offset, None]]
    table[list(end_ids)] = DONE
    return table
