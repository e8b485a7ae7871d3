"""Where PAFT's operators get their words: natural ones, or garbled ones for `nano`."""

import functools
import random
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from sandbox.core.tool import Spec
from sandbox.paft.natural import english, errors, names, refusals


@dataclass(frozen=True)
class Vocabulary:
    """Functions that draw texts. Those that take names give one that is not among them."""

    error_reply: Callable[..., str]  # as `errors.error_reply`
    refusal: Callable[[str, Spec, random.Random], str]  # as `refusals.refusal`
    rename_tool: Callable[[Spec, Collection[str], random.Random], str]
    rename_parameter: Callable[[str, Collection[str], random.Random], str]
    reword: Callable[[Spec, random.Random], str]
    describe_twin: Callable[[Spec, random.Random], str]


def natural(synonyms: Sequence[str] = ()) -> Vocabulary:
    """`synonyms` are rows of words that stand for each other in the tools' own domain."""
    own = english.thesaurus(synonyms)
    return Vocabulary(
        error_reply=errors.error_reply,
        refusal=refusals.refusal,
        rename_tool=functools.partial(names.rename_tool, own),
        rename_parameter=functools.partial(names.rename_parameter, own),
        reword=functools.partial(names.reword, own),
        describe_twin=functools.partial(names.describe_twin, own),
    )
