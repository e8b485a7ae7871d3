"""Which replies are those of a call that has failed."""

import json
import random
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from sandbox.core.conversation import Exchange
from sandbox.formats.failures import has_failed
from sandbox.paft.natural.errors import error_reply

REPLIES = yaml.safe_load(Path(__file__).with_name("replies.yaml").read_text(encoding="utf-8"))


def fails(reply, name="get_order", **marks):
    text = reply if isinstance(reply, str) else json.dumps(reply)
    return has_failed(Exchange(name, {"id": "A1", "mode": 1}, text, reply_extra=marks))


def test_the_errors_of_frameworks_clients_and_services_are_found():
    assert [reply for reply in REPLIES["failed"] if not fails(reply)] == []


def test_a_result_that_only_tells_of_a_failure_is_no_failed_call():
    assert [reply for reply in REPLIES["worked"] if fails(reply)] == []


def test_a_tool_may_report_what_it_was_called_to_do():
    assert not fails("The feature is disabled.", name="disable_feature")
    assert fails("The feature is disabled.")
    assert not fails({"status": "failed", "reason": "declined"}, name="get_payment_status")
    assert fails({"status": "failed", "reason": "declined"})


@pytest.mark.parametrize("mark", [{"is_error": True}, {"isError": True}, {"status": "error"}])
def test_a_mark_of_failure_wins_over_any_reply(mark):
    assert all(fails(reply, **mark) for reply in REPLIES["worked"])


def test_a_mark_of_success_wins_over_a_wording_but_not_over_an_error_object():
    assert not fails("Error: the first line of the file", is_error=False)
    assert fails({"error": "no such order"}, is_error=False)


@pytest.mark.parametrize(
    "anomaly", ["fatal", "unavailable", "passing", "redirection", "changed_value"]
)
def test_every_error_that_paft_writes_is_found(anomaly):
    rng = random.Random(0)
    templates = (error_reply(anomaly, rng, key="mode", old=1, new=2) for _ in range(1000))
    replies = (template.format(tool="get_order", other="find_order") for template in templates)
    assert [reply for reply in replies if not fails(reply)] == []


KEYS = st.sampled_from(["error", "errors", "status", "code", "data", "detail", "title", "ok", "id"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner),
    max_leaves=6,
)


@given(VALUES)
def test_a_reply_is_judged_alike_however_its_json_is_written(reply):
    assert fails(json.dumps(reply)) == fails(json.dumps([reply], indent=2, ensure_ascii=False))


@given(st.sampled_from(["failed", "error", "failure", "timeout"]), st.permutations(range(3)))
def test_a_record_is_no_failed_call_whatever_its_status(status, order):
    fields = [("payment", "A1"), ("status", status), ("amount", 20)]
    assert not fails(dict(fields[at] for at in order))
