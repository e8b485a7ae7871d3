"""A check for `expected.yaml`."""

from typing import Any


def confirms_the_amount(answer: str, writes: list[dict[str, Any]]) -> bool:
    return any(str(write["arguments"]["amount"]) in answer for write in writes)
