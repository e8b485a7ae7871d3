"""Logs and progress bars. They go to standard error, and leave standard output to results."""

import contextlib
import datetime
import sys
import threading
import time
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, ProgressColumn, Task, TextColumn

from openagent_jax.masking import masked

_SECONDS_BETWEEN_LINES = 30
_SECONDS_TO_SETTLE = 240
_muted = threading.Event()
_one_bar = threading.Lock()  # a second bar would draw over the first


def printable(text: str) -> str:
    """One line, in which nothing that a user or a model wrote can steer the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in " ".join(text.splitlines()))


def mute() -> None:
    """Silences `log`, as on every host but the leader."""
    _muted.set()


def report(message: str) -> None:
    """Prints an error, which each host does."""
    print(printable(masked(message)), file=sys.stderr, flush=True)


def log(message: str) -> None:
    if not _muted.is_set():
        report(message)


class _Left(ProgressColumn):
    """The time that is left. It starts empty, since the first units wait for the compiler."""

    def render(self, task: Task) -> str:
        settled = task.percentage >= 25 or (task.elapsed or 0) > _SECONDS_TO_SETTLE
        seconds = task.time_remaining if settled else None
        return f"{datetime.timedelta(seconds=seconds)} left" if seconds else ""


@contextlib.contextmanager
def progress(label: str, total: int, done: int = 0) -> Iterator[Callable[[str], None]]:
    """Gives a function to call, with a note, after each unit. A log file gets occasional lines."""
    console = Console(stderr=True)
    bar = Progress(
        TextColumn(label),
        BarColumn(bar_width=20),
        MofNCompleteColumn(),
        _Left(),
        TextColumn("{task.description}", markup=False),
        console=console,
        disable=not console.is_terminal or _muted.is_set() or _one_bar.locked(),
        refresh_per_second=2,
        speed_estimate_period=900,  # seconds, of which one step on a CPU may take 90
    )
    task = bar.add_task("", total=total, completed=done)
    logged = time.monotonic()

    def advance(note: str) -> None:
        nonlocal logged
        bar.update(task, advance=1, description=note)
        if bar.disable and time.monotonic() - logged > _SECONDS_BETWEEN_LINES:
            logged = time.monotonic()
            state = bar.tasks[0]
            parts = (f"{label} {state.completed:.0f}/{total}", _Left().render(state), note)
            log(", ".join(filter(None, parts)))

    if bar.disable:
        yield advance
        return
    with _one_bar, bar:
        yield advance
