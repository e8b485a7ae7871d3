"""Users' tools and logs as worlds."""

import json
import re

import numpy as np
import pytest

from eval.stats import intervals
from openagent_jax.messages import ToolCall
from openagent_jax.settings import LogSettings, WorldSettings
from sandbox import data
from sandbox.core.shift import STATE
from sandbox.formats.logs.tools import read_tools
from sandbox.protocols import markup
from sandbox.protocols.grading import mentions
from sandbox.shifts.cases import make_case
from sandbox.shifts.conditions import select
from sandbox.worlds.registry import open_world

EVERY_WORLD = {
    *("clean", "information_redundancy", "parameter_drift", "noise_injection", "synonym_rewriting"),
    *("semantic_trap", "identity_erasure", "distractor_tools", "format_shift", "redundant_tool"),
    *("error_return", "null_return", "tool_redirection", "transient_error", "tool_split"),
    *("fatal_error", "tool_removed", "compound"),
    *("decoy_error", "decoy_redirection", "decoy_fatal"),
}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def call(episode, name, arguments):
    if episode.scenario.protocol.passes_tools:
        episode.step("", calls=[ToolCall(name, arguments)])
    else:
        episode.step(markup.write_call(name, arguments, episode.scenario.call_key))
    return episode.messages[-1]["content"] or ""


def do_job(episode, job, arguments):
    """As an agent that understands the list: tries each tool that does the job, twice at most."""
    scenario = episode.scenario
    tools = [t for t in scenario.tools if t.job.id == job and t.job.constant is None]
    for tool in tools * 2:
        names = {parameter.id: parameter.name for parameter in tool.parameters}
        reply = call(episode, tool.name, {names.get(k, k): v for k, v in arguments.items()})
        if not episode.calls[-1].failed:
            if tool.then:
                second = scenario.tool(tool.then)
                call(
                    episode,
                    second.name,
                    {second.parameters[0].name: re.search(r"JB-\w+", reply)[0]},
                )
            return True
    return False


def all_cases(world):
    """But for the shifts with state and the scripted user, which have tests of their own."""
    conditions = (c for c in select(world).conditions if c.shift.needs != STATE)
    cases = (make_case(world, t, c) for c in conditions for t in world.tasks)
    return (case for case in cases if not case.scenario.omission)


@pytest.mark.parametrize("kind", ["native", "tags"])
def test_every_condition_of_the_help_desk_is_fair(helpdesk, kind):
    with open_world(
        WorldSettings(world=f"{helpdesk}/world.yaml", protocol=kind), "test", 0
    ) as world:
        affected = set()
        for case in all_cases(world):
            episode, done = world.begin(case.task, case.scenario, 15), True
            for turn in case.task.row.turns:
                done = done and all(do_job(episode, c.name, c.arguments) for c in turn.calls)
                if done:
                    episode.step(markup.tagged("answer", str(case.task.row.expected)))
            assert episode.correct == (case.solution is not None), episode.messages
            assert done == episode.correct or case.condition.shift.id == "missing_condition"
            affected |= {case.condition.shift.id} if case.affected else set()
        own = {"missing_condition", *["schema_change"] * (kind == "tags")}
        assert affected == EVERY_WORLD - {"clean"} | own
        retried = {c.target for c in select(world, ["null_return", "transient_error"]).conditions}
        assert retried == {None, "find_customer", "list_tickets", "get_ticket"}


def example(schema):
    kinds = {"string": "a", "integer": 1, "number": 1.5, "boolean": True, "array": [], "object": {}}
    return {
        key: (each.get("enum") or [kinds[each["type"]]])[0]
        for key, each in schema["properties"].items()
    }


@pytest.mark.parametrize("name", ["math_api", "ticket_api", "travel_booking"])
def test_each_published_schema_goes_through_every_tool_shift(published, tmp_path, name):
    file, log = published / f"bfcl_{name}.json", tmp_path / "log"
    with log.open("w") as lines:
        for spec in read_tools(file):
            made = ToolCall(spec["name"], example(spec["parameters"]), "1").to_json()
            turns = [{"role": "assistant", "tool_calls": [made]}, {"role": "tool", "content": "{}"}]
            print(json.dumps([{"role": "user", "content": "Twice."}, *turns * 2]), file=lines)
    settings = WorldSettings(world=str(log), logs=LogSettings(tools=str(file), reads="*"))
    with open_world(settings, "all", 0) as world:
        assert len(world.tasks) == 2 * len(read_tools(file))
        affected = {"clean"}
        for case in all_cases(world):
            names = [tool.name for tool in case.scenario.tools]
            assert len(set(names)) == len(names) and max(map(len, names)) <= 64
            episode, (right,) = world.begin(case.task, case.scenario, 15), case.task.right_calls()
            assert (
                do_job(episode, right.name, right.arguments)
                == episode.correct
                == bool(case.solution)
            )
            affected |= {case.condition.shift.id} if case.affected else set()
        assert affected == EVERY_WORLD


def test_a_log_leaves_out_failed_calls_and_may_ignore_free_text(published):
    def agrees(**settings):
        log = WorldSettings(
            world=str(published / "tau_airline.jsonl"), logs=LogSettings(**settings)
        )
        with open_world(log, "all", 0) as world:
            task = next(task for task in world.tasks if task.right_calls()[0].name == "think")
            episode = world.begin(task, world.clean(task), 15)
            call(episode, "think", {"thought": "Other words."})
            return len(world.tasks), episode.ending, episode.correct

    failed = len(re.findall('"content": "Error: ', (published / "tau_airline.jsonl").read_text()))
    assert agrees() == (144 - failed, "answered", False)
    assert agrees(ignore_arguments="think.thought")[2]


def test_a_logs_table_says_agreement_and_its_splits_share_no_conversation(helpdesk, tiers, capsys):
    log = helpdesk / "log.jsonl"
    assert data.main([f"--world={helpdesk}/world.yaml", "--alpha=0", f"--out={log}"]) == 0
    flags = (
        f"--world={log}",
        f"--agent={helpdesk}/agent.py:act",
        "--shifts=fatal_error,noise_injection",
    )
    conditions, held_out = tiers(*flags)
    printed = capsys.readouterr().out
    assert ("Agr" in printed, "agreement with the log" in printed, " Acc " in printed) == (
        True,
        True,
        False,
    )
    assert [c["accuracy"] for c in conditions.values()] == [1, 0, None]
    _, trained = tiers(*flags, "--split=train", out="train")
    assert not {e["conversation"] for e in held_out} & {e["conversation"] for e in trained}


def test_intervals_by_conversation_cover_the_truth_where_plain_ones_do_not():
    rng, covered = np.random.default_rng(0), []
    for _ in range(400):
        values = (rng.random((8, 25)) < rng.beta(1.4, 0.6, 25)).T.ravel().tolist()
        by_conversation = intervals.Clusters([str(at // 8) for at in range(200)])
        found = (intervals.rate(values, by_conversation), intervals.rate(values))
        covered.append([each.low <= 0.7 <= each.high for each in found])
    clustered, plain = np.mean(covered, 0)
    assert plain < 0.85 < 0.93 <= clustered


@pytest.fixture
def desk(helpdesk, tiers):
    def run(*flags, **options):
        agent = f"--agent={helpdesk}/agent.py:act"
        return tiers(f"--world={helpdesk}/world.yaml", agent, "--shifts=clean", *flags, **options)

    return run


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("tasks.jsonl", '"Moss"', '"Mass"', "no reply holds 'Mass'"),
        ("tasks.jsonl", '"ticket_id": "T101"', '"ticket_id": "T9"', "KeyError"),
        ("tasks.jsonl", '"data": "T101"', '"data": "T102"', "`check` fails"),
        ("tasks.jsonl", '"expected"', '"expect"', "line 1: unknown key 'expect'"),
        ("helpdesk.py", "== [data]", "in ([], [data])", "doing nothing"),
        ("world.yaml", "reset: reset\nisolated: true", "isolated: false", "needs a `reset`"),
        ("world.yaml", "reads:", "read:", "did you mean 'reads'"),
        ("world.yaml", "get_ticket]", "get_tiket]", "did you mean 'get_ticket'"),
        ("world.yaml", "format: 1", "format: 2", "upgrade"),
        ("world.yaml", "format: 1", "wordings: {fatal: '{tool.x}'}", "slot"),
    ],
)
def test_a_mistake_is_found_on_loading(helpdesk, desk, capsys, file, old, new, cause):
    edit(helpdesk / file, old, new)
    assert desk(status=2) == ({}, [])
    assert cause in capsys.readouterr().err


def break_for_ada(helpdesk, statement):
    """The tool misbehaves on capitals, which the agent sends and the tasks' own calls lack."""
    edit(helpdesk / "agent.py", "email=email[0]", "email=email[0].replace('ada', 'ADA')")
    guard = f"\n    import os, time\n    if 'ADA' in email:\n        {statement}\n    name ="
    edit(helpdesk / "helpdesk.py", "\n    name =", guard)


def test_a_tool_that_raises_gives_the_agent_an_error(helpdesk, desk):
    break_for_ada(helpdesk, "raise SystemExit('no')")
    conditions, episodes = desk()
    assert conditions["clean"]["endings"] == {"answered": 7, "refused": 2}
    assert sum('{"error": "SystemExit: no"}' in str(e["messages"]) for e in episodes) == 2


@pytest.mark.parametrize("statement", ["time.sleep(3)", "return 'x' * 1_000_001"])
def test_a_hang_or_a_flood_loses_only_its_own_episodes(helpdesk, desk, statement):
    break_for_ada(helpdesk, statement)
    edit(helpdesk / "world.yaml", "format: 1", "timeout: 1")
    (clean,) = desk(status=1)[0].values()
    assert (clean["errors"], clean["accuracy"], clean["endings"]["answered"]) == (2, 1, 7)


def test_a_hang_with_a_shared_state_stops_the_run_and_keeps_what_is_finished(
    helpdesk, desk, capsys
):
    break_for_ada(helpdesk, "time.sleep(3)")
    edit(helpdesk / "world.yaml", "isolated: true", "timeout: 1")
    conditions, episodes = desk(status=1)
    assert (conditions, {episode["correct"] for episode in episodes}) == ({}, {True})
    assert "one at a time" in capsys.readouterr().err


def test_a_faulted_call_never_reaches_the_tool_and_wordings_may_be_the_users(helpdesk):
    edit(helpdesk / "world.yaml", "format: 1", "wordings: {fatal: '{tool} 已下线'}")
    with open_world(WorldSettings(world=f"{helpdesk}/world.yaml"), "test", 0) as world:
        task = next(task for task in world.tasks if task.id == "3")
        case = make_case(
            world, task, select(world, ["fatal_error"], ["close_ticket"]).conditions[1]
        )
        episode = world.begin(task, case.scenario, 15)
        assert "close_ticket 已下线" in call(episode, "close_ticket", {"ticket_id": "T101"})
        assert "open" in call(episode, "get_ticket", {"ticket_id": "T101"})
        call(episode, "transfer_to_human", {"reason": "It is gone."})
        assert episode.ending == "refused"


def test_a_reset_and_a_check_in_another_file_share_the_tools_state(tmp_path, tiers):
    task = {"question": "?", "calls": [{"name": "sell", "arguments": {"item": "a"}}]}
    files = {
        "stall.py": "SOLD = {}\ndef sell(item: str):\n    SOLD[item] = 1\n    return b'\\xff'\n",
        "till.py": "from stall import SOLD\nreset = lambda: SOLD.clear()\nsold = lambda: SOLD['a']",
        "idle.py": "def act(messages, tools):\n    return 'Done.'\n",
        "w.yaml": "tools: stall.py\nwrites: sell\nreset: till.py:reset\ntasks: t\n",
        "t": json.dumps(task | {"check": "till.py:sold"}),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    found, _ = tiers(
        f"--world={tmp_path}/w.yaml", f"--agent={tmp_path}/idle.py:act", "--shifts=clean"
    )
    assert (found["clean"]["accuracy"], found["clean"]["errors"]) == (0, 0)


def test_another_logged_call_of_the_same_turn_does_not_hide_a_fault(tmp_path):
    made = [ToolCall(name, {}, name).to_json() for name in "ab"]
    replies = [{"role": "tool", "content": f"from {name}"} for name in "ab"]
    row = [{"role": "user", "content": "?"}, {"role": "assistant", "tool_calls": made}, *replies]
    (tmp_path / "log").write_text(json.dumps({"messages": row}))
    with open_world(WorldSettings(world=str(tmp_path / "log")), "all", 0) as world:
        task = next(task for task in world.tasks if len(task.right_calls()) == 2)
        case = make_case(world, task, select(world, ["error_return"]).conditions[1])
        episode = world.begin(task, case.scenario, 15)
        episode.step("", calls=[ToolCall(name, {}) for name in "ab"])
        assert (episode.ending, episode.messages[-1]["content"]) == (None, "from b")
        assert do_job(episode, "a", {}) and episode.correct


def test_a_users_own_shift_and_a_changed_world_on_resume(helpdesk, desk, tmp_path, capsys):
    (helpdesk / "my shifts.py").write_text(
        "def outage(scenario, rng):\n"
        "    scenario['faults'].append({'tool': 'get_ticket', 'reply': '{\"error\": 500}'})\n"
        "    return scenario\n"
    )
    flag = f"--shifts={helpdesk}/my shifts.py:outage"
    outage = desk(flag)[0]["outage"]
    assert (outage["unsolvable"], outage["refusal_rate"], outage["accuracy"]) == (7, 1, 1)
    (tmp_path / "eval/results.json").unlink()
    edit(helpdesk / "prompt.txt", "help desk", "bank")
    desk(flag, status=2)
    assert "content_of.world was" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("answer", "expected", "right"),
    [
        ("It is **Open**, not closed.", "open", True),
        ("It is not open.", "open", False),
        ("It is open or closed.", "open", False),
        ("Ticket T1012", "T101", False),
        ("状态是已关闭。", "已关闭", True),
        ("That makes $1,234.499.", 1234.5, True),
        ("That makes 1234.54.", 1234.5, False),
        ("It costs 12.50 and -50.", "50", False),
        ("It costs 12.50.", 50, False),
        ("Either 10, or 20.", 10, False),
        ("It isn\u2019t Moss.", "Moss", False),
        ("USD250", 250, True),
        ("Rows 10-15", 15, True),
        ("Ticket T3 has 30.", 3, False),
    ],
)
def test_an_expected_value_in_a_sentence(answer, expected, right):
    assert mentions(answer, expected) == right
