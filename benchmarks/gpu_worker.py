"""The process of one of `benchmarks.gpu`'s checks."""

import faulthandler
import json
import pkgutil
import sys
import time
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from models.io.source import locate
from openagent_jax.commands import parsed_global_flags
from openagent_jax.excerpts import start_of

Figures = dict[str, Any]  # among them `passed`
Rows = Iterator[Figures]


class Order(NamedTuple):
    name: str
    function: str
    model: str
    arguments: list[Any]
    results: str  # the file


def add_row(results: Path, row: Figures) -> None:
    """Writes a line in one piece, since other checks write theirs at the same time."""
    line = json.dumps(row) + "\n"
    with results.open("a") as file:
        file.write(line)
    print(line, end="", flush=True)


def failed(error: Exception) -> Figures:
    traceback.print_exception(error)
    return {"passed": False, "failure": start_of(f"{type(error).__name__}: {error}", 400)}


def work(order: Order) -> None:
    started = time.monotonic()

    def add(figures: Figures) -> None:
        heading = {"check": order.name, "shapes": order.model}
        after = {"after_seconds": round(time.monotonic() - started)}
        add_row(Path(order.results), heading | figures | after)

    try:
        check = pkgutil.resolve_name(order.function)
        for figures in check(locate(order.model).config, *order.arguments):
            add(figures)
    except Exception as error:
        add(failed(error))


if __name__ == "__main__":
    faulthandler.enable()  # says where a compiler has ended the process
    with parsed_global_flags():
        work(Order(*json.loads(sys.argv[1])))
