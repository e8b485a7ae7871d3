"""Lengths rounded up to a few sizes, so that few programs are compiled."""


def bucket(length: int, per_octave: int = 4, step: int = 64) -> int:
    """The next multiple of `step`, or once those are closer, of that many steps to a doubling."""
    step = max(step, 2 ** (max(length - 1, 1).bit_length() - 1) // per_octave)
    return max(1, -(-length // step)) * step
