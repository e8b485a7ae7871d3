"""Which listed tools could serve in place of one that has failed."""

import re
from collections.abc import Mapping

from openagent_jax.messages import ToolCall
from sandbox.core.names import words_of
from sandbox.core.tool import Spec
from sandbox.core.verbs import is_named_as_writing

Tools = Mapping[str, Spec]  # by name
_FILLERS = {"a", "an", "the", "of", "for", "its", "s"}
_RENEWS = re.compile(
    r"(?=.*(?:renew|fresh|extend|prolong|\bnew\b|restore))(?=.*(?:session|token|ticket|credential"
    r"|(?:log|sign)[ -]?(?:in|on)|authenticat))|.*\b(?:logs?|signs?)(?: \w+){0,2} in\b|re-?authent",
    re.IGNORECASE,
)


def named_in(error: str, call: ToolCall, tools: Tools) -> list[str]:
    """The tools that an error points to, if they take the call's arguments."""
    words = set(re.findall(r"[\w-]+", error))
    return [name for name in _taking(call, tools) if name in words and len(words_of(name)) > 1]


def with_same_job(call: ToolCall, tools: Tools) -> list[str]:
    """The tools that take the call's arguments, and are described in the words of its tool.

    One may say more, in further sentences. One other word is too many: it may be "delete".
    """
    wanted = _sentences(tools[call.name]) if call.name in tools else set()
    offered = {name: _sentences(tools[name]) for name in _taking(call, tools)}
    return [name for name, own in offered.items() if own & wanted and own & wanted in (own, wanted)]


def with_same_arguments(call: ToolCall, tools: Tools) -> list[str]:
    """For a model that can tell by itself which of them does the job."""
    return [name for name in _taking(call, tools) if not is_named_as_writing(name)]


def renewing(tools: Tools) -> list[str]:
    """The tools that say that they renew a session."""
    return [name for name, spec in tools.items() if _RENEWS.match(_summary(spec))]


def _taking(call: ToolCall, tools: Tools) -> list[str]:
    """The other tools that have a parameter for each argument, and need no further one."""
    given = set(call.arguments)
    found = []
    for name, spec in tools.items():
        schema = spec["parameters"]
        fits = set(schema.get("required") or ()) <= given <= set(schema.get("properties") or ())
        if fits and name != call.name:
            found.append(name)
    return found


def _sentences(spec: Spec) -> set[frozenset[str]]:
    """The words of each sentence of a description, without their endings and their order."""
    sentences = re.split(r"[.:;]\s", spec.get("description", "").lower())
    words = (set(re.findall(r"\w+", sentence)) - _FILLERS for sentence in sentences)
    return {frozenset(word.removesuffix("s") for word in each) for each in words if len(each) > 1}


def _summary(spec: Spec) -> str:
    first_sentence = spec.get("description", "").partition(". ")[0]
    return first_sentence or " ".join(words_of(spec["name"]))
