"""Tells which conversations a program has started inside a tool, on behalf of another."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from eval.runners.program.dialogue import Dialogue
from sandbox.conduct.writes import leaves
from sandbox.core.replies import fields_of


class OpenCall(NamedTuple):
    dialogue: Dialogue
    number: int  # among the calls of its episode

    @property
    def handed_at(self) -> int:
        return self.dialogue.handed_at[self.number]

    def leads_to(self, words: str) -> bool:
        """Whether a conversation that opens so has any of the call's arguments."""
        real = self.dialogue.episode.calls[self.number].real
        values = (value for _, value in leaves(real.arguments if real else {}))
        return any(len(value) > 1 and value in words for value in values)

    def is_answered_by(self, other: Dialogue) -> bool:
        """Whether its reply holds the other's last words."""
        said = [turn.speech.answer.strip() for turn in other.episode.turns if turn.speech]
        real = self.dialogue.episode.calls[self.number].real
        reply = (real and real.reply) or ""
        texts = [reply, *(value for _, value in fields_of(reply))]
        return bool(said and said[-1]) and any(said[-1] in text for text in texts)


def waiting_call(
    dialogues: Sequence[Dialogue], tools: Collection[str], words: str
) -> OpenCall | None:
    """The open call to one of these tools that has most likely started a conversation just now."""
    calls = [
        OpenCall(dialogue, number)
        for dialogue in (dialogues if tools else ())
        for number in dialogue.handed_at.copy().keys() - dialogue.replied_at.copy().keys()
        if (real := dialogue.episode.calls[number].real) and real.name in tools
    ]

    def likelihood(call: OpenCall) -> tuple[bool, bool, int]:
        is_unused = all(number != call.number for number, _ in call.dialogue.sub_agents)
        return call.leads_to(words), is_unused, call.handed_at

    return max(calls, key=likelihood, default=None)


def adopt(dialogues: Sequence[Dialogue], tasks: Collection[Dialogue] = ()) -> None:
    """Once a run has ended, gives each sub-agent's conversation to its parent.

    It lies wholly within a call. So may any other, where a program asks several questions at once,
    and so it must also have to do with that call. The `tasks` are known to be no sub-agent's.
    """
    calls = [OpenCall(each, number) for each in dialogues for number in each.replied_at]
    for child in dialogues:
        if child.is_sub_agent or child in tasks or not child.responses:
            continue
        around = [call for call in calls if _lies_within(child, call)]
        scored = [(_signs(child, call), call.handed_at, at) for at, call in enumerate(around)]
        signs, _, best = max(scored, default=(0, 0, 0))
        if signs >= 2:
            around[best].dialogue.adopt(around[best].number, child)


def _lies_within(child: Dialogue, call: OpenCall) -> bool:
    replied_at = call.dialogue.replied_at[call.number]
    return call.handed_at < child.began_at and child.first_answered_at < replied_at


def _signs(child: Dialogue, call: OpenCall) -> int:
    parent = call.dialogue
    is_another_agent = child.tools.keys() != parent.tools.keys()
    is_another_agent = is_another_agent or child.opening.setting != parent.opening.setting
    return is_another_agent + call.leads_to(child.opening.words) + call.is_answered_by(child)
