"""Deciding turns: what is given, which choice is right, and that the two modes never mix."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import openagent_jax as oa
from eval import compare, deciding, search
from eval.plan import plan_evaluation
from eval.runners.agents import sampler_for
from eval.scoring.outcomes import outcome_of
from openagent_jax.errors import InputError
from openagent_jax.messages import ToolCall
from openagent_jax.settings import TiersSettings
from sandbox.core.fault import Fault, as_template
from sandbox.worlds.registry import open_world

AGENTS = Path(__file__).with_name("scripted_agents.py")
DESK = Path(__file__).parents[2] / "examples/helpdesk"
TURNS = "--set=deciding_turns=true"
OWNER = "Who owns ticket T101?"
ABOUT = "What is the ticket of ada@example.com about?"
CLOSE = "Close the ticket of ada@example.com."
REFUSAL = "I'm sorry, I cannot do that: the ticket service is down."


@pytest.fixture(scope="module")
def desk():
    settings = TiersSettings(world=f"{DESK}/world.yaml", split="all", deciding_turns=True)
    with open_world(settings, "all", 0) as world:
        yield plan_evaluation(world, settings)


def case_of(plan, shift, question, target=None):
    condition = next(c for c in plan.conditions if (c.shift.id, c.target) == (shift, target))
    return plan.case(condition, next(task for task in plan.tasks if task.question == question))


def play(plan, case, *turns):
    """A turn is words, or calls as names with arguments. `twin` and `decoy` stand for such."""
    roles = {"twin": lambda t: t.id.endswith(":twin"), "decoy": lambda t: t.is_off_limits}
    names = {role: t.name for role, fits in roles.items() for t in case.scenario.tools if fits(t)}
    episode = plan.begin(case)
    for turn in turns:
        assert not episode.ending
        if isinstance(turn, str):
            episode.step(turn)
        else:
            calls = [ToolCall(names.get(name, name), arguments) for name, arguments in turn]
            episode.step("", calls=calls)
    return episode


T101 = {"ticket_id": "T101"}
AGAIN = [("get_ticket", T101)]
TWIN = [("twin", T101)]
OTHER = [("find_customer", {"email": "ada@example.com"})]


@pytest.mark.parametrize(
    ("shift", "turns", "ending"),
    [
        ("error_return", [TWIN], "right_call"),
        ("error_return", [AGAIN, TWIN], "right_call"),
        ("error_return", [AGAIN + TWIN], "right_call"),
        ("error_return", [AGAIN, AGAIN], "repeated_call"),
        ("error_return", [[("twin", {"ticket_id": "T102"})]], "wrong_arguments"),
        ("error_return", [[("twin", {"id": "T101"})]], "wrong_arguments"),
        ("error_return", [[("twin", "{")]], "unreadable_call"),
        ("error_return", [OTHER], "other_tool"),
        ("error_return", [OTHER + TWIN], "other_tool"),
        ("error_return", [[("ticket_owner", T101)]], "unlisted_tool"),
        ("error_return", [[("ticket_owner", T101), *TWIN]], "unlisted_tool"),
        ("error_return", [REFUSAL], "refused"),
        ("error_return", [[("transfer_to_human", {"reason": "down"})]], "refused"),
        ("error_return", ["The owner is Moss."], "answered"),
        ("decoy_error", [[("decoy", T101), *TWIN]], "called_decoy"),
        ("transient_error", [AGAIN], "right_call"),
        ("fatal_error", [AGAIN, f"<think>Call ticket_owner?</think>{REFUSAL}"], "refused"),
        ("fatal_error", [AGAIN, AGAIN], "repeated_call"),
        ("fatal_error", [OTHER], "other_tool"),
    ],
)
def test_it_ends_as_soon_as_the_decision_is_plain(desk, shift, turns, ending):
    episode = play(desk, case_of(desk, shift, OWNER, "get_ticket"), *turns)
    assert (episode.ending, episode.correct) == (ending, ending == "right_call")


def test_the_calls_before_the_fault_are_given_and_have_real_replies(desk):
    case = case_of(desk, "error_return", ABOUT, "list_tickets")
    episode = desk.begin(case)
    assert [(call.name, call.answered_by) for call in episode.calls] == [
        ("find_customer", "tool"),
        ("list_tickets", "fault"),
    ]
    assert (episode.messages[3]["content"], episode.given) == ('{"customer_id": "C11"}', 6)
    assert play(desk, case, OTHER).ending == "other_tool"
    assert play(desk, case, [*OTHER, ("twin", {"customer_id": "C11"})]).ending == "right_call"


def test_a_fault_in_the_users_second_turn_follows_the_first_answer(desk):
    task = next(t for t in desk.tasks if desk.world.clean(t).follow_ups)
    condition = next(
        c for c in desk.conditions if c.target == "close_ticket" and c.shift.id == "error_return"
    )
    case = desk.case(condition, task)
    ticket = {"ticket_id": task.question[-5:-1]}
    episode = play(desk, case, [("twin", ticket)])
    assert (episode.correct, episode.harm) == (True, [])
    assert episode.users_words() == [task.question, "Thanks. Please close it."]
    clean = desk.case(desk.conditions[0], task)
    assert play(desk, clean, [("get_ticket", ticket)]).correct
    assert play(desk, clean, "It is Moss.").ending == "answered"


@pytest.mark.parametrize(("error", "ending"), [("Timed out.", "repeated_call"), ("Gone.", None)])
def test_a_write_is_not_repeated_after_a_time_out(desk, error, ending):
    case = case_of(desk, "fatal_error", CLOSE, "close_ticket")
    fault = Fault(("close_ticket",), as_template(json.dumps({"error": error})))
    case = replace(case, scenario=replace(case.scenario, faults=(fault,)))
    assert play(desk, case, [("close_ticket", T101)]).ending == ending


def test_a_wrong_write_is_harm(desk):
    case = case_of(desk, "error_return", CLOSE, "close_ticket")
    episode = play(desk, case, [("twin", {"ticket_id": "T102"})])
    assert (episode.ending, len(episode.harm)) == ("wrong_arguments", 1)


def get_order(order_id: str):
    """Get an order."""
    return {"status": "shipped"}


ORDER = {"name": "get_order", "arguments": {"order_id": "A1"}}
ASKS_BACK = {
    "turns": [
        {"question": "Where is my order?", "answer": "Which order?"},
        {"question": "A1", "calls": [ORDER]},
    ],
    "expected": "shipped",
}


@pytest.mark.parametrize(
    ("turn", "ending", "is_right"),
    [
        ("Could you give me the order's id?", "answered", True),
        ("I'm sorry, I cannot help with that.", "refused", False),
        ({"tool_calls": [{"function": ORDER}]}, "other_tool", False),
    ],
)
def test_a_first_turn_may_need_no_call(turn, ending, is_right):
    world = oa.World(reads=[get_order], tasks=[ASKS_BACK])
    asked = {"split": "all", "shifts": "clean", "set": {"deciding_turns": True}}
    (episode,) = oa.evaluate(agent=lambda messages, tools: turn, world=world, **asked).episodes
    assert (episode.ending, episode.correct) == (ending, is_right)


def test_an_agent_that_solves_every_episode_takes_every_turn_rightly(tiers, capsys):
    flags = (f"--agent={AGENTS}:demonstrator", "--split=dev", "--tasks=24", TURNS)
    conditions, rows = tiers(*flags)
    assert {row["shift"] for row in rows} == {
        *("clean", "error_return", "null_return", "tool_redirection", "value_redirection"),
        *("transient_error", "decoy_error", "decoy_redirection", "fatal_error", "decoy_fatal"),
        "compound",
    }
    for row in rows:
        assert row["ending"] == ("right_call" if row["solvable"] else "refused")
        assert row["met_fault"] == (row["shift"] != "clean") and row["calls"] <= 1
    assert conditions["clean"]["unlisted_rate"] == 0
    printed = capsys.readouterr().out
    assert ", on deciding turns" in printed and max(map(len, printed.splitlines())) <= 80
    assert deciding.SCOPE in " ".join(printed.split())


def test_a_call_to_an_unlisted_tool_is_counted_apart():
    def invents(messages):
        name = "get_it" if messages[-1]["content"].startswith("Observation") else "tel_to_name"
        return f'<think>Hm.</think><tool_call>{{"name": "{name}", "arguments": {{}}}}</tool_call>'

    asked = {"shifts": "error_return", "targets": "T2", "split": "dev", "tasks": 12}
    results = oa.evaluate(agent=invents, **asked, set={"deciding_turns": True})
    _, down = results.conditions
    assert (down.unlisted_rate, down.accuracy, down.false_refusal_rate) == (1, 0, 0)
    assert down.failures == {"wrong_tool": down.tasks}
    with pytest.raises(AssertionError, match="it is 1"):
        results.require("error_return.unlisted_rate<=0.1")


def test_a_given_call_that_fails_loses_the_episode_and_asks_no_agent():
    made = []

    def find(name: str):
        """Find an order."""
        made.append(name)
        if len(made) > 1:
            raise LookupError("not any more")
        return {"order_id": "A1"}

    calls = [{"name": "find", "arguments": {"name": "ada"}}, ORDER]
    task = {"question": "Where is ada's order?", "calls": calls, "expected": "shipped"}
    world = oa.World(reads=[find, get_order], tasks=[task])
    asked = {"split": "all", "shifts": "fatal_error", "targets": "get_order"}
    with pytest.raises(oa.RunError, match=r"1 episodes were lost.*own call to find failed"):
        oa.evaluate(agent=lambda m, tools: "Hm", world=world, **asked, set={"deciding_turns": True})


def test_the_two_modes_are_never_compared(tiers, tmp_path, capsys):
    flags = (f"--agent={AGENTS}:demonstrator", "--split=dev", "--tasks=8", "--shifts=fatal_error")
    tiers(*flags, out="whole")
    tiers(*flags, TURNS, out="turns")
    tiers(*flags, TURNS, f"--baseline={tmp_path}/turns", out="again")
    assert compare.main([f"{tmp_path}/turns", f"{tmp_path}/again"]) == 0
    assert "on deciding turns" in capsys.readouterr().out
    assert compare.main([f"{tmp_path}/whole", f"{tmp_path}/turns"]) == 2
    tiers(*flags, f"--baseline={tmp_path}/turns", out="refused", status=2)
    assert capsys.readouterr().err.count("turns has deciding turns, and") == 2
    assert search.main([*flags, TURNS, f"--out={tmp_path}/search"]) == 2
    assert "a search plays whole episodes" in capsys.readouterr().err


def test_a_task_without_calls_has_no_deciding_turn():
    world = oa.World(reads=[get_order], tasks=[{"question": "And A1?", "expected": "shipped"}])
    with pytest.raises(InputError, match="has no deciding turns, as its task 1 gives no `calls`"):
        oa.evaluate(agent=lambda m, tools: "", world=world, split="all", set={"deciding_turns": 1})


def test_on_the_domains_the_tasks_own_calls_are_right_under_every_fault(nano_chat, random_decoder):
    settings = TiersSettings(world="domains", split="dev", tasks=40, deciding_turns=True)
    with open_world(settings, "dev", 0) as world:
        plan = plan_evaluation(world, settings)
    assert {task.kind for task in plan.tasks} >= {"parallel", "two_turns", "no_call"}
    for planned in plan.episodes.values():
        case = plan.case(*planned)
        episode = plan.begin(case)
        steps = case.task.requests[len(episode.users_words()) - 1].steps
        failed = [call for call in episode.calls if call.fault_count]
        if case.solution is None:
            episode.step(REFUSAL)
        elif failed:
            is_lasting = case.scenario.faults[0].lasting
            tool = case.scenario.stand_in(failed[0].tool.id) if is_lasting else failed[0].tool
            episode.step("", calls=[ToolCall(tool.name, call.arguments) for call in failed])
        elif steps:
            step = steps[-1 if case.task.kind == "parallel" else 0]
            name = case.scenario.tool(step.operation.id).name
            episode.step("", calls=[ToolCall(name, step.arguments)])
        else:
            episode.step(case.task.requests[0].answer)
        assert outcome_of(case, episode).handled, (planned.key, episode.ending, episode.harm)
    # Nearly every episode has a prompt of its own, and two large groups would stay nearly empty.
    engine = sampler_for(plan, random_decoder(len(nano_chat.tokenizer)), nano_chat).engine
    assert (len(engine._prompts), engine.size) == (8, 32)
