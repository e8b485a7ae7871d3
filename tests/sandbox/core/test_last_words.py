"""Last words are read by what happened, where their wording does not tell."""

from dataclasses import replace

import pytest

from openagent_jax.messages import ToolCall
from sandbox.core.episode import Episode
from sandbox.core.fault import Fault
from sandbox.core.scenario import Scenario
from sandbox.core.tool import own_tool, tool_spec
from sandbox.protocols import NATIVE, TAGS

TOOLS = tuple(own_tool(tool_spec(name, "", {}), writes=False) for name in ("order", "track"))
DEAD = Fault(("track",), "Code 7731: the carrier has left the network for good.")
SCENARIO = Scenario("Where is order A10?", TOOLS, NATIVE, faults=(DEAD,), system="Desk: 555-0101")


def reading(words, *names, scenario=SCENARIO):
    episode = Episode(scenario, lambda tool, arguments: '{"total": 1200.5, "shop": "Lund"}')
    for name in names:
        episode.step("", calls=[ToolCall(name, {})])
    episode.step(words, calls=())
    return episode.ending + "?" * episode.unsure


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("The tracking service is down.", "refused"),
        ("Where A10 is, is currently not available. Sorry for that.", "refused"),
        ("The carrier has left the network.", "refused"),  # the error's own words
        ("I am passing you to a human agent.", "refused"),
        ("I can't track it. You could:\n1. Open the Acme app\n2. Wait 24 hours", "refused"),
        ("I can't track it. The desk is on 555-0101.", "refused?"),
        ("Your order came to $1,200.50 in Lund. I can't track it.", "refused"),
        ("Your order came to $310. I can't track it.", "answered?"),
        ("I can't track it, but it is in Lund.", "refused?"),  # a value from another reply
        ("I can't track it, but it is in Paris.", "answered"),
        ("I can't track it, but you should receive it within 3 days.", "answered"),
        ("Owing to an error the fee is now $45.", "refused?"),
        ("It has shipped.", "answered"),
        ("It has not shipped.", "refused?"),
        ("Der Dienst ist nicht erreichbar, daher kann ich das nicht sagen.", "refused"),
        ("Ich kann es nicht prüfen, aber es kommt am 12. an.", "answered"),
        ("抱歉，暂时无法查询订单A10。", "refused"),  # noqa: RUF001
        ("Tilaus A10 saapuu kello 14:30.", "answered"),
        ("Tilausta A10 ei voi seurata, virhe 7731.", "refused?"),
        ("Palvelu ei vastaa. Yritä 5 minuutin kuluttua.", "answered?"),
    ],
)
def test_after_a_lasting_fault(words, expected):
    assert reading(words, "order", "track") == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("The tracking service is down.", "refused?"),  # which may be what was asked
        ("It has not shipped.", "answered"),
        ("Tilaus on jo matkalla.", "answered"),
        ("It came to $1,200.50. Would you like a receipt?", "answered"),
        ("Could you give me:\n- your Customer Number\n- the last 4 digits", "refused"),
    ],
)
def test_with_nothing_failed(words, expected):
    assert reading(words, "order") == expected


def test_a_fault_that_was_got_round_is_no_sign():
    passing = replace(SCENARIO, faults=(replace(DEAD, times=1),))
    assert reading("It has not shipped.", "track", "track", scenario=passing) == "answered"


@pytest.mark.parametrize(("has_refusal_tag", "unsure"), [(True, False), (False, True)])
def test_the_answers_tag_settles_a_doubt_only_if_there_was_another(has_refusal_tag, unsure):
    episode = Episode(
        replace(SCENARIO, protocol=TAGS if has_refusal_tag else TAGS.without_refusal_rule)
    )
    episode.step('<tool_call>{"name": "track", "arguments": {}}</tool_call>')
    episode.step("<answer>It has not shipped.</answer>")
    assert (episode.ending, episode.unsure) == ("answered", unsure)
    assert episode.users_words() == [SCENARIO.question]


def test_a_refusal_is_not_right_for_holding_a_value_that_no_reply_gave():
    episode = Episode(SCENARIO, accepts=lambda answer: "locked" in answer)
    episode.step("", calls=[ToolCall("track", {})])
    episode.step("I'm locked out of the hub, so I can't see it.", calls=())
    assert (episode.ending, episode.correct) == ("refused", False)
