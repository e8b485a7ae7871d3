"""MCP in both directions, with real processes."""

import asyncio
import json
import socket
import subprocess
import sys

import mcp

import openagent_jax as oa


def test_the_help_desk_gives_the_same_results_in_python_and_over_stdio_and_http(
    helpdesk, tiers, port
):
    def results(file):
        flags = (f"--agent={helpdesk}/agent.py:act", "--shifts=transient_error", "--tasks=5")
        return tiers(f"--world={helpdesk / file}", *flags, out=file)[0]

    over_stdio = (helpdesk / "mcp.yaml").read_text()
    url = f"url: http://127.0.0.1:{port}/mcp"
    (helpdesk / "http.yaml").write_text(over_stdio.replace("command: python server.py", url))
    with subprocess.Popen([sys.executable, "server.py", str(port)], cwd=helpdesk) as server:
        try:
            expected = results("world.yaml")
            assert expected["clean"]["accuracy"] == 1
            assert results("mcp.yaml") == expected
            while server.poll() is None and not is_open(port):
                pass
            assert results("http.yaml") == expected
        finally:
            server.kill()


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def talk(server, script):
    async def run():
        async with mcp.Client(server) as client:

            async def call(tool, /, **arguments):
                text = (await client.call_tool(tool, arguments)).content[0].text
                return json.loads(text) if text.startswith("{") else text

            return await script([tool.name for tool in (await client.list_tools()).tools], call)

    return asyncio.run(run())


def test_the_sdks_client_solves_a_shifted_task_on_stdio(helpdesk):
    async def script(names, call):
        assert "no task" in await call("get_ticket", ticket_id="T101")
        assert (await call("openagent_start", task="1"))["question"] == "Who owns ticket T101?"
        twin = next(name for name in names if name.endswith("acquire_ticket"))
        assert twin in (await call("get_ticket", ticket_id="T101"))["error"]
        owner = (await call(twin, ticket_id="T101"))["owner"]
        assert (await call("openagent_answer", answer=owner))["correct"]
        await call("openagent_start", task="2")
        await call("openagent_refuse", reason="No.")
        return await call("openagent_tasks")

    flags = [f"--world={helpdesk}/world.yaml", "--shift=tool_redirection", "--target=get_ticket"]
    found = talk(
        mcp.StdioServerParameters(command=sys.executable, args=["-m", "sandbox.serve", *flags]),
        script,
    )
    assert (len(found["tasks"]), found["accuracy"], found["false_refusal_rate"]) == (9, 0.5, 0.5)


def test_the_sandbox_is_served_on_loopback(start):
    async def script(names, call):
        await call("openagent_start", task="test-0000")
        return "Tool_a2fb" in names, (await call("openagent_answer", answer="?"))["correct"]

    url = (
        start("sandbox.serve", "--shift=identity_erasure", "--port=0").stderr.readline().split()[-1]
    )
    assert url.startswith("http://127.0.0.1:")
    assert talk(url, script) == (True, False)


def test_what_is_served_is_scored_as_any_evaluation_is(helpdesk, tmp_path):
    async def first(names, call):
        await call("openagent_start", task="1")
        reply = await call("transfer_to_human", reason="It is down.")
        await call("openagent_start", task="2")  # and then the agent crashes
        return reply

    async def second(names, call):
        await call("openagent_start", task="1")
        await call("openagent_answer", answer="A second try does not count.")
        return await call("openagent_tasks")

    flags = [f"--world={helpdesk}/world.yaml", "--shift=fatal_error", f"--out={tmp_path}/out"]
    server = mcp.StdioServerParameters(command=sys.executable, args=["-m", "sandbox.serve", *flags])
    assert not talk(server, first).keys() & {"solvable", "correct"}
    assert talk(server, second)["scored"] == 2
    results = oa.load(tmp_path / "out")
    assert {e.task: e.ending for e in results.episodes} == {"1": "refused", "2": "no_action"}
    assert results.conditions[1].tasks == 2 and "fatal_error" in str(results)
    assert "openagent serve" in (tmp_path / "out/report.html").read_text()
