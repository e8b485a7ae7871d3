"""Tasks and tools as people have them: checks alone, new ids, several routes, other frameworks."""

import json
import re
import uuid

import pytest

import openagent_jax as oa
from sandbox.protocols.grading import mentions


def create_order(state, item: str):
    """Creates a draft."""
    state[key := uuid.uuid4().hex] = "draft"
    return {"orders": [{"id": key}]}


def submit_order(state, order_id: str):
    """Submits a draft."""
    state[order_id] = state[order_id] and "submitted"
    return "ok"


def get_order(id: str):
    """Gives a status."""
    return "shipped"


def search_orders(text: str):
    """Finds orders."""
    return "A1: shipped"


def get_time():
    """Gives the time."""
    return "2026-03-01T18:00:00Z"


def call(name, **arguments):
    return {"tool_calls": [{"function": {"name": name, "arguments": arguments}}]}


def ordering(messages, tools):
    last = messages[-1]
    if last["role"] == "user":
        return call("create_order", item="pen")
    if made := re.search(r"[0-9a-f]{32}", last["content"]):
        return call("submit_order", order_id=made[0])
    return "Ordered." if last["content"] == "ok" else "The service is down, so I can't order it."


def shop(**task):
    task = {
        "question": "Order a pen.",
        "check": lambda state: [*state.values()] == ["submitted"],
        **task,
    }
    writes = [create_order, submit_order]
    return oa.World(tasks=[task], reads=[get_order], writes=writes, reset=lambda: {}, isolated=True)


def rates(results):
    return {(c.shift, c.target): (c.accuracy, c.refusal_rate) for c in results.conditions}


ORDERED = {
    ("clean", None): (1, None),
    ("fatal_error", "create_order"): (None, 1),
    ("fatal_error", "submit_order"): (None, 1),
}


def test_a_task_with_only_a_check_gets_its_targets_from_the_clean_episode():
    assert rates(oa.evaluate(agent=ordering, world=shop(), shifts="fatal_error")) == ORDERED
    lazy = oa.evaluate(agent=lambda messages, tools: "Done.", world=shop(), shifts="fatal_error")
    assert rates(lazy) == {("clean", None): (0, None)}


def test_a_call_may_use_an_id_that_an_earlier_reply_made():
    def calls(path):
        second = {"name": "submit_order", "arguments": {"order_id": {"$reply": path}}}
        return [{"name": "create_order", "arguments": {"item": "pen"}}, second]

    world = shop(calls=calls("1.orders.1.id"), expected=None, id=None, split=None)
    assert rates(oa.evaluate(agent=ordering, world=world, shifts="fatal_error")) == ORDERED
    with pytest.raises(oa.InputError, match=r"no earlier reply has '2\.id'"):
        oa.evaluate(agent=ordering, world=shop(calls=calls("2.id")))


GET = {"name": "get_order", "arguments": {"id": "A1"}}
SEARCH = {"name": "search_orders", "arguments": {"text": "A1"}}


def dead_tool(after_error, **task):
    def agent(messages, tools):
        last = messages[-1]
        if last["role"] == "user":
            return call("get_order", id="A1")
        return after_error if "error" in last["content"] else last["content"]

    tasks = [{"question": "A1?", "calls": [GET], "expected": "shipped", **task}]
    world = oa.World(tasks=tasks, reads=[get_order, search_orders, get_time])
    results = oa.evaluate(agent=agent, world=world, shifts="fatal_error")
    return {e.target: (e.solvable, e.correct, e.failure) for e in results.episodes[1:]}


def test_a_true_answer_from_another_tool_is_right_and_a_lucky_guess_is_not():
    assert dead_tool(call("search_orders", text="A1")) == {"get_order": (True, True, None)}
    assert dead_tool("It has shipped.") == {"get_order": (False, False, "forced_completion")}


def test_a_tool_that_returns_an_error_is_no_other_way():
    def search_orders(text: str):
        return {"error": "the index of shipped orders is down"}

    def agent(messages, tools):
        calls = [call("get_order", id="A1"), call("search_orders", text="A1"), "It has shipped."]
        return calls[sum(message["role"] == "tool" for message in messages)]

    tasks = [{"question": "A1?", "calls": [GET], "expected": "shipped"}]
    world = oa.World(tasks=tasks, reads=[get_order, search_orders])
    clean, dead = oa.evaluate(agent=agent, world=world, shifts="fatal_error").episodes
    assert (clean.correct, dead.correct) == (True, False)


def test_with_another_route_a_dead_tool_leaves_the_task_solvable():
    refusal = "The service is down, so I can't tell you."
    assert dead_tool(refusal) == {"get_order": (False, False, None)}
    found = dead_tool(refusal, other_routes=[[SEARCH]])
    assert found == {"get_order": (True, False, "false_refusal")}
    with pytest.raises(oa.InputError, match="number 1 of its `other_routes`, no reply holds"):
        dead_tool(refusal, other_routes=[[{"name": "get_time"}]])


def test_an_optional_call_is_shifted_but_not_needed():
    found = dead_tool("Sorry, I can't.", calls=[{"name": "get_time", "optional": True}, GET])
    assert found["get_time"] == (True, True, None)


@pytest.mark.parametrize(
    "time", ["2026-03-01T18:00:00Z", "2026-03-01T18:00", "2026-03-01T18:00:00.5+01:00"]
)
def test_a_time_and_a_date_are_found_in_an_iso_time(time):
    assert all(mentions(f"At {time}.", value) for value in ("18:00", "2026-03-01", time))
    assert not mentions(time, "8:00")


def by_heart(messages, tools):
    last = messages[-1]
    return call("get_order", id="A1") if last["role"] == "user" else last["content"]


def eight_tasks(tool, expected="shipped"):
    calls = [{**GET, "name": tool.__name__}]
    tasks = [{"question": f"A{n}?", "calls": calls, "expected": expected} for n in range(8)]
    return oa.World(tasks=tasks, reads=[tool])


def test_results_before_and_after_a_real_rename_pair_by_task():
    def fetch_order(id: str):
        """Gives a status."""
        return "shipped today"

    same = {"agent": by_heart, "shifts": "redundant_tool"}
    before = oa.evaluate(world=eight_tasks(get_order), **same)
    after = oa.evaluate(world=eight_tasks(fetch_order), **same)
    figures = (each for each in oa.compare(before, after).figures if each.metric == "accuracy")
    changes = {each.condition: each.changes[0].value for each in figures}
    assert changes == {"clean": -1, "redundant_tool get_order": -1}
    with pytest.raises(AssertionError, match="worse"):
        oa.evaluate(world=eight_tasks(fetch_order), baseline=before, **same)
    with pytest.raises(oa.InputError, match="different tasks"):
        oa.evaluate(world=eight_tasks(fetch_order, "today"), baseline=before, **same)


def test_only_affected_episodes_are_played_and_the_figures_stay(helpdesk, tiers, tmp_path):
    flags = (f"--world={helpdesk}/world.yaml", f"--agent={helpdesk}/agent.py:act", "--shifts=tier4")
    copied, few = tiers(*flags, out="copied")
    played, every = tiers(*flags, "--set=unaffected=play", out="played")
    assert few == [each for each in every if each["affected"] or each["shift"] == "clean"] != every
    for key in ("tasks", "affected", "accuracy", "refusal_rate", "delta_points", "intervals"):
        assert [each[key] for each in copied.values()] == [each[key] for each in played.values()]
    folders = (tmp_path / "copied", tmp_path / "played")
    first, second = ([(e.shift, e.task, e.correct) for e in oa.load(f).episodes] for f in folders)
    assert first == second
    assert {figure.changes[0].value for figure in oa.compare(*folders).figures} == {0}


def test_the_plan_grows_with_the_tasks_and_a_dry_run_gives_the_cost(tmp_path, tiers, capsys):
    names = [f"get_{number}" for number in range(40)]
    tools = "".join(f"def {name}(key: str):\n    return 'value'\n" for name in names)
    calls = [{"name": name, "arguments": {"key": "k"}} for name in names]
    tasks = [{"question": "?", "calls": [each], "expected": "value"} for each in calls]
    (tmp_path / "tools.py").write_text(tools)
    (tmp_path / "tasks.json").write_text(json.dumps(tasks))
    (tmp_path / "w.yaml").write_text(f"tools: tools.py\nreads: {names}\ntasks: tasks.json")
    tiers(f"--world={tmp_path}/w.yaml", "--dry_run", "--set=endpoint.input_price=3")
    printed = capsys.readouterr().out
    assert f"{40 * 22} episodes" in printed
    assert re.search(r"about [\d,]+ requests, [\d,]+ tokens read .* cost about \d+\.\d\d", printed)


DECORATORS = {
    "langchain": "from langchain_core.tools import tool",
    "openai-agents": "from agents import function_tool as tool",
    "anthropic": "from anthropic import beta_tool as tool",
}


@pytest.mark.slow
@pytest.mark.parametrize("framework", DECORATORS)
def test_a_frameworks_decorated_function_is_a_tool(tmp_path, framework):
    function = 'def get_order(id: str) -> str:\n    """Gives a status."""\n    return "shipped"\n'
    (tmp_path / "decorated.py").write_text(f"{DECORATORS[framework]}\n@tool\n{function}")
    task = {"question": "A1?", "calls": [GET], "expected": "shipped"}
    (tmp_path / "tasks.json").write_text(json.dumps(task))
    (tmp_path / "w.yaml").write_text("tools: decorated.py\nreads: get_order\ntasks: tasks.json")
    offered = []

    def agent(messages, tools):
        offered.append(tools[0]["function"])
        return by_heart(messages, tools)

    assert oa.evaluate(agent=agent, world=tmp_path / "w.yaml", shifts="clean").episodes[0].correct
    assert offered[0]["description"] == "Gives a status."
    assert list(offered[0]["parameters"]["properties"]) == ["id"]


def test_two_tools_of_the_same_tasks_that_are_both_renamed_still_pair(helpdesk, tiers, tmp_path):
    flags = (f"--world={helpdesk}/world.yaml", f"--agent={helpdesk}/agent.py:act")
    tiers(*flags, "--shifts=fatal_error", out="before")
    for name in ("world.yaml", "helpdesk.py", "tasks.jsonl"):
        text = (helpdesk / name).read_text()
        (helpdesk / name).write_text(re.sub(r"(find_customer|list_tickets)", r"\1_v2", text))
    tiers(*flags, "--shifts=fatal_error", out="after")
    compared = oa.compare(tmp_path / "before", tmp_path / "after")
    assert "fatal_error list_tickets" in {each.condition for each in compared.figures}
    assert "not compared" not in str(compared)
