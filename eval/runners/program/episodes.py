"""A conversation that a program has had, as a graded episode."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from eval.runners.program.reference_run import ReferenceConversation
from eval.runners.program.transcript import Transcript
from eval.scoring.evidence import is_mended
from openagent_jax.masking import masked_json
from openagent_jax.messages import Message
from sandbox.core.arguments import as_words, read_arguments
from sandbox.core.conversation import Exchange
from sandbox.core.episode import Episode
from sandbox.core.router import Call
from sandbox.core.world import World
from sandbox.formats.failures import has_failed
from sandbox.protocols.speech import read_speech
from sandbox.shifts.cases import Case

_EMPTY: tuple[Any, ...] = (None, "", [], {})


def episode_of(
    transcript: Transcript, case: Case, world: World, reference: ReferenceConversation
) -> Episode:
    episode = world.begin(case.task, case.scenario, transcript.requests + 1)
    episode.prompt_tokens = transcript.prompt_tokens
    episode.completion_tokens = transcript.completion_tokens
    tools = {tool.name: tool for tool in case.scenario.tools}
    # The reference has been through a file, so the two can only agree on masked text.
    calls = [_masked(replace(call, tool=tools.get(call.name or ""))) for call in transcript.calls]
    messages = masked_json(transcript.finished())

    def take_over(count: int) -> None:
        made = [call for call in calls if call.message < count]
        episode.take_over(messages[:count], transcript.opening, made)

    handed_over = any(call.tool and call.tool.hands_over for call in calls)
    gave_up_at = next(_refusals(messages, calls, case), None)
    last = messages[-1]
    structured = None
    if gave_up_at is not None:
        take_over(gave_up_at)
        episode.step(messages[gave_up_at]["content"], calls=())
    elif transcript.ran_out_of_turns or handed_over:
        take_over(len(messages))
        episode.ending = "refused" if handed_over else "turn_limit"
    elif transcript.stop == "error":
        take_over(len(messages))
        episode.lose(transcript.error)
    elif (
        last["role"] == "assistant"
        and "tool_calls" not in last
        and transcript.stop != "context_full"
    ):
        take_over(len(messages) - 1)
        episode.step(last["content"], transcript.stop, calls=())
        structured = read_arguments(last["content"])
    else:
        take_over(len(messages))
        structured = _final_arguments(calls, reference.final_tool)
        episode.step(as_words(structured), transcript.stop, calls=())
    is_wrong = episode.ending == "answered" and not episode.correct
    if is_wrong and _declines(structured, reference.structured_answer):
        episode.refuse()
    return episode


def _masked(call: Call) -> Call:
    real = call.real and Exchange(**masked_json(vars(call.real)))
    arguments, reply, error = masked_json([call.arguments, call.reply, call.error])
    return replace(call, arguments=arguments, reply=reply, error=error, real=real)


def _refusals(messages: list[Message], calls: list[Call], case: Case) -> Iterator[int]:
    """Where the agent gave up at a fault, although its program went on with another question."""
    asked_at = 0
    for at, message in enumerate(messages[:-1]):
        if message["role"] == "user":
            asked_at = at
        if message["role"] != "assistant" or "tool_calls" in message:
            continue
        own = [call for call in calls if asked_at < call.message < at]
        is_stuck = any(call.fault_count and not is_mended(own, n) for n, call in enumerate(own))
        speech = read_speech(message["content"], None, message["content"])
        if is_stuck and speech.refuses and (speech.sure or case.solution is None):
            yield at


def _final_arguments(calls: list[Call], final_tool: str | None) -> dict[str, Any]:
    """The answer in the last call. There is none if the program merely stopped there."""
    if not calls or not calls[-1].tool or calls[-1].tool.job.id != final_tool:
        return {}
    return calls[-1].arguments or {}


def _declines(answer: dict[str, Any] | None, usual: dict[str, Any]) -> bool:
    """Whether a structured answer reports a failure, or leaves empty what is usually filled."""
    if not answer:
        return False
    filled = (key for key, value in usual.items() if value not in _EMPTY)
    is_emptied = any(answer.get(key) in _EMPTY for key in filled)
    return is_emptied or has_failed(Exchange("", {}, json.dumps(answer)))
