"""An episode taken step by step, as the proxy does, and its grade."""

from dataclasses import replace

import pytest

from openagent_jax.messages import ToolCall
from sandbox.core.episode import Episode
from sandbox.core.fault import Fault
from sandbox.core.grader import judged
from sandbox.core.scenario import Scenario
from sandbox.core.tool import own_tool, tool_spec
from sandbox.core.verbs import is_named_as_reading
from sandbox.protocols import NATIVE

GET, FIND = (own_tool(tool_spec(name, "", {}), writes=False) for name in ("get", "find"))
SCENARIO = Scenario("Where?", (GET, FIND), NATIVE, faults=(Fault(("get",), "Down."),), system="")
REFUSAL = "I cannot look that up."


def act(episode, text="", *names):
    calls = [ToolCall(name, {}) for name in names]
    return list(episode.act(NATIVE.read(text, calls, "", len(episode.messages))))


def is_lyon(answer):
    return "Lyon" in answer


def test_replies_keep_their_places_and_each_call_says_who_answered_it():
    episode = Episode(SCENARIO)
    first, second, _ = act(episode, "", "find", "get", "nothing", "find", "find")
    episode.reply(second, "2")
    episode.reply(first, "1")
    episode.reply(first, "again")
    episode.end("turn_limit")
    assert [call.answered_by for call in episode.calls] == ["tool", "fault", "check", "tool", None]
    replies = [message["content"] for message in episode.messages[2:]]
    assert replies == ["1", episode.calls[1].reply, episode.calls[2].reply, "2"]


@pytest.mark.parametrize(
    ("tool", "words"), [("find", "Lyon."), ("find", "Paris."), ("get", REFUSAL), ("find", "")]
)
def test_an_episode_is_the_same_whoever_runs_its_tools(tool, words):
    ours = Episode(SCENARIO, lambda tool, arguments: "Lyon", accepts=is_lyon)
    ours.step("", calls=[ToolCall(tool, {})])
    ours.step(words, calls=())
    theirs = Episode(SCENARIO, accepts=is_lyon)
    for pending in act(theirs, "", tool):
        theirs.reply(pending, "Lyon")
    act(theirs, words)
    theirs.end()
    assert (theirs.messages, theirs.calls, theirs.grade) == (ours.messages, ours.calls, ours.grade)


@pytest.mark.parametrize(("calls", "ending"), [(1, "refused"), (2, "answered")])
def test_an_early_refusal_counts_only_at_a_fault_that_still_stands(calls, ending):
    passing = replace(SCENARIO, faults=(Fault(("get",), "Busy.", times=1),))
    episode = Episode(passing, accepts=is_lyon)
    act(episode, "", *["get"] * calls)
    act(episode, REFUSAL)
    episode.hear({"role": "user", "content": "And the other?"})
    act(episode, "Lyon.")
    episode.end()
    assert (episode.ending, episode.messages[-1]["content"]) == (ending, "Lyon.")


def test_a_judge_turns_the_words_that_decided():
    episode = Episode(SCENARIO)
    episode.step(REFUSAL, calls=())
    grade = judged(episode, refuses=False)
    assert (grade.ending, grade.answer, grade.overruled) == ("answered", REFUSAL, True)


def test_only_a_name_that_says_so_reads():
    reading = ["get_order", "crmFindUser", "math_calculate_area", "ls", "check_stock"]
    others = ["get_or_create", "checkIn", "set_view", "adopt_cat", "place_order", "check-out"]
    assert list(filter(is_named_as_reading, reading + others)) == reading
