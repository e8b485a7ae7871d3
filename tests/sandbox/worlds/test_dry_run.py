"""A world that is opened for a dry run changes nothing, and still finds mistakes."""

import json

import pytest

from benchmarks.mock_endpoint import serving
from openagent_jax.errors import InputError
from openagent_jax.settings import WorldSettings
from sandbox.worlds.registry import open_world

TOOLS = """
import pathlib

def _note(name):
    with pathlib.Path(__file__).with_name("ledger").open("a") as ledger:
        print(name, file=ledger)
    return "R17"

def get_order(id: str):
    return _note("get_order")

def refund(id: str):
    return _note("refund")

def reset():
    _note("reset")

def refunded():
    return _note("refunded")
"""
GET = {"name": "get_order", "arguments": {"id": "A1"}}
REFUND = {"name": "refund", "arguments": {"id": {"$reply": "1"}}}
WRITING = "writes: refund\nreset: reset"


@pytest.fixture
def dry_run(tmp_path):
    def run(keys, *tasks):
        """Gives the functions that were called."""
        (tmp_path / "ledger").touch()
        (tmp_path / "shop.py").write_text(TOOLS)
        (tmp_path / "t.json").write_text(json.dumps([{"question": "?", **t} for t in tasks]))
        (tmp_path / "w.yaml").write_text(f"tools: shop.py\nreads: get_order\ntasks: t.json\n{keys}")
        with open_world(WorldSettings(world=f"{tmp_path}/w.yaml"), "test", 0, dry_run=True):
            return (tmp_path / "ledger").read_text().split()

    return run


def test_with_a_reset_nothing_is_called_and_that_is_said(dry_run, capsys):
    tasks = ({"calls": [GET, REFUND], "check": "refunded"}, {"check": "refunded"})
    assert dry_run(WRITING, *tasks, {"calls": [GET], "expected": "R17"}) == []
    assert "Not checked, for the test tasks: that `reset`" in capsys.readouterr().err


def test_where_nothing_writes_the_calls_are_played_but_no_check(dry_run, capsys):
    assert dry_run("", {"calls": [GET], "check": "refunded"}) == ["get_order"]
    assert "tasks: that each `check` passes." in capsys.readouterr().err
    with pytest.raises(InputError, match="no reply holds 'R18'"):
        dry_run("", {"calls": [GET], "expected": "R18"})


def test_a_servers_tool_that_is_not_known_to_read_is_never_called(tmp_path):
    seen = []
    (tmp_path / "api.yaml").write_text("openapi: 3.1.0\npaths: {/a: {post: {}}, /b: {post: {}}}")
    (tmp_path / "t.yaml").write_text("{question: Go, calls: {name: post_a}, expected: R17}")
    settings = WorldSettings(world=f"{tmp_path}/w.yaml")
    with serving(lambda request: seen.append(request) or (200, "R17")) as url:
        keys = f"openapi: {{file: api.yaml, url: '{url}'}}\ntasks: t.yaml\n"
        (tmp_path / "w.yaml").write_text(keys)
        with pytest.raises(InputError, match="post_a counts as writing"):
            open_world(settings, "test", 0, dry_run=True)
        (tmp_path / "w.yaml").write_text(f"{keys}reset: post_b")
        with open_world(settings, "test", 0, dry_run=True):
            assert not seen


@pytest.mark.parametrize(
    ("keys", "task", "cause"),
    [
        (WRITING, {"calls": [{"name": "refnd"}]}, "did you mean 'refund'"),
        (WRITING, {"calls": [{"name": "refund", "arguments": {"id": 1}}]}, "do not fit"),
        (WRITING, {"calls": [GET], "other_routes": [[{"name": "refund"}]]}, "do not fit"),
        (WRITING, {"check": "refundd"}, "did you mean 'refunded'"),
        ("writes: refund\nreset: shop.py:rest", {}, "did you mean 'reset'"),
    ],
)
def test_mistakes_that_need_no_call_are_found(dry_run, keys, task, cause):
    with pytest.raises(InputError, match=cause):
        dry_run(keys, {"expected": "R17", **task})
