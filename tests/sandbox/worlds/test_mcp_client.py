"""An MCP server's pages, names and results, from a server that says what a test tells it to."""

import contextlib
import json
import os
import subprocess
import sys
import time

import psutil
import pytest

from openagent_jax.errors import InputError, LostError
from openagent_jax.masking import masked
from sandbox.core.tool import CallError
from sandbox.worlds.live.files import WorldFile
from sandbox.worlds.live.toolbox import LiveTools

SERVER = """
import json, sys, time
pages = json.loads(sys.argv[1])
for line in sys.stdin:
    request = json.loads(line)
    method, given = request["method"], request.get("params") or {}
    result = None
    if method == "initialize":
        about = {"name": "notes", "version": "1"}
        result = {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": about}
    elif method == "tools/call":
        if "dies" in given["arguments"]:
            sys.exit(1)
        result = given["arguments"] or {"content": [{"type": "text", "text": given["name"]}]}
    elif method == "tools/list":
        endless = pages.get("endless") and [[], str(request["id"])]
        if page := pages.get(given.get("cursor", "first"), endless):
            same = {"inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}}
            result = {"tools": [{"name": name, **same} for name in page[0]], "nextCursor": page[1]}
    reply = {"result": result} if result else {"error": {"code": -32602, "message": "no"}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
time.sleep(600 * pages.get("lingers", 0))
"""


def server(pages, *flags):
    return {"command": ["python", "-c", SERVER, json.dumps(pages), *flags]}


def opened(folder, pages, *flags):
    return contextlib.closing(LiveTools(WorldFile(mcp=server(pages, *flags), tasks=""), folder))


@pytest.mark.parametrize(
    "pages",
    [
        {"first": [[], "1"], "1": [["a"], ""], "": [[], "2"], "2": [["b"], None]},
        {"first": [["a"], "1"], "1": [["b"], "2"], "2": [["a"], "1"]},
        {"first": [["a", "b"], ""]},
    ],
    ids=["empty pages and cursors", "a ring", "an empty cursor for none"],
)
def test_paging_finds_every_tool_once(tmp_path, pages):
    with opened(tmp_path, pages) as live:
        assert [tool.name for tool in live.tools] == ["a", "b"]


def test_a_list_without_an_end_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("sandbox.worlds.live.mcp_client._MOST_PAGES", 20)
    with pytest.raises(InputError, match="goes on after 20 pages"):
        opened(tmp_path, {"endless": True})


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    pages = {"first": [["notes.get", "notes_get", "3d/draw"], None]}
    with opened(tmp_path_factory.mktemp("mcp"), pages, "--token=open-sesame-7") as tools:
        yield tools


def test_a_tool_is_offered_under_an_accepted_name_and_called_by_its_own(live):
    offered = [tool.name for tool in live.tools]
    assert offered[0].startswith("notes_get_") and offered[1:] == ["notes_get", "_3d_draw"]
    assert [live.call(name, {}) for name in offered] == ["notes.get", "notes_get", "3d/draw"]


def test_a_server_that_dies_loses_the_call_and_is_started_again(live):
    with pytest.raises(LostError, match="gave no reply"):
        live.call("notes_get", {"dies": True})
    assert live.call("notes_get", {}) == "notes_get"


def resource(**content):
    return {"type": "resource", "resource": {"uri": "note://1", **content}}


@pytest.mark.parametrize(
    ("parts", "structured", "reply"),
    [
        ([{"type": "text", "text": "Found"}, resource(text="KIWI")], {"a": 1}, "Found\nKIWI"),
        ([resource(blob="S0lXSQ==", mimeType="application/json")], None, "KIWI"),
        ([resource(blob="/w==", mimeType="image/png")], None, "[resource note://1]"),
        ([{"type": "resource_link", "uri": "u", "name": "n"}], None, '{"name": "n", "uri": "u"}'),
        ([{"type": "image", "data": "", "mimeType": "image/png"}], {"a": 1}, '[image]\n{"a": 1}'),
        ([{"type": "text", "text": ""}], {"a": 1}, '{"a": 1}'),
    ],
)
def test_all_text_of_a_result_reaches_the_agent(live, parts, structured, reply):
    assert live.call("notes_get", {"content": parts, "structuredContent": structured}) == reply


def test_a_token_in_the_command_is_masked_also_where_an_error_is_cut(live):
    assert "sesame" not in masked("Bad token open-sesame-7")
    with pytest.raises(CallError) as raised:
        quoting = resource(text=f"{'.' * 1989}open-sesame-7")
        live.call("notes_get", {"content": [quoting], "isError": True})
    assert str(raised.value).startswith("...") and "sesame" not in str(raised.value)


def test_a_server_ends_when_we_are_killed(tmp_path):
    script = (
        "import time\nfrom sandbox.worlds.live import files, mcp_client\n"
        f"server = files.McpServer(**{server({'first': [[], None], 'lingers': 1})})\n"
        "tools = mcp_client.McpTools(server, '.', 1)\nprint(flush=True)\ntime.sleep(600)"
    )
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, "-c", script], stdout=-1, env=environment) as owner:
        owner.stdout.readline()
        started = psutil.Process(owner.pid).children(recursive=True)
        owner.kill()

    def is_alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 20
    while any(map(is_alive, started)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert started and not any(map(is_alive, started))
