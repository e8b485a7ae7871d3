"""The Python API, as a user's program calls it."""

import asyncio
import copy
import gc
import json
import sys
import tempfile
from pathlib import Path

import pytest

import openagent_jax as oa
from launch import cli, init, train
from sandbox.worlds.poi.demonstrator import demonstrator

CALL = {"name": "get_order", "arguments": {"order_id": "A1"}}
TASKS = [
    {"question": f"Status of A1, {n}?", "calls": [CALL], "expected": "shipped"} for n in range(8)
]


async def get_order(order_id: str):
    """Get an order."""
    return {"status": "shipped"}


def act(messages, tools):
    if messages[-1]["role"] == "user":
        return {"tool_calls": [{"function": CALL}]}
    return messages[-1]["content"]


WORLD = oa.World(reads=[get_order], tasks=TASKS)


def test_a_robustness_test_is_five_lines_and_leaves_no_file(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    results = oa.evaluate(agent=act, world=WORLD, shifts=["tier2", "fatal_error"])
    results.require("clean.accuracy>=0.9")
    with pytest.raises(AssertionError, match="error_return get_order: it is 0"):
        results.require("error_return.accuracy>=0.9")
    assert results.condition("format_shift").accuracy == 1
    assert len(results.episodes) == 8 * len(results.conditions)
    assert results.episodes[0].messages[-1]["content"] == '{"status": "shipped"}'
    printed = capsys.readouterr()
    assert printed.out == "" and str(tmp_path) not in printed.err
    del results
    gc.collect()
    assert not list(tmp_path.iterdir())


def test_async_agents_and_shifts_run_on_one_loop_inside_a_running_one():
    loops = set()

    async def agent(messages, tools):
        loops.add(asyncio.get_running_loop())
        return act(messages, tools)

    async def in_german(scenario, rng):
        scenario["replies"]["get_order"] = lambda reply: reply.replace("shipped", "versandt")
        return scenario

    async def notebook():
        return oa.evaluate(agent=agent, world=WORLD, shifts=in_german)

    clean, shifted = asyncio.run(notebook()).conditions
    assert (clean.accuracy, shifted.shift, shifted.affected, shifted.accuracy) == (
        1,
        "in_german",
        8,
        0,
    )
    assert len(loops) == 1


def test_a_world_with_state_takes_lambdas_as_checks():
    def close(state, ticket: str):
        state.add(ticket)

    def reset():
        return set()

    def agent(messages, tools):
        call = {"name": "close", "arguments": {"ticket": "T1"}}
        return {"tool_calls": [{"function": call}]} if messages[-1]["role"] == "user" else "Done."

    tasks = [
        {
            "question": "Close it.",
            "calls": [{"name": "close", "arguments": {"ticket": ticket}}],
            "check": lambda state, ticket=ticket: ticket in state,
        }
        for ticket in ("T1", "T2")
    ]
    world = oa.World(writes=[close], reset=reset, tasks=tasks)
    assert oa.evaluate(agent=agent, world=world, shifts="clean").conditions[0].accuracy == 0.5


async def exits(messages, tools):
    sys.exit(0)


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"shifts": ["fatal"]}, oa.InputError, "did you mean 'fatal_error'"),
        ({"shifts": [lambda scenario: scenario]}, oa.InputError, r"must take \(scenario, rng\)"),
        ({"set": {"max_turn": 3}}, oa.InputError, "did you mean 'max_turns'"),
        ({"world": oa.World(reads=[get_order], tasks=[{}])}, oa.InputError, "a task needs"),
        ({"agent": exits}, oa.RunError, "8 episodes were lost.*SystemExit"),
        ({"require": "clean.accuracy<1"}, AssertionError, "it is 1"),
    ],
)
def test_it_raises_with_the_cause(keywords, error, message):
    with pytest.raises(error, match=message):
        oa.evaluate(**{"agent": act, "world": WORLD, "shifts": "clean", **keywords})


def test_stored_results_load_compare_and_show_markup_as_text(tmp_path):
    same = {"shifts": "tool_redirection", "tasks": 20}
    before = oa.evaluate(agent=demonstrator, out=tmp_path / "<b>", **same)
    assert oa.load(tmp_path / "<b>").conditions == before.conditions
    after = oa.evaluate(agent=lambda messages: "<refuse>No.</refuse>", **same)
    compared = oa.compare(tmp_path / "<b>", after, pooled=True)
    figure = compared.figures[2]
    assert (figure.condition, figure.metric) == ("tool_redirection", "accuracy")
    assert figure.changes[0].value == -1 and figure.changes[0].high < 0
    assert len(figure.values) == 2 and "<b>" not in compared._repr_html_()
    assert "tool_redirection T2" in str(before) and "<td>100.0 (" in before._repr_html_()
    with pytest.raises(AssertionError, match="worse than in the baseline"):
        oa.evaluate(agent=lambda messages: "<answer>1</answer>", baseline=before, **same)


def test_a_baseline_without_the_decoy_shifts_still_gates_a_whole_tier():
    older = oa.evaluate(
        agent=demonstrator,
        shifts="fatal_error,missing_condition,domain_transfer,tool_removed,compound",
        tasks=8,
    )
    oa.evaluate(agent=demonstrator, shifts="tier4", tasks=8, baseline=older)
    with pytest.raises(oa.InputError, match="no scored episode"):
        oa.evaluate(agent=demonstrator, shifts="decoy_fatal", tasks=8, baseline=older)


def test_augment_takes_and_gives_rows_and_leaves_the_given_ones_alone():
    messages = [
        {"role": "user", "content": "A1?"},
        {"role": "assistant", "tool_calls": [{"id": "1", "function": CALL}]},
        {"role": "tool", "tool_call_id": "1", "content": "shipped"},
        {"role": "assistant", "content": "Shipped."},
    ]
    rows = [{"messages": messages}] * 10
    given = copy.deepcopy(rows)
    assert sum(bool(row["perturbation"]) for row in oa.augment(iter(rows), alpha=0.5)) in (5, 6)

    def shout(row, rng):
        row["messages"][0]["content"] += "!"
        return row

    assert oa.augment(rows, 1, operators=shout)[0]["messages"][0]["content"] == "A1?!"
    assert rows == given
    with pytest.raises(oa.InputError, match=r"conversations\[1\]: it has no `messages`"):
        oa.augment([rows[0], {}])


def test_it_loads_no_jax_and_changes_nothing_in_the_process(python):
    program = """
import ctypes, signal, sys, scipy.special
from absl import flags
ctypes.CDLL = None  # through which the commands tune malloc
import openagent_jax as oa
state = lambda: (list(sys.path), sys.stdout, signal.getsignal(15), flags.FLAGS.is_parsed())
before = state()
oa.evaluate(agent=lambda messages: "<answer>1</answer>", shifts="clean", tasks=2)
assert state() == before and "jax" not in sys.modules
"""
    done = python("-c", program)
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
def test_train_takes_an_operator_and_gives_the_run(tiny_folder, tmp_path):
    def terse(row, rng):
        row["messages"][0]["content"] = "Be terse."
        return row

    settings = {"paft": {"operators": [terse], "alpha": 1}, "batch_size": 4}
    settings |= {"eval.tasks": 1, "eval.shifts": "clean", "eval.sampler.max_turn_tokens": 8}
    run = oa.train("paft", model=tiny_folder, steps=2, out=tmp_path, set=settings)
    assert [step["step"] for step in run.metrics] == [1, 2]
    assert run.results.conditions == oa.load(run).conditions
    assert "terse" in json.loads((tmp_path / "run.json").read_text())["trained_on"]


def test_a_dry_run_rejects_a_reward_with_the_wrong_signature(tmp_path, capsys):
    (tmp_path / "mine.py").write_text("def reward(prompt, completion): ...")
    assert (
        train.main(["--config=grpo", "--dry_run", f"--set=grpo.reward={tmp_path}/mine.py:reward"])
        == 2
    )
    assert "must take (rollout)" in capsys.readouterr().err


def test_init_writes_a_world_whose_printed_command_works(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert init.main(["mine"]) == 0
    monkeypatch.setattr(sys, "argv", capsys.readouterr().out.splitlines()[-1].split())
    assert cli.main() == 0
    results = oa.load(next(Path("runs").iterdir()))
    results.require(
        "clean.accuracy>=1", "fatal_error.refusal_rate>=1", "tool_redirection.accuracy<=0"
    )
    assert init.main(["mine"]) == 2
    monkeypatch.setattr(sys, "argv", ["openagent", "--version"])
    assert cli.main() == 0 and capsys.readouterr().out.splitlines()[-1].startswith("openagent 0.")


def test_an_agent_that_changes_its_tools_gets_them_whole_on_the_next_turn():
    seen = []

    def agent(messages, tools):
        seen.append((len(tools), tools[0]["function"].pop("description", None)))
        tools.pop()
        return "No."

    oa.evaluate(agent=agent, protocol="native", shifts="clean", tasks=3)
    assert seen[0][1] and seen == [seen[0]] * 3
