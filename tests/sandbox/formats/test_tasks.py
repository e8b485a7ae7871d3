"""Files of tasks, as teams keep them."""

import csv
import gzip
import io
import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from openagent_jax.errors import InputError
from sandbox.formats.tasks import read_tasks, tasks_of

CALLS = [{"name": "get_order", "arguments": {"id": "007"}}]
TASKS = [
    {"question": "Où est 007?", "calls": CALLS, "expected": "18:00"},
    {"question": "How much?", "expected": 1234.5, "split": "dev", "computed": True},
]
CELL = json.dumps(CALLS).replace('"', '""')
CSV = (
    f'question,calls,expected,split,computed\nOù est 007?,"{CELL}",18:00,,\n'
    "How much?,,1234.5,dev,true\n"
)
EXCEL = (
    "Our tests;;;;;;\r\n\r\nPrompt ;Calls;Expected Answer;SPLIT;Computed;Checked;\r\n"
    f'Où est 007?;"{CELL}";18:00;;;yes;\r\n;;;;;;\r\n'
    "How much?;;1.234,50;Dev;TRUE\r\n;;;;;ask Kim\r\nTotal;;1.234,50"
)
TSV = (
    f"\tinput\tcalls\tanswer\tsplit\tcomputed\n0\tOù est 007?\t{CALLS}\t18:00\n"
    "1\tHow much?\t\t1,234.50\tdev\tTrue\n"
)
YAML = """
tasks:
- Question: Où est 007?
  calls: {name: get_order, arguments: {id: 007}}
  expected: 18:00
  check:
  notes: no
- {question: "How much?", expected: 1234.50, split: dev, computed: true}
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tasks")

    def run(name, content):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_tasks(folder / name)

    return run


FILES = {
    "plain.csv": CSV,
    "excel.CSV": EXCEL.encode("utf-8-sig"),
    "unicode.txt": TSV.encode("utf-16"),
    "frame.tsv.gz": gzip.compress(TSV.encode()),
    "typed.yml": YAML,
    "documents.yaml": yaml.dump_all(TASKS),
    "wrapped.json": json.dumps({"tasks": TASKS}, indent=1),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_tasks(read, name):
    assert read(name, FILES[name]) == tasks_of(TASKS, "")


def test_the_columns_that_are_not_read_are_named(read, capsys):
    read("t.csv", EXCEL)
    assert capsys.readouterr().err.endswith("t.csv: Checked.\n")


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("12.50", [12.5]),
        ("($1,012.50)", [-1012.5]),
        ("\N{MINUS SIGN}1\N{NO-BREAK SPACE}200", [-1200]),
        ("555 123", ["555 123"]),
        ("00123", ["00123"]),
        ("12E3", ["12E3"]),
        ("94001118992231974284", ["94001118992231974284"]),
        ("116.35,40.22", ["116.35,40.22"]),
        ('["Moss", 2]', ["Moss", 2]),
        ("[1, 2]", [1, 2]),
        ("[urgent] fix", ["[urgent] fix"]),
    ],
)
def test_a_cell_is_a_number_only_if_nothing_is_lost(read, cell, expected):
    assert read("t.tsv", f"question\texpected\n?\t{cell}")["1"].expected == expected


BOMB = "".join(f"l{n}: &l{n} [*l{n - 1}, *l{n - 1}, *l{n - 1}]\n" for n in range(1, 30))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", "question,expected\nHi, you,R17", "line 2: it has more cells"),
        ("t.csv", 'question,expected\n"Hi,R17\nHo,R18', "line 2: unexpected end"),
        ("t.csv", 'question,expected\n"Hi\nyou",R17\nHo,', "line 4: a task needs an `expected`"),
        ("t.csv", "question,expected,answer\nHo,,R18", "needs an `expected`"),
        ("t.csv", "question,expected,Expected\n?,1,2", "line 1: `expected` is given twice"),
        ("t.csv", "question,expected,chek\n?,1,f", "did you mean 'check'"),
        ("t.csv", "question,expected,calls\n?,1,get_order", "line 2: calls: it is not JSON"),
        ("t.csv", "question;expected\n?;1.234", "1.234 may be thousands or decimals"),
        ("t.csv", "question,expected\n?,9.40011E+19", "format the cell as text"),
        ("t.csv", "question,expected\n?,#REF!", "the spreadsheet wrote #REF!"),
        ("t.csv", "Hi,R17", "no column headed `question`"),
        ("t.csv", "question,expected", "holds no task"),
        ("t.csv", CSV.encode("cp1252"), "line 2: it is not UTF-8"),
        ("t.xlsx", b"PK\x03\x04", "save it as CSV"),
        ("t.yaml", "- question: a\n  expected: b\n  question: c", "line 3: 'question' is given"),
        ("t.yaml", "- {question: a, expected: b}\n- c", "task 2: a task has keys"),
        ("t.yaml", f"l0: &l0 [1]\n{BOMB}", "with its aliases"),
        ("t.yaml", "question: a\nexpected: b\ndata: !!set {c}", "line 3: .*:set"),
        ("t.yaml", "[" * 10_000, "nested"),
        ("t.json", json.dumps([{**TASKS[0], "id": 7}] * 2), "row 2: another task has the id '7'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named_with_its_place(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


def test_yamls_bytes_and_dates_stay_the_text_that_was_typed(read):
    data = "[!!binary aGk=, !!timestamp 2024-01-31]"
    (task,) = read("t.yaml", f"question: a\nexpected: b\ndata: {data}").values()
    assert task.data == ["aGk=", "2024-01-31"]


TEXT = st.text("aZ ,;|\t\n\"'=#海", max_size=12).map("a{}z".format)


@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=3), st.sampled_from(",;\t"))
def test_any_text_comes_back_from_a_table_and_from_yaml(read, pairs, delimiter):
    rows = [{"question": question, "expected": expected} for question, expected in pairs]
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows([("question", "expected"), *pairs])
    assert read("t.csv", table.getvalue()) == read("t.yaml", yaml.dump(rows)) == tasks_of(rows, "")


PIECES = ["question", "expected", "calls", *',;\t\n"[]{}-&*!1\0', ": ", "&a ", "*a", "!!int "]


@given(st.lists(st.sampled_from(PIECES)), st.sampled_from(["t.csv", "t.yaml", "t.json"]))
def test_any_file_gives_tasks_or_a_message(read, pieces, name):
    try:
        assert read(name, "".join(pieces))
    except InputError as error:
        assert name in str(error)
