import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openagent_jax.excerpts import CUT, end_of, start_of

FAMILY = "\U0001f468\u200d\U0001f469\u200d\U0001f467"
FLAG = "\U0001f1eb\U0001f1f7"
ESCAPED = json.dumps("\U0001f600")[1:-1]
CHARACTERS = ["x", "\n", "e\u0301", "\u4e2d", "\u1112\u1161\u11ab", FAMILY, FLAG, ESCAPED]


@given(st.lists(st.sampled_from(CHARACTERS), max_size=12), st.integers(0, 30))
def test_as_many_whole_characters_as_fit_are_kept_and_a_cut_is_marked(characters, length):
    text = "".join(characters)
    if len(text) <= length:
        assert start_of(text, length) == end_of(text, length) == text
        return
    starts = ["".join(characters[:count]) for count in range(len(characters))]
    ends = [text.removeprefix(start) for start in (*starts, text)]
    assert start_of(text, length) == [each for each in starts if len(each) <= length][-1] + CUT
    assert end_of(text, length) == CUT + next(each for each in ends if len(each) <= length)


@pytest.mark.parametrize("cut", [start_of, end_of])
def test_no_part_of_a_secret_is_left(cut, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", "7" * 20 + "z" + "7" * 20)
    assert "7" not in cut("a" * 10 + "7" * 20 + "z" + "7" * 20 + "b" * 10, 20)
