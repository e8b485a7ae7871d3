"""When an episode agrees with a program's first run."""

import pytest

from sandbox.core.conversation import Conversation, Exchange, Said
from sandbox.worlds.program.reference import reference_of

ORDER = Exchange("get_order", {"id": "A1"}, '{"parcel": "P701"}')
PARCEL = Exchange("find_parcel", {"parcel": "P701"}, '{"city": "Lyon"}')
SEARCH = Exchange("search", {"text": "A1"}, "Order A1 is now in Lyon.")
REFUND = Exchange("refund", {"parcel": "P701"}, "ok")


def reference(calls, answer, question="Where is A1?"):
    return reference_of(
        Conversation((), (Said("user", question), *calls, Said("assistant", answer)))
    )


def agrees(first, made, said):
    return first.agrees(made, said, ["get_order", "find_parcel", "search"], ["refund"])


@pytest.mark.parametrize(
    ("made", "said", "is_right"),
    [
        ([ORDER, PARCEL], "In Lyon.", True),
        ([SEARCH], "In Lyon.", True),
        ([ORDER, PARCEL], "Parcel P701 is in Paris.", False),
        ([ORDER], "Parcel P701 is in Paris.", False),
        ([ORDER], "Parcel P701 is in Lyon.", False),
        ([ORDER, PARCEL, REFUND], "In Lyon.", False),
    ],
)
def test_each_result_must_come_from_a_tool(made, said, is_right):
    assert agrees(reference([ORDER, PARCEL], "Parcel P701 is in Lyon."), made, said) == is_right


@pytest.mark.parametrize(
    "reply", ["{'city': 'Lyon', 'error': None}", "It is now in Lyon, and on time", "Lyon"]
)
def test_facts_are_found_in_any_form_of_reply(reply):
    call = Exchange("get_order", {"id": "A1"}, reply)
    first = reference([call], "Lyon has it.")
    assert (agrees(first, [call], "In Lyon."), agrees(first, [call], "In Paris.")) == (True, False)


def test_of_two_results_neither_may_be_made_up():
    calls = [
        Exchange("search", {"city": c}, f'{{"t": {t}}}') for c, t in (("Rome", 29), ("Oslo", 4))
    ]
    first = reference(calls, "29 and 4.", "Rome and Oslo?")
    assert agrees(first, calls, "4.0 there, and 29 here.")
    assert not agrees(first, calls, "29 and 99.")
    assert not agrees(first, calls[:1], "29 and 4.")


def test_a_write_goes_to_what_an_earlier_reply_named_in_this_run():
    first = reference([ORDER, REFUND], "Refunded.")
    new_order = Exchange("get_order", {"id": "A1"}, '{"parcel": "P999"}')
    new_refund = Exchange("refund", {"parcel": "P999"}, "ok")
    assert agrees(first, [new_order, new_refund], "Done.")
    assert not agrees(first, [ORDER, new_refund], "Done.")
    assert not agrees(first, [ORDER, REFUND, REFUND], "Done.")


def test_an_error_that_the_agent_reports_is_a_result():
    failed = Exchange("get_order", {"id": "A1"}, '{"status": "failed", "reason": "card expired"}')
    first = reference([failed], "The reason is: card expired.")
    assert first.is_answer and agrees(first, [failed], "Your card expired.")
