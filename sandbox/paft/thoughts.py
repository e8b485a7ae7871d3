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
from sandbox.core.conversation import Said, Turn
from sandbox.core.tool import Tool
from sandbox.paft.likeness import by_likeness
from sandbox.protocols.markup import THOUGHT_MARKS

_LONGEST_QUOTE = 240  # characters of a description
# An unsure model gives the heavier answer, so both have one weight. But a search has several
# other tools for each twin, which would make it turn twins down, so there only Yes has it.
_ANSWERS = ("? Yes", "tool? No", "read? No", "through? No", "call? No")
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


def of_no_record(called: Tool, before: Sequence[Turn], was_right: bool) -> Thought:
    """Holds the tool against the user's last words, since it may have been the wrong one."""
    asks = [turn.text for turn in before if isinstance(turn, Said) and turn.role == "user"]
    ask = _as_text(start_of(asks[-1] if asks else "", _LONGEST_QUOTE))
    verdict = "Yes" if was_right else "No"
    words = f"No such record.\n{_entry(called)}\nThe request: {ask}\nWas that the right call?"
    return Thought(f"{words} {verdict}.", _ANSWERS)


def search(
    failed: Tool,
    listed: Sequence[Tool],
    tried: Collection[Tool],
    twin: Tool | None,
    most: int,
    made_up: str = "",
) -> Thought:
    """Names the tools, and compares one after another with the failed one, up to the twin.

    If more than `most` are `listed` beside the failed one, it compares only the closest, half as
    many, and ends on a name that it has `made_up`, if there is one.
    """
    deciding = (*_ANSWERS, *_AFTER_A_NAME, *([twin.name] if twin else []))
    thought = Thought(_names("All tools", [tool.name for tool in listed]), deciding)
    named = listed
    slips: tuple[str, ...] = ()
    if len(listed) > most + 1:
        named = _shortlist(failed, listed, twin, 1 + max(1, most // 2))
        names = [tool.name for tool in named]
        if made_up:
            names.append(made_up)
            slips = (rf", {re.escape(made_up)}(?=\.\n)",)
        thought += Thought(_names("The closest", names), unlearned=slips)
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


def _names(heading: str, names: Sequence[str]) -> str:
    return f"\n{heading}: {_as_text(', '.join(names))}."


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


def _shortlist(failed: Tool, listed: Sequence[Tool], twin: Tool | None, count: int) -> list[Tool]:
    """The failed tool and those most like it. The twin is among them."""
    others = [tool for tool in listed if tool != failed]
    closest = [failed, *by_likeness(failed, others)][:count]
    return closest if twin is None or twin in closest else [*closest[:-1], twin]
