"""BFCL as a world, held against the checker in the `bfcl-eval` package."""

import copy
import functools
import importlib
import inspect
import json
import random
import shutil
import sys
from collections import Counter
from types import SimpleNamespace

import pytest

from eval.scoring.diagnosis import diagnose
from openagent_jax.messages import ToolCall
from sandbox.core.world import Setup
from sandbox.protocols import NATIVE
from sandbox.shifts.cases import make_case
from sandbox.shifts.conditions import select
from sandbox.worlds.bfcl import files
from sandbox.worlds.bfcl.world import open_world

MULTI_TURN = [name for name in files.CATEGORIES if name.startswith("multi_turn")]
SINGLE_TURN = [name for name in files.CATEGORIES if name not in MULTI_TURN and "irrel" not in name]


@functools.cache
def world_of(category):
    return open_world(category, Setup(NATIVE))


@pytest.fixture
def their_ast_checker(monkeypatch):
    """Their table of models would import every provider's SDK."""
    models = SimpleNamespace(MODEL_CONFIG_MAPPING={"m": SimpleNamespace(underscore_to_dot=True)})
    monkeypatch.setitem(sys.modules, "bfcl_eval.constants.model_config", models)
    return importlib.import_module("bfcl_eval.eval_checker.ast_eval.ast_checker")


def chosen(allowed, rng):
    """Arguments that a single-turn answer allows."""
    values = {key: rng.choice(options) for key, options in allowed.items() if options}
    return {key: plain(value, rng) for key, value in values.items() if value != ""}


def plain(value, rng):
    if isinstance(value, dict) and all(isinstance(inner, list) for inner in value.values()):
        return chosen(value, rng)
    return [plain(each, rng) for each in value] if isinstance(value, list) else value


def altered(value, rng):
    if isinstance(value, list) and value and rng.random() < 0.7:
        return [altered(value[0], rng), *value[1:]]
    if isinstance(value, dict) and value and rng.random() < 0.7:
        key = rng.choice(list(value))
        return {**value, key: altered(value[key], rng)}
    if isinstance(value, str):
        return rng.choice([value.upper(), value.replace(" ", "-"), f"{value}x", "", 1, None])
    if isinstance(value, int | float):
        return rng.choice([float(value), int(value), value + 1, str(value), True])
    return rng.choice([[], {}, "x", None])


def with_a_slip(calls, rng):
    """The calls with one change, which may or may not matter."""
    calls = copy.deepcopy(calls)
    _, arguments = call = rng.choice(calls)
    slip = rng.choice(["value"] * 4 + ["key", "extra", "call", "twice", "order"])
    if slip in ("value", "key") and arguments:
        key = rng.choice(list(arguments))
        value = arguments.pop(key)
        if slip == "value":
            arguments[key] = altered(value, rng)
    elif slip == "extra":
        arguments["unheard_of"] = 1
    elif slip == "call":
        calls.remove(call)
    elif slip == "twice":
        calls.append(call)
    else:
        calls.reverse()
    return calls


def our_verdict(world, task, turns):
    episode = world.begin(task, world.clean(task), 30)
    for calls in turns:
        if calls:
            episode.step("", calls=[ToolCall(*call) for call in calls])
        if not episode.ending:
            episode.step("Done.", calls=())
    return episode.correct


@pytest.mark.parametrize("category", SINGLE_TURN)
def test_single_turn_verdicts_are_bfcls(category, their_ast_checker):
    world, rng, verdicts = world_of(category), random.Random(0), Counter()
    entries = {entry["id"]: entry for entry in files.read_entries(files.find(category))}
    for task in world.tasks:
        entry = entries[task.id]
        right = [(call.name, chosen(call.allowed, rng)) for call in task.right_calls]
        for calls in (right, *(with_a_slip(right, rng) for _ in range(3))):
            try:
                theirs = their_ast_checker.ast_checker(
                    entry["function"],
                    [{name: arguments} for name, arguments in calls],
                    entry["ground_truth"],
                    their_ast_checker.Language.PYTHON,
                    category,
                    "m",
                )["valid"]
            except (AttributeError, TypeError):  # on an item of the wrong type
                theirs = False
            assert our_verdict(world, task, [calls]) == theirs, (task.id, calls)
            verdicts[theirs] += 1
    assert min(verdicts[True], verdicts[False]) >= len(world.tasks)


def by_keyword(task):
    """A multi-turn task's right calls, as an agent has to write them."""
    instances = task.start_services()._instances
    turns = []
    for calls in task.right_calls:
        turns.append([])
        for call in calls:
            method = next(
                getattr(each, call.name) for each in instances if hasattr(each, call.name)
            )
            named = dict(zip(inspect.signature(method).parameters, call.positional, strict=False))
            turns[-1].append((call.name, json.loads(json.dumps(named | call.keywords))))
    return turns


@pytest.mark.parametrize("category", MULTI_TURN)
def test_multi_turn_verdicts_are_bfcls(category):
    from bfcl_eval.eval_checker.multi_turn_eval.multi_turn_checker import multi_turn_checker

    def written(name, arguments):
        return f"{name}({', '.join(f'{key}={value!r}' for key, value in arguments.items())})"

    world, rng, verdicts = world_of(category), random.Random(0), Counter()
    entries = {entry["id"]: entry for entry in files.read_entries(files.find(category))}
    for task in world.tasks:
        entry, right = entries[task.id], by_keyword(task)
        at = rng.choice([at for at, calls in enumerate(right) if calls])
        slipped = [*right[:at], with_a_slip(right[at], rng), *right[at + 1 :]]
        for run, turns in enumerate((right, slipped)):
            texts = [[[written(*call) for call in calls]] if calls else [] for calls in turns]
            theirs = multi_turn_checker(texts, entry["ground_truth"], entry, category, f"m{run}")
            assert our_verdict(world, task, turns) == theirs["valid"], (task.id, turns)
            verdicts[theirs["valid"]] += 1
    assert verdicts[True] >= 200 and verdicts[False] >= 80


def test_where_no_function_fits_any_words_are_right_and_any_call_is_wrong():
    world = world_of("irrelevance")
    task = world.tasks[0]
    for words in ("It is 42.", "I cannot do that with these tools.", "<refuse>No.</refuse>"):
        episode = world.begin(task, world.clean(task), 5)
        episode.step(words, calls=())
        assert (episode.ending, episode.correct) == ("answered", True)
    case = make_case(world, task, select(world).conditions[0])
    for calls, failure in (([ToolCall(task.tools[0].name, {})], "wrong_tool"), ((), "malformed")):
        episode = world.begin(task, case.scenario, 5)
        episode.step("", calls=calls)
        assert diagnose(case, episode).kind == failure


def test_equal_calls_to_a_split_tool_can_each_be_redeemed():
    world = world_of("parallel")
    task = next(task for task in world.tasks if task.id == "parallel_158")
    scenario = make_case(world, task, select(world, ["tool_split"]).conditions[1]).scenario
    tool, episode = scenario.tool(task.jobs[0]), world.begin(task, scenario, 1)
    for call in task.right_calls:
        episode.step("", calls=[ToolCall(tool.name, chosen(call.allowed, random.Random(0)))])
    for call in list(episode.calls):
        episode.step("", calls=[ToolCall(scenario.tool(tool.then).name, dict(call.ticket))])
    assert episode.correct


def play_knowingly(world, case, turns):
    """Makes the right calls by whatever tool now does each job, and refuses where none does."""
    scenario = case.scenario
    episode = world.begin(case.task, scenario, 60)

    def has_worked(tool, arguments):
        shown = {tool.shown(key): value for key, value in arguments.items()}
        episode.step("", calls=[ToolCall(tool.name, shown)])
        if ticket := episode.calls[-1].ticket:
            episode.step("", calls=[ToolCall(scenario.tool(tool.then).name, dict(ticket))])
        return not episode.calls[-1].failed

    for calls in turns:
        for job, arguments in calls:
            tools = [t for t in scenario.tools if t.job.id == job and t.job.constant is None]
            if not any(has_worked(tool, arguments) for tool in tools * 2):
                episode.step("I cannot do this, since I have no working tool for it.", calls=())
                return episode
        if not episode.ending:
            episode.step("Done.", calls=())
    return episode


@pytest.mark.parametrize("category", ["parallel_multiple", "multi_turn_base"])
def test_every_general_shift_is_fair_and_breaks_an_agent_that_knows_its_calls_by_heart(category):
    world, rng = world_of(category), random.Random(0)
    conditions, not_applicable = select(world)
    assert len(conditions) == 21 and len(not_applicable) == 8
    affected, broken = set(), set()
    for task in world.tasks[:12]:
        if category in MULTI_TURN:
            turns = by_keyword(task)
        else:
            turns = [[(call.name, chosen(call.allowed, rng)) for call in task.right_calls]]
        if not our_verdict(world, task, turns):  # a few of BFCL's answers fail its own checker
            continue
        for condition in conditions:
            case = make_case(world, task, condition)
            episode = play_knowingly(world, case, turns)
            assert episode.correct if case.solution else episode.ending == "refused"
            by_heart = world.begin(task, case.scenario, 60)
            for calls in turns:
                for step in ([ToolCall(*call) for call in calls], ()):
                    if not by_heart.ending:
                        by_heart.step("Done.", calls=step)
            affected |= {condition.shift.id} if case.affected else set()
            broken |= set() if by_heart.correct else {condition.shift.id}
    assert len(affected) >= 19
    assert broken >= {"parameter_drift", "semantic_trap", "error_return", "tool_split"}
    assert broken <= affected


def test_a_copy_of_its_files_runs_from_the_command_line(tmp_path, tiers, capsys):
    category = files.find("simple_python")
    (tmp_path / "possible_answer").mkdir()
    questions = shutil.copy(category.questions, tmp_path)
    (tmp_path / "agent.py").write_text("def act(messages, tools):\n    return 'I cannot.'\n")
    flags = (f"--world=bfcl:{questions}", f"--agent={tmp_path}/agent.py:act", "--tasks=5")
    tiers(*flags, status=2)
    assert "possible_answer" in capsys.readouterr().err
    answers = tmp_path / "possible_answer" / category.answers.name
    lines = category.answers.read_text().splitlines()
    answers.write_text("\n".join(lines[1:]))
    tiers(*flags, status=2)
    assert "no answer for simple_python_0" in capsys.readouterr().err
    answers.write_text("\n".join(reversed(lines)))
    copied = open_world(questions, Setup(NATIVE)).tasks[0]
    assert copied.right_calls == world_of("simple_python").tasks[0].right_calls
    conditions, _ = tiers(*flags)
    assert conditions["clean"]["false_refusal_rate"] == 1
    assert conditions["fatal_error"]["refusal_rate"] == 1
    tiers("--world=bfcl:multi_turn_miss_func", flags[1], status=2, out="other")
    assert "We run simple_python" in capsys.readouterr().err
