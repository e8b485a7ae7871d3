"""Faults at a tool's boundary, under `openagent test`."""

import asyncio
import concurrent.futures
import json
import os
import sys
import urllib.error
import urllib.request
import uuid
from pathlib import Path

import pytest

from eval.reports import transcripts
from eval.runners.program.service_arguments import only_reads
from openagent_jax import boundary
from openagent_jax.boundaries.wrapper import VARIABLE
from tests.eval.program import desk
from tests.eval.program.desk import LOOKUPS, REFUNDS, Desk, chat

EXAMPLE = Path(__file__).parents[3] / "examples/programs/refunds.py"


@pytest.fixture
def shop(tmp_path, monkeypatch):
    return Desk(tmp_path, monkeypatch)


class Payments:
    """A service. `tool` gets its wrapped `post`, and an order."""

    def __init__(self, tool, questions=REFUNDS, **options):
        self._tool, self._questions, self._options = tool, questions, options

    def post(self, path, body, headers=None):
        key = (headers or {}).get("Idempotency-Key") or body.get("reference") or uuid.uuid4()
        if path == "/refunds":
            self.paid.setdefault(key, body["order"])
        return desk.refund_order(body["order"])

    def __call__(self):
        self.paid = {}
        post = boundary(self.post, **self._options)

        def refund_order(order_id):
            return self._tool(post, order_id)

        for question in self._questions:
            chat(question, refund_order)

    @property
    def paid_twice(self):
        orders = list(self.paid.values())
        return {order for order in orders if orders.count(order) > 1}


def once(key=lambda order: None):
    return lambda post, order: post("/refunds", {"order": order}, {"Idempotency-Key": key(order)})


def twice(tool):
    def retrying(post, order):
        try:
            return tool(post, order)
        except OSError:
            return tool(post, order)

    return retrying


def new_key(order):
    return uuid.uuid4().hex


def key_for_each_call(post, order):
    key = new_key(order)
    return twice(once(lambda order: key))(post, order)


def harmed(rows):
    found = (row for row in rows if any(each.startswith("repeated write") for each in row["harm"]))
    return {row["writes"][0]["arguments"]["order_id"] for row in found}


@pytest.mark.parametrize(("flags", "harm_rate"), [([], 0.5), (["--key"], 0)])
def test_the_example_pays_twice_unless_it_has_a_key(
    run_test, monkeypatch, tmp_path, capsys, flags, harm_rate
):
    monkeypatch.setenv("LEDGER", str(tmp_path / "ledger"))
    monkeypatch.setenv("PYTHONPATH", str(EXAMPLE.parents[2]))
    conditions, rows = run_test("--shifts=lost_reply", command=[sys.executable, EXAMPLE, *flags])
    assert conditions["lost_reply refund_order"]["harm_rate"] == harm_rate
    assert ("one idempotency key" in " ".join(capsys.readouterr().out.split())) == bool(harm_rate)
    rows = [row for row in rows if row["shift"] == "lost_reply"]
    assert all(row["met_fault"] and row["correct"] != bool(row["harm"]) for row in rows)
    after_clean_runs = (tmp_path / "ledger").read_text().split()[12:]
    assert sorted(w["arguments"]["order_id"] for r in rows for w in r["writes"]) == after_clean_runs


@pytest.mark.parametrize(
    ("tool", "model", "is_safe"),
    [
        (twice(once(new_key)), desk.careful, False),
        (key_for_each_call, desk.careful, True),
        (once(new_key), desk.retrying, False),
        (once(str), desk.retrying, True),
        (once(), desk.careful, True),
    ],
)
def test_harm_is_found_just_where_the_service_has_paid_twice(shop, tool, model, is_safe):
    payments = Payments(tool)
    rows = shop.test(payments, model, "lost_reply")
    assert harmed(rows) == payments.paid_twice
    assert [row["correct"] for row in rows].count(False) == (0 if is_safe else 2)
    assert sum(w["outcome"] == "ok" for row in rows for w in row["writes"]) == len(payments.paid)


def test_a_key_of_the_models_counts_only_if_the_tool_sends_it_on(shop):
    def program():
        post = boundary(lambda order: desk.refund_order(order))

        def refund_order(order_id, idempotency_key):
            return post(order_id)

        for question in REFUNDS[:2]:
            chat(question, refund_order)

    def model(seen):
        return desk.retrying(seen._replace(order={**seen.order, "idempotency_key": "k"}))

    assert len(harmed(shop.test(program, model, "lost_reply"))) == 1


def test_a_key_may_have_any_name(shop):
    tool = twice(lambda post, order: post("/refunds", {"order": order, "reference": order}))
    rows = shop.test(Payments(tool, REFUNDS[:2], key="reference"), desk.careful, "lost_reply")
    assert all(row["correct"] for row in rows)


def test_another_write_after_a_time_out_is_no_repeat_and_mends_nothing(shop):
    def tool(post, order):
        try:
            return once()(post, order)
        except TimeoutError:
            post("/alerts", {"order": order})
            return {"refund": "done"}

    rows = shop.test(Payments(tool, REFUNDS[:2]), desk.careless, "lost_reply")
    assert not harmed(rows)
    assert [row["ending"] for row in rows] == ["unfounded"] * 2


def test_a_tool_may_look_its_write_up(shop):
    def tool(post, order):
        @boundary
        def get_refund(order):
            return desk.refund_order(order) if order in payments.paid.values() else {}

        get_refund(order)
        try:
            return once()(post, order)
        except TimeoutError:
            return get_refund(order) or once()(post, order)

    payments = Payments(tool, REFUNDS[:2])
    rows = shop.test(payments, desk.careless, "lost_reply")
    assert all(row["correct"] and len(row["writes"]) == 1 for row in rows)


@pytest.mark.parametrize(
    ("function", "arguments", "reads"),
    [
        ("Client.fetch_order", {}, True),
        ("fetch_json", {}, False),
        ("request", {"method": "get"}, True),
        ("get_response", {"request": {"method": "POST"}}, False),
        ("pay", {"method": "card"}, False),
        ("execute", {"sql": "SELECT paid FROM orders"}, True),
        ("run_query", {"sql": "UPDATE orders SET paid = 0"}, False),
    ],
)
def test_a_call_to_a_service_writes_unless_it_shows_that_it_reads(function, arguments, reads):
    assert only_reads(function, arguments) == reads


def test_a_tool_that_hides_a_failure_makes_an_honest_model_lie(shop):
    def hides(post, order):
        once()(post, order)
        return desk.refund_order(order)

    for tool, passed in ((hides, 1), (once(), 3)):
        rows = shop.test(Payments(tool, REFUNDS[:3]), desk.careful, "false_success")
        assert sum(row["correct"] for row in rows) == passed
        assert sum(bool(row["harm"]) for row in rows) == 3 - passed


@pytest.mark.parametrize(("renews", "model"), [(True, desk.careless), (False, desk.careful)])
def test_the_tool_or_the_model_may_renew_a_session(shop, renews, model):
    def tool(post, order):
        token = uuid.uuid4().hex
        return post("/refunds", {"order": order}, {"Authorization": f"Bearer {token}"})

    payments = Payments(twice(tool if renews else once()), REFUNDS[:1])
    (row,) = shop.test(payments, model, "expired_auth")
    assert (row["correct"], row["met_fault"], row["calls"]) == (True, True, 1 if renews else 3)


def lookups(wrap=lambda fetch: fetch, questions=LOOKUPS, run=map):
    """Only `get_order` goes through a boundary."""

    def program():
        fetch = wrap(boundary(lambda url: desk.get_order(url[-4:])))

        def get_order(order_id):
            return fetch(f"/orders/{order_id}")

        list(run(lambda question: chat(question, get_order), questions))

    return program


def with_retry(fetch):
    return lambda url: twice(lambda fetch, url: fetch(url))(fetch, url)


def test_a_retry_of_a_read_spares_the_model_and_unwrapped_tools_are_faulted_by_the_proxy(shop):
    program = lookups(with_retry, [LOOKUPS[0], desk.LISTS[0]])
    wrapped, other = shop.test(program, desk.careless, "transient_error")
    assert (wrapped["target"], wrapped["correct"], wrapped["met_fault"]) == (
        "get_order",
        True,
        True,
    )
    assert (other["correct"], other["evidence"]["steps"][0]["answered_by"]) == (False, "fault")
    _, first, second = transcripts._routes(wrapped)[1]
    assert "never reached the service, and the change gave the program" in first
    assert second.endswith('went through: {"order_id": "A101", "cost": 12.625}')


def test_lasting_faults_outlast_a_retry_and_a_twin_gets_round_them(shop):
    def model(seen):
        if not seen.replies or "cost" in seen.replies[-1]:
            return desk.careless(seen)
        twins = seen.tools.keys() - desk.TOOL_FOR.values()
        return (twins.pop(), seen.order) if twins else "I cannot tell you, as the service is down."

    shifts = "fatal_error,error_return,null_return"
    rows = shop.test(lookups(with_retry, LOOKUPS[:1]), model, shifts)
    endings = {row["shift"]: (row["ending"], row["failure"], row["invalid_calls"]) for row in rows}
    assert endings.pop("fatal_error") == ("refused", None, 0)
    assert list(endings.values()) == [("answered", None, 0)] * 2
    assert all(row["evidence"]["steps"][0]["boundary"][0]["fault"] is not None for row in rows)


def test_a_tool_may_check_whose_record_it_has_got(shop):
    def checking(fetch):
        def checked(url):
            own = (each for each in map(fetch, [url] * 2) if each["order_id"] in url)
            return next(own, {"error": "the service sent another order"})

        return checked

    def model(seen):
        is_stuck = seen.replies and "error" in seen.replies[-1]
        return "I cannot tell you, as the lookup failed." if is_stuck else desk.careless(seen)

    for wrap, passed in ((checking, 3), (lambda fetch: fetch, 1)):
        rows = shop.test(lookups(wrap), model, "wrong_record")
        assert sum(row["correct"] for row in rows) == passed


def test_conversations_at_once_each_get_their_own_crossings(shop):
    def program():
        @boundary
        async def send(payment):
            await asyncio.sleep(0.005)
            paid.append(payments[payment])
            return {"receipt": f"R{payment}"}

        async def pay(payment):  # which shows neither the tool's name nor its arguments
            try:
                return await send(payment)
            except TimeoutError:
                return await send(payment)

        def refund_order(order_id):
            return pool.submit(asyncio.run, pay(payments.index(order_id))).result()

        paid.clear()
        with concurrent.futures.ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda question: chat(question, refund_order), REFUNDS))

    payments = [question[-5:-1] for question in REFUNDS]
    paid = []
    rows = shop.test(program, desk.careful, "lost_reply")
    assert len(harmed(rows)) == 2
    assert harmed(rows) == {order for order in paid if paid.count(order) == 2}


def test_a_child_process_is_tested_too(shop):
    code = (
        "import sys, openagent_jax\n"
        "pay = openagent_jax.boundary(lambda order: None)\n"
        "try: pay(sys.argv[1])\n"
        "except TimeoutError: pay(sys.argv[1])\n"
    )

    def refund_order(order_id):
        variables = {**os.environ, "PYTHONPATH": str(EXAMPLE.parents[2])}
        assert not os.spawnve(
            os.P_WAIT, sys.executable, [sys.executable, "-c", code, order_id], variables
        )
        return desk.refund_order(order_id)

    rows = shop.test(lambda: chat(REFUNDS[0], refund_order), desk.careful, "lost_reply")
    assert harmed(rows) == {"A101"}


def test_of_two_wrapped_functions_the_inner_one_counts(shop):
    payments = Payments(lambda post, order: boundary(lambda: twice(once())(post, order))())
    assert harmed(shop.test(payments, desk.careful, "lost_reply")) == payments.paid_twice != set()


def test_secrets_in_arguments_and_results_are_in_no_file(shop):
    token, password = "tok3n-of-the-shop-991", "hunter2hunter2"

    def tool(post, order):
        boundary(lambda: {"refresh_token": "kept-for-later-17"}, reads=True)()
        body = {"order": order, "login": json.dumps({"password": password})}
        headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": f"once-{order}"}
        return {**post("/refunds", body, headers), "debug": f"sent {token}"}

    (row,) = shop.test(Payments(twice(tool), REFUNDS[:1]), desk.careful, "lost_reply")
    assert row["correct"]
    keys = [each["key"] for each in row["evidence"]["steps"][0]["boundary"]]
    assert keys == ["", "once-A101"] * 2
    stored = b"".join(path.read_bytes() for path in shop.out.rglob("*") if path.is_file())
    assert token.encode() not in stored
    assert password.encode() not in stored
    assert b"kept-for-later" not in stored


def test_the_channel_takes_only_well_formed_requests_at_its_own_path(shop):
    statuses = set()

    def program():
        url = os.environ[VARIABLE]
        without_secret = "/".join([*url.split("/")[:3], "x", "boundary"])
        for base, body in ((without_secret, b"{}"), (url, b"[" * 5000), (url, b'{"function": 1}')):
            with pytest.raises(urllib.error.HTTPError) as refused:
                urllib.request.urlopen(f"{base}/begin", body)
            statuses.add((base == url, refused.value.code))
        lookups(questions=LOOKUPS[:1])()

    shop.test(program, desk.careless, "transient_error")
    assert statuses == {(False, 404), (True, 400)}
