"""Lengths rounded up to a few sizes, so that few programs are compiled."""


def bucket(length: int, per_octave: int = 4) -> int:
    """The next multiple of 64, or from 64 x `per_octave` on, of that many steps to a doubling."""
    step = max(64, 2 ** (max(length - 1, 1).bit_length() - 1) // per_octave)
    return max(1, -(-length // step)) * step
