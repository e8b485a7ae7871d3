"""Applies PAFT to recorded conversations: sandbox.augment FILE [--out=FILE]"""

import collections
import contextlib
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from openagent_jax.commands import Flag, FlagValues, as_command, given
from openagent_jax.configuration import Layer, parse_assignments, resolve
from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.folders import write_new
from openagent_jax.masking import masked_json
from openagent_jax.seeds import stream
from openagent_jax.settings import LogSettings, PaftSettings, Section
from sandbox.conduct.tool_classes import with_shown_reads
from sandbox.core.conversation import Conversation
from sandbox.formats.chat_rows import read_specs, training_row
from sandbox.formats.log_files import Log
from sandbox.formats.tagged_rows import parse_tags
from sandbox.paft.groups import perturb
from sandbox.paft.operators import load_operators
from sandbox.paft.recipe import Recipe
from sandbox.protocols import NATIVE
from sandbox.worlds.registry import knowledge_of_logs

FLAGS = (
    Flag("file", "a log of conversations, which may also be given bare", bare=True),
    Flag("alpha", "the share of conversations that is perturbed", 0.3),
    Flag("operators", "PAFT's operators or path/to/file.py:function, with commas", "efp,sbp,srp"),
    Flag("tools", "a file of schemas, for rows that list no tools; else they are inferred"),
    Flag("reads", "tools that change nothing and so may be retried; else their names tell"),
    Flag("handover", "tools that pass a request on to a person, which a dead end then calls"),
    Flag("skip_bad_rows", "count malformed rows, in place of stopping at the first", False),
    Flag("set", "KEY=VALUE, such as paft.faults=2; may be repeated", []),
    Flag("seed", "of the perturbations", 0),
    Flag("out", "a file that does not exist yet; standard output if left out"),
)


class _Settings(Section):
    """`--set` takes the keys under the names that they have in training."""

    paft: PaftSettings = PaftSettings()


def perturbed(
    conversations: Iterable[Conversation],
    reading: LogSettings,
    settings: PaftSettings,
    seed: int,
    counts: collections.Counter[str],
) -> Iterator[Conversation]:
    """Perturbs a share of the conversations, one at a time. A running debt keeps the share."""
    if settings.drills:
        raise InputError("a file cannot say which words of a drill to train; leave paft.drills out")
    operators = load_operators(Recipe(settings, knowledge_of_logs(), NATIVE))
    owed = 0.0
    for number, conversation in enumerate(conversations):
        rng = stream("augment", seed, number)
        owed += settings.alpha
        if rng.random() >= owed:
            counts["unchanged"] += 1
            yield conversation
            continue
        with contextlib.redirect_stdout(sys.stderr):  # what an operator prints is no row
            found = perturb(
                with_shown_reads(parse_tags(conversation), reading.reads), operators, rng
            )
        if found is None:
            counts["unfit"] += 1
            yield conversation
            continue
        _, changed = found
        counts[str(changed.perturbation)] += 1
        owed -= 1
        yield changed


def augment_rows(
    rows: Iterable[Any],
    layers: Iterable[tuple[str, Layer]],
    tools: Sequence[Any],
    classes: Layer,
    seed: int,
) -> list[dict[str, Any]]:
    """Does for rows in memory what the command does. `classes` has `reads` and `handover`."""
    settings = resolve(_Settings, layers).paft
    try:
        specs = read_specs(list(tools))
    except ValueError as error:
        raise InputError(f"`tools`: {error}") from error
    reading = resolve(LogSettings, [("the call", classes)])
    source = Log(list(rows), reading, tools=specs)
    changed = perturbed(source, reading, settings, seed, collections.Counter())
    return [masked_json(training_row(row)) for row in changed]


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    if not flags.file:
        raise InputError("name the conversations, as in: openagent augment logs.jsonl")
    layers = [
        ("flags", {"paft": given(flags, "alpha", "operators")}),
        ("--set", parse_assignments(flags.set)),
    ]
    settings = resolve(_Settings, layers).paft
    asked = given(flags, "tools", "reads", "handover", "skip_bad_rows")
    reading = resolve(LogSettings, [("flags", asked)])
    source = Log(Path(flags.file).expanduser(), reading, "--skip_bad_rows")
    counts = collections.Counter[str]()
    rows = map(training_row, perturbed(source, reading, settings, flags.seed, counts))
    write_new(flags.out, (json.dumps(row, ensure_ascii=False) + "\n" for row in rows))
    log(_summary(counts, len(source.skipped)))


def _summary(counts: collections.Counter[str], skipped: int) -> str:
    by_operator = {name: n for name, n in counts.items() if name not in ("unchanged", "unfit")}
    changed = f"{sum(by_operator.values())} perturbed"
    if by_operator:
        changed += f" ({', '.join(f'{n} {name}' for name, n in sorted(by_operator.items()))})"
    return (
        f"Wrote {counts.total()} conversations: {changed}, {counts['unfit']} passed through as no "
        f"operator fits, {skipped} bad rows skipped."
    )


if __name__ == "__main__":
    raise SystemExit(main())
