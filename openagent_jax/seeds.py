"""Random streams that are the same in every process."""

import random


def stream(*labels: object) -> random.Random:
    """A generator of its own for each list of labels. Strings seed by SHA-512, not by `hash`."""
    return random.Random("/".join(map(str, labels)))
