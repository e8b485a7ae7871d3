import json
import os
import string
import urllib.parse
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openagent_jax import masking
from openagent_jax.growing_rows import growing_rows
from openagent_jax.masking import masked, masked_command

TAILS = st.text(string.ascii_letters + string.digits + '"\\/+&é ', min_size=4, max_size=20)


@pytest.fixture(autouse=True)
def nothing_remembered(monkeypatch):
    monkeypatch.setattr(masking, "_remembered", set())


@given(TAILS, st.text(), st.text())
def test_a_key_of_the_environment_is_found_in_any_dress_and_json_stays_json(tail, before, after):
    key = f"Zq7{tail}x"
    reply = json.dumps({"error": f"{before} {key} {after}", "url": urllib.parse.quote_plus(key)})
    with mock.patch.dict(os.environ, SHOP_API_KEY=key):
        line = masked(json.dumps({"content": reply}))
    assert "Zq7" not in line
    assert json.loads(json.loads(line)["content"])["url"] == "[key]"


@given(st.recursive(st.text(string.printable), lambda inner: st.lists(inner).map(json.dumps)))
def test_masking_twice_changes_no_more_and_leaves_json_valid(text):
    once = masked(json.dumps(text))
    assert isinstance(json.loads(once), str)
    assert masked(once) == once


@pytest.mark.parametrize(
    "words",
    [
        ["--db=postgres://app:made-up-0123@db.example/shop"],
        ["--header", "Authorization: Bearer made-up-0123"],
        ["-H", "X-Api-Key: made-up-0123"],
        ["--token", "made-up-0123"],
        ["-u", "ann:made-up-0123"],
        ["https://shop.example/orders?api_key=made-up-0123&page=2"],
        ["sh", "-c", "DB_PASSWORD='made-up-0123' python agent.py"],
    ],
)
def test_a_secret_in_a_command_is_masked_there_and_wherever_it_is_quoted(words):
    assert "made-up" not in " ".join(masked_command(["agent", *words]))
    assert masked("it refused made-up-0123") == "it refused [key]"


def test_ordinary_text_is_left_alone(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    monkeypatch.setenv("MAX_TOKENS", "100000")
    monkeypatch.setenv("KEY_FILE", "orders.json")
    words = ["python", "a.py", "--max_tokens=100000", "--sort-key", "price", "http://host:80/a@b"]
    assert masked_command(words) == words
    text = "none of orders.json: the bearer of task-0123456789abcdefgh has ?page_token=abc"
    assert masked(text) == text


@given(st.lists(st.tuples(st.integers(0, 3), st.text(string.ascii_letters, min_size=1))))
def test_a_growing_file_always_holds_each_rows_latest_line(tmp_path_factory, puts):
    path = tmp_path_factory.mktemp("rows") / "log.jsonl"
    latest = {}
    with growing_rows(str(path)) as put:
        for key, line in puts:
            put(key, line)
            latest[key] = line
            assert sorted(path.read_text().split()) == sorted(latest.values())
    assert path.read_text().splitlines() == list(latest.values()) if puts else not path.exists()
