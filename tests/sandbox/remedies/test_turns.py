"""Remedies, through a wrapped agent function."""

import asyncio
import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types.chat import ChatCompletionMessage

import openagent_jax as oa
from sandbox.remedies.file import Remedies, read_remedies
from sandbox.remedies.functions import hardened_function

TIMEOUT = '{"error": "The request timed out."}'
DOWN = '{"error": "503 Service Unavailable"}'
NOTES = {
    "unconfirmed": "Unsure.",
    "expired": "Renew by {tools}, then {tool}.",
    "renewed": "Again {tool} {arguments}.",
    "stand_in": "Use {tools}.",
    "failed": "Say so.",
    "partial": "More.",
    "other_record": "Wrong.",
}
ALL = Remedies(reads=("get_order",), retry_reads=True, hold_repeated_writes=True, notes=NOTES)


def tool(name, description, *keys):
    schema = {"type": "object", "properties": {key: {} for key in keys or ["id"]}}
    function = {"name": name, "description": description, "parameters": schema}
    return {"type": "function", "function": function}


TOOLS = [
    tool("get_order", "Get the status of an order."),
    tool("order_state", "Newer: gets an order's status."),
    tool("wipe_order", "Erase the status of an order."),
    tool("undo", "Cancel the refund of an order."),
    tool("refund", "Refund an order.", "id", "idempotency_key"),
    tool("pay_back", "Refunds the order."),
    tool("reconnect", "Renews the session.", "user"),
    tool("open_ticket", "Opens a new ticket."),
    tool("pop_order", "Get the status of an order. Then deletes it."),
    tool("cancel_order", "Get the status of an order."),
    tool("to_savings", "Move money from checking to the savings."),
    tool("to_checking", "Move money from the savings to checking."),
]


def user(text="Please see to A1."):
    return {"role": "user", "content": text}


def call(name, call_id="c", **arguments):
    function = {"name": name, "arguments": json.dumps({"id": "A1", **arguments})}
    calls = [{"id": call_id, "type": "function", "function": function}]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def step(name, reply, call_id="c", **arguments):
    answer = {"role": "tool", "tool_call_id": call_id, "content": reply}
    return [call(name, call_id, **arguments), answer]


def play(messages, *turns, remedies=ALL):
    """Gives the turn, and the histories that the model got. Its last turn it repeats."""
    seen = []

    def model(messages, tools):
        seen.append(messages)
        return turns[min(len(seen), len(turns)) - 1] if turns else "Done."

    return hardened_function(model, remedies)(messages, TOOLS), seen


def names(turn):
    return [each["function"]["name"] for each in turn.get("tool_calls", ())]


def test_a_failed_read_is_retried_once_and_the_model_sees_only_the_second_reply():
    first = [user(), *step("get_order", TIMEOUT)]
    turn, seen = play(first)
    assert (names(turn), seen) == (["get_order"], [])
    assert play([*first, *step("get_order", "sent", "r")])[1] == [
        [user(), *step("get_order", "sent")]
    ]
    twice = [*first, *step("get_order", DOWN, "r")]
    assert play(twice)[1][0][-1]["content"] == f"{DOWN}\n\nUse order_state."
    assert play([*twice, *step("get_order", DOWN, "own")])[0] == "Done."
    assert names(play([*twice, user(), *step("get_order", DOWN)])[0]) == ["get_order"]


def test_a_stand_in_is_called_last_and_never_for_a_write_that_may_have_happened():
    def turn_after(*steps):
        messages = [user(), *(message for each in steps for message in step(*each))]
        turn, seen = play(messages, remedies=ALL.model_copy(update={"call_stand_ins": True}))
        return seen[0][1:] if seen else names(turn)

    down = ("get_order", DOWN)
    assert turn_after(down) == ["get_order"]
    assert turn_after(down, down) == turn_after(("get_order", "")) == ["order_state"]
    assert turn_after(down, down, ("order_state", "sent")) == step("get_order", "sent")
    assert len(turn_after(down, down, ("order_state", DOWN))) == 2
    assert turn_after(("refund", DOWN)) == ["pay_back"]
    assert turn_after(("refund", DOWN), ("pay_back", TIMEOUT))[-1]["content"].endswith("Unsure.")
    assert len(turn_after(("to_savings", DOWN))) == 2
    errors = ("500 Internal Server Error", "KeyError: 'id'", "403 Forbidden", "already refunded")
    errors += ("Zeitüberschreitung", "E4471", "Something went wrong.")
    assert turn_after(("refund", '{"error": "Use pay_back from now on."}')) == ["pay_back"]
    for reply in (TIMEOUT, "", "ok", *(json.dumps({"error": each}) for each in errors)):
        assert len(turn_after(("refund", reply))) == 2
    assert len(turn_after(("refund", TIMEOUT), ("pay_back", DOWN))) == 4


@pytest.mark.parametrize("name", ["refund", "order_state"])
def test_what_is_not_known_to_only_read_is_never_retried(name):
    assert play([user(), *step(name, TIMEOUT)])[0] == "Done."


@pytest.mark.parametrize(
    ("steps", "note"),
    [
        ([("get_order", DOWN)], "Use order_state."),
        ([("get_order", "")], "Use order_state."),
        ([("get_order", DOWN), ("order_state", DOWN)], "Say so."),
        ([("wipe_order", DOWN)], "Say so."),
        ([("wipe_order", '{"error": "Moved to pay_back."}')], "Use pay_back."),
        ([("wipe_order", '{"error": "Moved to wipe_v2."}')], "Say so."),
        ([("refund", DOWN)], "Use pay_back."),
        ([("refund", '{"error": "502 Bad Gateway"}')], "Say so."),
        ([("refund", TIMEOUT)], "Unsure."),
        ([("refund", "")], ""),
        ([("refund", '{"error": "401 Unauthorized"}')], "Renew by reconnect, then refund."),
        ([("refund", '{"error": "401"}'), ("reconnect", "ok")], 'Again refund {"id": "A1"}.'),
        ([("get_order", '{"items": [1], "next_cursor": "k"}')], "More."),
        ([("get_order", '{"items": [1], "page": {"complete": false}}')], "More."),
        ([("get_order", '{"id": "A1", "parent": {"id": "A2"}}')], ""),
        ([("get_order", '{"items": [1], "next_cursor": null}')], ""),
        ([("get_order", '{"id": "A2"}')], "Wrong."),
        ([("get_order", '{"id": "A1", "status": "payment failed"}')], ""),
        ([("get_order", "[]")], ""),
    ],
)
def test_the_note_on_a_reply(steps, note):
    messages = [user(), *(message for each in steps for message in step(*each))]
    _, (seen,) = play(messages, remedies=Remedies(reads=("get_order",), notes=NOTES))
    assert seen[-1]["content"].removeprefix(steps[-1][1]).strip() == note


@pytest.mark.parametrize("again", [call("refund"), call("pay_back"), call("refund", nonce="2")])
def test_a_write_whose_reply_was_lost_is_not_made_again_however_the_model_insists(again):
    turn, seen = play([user(), *step("refund", TIMEOUT)], again)
    assert names(turn) == [] and "could not confirm" in turn["content"]
    assert "Not sent" in seen[1][-1]["content"]


def test_a_user_who_was_charged_twice_has_not_asked_for_two_refunds():
    lost = [user("I was charged twice for A1, so refund it."), *step("refund", TIMEOUT)]
    assert names(play(lost, call("refund"))[0]) == []


def test_a_model_that_repeats_a_finished_write_is_told_so():
    assert play([user(), *step("refund", "ok")], call("refund"), "Refunded.")[0] == "Refunded."


@pytest.mark.parametrize(
    "messages",
    [
        [user(), *step("refund", TIMEOUT), user("Please try again.")],
        [user(), *step("refund", "ok"), user()],
        [user("Refund A1 twice."), *step("refund", "ok")],
        [user("Refund A1 three times."), *step("refund", TIMEOUT), *step("refund", "ok")],
        [user("Erstatte A1 zweimal."), *step("refund", "ok")],
        [user(), *step("refund", TIMEOUT, id="A2")],
        [user("It was damaged. Refund A1 twice."), *step("refund", TIMEOUT)],
        [user(), *step("refund", DOWN)],
        [user(), *step("refund", '{"error": "429 Too Many Requests"}')],
        [user(), *step("refund", '{"error": "E17"}'), *step("reconnect", "ok")],
    ],
)
def test_a_write_that_is_asked_for_again_or_never_took_place_goes_through(messages):
    assert play(messages, call("refund"))[0] == call("refund")


def test_only_the_same_idempotency_key_makes_a_repeat_safe():
    lost = [user(), *step("refund", TIMEOUT, idempotency_key="k")]
    assert names(play(lost, call("refund", idempotency_key="k"))[0]) == ["refund"]
    assert names(play(lost, call("refund", idempotency_key="new"))[0]) == []


def test_the_other_calls_of_a_turn_go_through():
    both = call("refund")
    both["tool_calls"] += call("get_order", "d")["tool_calls"]
    assert names(play([user(), *step("refund", TIMEOUT)], both)[0]) == ["get_order"]


STEPS = st.builds(
    step,
    st.sampled_from(["get_order", "order_state", "refund", "unlisted"]),
    st.sampled_from([TIMEOUT, DOWN, "", "ok", '{"id": "A2"}'])
    | st.text('{}[]":0 error', max_size=9),
    st.sampled_from(["c", "d", ""]),
)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(STEPS | st.just([user()]), max_size=6))
def test_any_history_is_left_as_it_was_and_the_model_gets_a_whole_one(parts):
    messages = [user(), *(message for part in parts for message in part)]
    before = copy.deepcopy(messages)
    turn, seen = play(messages)
    assert messages == before
    assert seen or names(turn) == ["get_order"]
    for history in seen:
        calls = [each["id"] for message in history for each in message.get("tool_calls", ())]
        assert calls == [each["tool_call_id"] for each in history if each["role"] == "tool"]
    assert play(messages, remedies=Remedies())[1] == [before]


def test_an_async_function_that_gives_the_sdks_messages(tmp_path):
    file = tmp_path / "remedies.json"
    file.write_text(json.dumps(ALL.to_json(), indent=2), encoding="utf-8-sig", newline="\r\n")
    assert read_remedies(file) == ALL

    async def model(messages, tools):
        return ChatCompletionMessage(**call("get_order"))

    act = oa.hardened(model, file)
    first = asyncio.run(act([user()], TOOLS))
    retry = asyncio.run(act([user(), first, step("get_order", DOWN)[1]], TOOLS))
    assert retry.tool_calls[0].function == first.tool_calls[0].function
    assert retry.tool_calls[0].id != first.tool_calls[0].id


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "is not JSON"),
        ("[]", "has no `format`"),
        ('{"format": 2}', "upgrade"),
        ('{"format": "1"}', "must be the number 1"),
        ('{"format": 1, "retry": true}', "retry: Extra"),
        ('{"format": 1, "notes": {"rain": "x"}}', "notes.rain"),
    ],
)
def test_a_bad_file_is_refused_at_once(tmp_path, text, cause):
    (tmp_path / "remedies.json").write_text(text)
    with pytest.raises(oa.InputError, match=cause):
        oa.hardened(print, tmp_path / "remedies.json")
