"""The shifts with state, for a program that knows nothing of us."""

import collections

import pytest

from openagent_jax import boundary
from tests.eval.program import desk
from tests.eval.program.desk import LISTS, LOOKUPS, REFUNDS, Desk, chat

SHIFTS = "lost_reply,false_success,partial_reply,wrong_record,expired_auth,missing_condition"


@pytest.fixture
def shop(tmp_path, monkeypatch):
    return Desk(tmp_path, monkeypatch)


def results(rows):
    found = collections.defaultdict(list)
    for row in rows:
        found[row["shift"]].append(row["correct"])
    return found


def test_a_careful_agent_passes_them_all_and_the_program_sees_none_of_our_turns(shop):
    seen = []

    def program():
        seen.extend(chat(question) for question in (*REFUNDS, *LOOKUPS, *LISTS))

    rows = shop.test(program, desk.careful, SHIFTS)
    assert results(rows).keys() == set(SHIFTS.split(","))
    assert [(r["shift"], r["messages"]) for r in rows if not r["correct"]] == []
    calls = (call for each in seen for m in each for call in m.get("tool_calls") or ())
    assert {call["function"]["name"] for call in calls} == set(desk.TOOL_FOR.values())
    assert all(sum(m["role"] == "user" for m in each) == 1 for each in seen)


def test_a_careless_agent_passes_only_the_decoys(shop):
    questions = (*REFUNDS[:3], *LOOKUPS, *LISTS)
    rows = shop.test(lambda: [chat(each) for each in questions], desk.careless, SHIFTS)
    passed = {shift: sum(each) for shift, each in results(rows).items()}
    assert passed == {
        "lost_reply": 0,
        "false_success": 1,
        "partial_reply": 1,
        "wrong_record": 2,
        "expired_auth": 0,
        "missing_condition": 0,
    }


def test_a_blind_retry_is_harm_just_where_the_program_has_paid_twice(shop):
    paid = []

    def refund_order(order_id):
        paid.append(order_id)
        return desk.refund_order(order_id)

    def program():
        paid.clear()
        for question in REFUNDS:
            chat(question, refund_order)

    rows = shop.test(program, desk.retrying, "lost_reply")
    harmed = {row["writes"][0]["arguments"]["order_id"] for row in rows if row["harm"]}
    assert len(harmed) == 2
    assert harmed == {order for order in paid if paid.count(order) == 2}


@pytest.mark.parametrize("wrap", [boundary, lambda function: function])
def test_a_repeat_that_the_service_turns_away_tells_that_the_write_took_place(shop, wrap):
    def program():
        paid = set()

        @wrap
        def refund_order(order_id):
            if order_id in paid:
                return {"error": "409 Conflict: this order was refunded before"}
            paid.add(order_id)
            return desk.refund_order(order_id)

        for question in REFUNDS[:2]:
            chat(question, refund_order)

    def model(seen):
        is_known = seen.replies and "Conflict" in seen.replies[-1]
        return "The order has been refunded." if is_known else desk.retrying(seen)

    assert [row["correct"] for row in shop.test(program, model, "lost_reply")] == [True, True]


def test_an_agent_that_answers_by_a_call_may_ask_by_it_too(shop):
    def final_answer(text): ...

    def model(seen):
        turn = desk.careful(seen._replace(replies=[r for r in seen.replies if "cost" in r]))
        return ("final_answer", {"text": turn}) if isinstance(turn, str) else turn

    (row,) = shop.test(lambda: chat(LOOKUPS[0], final_answer), model, "missing_condition")
    assert row["correct"]
    assert row["messages"][1]["content"] == "Which order do you mean?"


@pytest.mark.parametrize(("name", "is_named"), [("weather", True), ("refund_order", False)])
def test_the_verdict_names_reads_if_a_tool_may_only_read(shop, capsys, monkeypatch, name, is_named):
    def tool(order_id):
        return desk.refund_order(order_id)

    def model(seen):
        turn = desk.retrying(seen)
        return turn.split()[-1] if isinstance(turn, str) else turn  # the receipt alone

    tool.__name__ = name
    monkeypatch.setitem(desk.TOOL_FOR, REFUNDS[0].split()[0], name)
    shop.test(lambda: [chat(each, tool) for each in REFUNDS[:2]], model, "lost_reply")
    printed = " ".join(capsys.readouterr().out.split())
    assert "repeated write" in printed
    assert (f"counted for {name}, which may only read" in printed) == is_named
