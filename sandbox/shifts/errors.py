"""Which error a fault gives. The texts are in `error_texts`, dozens for each kind and split.

Training draws its own from a grammar, and the paper's set-up has the few in `wordings`.
"""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path

import yaml

from sandbox.core.fault import Fault
from sandbox.core.lexicon import Wordings, error_template, filled
from sandbox.core.shift import ShiftContext
from sandbox.shifts.wordings import FATAL, UNAVAILABLE

# Either may come with a way round or without one, so neither tells whether to refuse.
LASTING = (UNAVAILABLE, FATAL)


@functools.cache
def error_texts(split: str) -> Mapping[str, Sequence[str]]:
    """The held-out errors of a split, by their kind."""
    return yaml.safe_load((Path(__file__).with_name("error_texts") / f"{split}.yaml").read_bytes())


def drawn_fault(
    tools: tuple[str, ...],
    kind: Wordings[str],
    context: ShiftContext,
    worded_as: Sequence[Wordings[str]] = (),
    **values: object,
) -> Fault:
    """A lasting fault of these tools, in the words of its kind, or of one of `worded_as`.

    A user's own texts stay with their kind. `values` fill the slots.
    """
    lexicon = context.lexicon
    if not context.varies_errors or kind.kind in lexicon.replaced:
        return Fault(tools, lexicon.error(kind, context.rng, **values))
    name = context.rng.choice(worded_as or [kind]).kind
    texts = error_texts(lexicon.split)[name]
    number = context.rng.randrange(len(texts))
    reply = error_template(filled(texts[number], values))
    return Fault(tools, reply, wording=f"{lexicon.split}/{name}/{number + 1}")
