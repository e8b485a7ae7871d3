"""A conversation of a program's first run as a record, and what it shows of the tools.

Among its extras, `opening` counts the turns of its first request, and `sub_agents` has each of
those conversations with the number of the call that started it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from openagent_jax.settings import LogSettings
from sandbox.conduct.record import MadeCall, Record, Words, outcome_of, with_classes
from sandbox.conduct.tool_classes import BY_DEFAULT, HANDS_OVER, ToolClass, class_of
from sandbox.core.arguments import as_words
from sandbox.core.conversation import Conversation, Exchange, Said
from sandbox.core.tool import Spec
from sandbox.core.verbs import is_named_as_writing
from sandbox.formats.log_files import matches
from sandbox.protocols.markup import without_thoughts

SUB_AGENT = ToolClass(False, "as it asks a sub-agent, whose own calls count")
_TAKES_THE_ANSWER = ToolClass(False, "as it takes the answer")
_NAMES_AN_ANSWER = re.compile(r"(?i)final_?(answer|result|output)|^(submit_?)?answer$|^finish$")
_NAMES_AN_AGENT = re.compile(r"(?i)agent|assistant|expert|specialist")


def _own_calls(conversation: Conversation) -> list[Exchange]:
    return [call for at, call in conversation.calls() if at >= conversation.extra["opening"]]


def _sub_agents(conversation: Conversation) -> Sequence[tuple[int, Conversation]]:
    return conversation.extra.get("sub_agents", ())


def with_sub_agents(conversation: Conversation) -> Iterator[Conversation]:
    yield conversation
    for _, each in _sub_agents(conversation):
        yield from with_sub_agents(each)


def specs_of(conversations: Iterable[Conversation]) -> dict[str, Spec]:
    """The tools by name. Of two with one name, the first counts."""
    specs: dict[str, Spec] = {}
    for conversation in conversations:
        for each in with_sub_agents(conversation):
            specs |= {spec["name"]: spec for spec in each.tools if spec["name"] not in specs}
    return specs


def delegating_tools(conversations: Iterable[Conversation]) -> set[str]:
    everyone = (each for conversation in conversations for each in with_sub_agents(conversation))
    return {_own_calls(c)[number].name for c in everyone for number, _ in _sub_agents(c)}


def classes_of(
    conversations: Sequence[Conversation], settings: LogSettings
) -> dict[str, ToolClass]:
    delegating = delegating_tools(conversations)
    everyone = (each for conversation in conversations for each in with_sub_agents(conversation))
    calls = [call for each in everyone for call in _own_calls(each)]
    never_answered = {c.name for c in calls} - {c.name for c in calls if c.reply is not None}
    classes = {}
    for name, spec in specs_of(conversations).items():
        is_named_so = is_named_as_writing(name)
        classes[name] = class_of(spec, settings.reads)
        if matches(name, settings.handover):
            classes[name] = HANDS_OVER
        elif name in delegating and (_NAMES_AN_AGENT.search(name) or not is_named_so):
            classes[name] = SUB_AGENT
        elif _NAMES_AN_ANSWER.search(name):
            classes[name] = _TAKES_THE_ANSWER
        elif name in never_answered and classes[name] == BY_DEFAULT:
            classes[name] = _TAKES_THE_ANSWER
    return classes


def questions_of(conversation: Conversation) -> list[str]:
    """The user's turns, from the last one of the first request on."""
    turns = enumerate(conversation.turns)
    asked = [(at, turn) for at, turn in turns if isinstance(turn, Said) and turn.role == "user"]
    given = sum(at < conversation.extra["opening"] for at, _ in asked)
    return [turn.text for _, turn in asked[max(0, given - 1) :]] if given else [""]


def record_of_first_run(conversation: Conversation, classes: Mapping[str, ToolClass]) -> Record:
    calls: list[MadeCall] = []
    words = [Words("given", conversation.system or "", 0, 0)]
    turn = number = 0
    for position, each in enumerate(conversation.turns):
        is_given = position < conversation.extra["opening"]
        if isinstance(each, Said):
            turn += each.role == "user" and not is_given
            is_answer = each.role == "assistant" and not is_given
            role = "user" if each.role == "user" else "agent" if is_answer else "given"
            words.append(Words(role, without_thoughts(each.text), position, turn))
        elif is_given:
            words.append(Words("given", each.reply or "", position, turn))
        else:
            words.append(Words("aside", without_thoughts(each.text), position, turn))
            started = [sub for by, sub in _sub_agents(conversation) if by == number]
            for inner in (record_of_first_run(sub, classes) for sub in started):
                calls += [replace(call, position=position, turn=turn) for call in inner.calls]
                words.append(
                    Words("sub-agent", inner.text_of("agent", "sub-agent"), position, turn)
                )
            facts = (each.name, each.arguments, each.reply or "", outcome_of(each))
            calls.append(MadeCall(*facts, position, turn, delegates=bool(started)))
            number += 1
    last = conversation.turns[-1]
    if isinstance(last, Exchange) and last.reply is None:  # it has answered by a call
        words.append(Words("agent", as_words(last.arguments) or last.name, position + 1, turn))
    return with_classes(calls, words, classes)
