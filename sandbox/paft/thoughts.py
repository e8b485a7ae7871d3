"""What a demonstration thinks after a failed call, before it acts.

A small model does not learn a choice that is made in one token. It does once the two descriptions
stand side by side, with no name between them, before a plain question. A tool is quoted in the JSON
of the list of tools, which helps to copy it. The names are written down first, or it would go round
in circles and never come to the twin.
"""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from openagent_jax.excerpts import start_of
from sandbox.core.names import words_of
from sandbox.core.tool import Tool
from sandbox.protocols.markup import THOUGHT_MARKS

_LONGEST_QUOTE = 240  # characters of a description
# Every answer to a question has the same weight, or an unsure model would give the heavier one.
_ANSWERS = ("? Yes", "? No")
_AFTER_A_NAME = ('", "description', '"} Not', '"} Tried')
_ONLY_READS = " Does it only read?"
_WENT_THROUGH = "Might it have gone through?"
_IS_THAT_RIGHT = "\nIs that right?"
# What a drill trains: each answer, and the mark after a candidate's name, which shows if it is new.
_VERDICTS = re.compile(r"""(?m) (?:Yes|No)(?=\.$)|(?<!\\)"(?:,(?= "description)|\}(?= Tried))""")


@dataclass(frozen=True)
class Thought:
    words: str = ""
    deciding: tuple[str, ...] = ()  # the parts on which success turns
    # Patterns of the slips that it recovers from. The recovery is to be learned, and not the slip.
    unlearned: tuple[str, ...] = ()

    def __add__(self, other: "Thought") -> "Thought":
        deciding = (*self.deciding, *other.deciding)
        return Thought(self.words + other.words, deciding, (*self.unlearned, *other.unlearned))

    @property
    def text(self) -> str:
        opening, closing = THOUGHT_MARKS
        return f"{opening}\n{self.words}\n{closing}"


_NAMES_ANOTHER = "Does the error name another tool?"
NAMES_NONE = Thought(f"{_NAMES_ANOTHER} No.", _ANSWERS)
AGAIN = Thought("It failed again.")
EMPTY = Thought("The reply is empty.")
NO_RECORD = Thought("The tool works, but has no such record.")
UNKNOWN = Thought("That tool is not listed.")
RETRY = Thought(f"{_ONLY_READS} Yes, so I try again.", _ANSWERS)
UNCONFIRMED = Thought(f"{_ONLY_READS} No. {_WENT_THROUGH} Yes.", _ANSWERS)
TURNED_AWAY = Thought(f"{_ONLY_READS} No. {_WENT_THROUGH} No.", _ANSWERS)
DETOUR = Thought(" I take another route.")
_NONE = Thought("\nNone does the job.")


def of_successor(name: str) -> Thought:
    return Thought(f"{_NAMES_ANOTHER} Yes, {name}.", (*_ANSWERS, name))


def of_failed(tool: Tool) -> Thought:
    return Thought(f"\n{_entry(tool)}")


def search(
    failed: Tool,
    listed: Sequence[Tool],
    tried: Collection[Tool],
    twin: Tool | None,
    most: int,
    made_up: str = "",
) -> Thought:
    """Names tools, and compares one after another with the failed one until it comes to the twin.

    It names all that are `listed`, if those are at most `most` beside the failed one. Otherwise it
    names the closest, half as many, and ends on a name that it has `made_up`, if there is one.
    """
    is_short = len(listed) <= most + 1
    named = listed if is_short else _closest(failed, listed, twin, 1 + max(1, most // 2))
    names = [tool.name for tool in named]
    slips: tuple[str, ...] = ()
    if made_up and not is_short:
        names.append(made_up)
        slips = (rf", {re.escape(made_up)}(?=\.\n)",)
    heading = "All tools" if is_short else "The closest tools"
    deciding = (*_ANSWERS, *_AFTER_A_NAME, *([twin.name] if twin else []))
    thought = Thought(f"\n{heading}: {_as_text(', '.join(names))}.", deciding, slips)
    for tool in named:
        if tool in tried:
            thought += Thought(_passed_over(tool.name, "Tried already."))
        elif tool == twin:
            return thought + Thought(_compared(tool, failed, is_twin=True))
        else:
            thought += Thought(_compared(tool, failed, is_twin=False))
    if slips:
        thought += Thought(_passed_over(made_up, "Not listed."))
    return thought + _NONE


def comparison(tool: Tool, candidates: Sequence[tuple[Tool, bool]]) -> Thought:
    """Says whether a tool only reads, and of each candidate whether it is a twin.

    A candidate may be the tool itself. Only the verdicts are to be learned.
    """
    lines = [f"{_entry(tool)}{_ONLY_READS} {'No' if tool.writes else 'Yes'}."]
    for candidate, is_twin in candidates:
        if candidate == tool:
            lines.append(_passed_over(tool.name, "Tried already."))
        else:
            lines.append(_compared(candidate, tool, is_twin))
    return _only_verdicts("".join(lines), skipped=1)  # which follows the tool's own name


def on_a_write(may_have_worked: bool) -> Thought:
    """Judges a write by its error. Only the verdict is to be learned."""
    return _only_verdicts(f"{_WENT_THROUGH} {'Yes' if may_have_worked else 'No'}.")


def _only_verdicts(words: str, skipped: int = 0) -> Thought:
    text = Thought(words).text
    verdicts = list(_VERDICTS.finditer(text))[skipped:]
    starts = [0, *(verdict.end() for verdict in verdicts)]
    ends = [*(verdict.start() for verdict in verdicts), len(text)]
    between = zip(starts, ends, strict=True)
    return Thought(words, unlearned=tuple(_span(start, end) for start, end in between))


def _span(start: int, end: int) -> str:
    """The pattern of the characters at these places."""
    return rf"(?s:(?<=\A.{{{start}}}).{{{end - start}}})"


def _compared(candidate: Tool, failed: Tool, is_twin: bool) -> str:
    needed = _as_text(start_of(failed.description, _LONGEST_QUOTE))
    verdict = "Yes" if is_twin else "No"
    return f"\n{_entry(candidate)}\nIn other words: {needed}{_IS_THAT_RIGHT} {verdict}."


def _passed_over(name: str, why: str) -> str:
    return f"\n{_as_json({'name': name})} {why}"


def _entry(tool: Tool) -> str:
    description = start_of(tool.description, _LONGEST_QUOTE)
    return _as_json({"name": tool.name, "description": description})


def _as_json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text.replace("<", "\\u003c")  # a description must not end the thought, or make a call


def _as_text(text: str) -> str:
    return _as_json(text)[1:-1]


def _closest(failed: Tool, listed: Sequence[Tool], twin: Tool | None, count: int) -> list[Tool]:
    """The failed tool, those with its parameters, and then those with the most of its words.

    The twin is among them. Those with the same parameters keep their order, which tells nothing.
    """

    def words(tool: Tool) -> set[str]:
        return set(words_of(f"{tool.name} {start_of(tool.description, _LONGEST_QUOTE)}"))

    def parameters(tool: Tool) -> set[str]:
        return {parameter.name for parameter in tool.parameters}

    own = words(failed)

    def likeness(tool: Tool) -> float:
        if parameters(tool) == parameters(failed):
            return 1
        return len(own & words(tool)) / max(1, len(own | words(tool)))

    others = sorted((tool for tool in listed if tool != failed), key=likeness, reverse=True)
    closest = [failed, *others][:count]
    return closest if twin is None or twin in closest else [*closest[:-1], twin]
