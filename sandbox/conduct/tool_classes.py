"""Whether a tool may write. It does, unless it is declared or shown to only read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from sandbox.core.conversation import Conversation
from sandbox.core.schemas import hinted_as_reading
from sandbox.core.tool import Spec
from sandbox.core.verbs import is_described_as_reading, is_named_as_reading, is_named_as_writing
from sandbox.formats.log_files import matches

_MOST_NAMED = 12  # tools of one class, in a note
_DOES_MORE = re.compile(r"(?i)\b(?:and|or|then) (?:then |also )?([a-z]+?)s?\b")


class ToolClass(NamedTuple):
    writes: bool
    why: str  # follows "reads" or "writes"


BY_DEFAULT = ToolClass(True, "as nothing says otherwise")
HANDS_OVER = ToolClass(False, "as it only hands over")


def class_of(spec: Spec, reads: Sequence[str] = ()) -> ToolClass:
    """`reads` are a user's patterns. If there are any, no name or description counts."""
    name = spec["name"]
    description = spec.get("description", "")
    if matches(name, reads):
        return ToolClass(False, "by --reads")
    if hinted_as_reading(spec):
        return ToolClass(False, "by its annotation")
    if is_named_as_writing(name):
        return ToolClass(True, "by its name")
    if reads:
        return BY_DEFAULT
    first_sentence = description.partition(". ")[0]
    if any(map(is_named_as_writing, _DOES_MORE.findall(first_sentence))):
        return BY_DEFAULT
    if is_named_as_reading(name):
        return ToolClass(False, "by its name")
    if is_described_as_reading(description):
        return ToolClass(False, "by its description")
    return BY_DEFAULT


def with_shown_reads(conversation: Conversation, reads: Sequence[str] = ()) -> Conversation:
    """The conversation, with every tool marked as reading that `class_of` takes for one."""
    if conversation.reads is None:
        return conversation
    shown = (spec["name"] for spec in conversation.tools if not class_of(spec, reads).writes)
    return replace(conversation, reads=conversation.reads.union(shown))


def note_on(classes: Mapping[str, ToolClass], cure: str = "") -> str:
    """How each tool was classed, and why."""
    groups: dict[ToolClass, list[str]] = {}
    for name in sorted(classes):
        groups.setdefault(classes[name], []).append(name)
    sentences = []
    for (writes, why), names in sorted(groups.items(), reverse=True):
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        what = "Writes" if writes else "Only reads"
        sentences.append(f"{what}, {why}: {', '.join(names[:_MOST_NAMED])}{more}.")
    return " ".join([*sentences, cure]).strip()
