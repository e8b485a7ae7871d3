"""Shares and counts in plain words."""


def in_percent(share: float) -> str:
    """A share in whole percent, or with a decimal where those would say none or all."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return f"{min(max(share, 0.001), 0.999):.1%}"
    return f"{share:.0%}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
