"""What an agent did with nothing changed, and whether another episode agrees with that.

Two runs of one agent differ in their words, and in ids and times that tools make up. So only what
came from the user or from a tool is compared.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sandbox.core.arguments import as_words
from sandbox.core.conversation import Conversation, Exchange, Said
from sandbox.formats.failures import has_failed
from sandbox.protocols.speech import read_speech
from sandbox.worlds.program.facts import Fact, facts_in, holds


@dataclass(frozen=True)
class NeededCall:
    name: str
    given: Mapping[str, str]  # the arguments that are names or numbers from the user's words
    passed_on: Mapping[str, tuple[str, Fact]]  # those from an earlier reply, with its tool
    facts: Sequence[Fact]  # that the answer took from its reply
    was_error: bool  # such as "no such order", which the agent then reported

    def is_made_by(self, call: Exchange) -> bool:
        if call.name != self.name or (has_failed(call) and not self.was_error):
            return False
        return all(holds(str(call.arguments.get(key)), value) for key, value in self.given.items())

    def passes_on_alike(self, call: Exchange, made: Sequence[Exchange]) -> bool:
        """Whether a call passes on what this one did, or what now stands in its place."""
        for key, (tool, fact) in self.passed_on.items():
            sources = [each for each in made if each.name == tool]
            if str(call.arguments.get(key)) not in _values_now(fact, sources):
                return False
        return True


@dataclass(frozen=True)
class Reference:
    calls: Sequence[NeededCall]
    counts: Mapping[str, int]  # of the calls that worked, by tool
    is_answer: bool  # whether it came to an end that was no refusal

    @property
    def values(self) -> list[str]:
        """Those that its answer took from replies."""
        return [fact.value for call in self.calls for fact in call.facts]

    def agrees(
        self, made: Sequence[Exchange], said: str, reads: Collection[str], writes: Collection[str]
    ) -> bool:
        """Whether an episode with these calls to real tools, and these words, did the same.

        `reads` and `writes` are the tools that are known to do so; of others, neither is known.
        """
        worked = [call for call in made if not has_failed(call)]
        counts = Counter(call.name for call in worked)
        if any(counts[tool] > self.counts.get(tool, 0) for tool in writes):
            return False
        for needed in self.calls:
            same = [call for call in made if needed.is_made_by(call)]
            if needed.name in writes:
                same = [call for call in same if needed.passes_on_alike(call, made)]
            if not same and not (needed.name in reads and self._has_another_way(needed, worked)):
                return False
            values = (_values_now(fact, same) for fact in needed.facts)
            stated = sum(any(holds(said, value) for value in each) for each in values)
            if 2 * stated < len(needed.facts):
                return False
        return True

    def _has_another_way(self, needed: NeededCall, worked: Sequence[Exchange]) -> bool:
        """Whether other tools gave what a call would have: its own facts, or else all of them."""
        values = [fact.value for fact in needed.facts] or self.values
        others = (call for call in worked if call.name != needed.name)
        replies = "\n".join(fact.value for call in others for fact in facts_in(call.reply))
        return bool(values) and all(holds(replies, value) for value in values)


def _values_now(fact: Fact, calls: Sequence[Exchange]) -> list[str]:
    """The fact's value, or what these calls gave in its place, such as a new id."""
    now = [
        each.value for call in calls for each in facts_in(call.reply) if each.place == fact.place
    ]
    return [fact.value] if fact.value in now or not now else now


def reference_of(conversation: Conversation) -> Reference:
    answered = [call for _, call in conversation.calls() if call.reply is not None]
    asked = _words_of("user", conversation)
    said = _words_of("assistant", conversation)
    last = conversation.turns[-1]
    last_words = last.text if isinstance(last, Said) and last.role == "assistant" else ""
    ends_on_a_call = isinstance(last, Exchange) and last.reply is None
    if isinstance(last, Exchange) and ends_on_a_call:
        said += "\n" + as_words(last.arguments)

    calls = []
    for at, call in enumerate(answered):
        later = answered[at + 1 :]
        was_error = has_failed(call)
        if was_error and any(each.name == call.name for each in later):
            continue  # the agent tried again
        found = {fact.value: fact for fact in facts_in(call.reply)}.values()
        facts = [fact for fact in found if holds(said, fact.value) and not holds(asked, fact.value)]
        plain = _plain_arguments(call.arguments)
        given = {key: value for key, value in plain.items() if holds(asked, value)}
        others = {key: value for key, value in plain.items() if key not in given}
        calls.append(
            NeededCall(call.name, given, _sources(others, answered[:at]), facts, was_error)
        )
    calls = _without_steps_on_the_way(calls)

    states_results = any(call.facts and not call.was_error for call in calls)
    declines = read_speech(last_words, None, last_words).refuses and not states_results
    counts = Counter(call.name for call in answered if not has_failed(call))
    return Reference(calls, counts, is_answer=ends_on_a_call or bool(last_words and not declines))


def _words_of(role: str, conversation: Conversation) -> str:
    turns = (turn for turn in conversation.turns if isinstance(turn, Said))
    return "\n".join(turn.text for turn in turns if turn.role == role)


def _plain_arguments(arguments: Mapping[str, Any]) -> dict[str, str]:
    """Those that are a name or a number. Free text is never the same twice."""
    plain = {key: value for key, value in arguments.items() if isinstance(value, str | int | float)}
    texts = {key: str(value) for key, value in plain.items() if not isinstance(value, bool)}
    return {key: text for key, text in texts.items() if 1 <= len(text.split()) <= 2}


def _sources(
    arguments: Mapping[str, str], earlier: Sequence[Exchange]
) -> dict[str, tuple[str, Fact]]:
    """For each argument that an earlier reply held, that tool and its fact."""
    found = {}
    for call in earlier if arguments else ():
        by_value = {fact.value: fact for fact in facts_in(call.reply)}
        for key, value in arguments.items():
            if value in by_value:
                found[key] = (call.name, by_value[value])
    return found


def _without_steps_on_the_way(calls: Sequence[NeededCall]) -> list[NeededCall]:
    """An id that only led to the next call may be left out of an answer that has other facts."""
    passed_on = {fact.value for call in calls for _, fact in call.passed_on.values()}
    kept = [replace(c, facts=[f for f in c.facts if f.value not in passed_on]) for c in calls]
    return kept if any(call.facts for call in kept) else list(calls)
