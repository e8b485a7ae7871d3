import json
import os
import string
import sys
import urllib.parse
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eval import tiers
from openagent_jax import commands, masking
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
        ["--password=made-up-0123"],
        ["-u", "ann:made-up-0123"],
        ["https://shop.example/orders?api_key=made-up-0123&page=2"],
        ["sh", "-c", "DB_PASSWORD='made-up-0123' python agent.py"],
    ],
)
def test_a_secret_in_a_command_is_masked_there_and_wherever_it_is_quoted(words):
    assert "made-up" not in " ".join(masked_command(["agent", *words]))
    assert masked("it refused made-up-0123") == "it refused [key]"


@pytest.mark.parametrize("name", ["apiKey", "API_KEY", "access_token", "sig", "token"])
def test_a_key_in_a_query_is_known_by_its_form(name):
    assert masked(f"/orders?a=1&{name}=made-up-0123456789&b=2") == f"/orders?a=1&{name}=[key]&b=2"


def test_a_flags_whole_value_is_its_secret():
    assert masked_command(["--password=a&b; c-0123"]) == ["--password=[key]"]
    assert masked("it refused a&b; c-0123") == "it refused [key]"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DBPASS", "{}"),
        ("DATABASE_DSN", "host=db user=ann password={}"),
        ("STORAGE", "AccountName=shop;AccountKey={};Protocol=https"),
        ("SENTRY_DSN", "https://{}@errors.example/1"),
        ("CHAT_WEBHOOK_URL", "https://hooks.example/services/T0/{}"),
    ],
)
def test_a_secret_inside_a_variable_is_masked(monkeypatch, name, value):
    monkeypatch.setenv(name, value.format("madeUp0123456789abcdefghi"))
    assert masked(f"{os.environ[name]} failed") == f"{value.format('[key]')} failed"


def test_the_dotenv_beside_or_above_a_script_is_read_as_its_loader_would(tmp_path):
    (tmp_path / "agent").mkdir()
    (tmp_path / "agent/main.py").touch()
    (tmp_path / ".env").write_text("# Password: generate one\nDB_PASSWORD=x&made;up0123\n")
    (tmp_path / "agent/.env.local").write_text("export SHOP_TOKEN='made-up-0124'  # the shop's")
    masking.remember_dotenv(["--", "python", f"{tmp_path}/agent/main.py"])
    assert masked("generate x&made;up0123 made-up-0124") == "generate [key] [key]"


def test_an_error_does_not_quote_a_mistyped_secret(capsys):
    assert tiers.main(["--agent=a.py:act", "--set=endpoint.headers=X-Api-Key: made-up-0123"]) == 2
    assert "X-Api-Key: [key]" in capsys.readouterr().err


def test_a_traceback_is_masked(monkeypatch, capsys):
    monkeypatch.setenv("SHOP_TOKEN", "made-up-0123")
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(commands, "reuse_freed_memory", lambda: None)
    with pytest.raises(ValueError) as raised:
        commands.as_own_process(lambda: int(os.environ["SHOP_TOKEN"]))
    sys.excepthook(raised.type, raised.value, raised.tb)
    assert capsys.readouterr().err.endswith("'[key]'\n")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OPENAI_API_KEY", "anything"),
        ("AUTH_CHECKS", "disabled"),
        ("AUTH_REGION", "us-east-1"),
        ("JIRA_PROJECT_KEY", "SHOP2024"),
        ("DB_PASSWORD", "assistant"),
    ],
)
def test_a_variable_that_holds_an_ordinary_word_changes_no_text(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert masked(f"Is it {value}?") == f"Is it {value}?"


def test_a_password_may_be_a_plain_word(monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "swordfish")
    assert masked("it refused swordfish") == "it refused [key]"


@pytest.mark.parametrize(
    "words",
    [
        ["pytest", "tests/test_auth.py::test_login"],
        ["python", "a.py", "--no-auth", "questions.txt"],
        ["sh", "-c", "API_KEY=$SHOP_KEY python a.py"],
    ],
)
def test_a_command_without_a_secret_can_be_repeated(words):
    assert masked_command(words) == words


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
