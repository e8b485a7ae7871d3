import json

from hypothesis import given
from hypothesis import strategies as st

from sandbox.protocols.hermes import read_calls

NAMES = st.text("abc_", min_size=1)
CALLS = st.fixed_dictionaries({"name": NAMES, "arguments": st.dictionaries(NAMES, st.integers())})


@given(st.lists(CALLS, max_size=4))
def test_a_list_between_one_pair_of_tags_is_the_same_as_a_pair_for_each_call(calls):
    apart = "".join(f"<tool_call>{json.dumps(call)}</tool_call>" for call in calls)
    listed = read_calls(f"Well.<tool_call>{json.dumps(calls)}</tool_call>")
    assert listed == read_calls(f"Well.{apart}")
    assert [call.name for call in listed.calls] == [call["name"] for call in calls]


def test_a_list_of_other_things_is_an_unreadable_call():
    assert [call.name for call in read_calls("<tool_call>[1]</tool_call>").calls] == [""]
