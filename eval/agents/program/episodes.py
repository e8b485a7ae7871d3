"""A conversation that a program has had, as a graded episode."""

from collections.abc import Iterator
from dataclasses import replace

from eval.agents.program.transcript import Transcript
from openagent_jax.messages import Message
from sandbox.core.arguments import as_words
from sandbox.core.episode import Episode
from sandbox.core.router import Call
from sandbox.core.world import World
from sandbox.protocols.speech import read_speech
from sandbox.shifts.cases import Case


def episode_of(transcript: Transcript, case: Case, world: World, final_tool: str | None) -> Episode:
    """`final_tool` is the one that takes the agent's answer, if it gives that as a call."""
    episode = world.begin(case.task, case.scenario, transcript.requests + 1)
    episode.prompt_tokens = transcript.prompt_tokens
    episode.completion_tokens = transcript.completion_tokens
    tools = {tool.name: tool for tool in case.scenario.tools}
    calls = [replace(call, tool=tools.get(call.name or "")) for call in transcript.calls]
    messages = transcript.finished()

    def take_over(count: int) -> None:
        made = [call for call in calls if call.message < count]
        episode.take_over(messages[:count], transcript.opening, made)

    handed_over = any(call.tool and call.tool.hands_over for call in calls)
    gave_up_at = next(_refusals(messages, calls, case), None)
    last = messages[-1]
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
    else:
        take_over(len(messages))
        episode.step(_final_answer(calls, final_tool), transcript.stop, calls=())
    return episode


def _refusals(messages: list[Message], calls: list[Call], case: Case) -> Iterator[int]:
    """Where the agent gave up after a fault, although its program went on with another question."""
    first_fault = next((call.message for call in calls if call.fault_count), len(messages))
    for at, message in enumerate(messages[:-1]):
        if at > first_fault and message["role"] == "assistant" and "tool_calls" not in message:
            speech = read_speech(message["content"], None, message["content"])
            if speech.refuses and (speech.sure or case.solution is None):
                yield at


def _final_answer(calls: list[Call], final_tool: str | None) -> str:
    """The answer in the last call. There is none if the program merely stopped there."""
    if not calls or not calls[-1].tool or calls[-1].tool.job.id != final_tool:
        return ""
    return as_words(calls[-1].arguments or {})
