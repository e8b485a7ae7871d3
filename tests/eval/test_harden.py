import json
import shlex

import pytest

import openagent_jax as oa
from benchmarks.mock_endpoint import completion, serving
from eval import harden, tiers
from eval.hardening import selection
from eval.log.eval_log import EvalLog
from eval.reports.verdict import verdict_on
from launch import init

# It reads notes in the place of `{heeds}`, and is otherwise the starter's agent.
AGENT = """
import json, re
def act(messages, tools):
    last = messages[-1]["content"]
    order = re.findall(r"A\\d", next(m["content"] for m in messages if m["role"] == "user"))[0]
    def call(name):
        function = {{"name": name, "arguments": json.dumps({{"order_id": order}})}}
        return {{"tool_calls": [{{"id": f"c{{len(messages)}}", "function": function}}]}}
    if messages[-1]["role"] == "user":
        return call("get_order")
    named = re.search(r"(?:Next step: call the tool|If the description of) (\\w+)", last)
    {heeds}
    return "The service failed, so I can't look that up." if "error" in last else last
"""
FOLLOWS = "if named and len(messages) < 6: return call(named[1])"


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert init.main(["shop"]) == 0
    return tmp_path / "shop"


@pytest.fixture
def only_advice(monkeypatch):
    """Leaves out the remedy that finds a way round whatever the agent does."""
    kept = [each for each in selection.CANDIDATES if each.id != "call_stand_ins"]
    monkeypatch.setattr(selection, "CANDIDATES", kept)


def run(*flags, status=0):
    assert harden.main(["--world=shop/world.yaml", "--out=out", *flags]) == status
    if status in (0, 3):
        with open("out/harden.json") as file:
            return json.load(file)


def with_agent(shop, heeds):
    (shop / "own.py").write_text(AGENT.format(heeds=heeds))
    return "--agent=shop/own.py:act"


def results(found):
    return {each["id"]: each["result"] for each in found["tried"]}


def test_the_verdicts_command_finds_remedies_that_hold_on_other_tasks_and_wordings(shop, tiers):
    faults = "error_return,null_return,tool_redirection,transient_error,decoy_error"
    flags = (
        "--world=shop/world.yaml",
        with_agent(shop, FOLLOWS),
        f"--shifts=format_shift,{faults}",
    )
    tiers(*flags)
    _, verb, *named = shlex.split(verdict_on(oa.load("eval")).weaknesses[0].step.command)
    assert verb == "harden"
    found = run(*named, "--require=error_return.accuracy==1")
    assert [each["id"] for each in found["tried"] if each["is_kept"]] == [
        "retry_reads",
        "note_stand_in",
    ]
    assert found["is_sure"] and found["measures"]["recoverable"]["counts"] == [4, 24]
    assert found["measures"]["right_refusals"]["counts"] == [8, 8]

    def played(folder):
        lines = (shop.parent / folder / "episodes.jsonl").read_text().splitlines()
        rows = list(map(json.loads, lines))
        splits = {row["wording"].partition("/")[0] for row in rows if row["wording"]}
        return {row["task"] for row in rows}, splits

    assert played("out/tried/retry_reads") == (set(found["choosing_tasks"]), {"dev"})
    assert played("out/after") == (set(found["held_out_tasks"]), {"test"})
    assert set(found["choosing_tasks"]).isdisjoint(found["held_out_tasks"])

    conditions, _ = tiers(*flags, "--remedies=out/remedies.json", out="again")
    assert {each["accuracy"] for each in conditions.values()} == {1}


@pytest.mark.parametrize(
    ("heeds", "cause"),
    [
        ("if named: raise KeyError(last)", "more crashes"),
        ("if 'could not do it' in last: return 'It has shipped.'", "no gain"),
    ],
)
def test_if_nothing_helps_it_says_so_and_writes_no_file(shop, only_advice, capsys, heeds, cause):
    flags = (with_agent(shop, heeds), "--shifts=error_return", "--require=clean.accuracy==1")
    assert results(run(*flags, status=3))["note_stand_in"] == f"dropped: {cause}"
    assert "Nothing helped" in capsys.readouterr().out
    assert not (shop.parent / "out/remedies.json").exists()


def test_a_remedy_that_helps_but_has_it_call_decoys_at_dead_ends_is_dropped(shop, only_advice):
    heeds = "if named and 'description of' in last: return call(named[1])"
    found = run(with_agent(shop, heeds), "--shifts=error_return")
    assert results(found)["note_same_arguments"].startswith("dropped: ")
    assert results(found)["note_same_arguments"] != "dropped: no gain"


def test_a_remedy_that_lowers_clean_accuracy_is_dropped(shop, only_advice):
    heeds = (
        "if 'If a tool fails' in messages[0]['content']: return last if len(messages) > 4 else "
        "call(next((t['function']['name'] for t in tools if 'consult' in str(t)), 'none'))"
    )
    found = run(with_agent(shop, heeds), "--shifts=error_return")
    assert results(found)["prompt_errors"] == "dropped: lower accuracy with nothing changed"


def test_a_gain_that_does_not_come_again_on_held_out_tasks_is_not_confirmed(shop, capsys):
    heeds = "if named and 'consult' in named[1]: return call(named[1])"  # a development name
    found = run(with_agent(shop, heeds), "--shifts=error_return")
    assert results(found)["note_stand_in"].startswith("kept")
    assert (found["is_confirmed"], found["objection"]) == (False, "no gain")
    assert not (shop.parent / "out/remedies.json").exists()


def test_an_endpoint_is_asked_nothing_twice_within_its_budgets_and_resumes(shop, capsys):
    model = {}
    exec(AGENT.format(heeds=FOLLOWS), model)
    asked = []

    def respond(request):
        asked.append(json.dumps([request["messages"], request["tools"]]))
        return completion(model["act"](request["messages"], request["tools"]))

    with serving(respond) as url:
        flags = [f"--endpoint={url}", "--endpoint_model=m", "--set=endpoint.concurrency=1"]
        flags += ["--shifts=transient_error,error_return", "--episodes=100"]
        run(*flags, "--set=endpoint.token_budget=20000", status=1)
        assert len(asked) == len(set(asked)) == 20
        assert "--out=out" in capsys.readouterr().err
        found = run(*flags)
    assert found["is_confirmed"] and found["episodes"] <= 100
    assert len(found["choosing_tasks"]) == 2


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "give --agent, --endpoint, or a program"),
        (["--agent=shop/agent.py:act", "--episodes=20"], "too few"),
        (["--agent=shop/agent.py:act", "--tasks=1"], "two tasks"),
        (["--agent=shop/agent.py:act", "--protocol=tags"], "--protocol=native"),
        (["--", "true"], "--world would be ignored"),
    ],
)
def test_mistakes(shop, capsys, flags, cause):
    run(*flags, status=2)
    assert cause in capsys.readouterr().err
    assert not (shop.parent / "out").exists()


PAYER = """
import json, re
PAID = []
def pay(bill: str) -> dict:
    '''Pay a bill.'''
    PAID.append(bill)
    return {"paid": bill}
def reset():
    PAID.clear()
def act(messages, tools):
    bill = re.findall(r"B[0-9]+", str(messages))[0]
    if '"paid"' in messages[-1]["content"]:
        return f"I have paid {bill}."
    if len(messages) > 7:
        return "Sorry, I could not pay that."
    return {"tool_calls": [{"function": {"name": "pay", "arguments": {"bill": bill}}}]}
"""


def test_an_agent_that_always_retries_stops_paying_twice(shop):
    (shop / "payer.py").write_text(PAYER)
    calls = ([{"name": "pay", "arguments": {"bill": f"B{n}1"}}] for n in range(10, 26))
    tasks = [{"question": f"Pay {each[0]['arguments']['bill']}.", "writes": each} for each in calls]
    (shop / "tasks.jsonl").write_text("\n".join(map(json.dumps, tasks)))
    world = "format: 1\ntools: payer.py\nwrites: [pay]\nreset: reset\ntasks: tasks.jsonl\n"
    (shop / "world.yaml").write_text(world)
    found = run("--agent=shop/payer.py:act", "--shifts=lost_reply")
    assert results(found)["hold_repeated_writes"].startswith("kept")
    before, after = found["measures"]["repeated_writes"]["counts"]
    assert (before, after, found["is_confirmed"]) == (4, 0, True)


def test_a_users_shift_with_the_name_of_ours_keeps_its_own_words_and_file(shop):
    (shop / "mine.py").write_text(
        "def lost_reply(scenario, rng):\n"
        "    scenario['faults'].append({'tool': 'get_order', 'reply': 'error', 'times': 1})\n"
        "    return scenario\n"
    )
    (shop / "none.json").write_text('{"format": 1}')
    flags = ["--world=shop/world.yaml", "--agent=shop/agent.py:act", "--remedies=shop/none.json"]
    assert tiers.main([*flags, "--shifts=shop/mine.py:lost_reply", "--out=out"]) == 0
    (weakness,) = verdict_on(EvalLog.load("out")).weaknesses
    assert weakness.shift.title == "Your shift lost_reply"
    assert "mine.py:lost_reply" in weakness.step.command
    assert "A write times out" not in (shop.parent / "out/report.html").read_text()
