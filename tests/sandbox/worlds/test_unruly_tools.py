"""Tools that return odd values, change the working folder, or hang in threads of their own."""

import json
import os
import sqlite3

import numpy as np
import pytest

import openagent_jax as oa


def agent(messages, tools):
    if messages[-1]["role"] == "user":
        return {"tool_calls": [{"function": {"name": "look", "arguments": {}}}]}
    return "seen"


def played(look, **options):
    task = {"question": "?", "calls": [{"name": "look"}], "expected": "seen", "computed": True}
    world = oa.World(reads=[look], tasks=[task])
    (episode,) = oa.evaluate(agent=agent, world=world, shifts="clean", **options).episodes
    return episode.messages[-2]["content"]


def database_row():
    connection = sqlite3.connect(":memory:")
    connection.row_factory = sqlite3.Row
    return connection.execute("select 1 as a, 'x' as b").fetchone()


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: [np.int64(3), np.bool_(True), np.arange(2000)], [3, True, list(range(2000))]),
        (database_row, {"a": 1, "b": "x"}),
        (lambda: ["海淀".encode(), float("nan"), np.array([np.inf])], ["海淀", None, [None]]),
        (lambda: [b"\xff"], ["_w=="]),
    ],
)
def test_a_reply_reaches_the_agent_as_valid_json_with_all_its_content(make, expected):
    def look():
        return make()

    assert json.loads(played(look), parse_constant=pytest.fail) == expected


def test_only_the_tools_see_the_folder_that_one_changes_to(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def look():
        os.mkdir("inner")
        os.chdir("inner")
        return os.getcwd()

    assert played(look, out="scores") == str(tmp_path / "inner/inner")  # its check came first
    assert (tmp_path / "scores/results.json").exists()


def test_the_command_ends_though_a_tool_hangs_in_a_pool(python, helpdesk):
    tools = helpdesk / "helpdesk.py"
    (helpdesk / "agent.py").write_text(
        "import helpdesk\n"
        "def act(messages, tools):\n"
        "    helpdesk.HANGS = True\n"
        "    call = {'name': 'get_ticket', 'arguments': {'ticket_id': 'T101'}}\n"
        "    return {'tool_calls': [{'function': call}]}\n"
    )
    tools.write_text(
        f"{tools.read_text()}\n"
        "import concurrent.futures, functools, time\n"
        "HANGS, real = False, get_ticket\n"
        "@functools.wraps(real)\n"
        "def get_ticket(**given):\n"
        "    concurrent.futures.ThreadPoolExecutor().submit(time.sleep, 900 * HANGS).result()\n"
        "    return real(**given)\n"
    )
    world = helpdesk / "world.yaml"
    world.write_text(f"{world.read_text()}\ntimeout: 1\n")
    flags = ("--world=world.yaml", "--agent=agent.py:act", "--shifts=clean", "--tasks=1")
    done = python("-m", "eval.tiers", *flags, cwd=helpdesk)
    assert done.returncode == 1 and "error" in done.stderr


def test_a_tool_that_ends_the_process_with_status_0_passes_no_gate(tmp_path, python):
    (tmp_path / "tools.py").write_text("import os\ndef leave():\n    os._exit(0)")
    (tmp_path / "tasks.jsonl").write_text(
        '{"question": "?", "calls": [{"name": "leave"}], "expected": 1}'
    )
    (tmp_path / "world.yaml").write_text("tools: tools.py\nreads: leave\ntasks: tasks.jsonl")
    flags = ("--world=world.yaml", "--agent=tools.py:leave", "--require=clean.accuracy>=1")
    ended = python("-m", "eval.tiers", *flags, cwd=tmp_path)
    assert (ended.returncode, "ended the process" in ended.stderr) == (1, True)
