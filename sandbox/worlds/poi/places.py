"""The places of the world, and the rule that keeps the splits' places apart."""

import random
import string
import zlib
from collections.abc import Callable
from dataclasses import dataclass

KEYS = ("name", "location", "tel")
SPLITS = ("train", "dev", "test")
DISTRICTS = (
    "chaoyang",
    "haidian",
    "changping",
    "dongcheng",
    "xicheng",
    "fengtai",
    "shijingshan",
    "tongzhou",
    "shunyi",
    "daxing",
    "fangshan",
    "mentougou",
)
CATEGORIES = tuple(f"C{number}" for number in range(1, 13))


@dataclass(frozen=True)
class Place:
    name: str
    location: str
    tel: str
    adname: str
    category: str
    adult: int  # list prices
    child: int


_DRAW: dict[str, Callable[[random.Random], str]] = {
    "name": lambda rng: "".join(rng.choices(string.ascii_lowercase, k=8)),
    "location": lambda rng: f"{rng.uniform(116.0, 116.8):.6f},{rng.uniform(39.6, 40.3):.6f}",
    "tel": lambda rng: f"{rng.randrange(10**8):08d}",
}


def owner(value: str) -> str:
    """The one split that may use a key. So splits share none, whatever their seeds."""
    return SPLITS[zlib.crc32(value.encode()) % len(SPLITS)]


def draw_key(key: str, split: str, rng: random.Random) -> str:
    while owner(value := _DRAW[key](rng)) != split:
        pass
    return value


class Atlas:
    """The places of one split, found by any of their keys."""

    def __init__(self, split: str) -> None:
        self._split = split
        self._places: dict[tuple[str, str], Place] = {}

    def add_place(self, rng: random.Random) -> Place:
        while True:
            keys = {key: draw_key(key, self._split, rng) for key in KEYS}
            if not any(item in self._places for item in keys.items()):
                break
        place = Place(
            **keys,
            adname=rng.choice(DISTRICTS),
            category=rng.choice(CATEGORIES),
            adult=rng.randint(20, 200),
            child=rng.randint(10, 100),
        )
        self._places.update(dict.fromkeys(keys.items(), place))
        return place

    def find(self, key: str, value: str) -> Place | None:
        return self._places.get((key, value.replace(" ", "")))
