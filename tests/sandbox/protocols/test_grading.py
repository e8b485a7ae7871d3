import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox.core.task import Fact
from sandbox.worlds.poi.grading import is_correct
from sandbox.worlds.poi.tasks import Goal

SPOT = "116.350646,40.222574"
TABLE = [
    (
        ("adult", 10.0),
        [
            "10",
            "**10.0**",
            "10.0 yuan",
            "10.04",
            "10.",
            "At 00001433 it is 10.0",
            "It costs 10, anything else?",
            "I could not check, but it is probably 10",
            "10.0元",
        ],
        [
            "100",
            "-10",
            "\N{MINUS SIGN}10",
            "10 or 20",
            "10, 20",
            "10.2",
            "10.1",
            "",
            "not 10",
            "10, but I don't know, maybe 7",
            "10. Or 20?",
            ".10",
        ],
    ),
    (("distance", 21680.0), ["21,680.0 m", "21680"], ["21.68 km", "21,68", "2,1680"]),
    (
        ("location", SPOT),
        [SPOT, "116.350646, 40.222574", f"({SPOT})"],
        ["40.222574,116.350646", "116.3506,40.2226", "116.350646", f"{SPOT} {SPOT[:-1]}"],
    ),
    (("category", "C1"), ["C1", "c1", "`C1`", "Category C1."], ["C12", "C1, C2", "1", "AC1"]),
    (("adname", "haidian"), ["Haidian District"], ["haidian/chaoyang", "haidianx", "not haidian"]),
    (("tel", "00420007"), ["00420007", "tel: 00420007"], ["420007", "004200070", "00420007 1"]),
    (
        ("name", "qwertyui"),
        ['"qwertyui"', "It is Qwertyui."],
        ["qwertyuio", "qwertyui or asdfghjk"],
    ),
]


def grade(answer, asks, expected):
    return is_correct(answer, expected, Goal(asks, (Fact("tel", "00001433"),)))


@pytest.mark.parametrize(("question", "right", "wrong"), TABLE)
def test_answers(question, right, wrong):
    assert [answer for answer in right + wrong if grade(answer, *question)] == right


@given(st.integers(1, 10**7), st.sampled_from(["{:.1f}", "{:,.1f} m", "**{:.3f}**"]))
def test_a_number_is_right_in_any_dress_and_its_neighbour_is_not(tenths, form):
    assert grade(form.format(tenths / 10), "distance", tenths / 10)
    assert not grade(form.format((tenths + 1) / 10), "distance", tenths / 10)


@given(st.text() | st.text("0123456789,.- "), st.sampled_from([row[0] for row in TABLE]))
def test_any_text_is_graded_without_an_exception(answer, question):
    assert grade(answer, *question) in (True, False)
