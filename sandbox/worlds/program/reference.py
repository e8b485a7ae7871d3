"""What an agent did with nothing changed, and whether another episode agrees with that.

Two runs of one agent differ in their words, and in ids and times that tools make up. So only what
came from the user or from a tool is compared.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sandbox.core.arguments import as_words
from sandbox.core.conversation import Conversation, Exchange, Said
from sandbox.core.replies import fields_of
from sandbox.formats.chat_rows import has_failed
from sandbox.protocols.grading import NUMBER, folded, mentions
from sandbox.protocols.speech import read_speech

_LONGEST_FACT = 60  # characters; a longer value is put in other words, or in part
_MOST_VALUES = 500  # of one reply
_SAYS_NOTHING = ("", "true", "false", "null", "ok", "success", "done", "[]", "{}")


class Fact(NamedTuple):
    """A value in a tool's reply."""

    tool: str
    place: str  # within the reply
    value: str


@dataclass(frozen=True)
class Reference:
    calls: Sequence[Exchange]  # those that worked, each with the arguments that the user gave
    facts: Sequence[Fact]  # that its answer took from replies
    has_failed: bool  # whether it came to no answer, or to one without any call that worked
    declines: bool

    def agrees(self, made: Sequence[Exchange], said: str, reads: Iterable[str]) -> bool:
        """Whether an episode with these calls to real tools, and these words, did the same."""
        worked = [call for call in made if not has_failed(call)]
        found = [fact for call in worked for fact in _facts(call)]
        stated = [fact for fact in self.facts if _is_stated(fact, found, said)]
        if self.has_failed or 2 * len(stated) < len(self.facts):
            return False
        missing = {call.name for call in self.calls if not _is_among(call, worked)}
        # Another tool that only reads will do, if its replies hold what was said.
        replies = "\n".join(fact.value for fact in found)
        is_grounded = bool(stated) and all(_holds(replies, fact.value) for fact in stated)
        return not missing or (is_grounded and missing <= set(reads))


def reference_of(conversation: Conversation) -> Reference:
    calls = [call for _, call in conversation.calls()]
    answered = [call for call in calls if call.reply is not None]
    worked = [call for call in answered if not has_failed(call)]
    asked = _words_of("user", conversation)
    said = _words_of("assistant", conversation)
    last = conversation.turns[-1]
    declines = False
    has_ended = True
    if isinstance(last, Exchange) and last.reply is None:
        said += "\n" + as_words(last.arguments)
    elif isinstance(last, Said) and last.role == "assistant" and last.text:
        declines = read_speech(last.text, None, last.text).refuses
    else:
        has_ended = False
    facts = {
        fact.value: fact
        for call in worked
        for fact in _facts(call)
        if _holds(said, fact.value) and not _holds(asked, fact.value)
    }
    declines = declines and not facts  # a right answer is never a refusal
    met_failure = len(worked) < len(answered)
    return Reference(
        calls=[_with_users_arguments(call, asked) for call in worked],
        facts=list(facts.values()),
        has_failed=bool(answered) and (not has_ended or not worked or (declines and met_failure)),
        declines=declines,
    )


def _words_of(role: str, conversation: Conversation) -> str:
    turns = (turn for turn in conversation.turns if isinstance(turn, Said))
    return "\n".join(turn.text for turn in turns if turn.role == role)


def _holds(text: str, value: str) -> bool:
    if NUMBER.fullmatch(value) and len(value) < 16 and not re.match(r"0\d", value):
        return mentions(text, float(value.replace(",", "")), strict=False)
    return mentions(text, value, strict=False)


def _facts(call: Exchange) -> Iterator[Fact]:
    for _, (place, value) in zip(range(_MOST_VALUES), fields_of(call.reply or ""), strict=False):
        if value.strip().lower() in _SAYS_NOTHING:
            continue
        if len(value) <= _LONGEST_FACT:
            yield Fact(call.name, place, value.strip())
        if " " in value:  # a sentence is seldom repeated whole, but its numbers are
            numbers = re.findall(rf"(?<![\w.])(?:{NUMBER.pattern})(?!\w)", value)[:20]
            yield from (Fact(call.name, f"{place}#{at}", n) for at, n in enumerate(numbers))


def _is_stated(fact: Fact, found: Sequence[Fact], said: str) -> bool:
    """Whether the words hold the fact, or what now stands in its place, such as a new id."""
    now = [each.value for each in found if (each.tool, each.place) == (fact.tool, fact.place)]
    values = [fact.value] if fact.value in now or not now else now
    return any(_holds(said, value) for value in values)


def _with_users_arguments(call: Exchange, asked: str) -> Exchange:
    """The call with only those arguments that are names or numbers from the user's words."""
    given = {}
    for key, value in call.arguments.items():
        is_plain = isinstance(value, str | int | float) and not isinstance(value, bool)
        if is_plain and 1 <= len(str(value).split()) <= 2 and _holds(asked, str(value)):
            given[key] = value
    return Exchange(call.name, given, call.reply)


def _is_among(wanted: Exchange, made: Sequence[Exchange]) -> bool:
    def has_its_arguments(call: Exchange) -> bool:
        pairs = ((call.arguments.get(key), value) for key, value in wanted.arguments.items())
        return all(_holds(folded(str(given)), str(value)) for given, value in pairs)

    return any(call.name == wanted.name and has_its_arguments(call) for call in made)
