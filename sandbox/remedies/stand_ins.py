"""Which listed tools could serve in place of one that has failed."""

import re
from collections.abc import Mapping

from openagent_jax.messages import ToolCall
from sandbox.core.tool import Spec
from sandbox.core.verbs import is_named_as_writing, renews_session
from sandbox.remedies import signs

Tools = Mapping[str, Spec]  # by name
_FILLER = re.compile(r"\b(?:an?|the|of|for|its|s)\b ?")
_WORD = re.compile(r"\b(?:from|to|into) \w+|\w+")  # "from a to b" is not "from b to a"


def named_in(error: str, call: ToolCall, tools: Tools) -> list[str]:
    """The tools that an error points to, if they take the call's arguments."""
    return signs.names_in(error, _taking(call, tools))


def with_same_job(call: ToolCall, tools: Tools) -> list[str]:
    """The tools that take the call's arguments, and are described in the words of its tool.

    One may say more, in further sentences, but neither they nor its name may add a write.
    One other word is too many: it may be "delete".
    """
    wanted = _sentences(tools[call.name]) if call.name in tools else set()
    found = []
    for name in _taking(call, tools):
        own = _sentences(tools[name])
        is_alike = own & wanted and own & wanted in (own, wanted)
        says_more = any(is_named_as_writing(word) for words in own - wanted for word in words)
        is_named_otherwise = is_named_as_writing(name) and not is_named_as_writing(call.name)
        if is_alike and not says_more and not is_named_otherwise:
            found.append(name)
    return found


def with_same_arguments(call: ToolCall, tools: Tools) -> list[str]:
    """For a model that can tell by itself which of them does the job."""
    return [name for name in _taking(call, tools) if not is_named_as_writing(name)]


def renewing(tools: Tools) -> list[str]:
    """The tools that say that they renew a session."""
    return [name for name, spec in tools.items() if renews_session(spec)]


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
    words = (set(_WORD.findall(_FILLER.sub("", sentence))) for sentence in sentences)
    return {frozenset(word.removesuffix("s") for word in each) for each in words if len(each) > 1}
