"""Which listed tools could serve in place of one that has failed."""

import re
from collections.abc import Mapping

from openagent_jax.messages import ToolCall
from sandbox.core.names import words_of
from sandbox.core.tool import Spec
from sandbox.core.verbs import is_named_as_writing

Tools = Mapping[str, Spec]  # by name
_SAME_JOB = 0.8  # the share of a description's words that a stand-in's must have
_STEM = 5  # letters
_FILLERS = {"a", "an", "the", "of", "for", "to", "and", "or", "in", "on", "by", "it", "its", "s"}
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
    """The tools that take the call's arguments, and whose description says what its tool's does."""
    wanted = _stems(tools[call.name]) if call.name in tools else set()
    found = []
    for name in _taking(call, tools):
        offered = _stems(tools[name])
        fewest = min(len(wanted), len(offered))
        if fewest > 1 and len(wanted & offered) >= _SAME_JOB * fewest:
            found.append(name)
    return found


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


def _stems(spec: Spec) -> set[str]:
    words = re.findall(r"\w+", spec.get("description", "").lower())
    return {word.removesuffix("s")[:_STEM] for word in words if word not in _FILLERS}


def _summary(spec: Spec) -> str:
    first_sentence = spec.get("description", "").partition(". ")[0]
    return first_sentence or " ".join(words_of(spec["name"]))
