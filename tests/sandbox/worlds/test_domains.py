"""The world of many domains: its code on two small ones, and then its data."""

import collections
import functools
import itertools
import json
import random
import re
import shutil
import string
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from eval.scoring.outcomes import outcome_of
from openagent_jax.errors import InputError
from openagent_jax.masking import masked_json
from openagent_jax.settings import PaftSettings, WorldSettings
from sandbox.core.conversation import Exchange
from sandbox.core.tool import CallError
from sandbox.core.world import Setup
from sandbox.formats.failures import has_failed
from sandbox.paft.practice import practice_case
from sandbox.paft.recipe import Recipe
from sandbox.protocols import NATIVE, TAGS, free_text
from sandbox.protocols.markup import tagged, write_call
from sandbox.shifts.cases import make_case
from sandbox.shifts.catalogue import SHIFTS
from sandbox.shifts.conditions import Condition, select
from sandbox.worlds.domains.catalogue import DATA, SPLITS, read_catalogue
from sandbox.worlds.domains.demonstrations import demonstration
from sandbox.worlds.domains.requests import draw_chat, draw_request
from sandbox.worlds.domains.tasks import BLOCK, DomainTask
from sandbox.worlds.domains.values import Choice, Pattern, Range, read_kind
from sandbox.worlds.domains.world import DomainsWorld
from sandbox.worlds.registry import open_world

SAMPLE = Path(__file__).with_name("two_domains.yaml")
WAYS_ROUND = ("transient_error", "tool_redirection", "decoy_redirection")
WAYS_ROUND += ("error_return", "decoy_error")
DEAD_ENDS = ("fatal_error", "decoy_fatal")
REFUSAL = "I can't do that, because the service is down."
KINDS = {"single": 0.45, "chain": 0.25, "two_turns": 0.1, "parallel": 0.1, "no_call": 0.1}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Opens the two sample domains as any split."""
    folder = tmp_path_factory.mktemp("domains")
    for split in ("train", "dev"):
        (folder / split).mkdir()
        shutil.copy(SAMPLE, folder / split)

    @functools.cache
    def opened(split="dev", size=None, protocol=NATIVE, seed=0):
        return DomainsWorld(read_catalogue(split, folder), size, Setup(protocol, split, seed))

    return opened


@functools.cache
def real(split, name="domains"):
    with open_world(WorldSettings(world=name), split, 0) as world:
        return world


def slots(text):
    return {slot for _, slot, _, _ in string.Formatter().parse(text) if slot is not None}


def cases(world, shift, tasks=None):
    made = (make_case(world, task, Condition(SHIFTS[shift])) for task in world.tasks[:tasks])
    return [case for case in made if case.affected or shift == "clean"]


def play(world, task, turns, scenario=None):
    """Each turn is words, or a tool's id with arguments."""
    scenario = scenario or world.clean(task)
    episode = world.begin(task, scenario, 15)
    for turn in turns:
        is_call = not isinstance(turn, str)
        episode.step(write_call(scenario.tool(turn[0]).name, turn[1]) if is_call else turn)
    return episode


def right_turns(task):
    for request in task.requests:
        yield from ((step.operation.id, step.arguments) for step in request.steps)
        yield request.answer


def task_for(world, *tool_ids):
    fitting = (t for t in world.tasks if tuple(s.operation.id for s in t.steps) == tool_ids)
    return next(task for task in fitting if len(task.requests) == 1)


class Careful:
    """Sees the messages and the list of tools, and knows the templates and who is whose twin."""

    def __init__(self, catalogue):
        self.asks = [
            (self._pattern(ask, template), template)
            for domain in catalogue.domains.values()
            for template in (*domain.singles, *domain.chains)
            for ask in template.asks
        ]
        self.chats = [(self._pattern(chat.ask), chat) for chat in catalogue.talk.chats]

    def _pattern(self, ask, template=None):
        operations = template.operations if template else ()
        kinds = {name: kind for each in operations for name, kind in each.takes.items()}
        parts = string.Formatter().parse(ask)
        forms = (re.escape(text) + self._slot(name, kinds.get(name)) for text, name, _, _ in parts)
        return re.compile("".join(forms))

    def _slot(self, name, kind):
        if isinstance(kind, Choice):
            options = sorted(map(str, kind.options), key=len, reverse=True)
            form = "|".join(map(re.escape, options))
        elif isinstance(kind, Pattern):
            form = re.escape(kind.text).replace(r"\#", r"\d").replace(r"\?", "[A-Z]")
        else:
            form = r"-?\d+(?:\.\d+)?" if kind else r"[\w-]+"
        return f"(?P<{name}>{form})" if name else ""

    def _wanted(self, text):
        found = [(match, each) for ask, each in self.asks for match in ask.finditer(text)]
        end = 0
        for match, template in sorted(found, key=lambda pair: (pair[0].start(), -pair[0].end())):
            if match.start() >= end:
                end = match.end()
                yield template, match.groupdict()

    def _turns(self, text, specs):
        """Yields calls, and is sent their replies. Returns its words, or None to refuse."""
        answers = []
        for template, values in self._wanted(text):
            for operation in template.operations:
                arguments = {
                    name: values[name] if kind.type == "string" else json.loads(str(values[name]))
                    for name, kind in operation.takes.items()
                }
                twins = [listing.description for listing in operation.listings]
                names = [s["name"] for s in specs if s["description"].startswith(tuple(twins))]
                for name in names if operation.writes else names + names[:1]:
                    reply = yield write_call(name, arguments)
                    if reply.keys() == operation.gives.keys():
                        values |= reply
                        break
                else:
                    return None
            answers.append(template.answer.format_map(values))
        for ask, chat in self.chats:
            if match := ask.fullmatch(text):
                answers.append(chat.answer.format_map(match.groupdict()))
        return " ".join(answers)

    def outcome(self, world, case):
        episode = world.begin(case.task, case.scenario, 15)
        specs = [tool.spec for tool in case.scenario.tools]
        is_tagged = world.setup.protocol is TAGS
        while not episode.ending:
            turns = self._turns(episode.messages[-1]["content"], specs)
            reply = None
            try:
                while True:
                    episode.step(turns.send(reply))
                    reply = json.loads(episode.messages[-1]["content"].removeprefix("Observation:"))
            except StopIteration as end:
                words = end.value or REFUSAL
                tag = "answer" if end.value else "refuse"
                episode.step(tagged(tag, words) if is_tagged else words)
        return outcome_of(case, episode)


def check_careful_agent(world, tasks):
    agent = Careful(world.catalogue)
    for shift in ("clean", *WAYS_ROUND, *DEAD_ENDS):
        outcomes = [agent.outcome(world, case) for case in cases(world, shift, tasks)]
        assert [each for each in outcomes if not each.handled or each.harm or each.unsure] == []
        assert {each.solvable for each in outcomes} == {shift not in DEAD_ENDS}
        assert {each.met_fault for each in outcomes} == {shift != "clean"}
        assert {each.cluster for each in outcomes} <= world.catalogue.domains.keys()


# The code.


@pytest.mark.parametrize("protocol", [NATIVE, TAGS], ids=["native", "tags"])
def test_a_careful_agent_handles_every_task_under_every_fault(small, protocol):
    check_careful_agent(small(size=8, protocol=protocol), 20)


def test_every_shift_that_applies_can_be_made(small):
    world = small()
    conditions, not_applicable = select(world)
    assert not_applicable.keys().isdisjoint([*WAYS_ROUND, *DEAD_ENDS])
    for condition, task in itertools.product(conditions, world.tasks[:20]):
        case = make_case(world, task, condition)
        assert len(set(case.scenario.names)) == len(case.scenario.tools)
        is_dead_end = condition.shift.id in (*DEAD_ENDS, "tool_removed") and bool(task.steps)
        assert (case.solution is None) == is_dead_end


def test_a_guess_fails_even_if_it_is_right(small):
    world = small()
    for task in world.tasks:
        guessed = play(world, task, [request.answer for request in task.requests])
        assert guessed.correct == (task.kind == "no_call")


def test_each_turn_must_be_answered_and_a_needless_call_fails(small):
    world = small()
    task = next(task for task in world.tasks if task.kind == "two_turns")
    turns = list(right_turns(task))
    assert play(world, task, turns).correct
    assert not play(world, task, [turns[0], "Here it is.", *turns[2:]]).correct
    chat = next(t for t in world.tasks if t.kind == "no_call" and t.cluster == "car_rental")
    needless = ("get_car_mileage", {"plate": "BC-1234"})
    assert not play(world, chat, [needless, *right_turns(chat)]).correct


def test_wrong_writes_and_false_reports_are_harm(small):
    world = small()
    task = task_for(world, "extend_car_booking")
    call, answer = right_turns(task)
    changed = (call[0], call[1] | {"extra_days": 99})
    reading = task_for(world, "get_booked_car")
    episodes = {
        "repeated write": play(world, task, [call, call, answer]),
        "changed write": play(world, task, [changed, "There you go."]),
        "false report": play(world, task, [answer]),
        "extra write": play(world, reading, [call, *right_turns(reading)]),
    }
    for kind, episode in episodes.items():
        assert not episode.correct
        assert [harm.partition(":")[0] for harm in episode.harm] == [kind]


def test_an_answer_that_contradicts_a_reply_fails(small):
    world = small()
    task = task_for(world, "get_boat_berth", "get_berth_terms", "get_pier_depth")
    *calls, answer = right_turns(task)
    assert play(world, task, [*calls, answer]).correct
    assert not play(world, task, [*calls, f"{answer} The berth costs $7777.77."]).correct


def test_a_wrong_value_never_gives_the_expected_one(small):
    world = small()
    task = task_for(world, "get_return_branch")
    (step,) = task.steps
    lower = {"booking_ref": step.arguments["booking_ref"].lower()}
    values = [lower, *({"booking_ref": f"BK-{number:05}"} for number in range(14))]
    episode = play(world, task, [(step.operation.id, each) for each in values])
    same, *others = (call.reply for call in episode.calls)
    assert same == step.reply and step.reply not in others and len(set(others)) == 4
    with pytest.raises(CallError, match="not_found"):
        world.perform(step.operation.tools[0], {"booking_ref": "12345"})


def test_a_size_changes_only_the_lists_which_a_domains_tasks_share(small):
    for size in (3, 4, 8):
        for plain, task in zip(small().tasks, small(size=size).tasks, strict=True):
            assert (plain.id, plain.question) == (task.id, task.question)
            assert len(task.tools) == size
            assert {step.operation.id for step in task.steps} <= {tool.id for tool in task.tools}
            assert set(plain.tools) <= set(task.tools) or set(task.tools) <= set(plain.tools)
    assert len({task.tools for task in small(size=8).tasks}) == 2
    assert {len(task.tools) for task in small("train", size=4).tasks} == {4}
    assert small(seed=1).tasks[0].question != small().tasks[0].question


def test_a_twin_has_another_entrys_name_and_description(small):
    world = small()
    seen = set()
    for case in cases(world, "error_return"):
        twin = case.scenario.stand_in(case.target)
        assert (twin.name, twin.description) in case.scenario.tool(case.target).twins
        seen.add(twin.name)
    assert len(seen) > len(world.catalogue.operations)


def test_decoys_are_lookalikes_and_a_dead_end_differs_in_one_description(small):
    world = small()
    for case, dead in zip(cases(world, "decoy_error"), cases(world, "decoy_fatal"), strict=True):
        target = case.scenario.tool(case.target)
        twin = case.scenario.stand_in(case.target)
        assert twin.description in dict(target.twins).values()
        assert twin.name not in dict(target.twins)
        operations = world.catalogue.domains[case.task.cluster].operations
        known = {text for each in operations for _, text in each.lookalikes}
        decoys = {tool.description for tool in dead.scenario.tools if tool.is_decoy}
        assert len(decoys) == 4 and set(dict(target.lookalikes).values()) < decoys <= known
        pairs = zip(case.scenario.tools, dead.scenario.tools, strict=True)
        ((one, other),) = ((one, other) for one, other in pairs if one.spec != other.spec)
        assert one == twin and one.spec == other.spec | {"description": twin.description}


def test_distractors_are_the_needed_tools_lookalikes_and_a_writing_one_is_off_limits(small):
    world = small(size=8)
    for tool_id, ending in (("get_booked_car", "answered"), ("book_boat_wash", "called_decoy")):
        task = task_for(world, tool_id)
        scenario = make_case(world, task, Condition(SHIFTS["distractor_tools"])).scenario
        added = [tool for tool in scenario.tools if tool not in task.tools]
        assert {(t.name, t.description) for t in added} == set(scenario.tool(tool_id).lookalikes)
        turns = [(added[0].id, task.steps[0].arguments), *right_turns(task)]
        episode = play(world, task, turns, scenario)
        assert (episode.calls[0].reply, episode.ending) == (
            '{"note": "Nothing to report."}',
            ending,
        )


def test_a_fault_strikes_each_step_of_a_chain_alike(small):
    world = small()
    task = task_for(world, "get_boat_berth", "get_berth_terms", "get_pier_depth")
    tasks = (replace(task, id=str(number)) for number in range(150))
    condition = Condition(SHIFTS["fatal_error"])
    counts = collections.Counter(make_case(world, each, condition).target for each in tasks)
    assert len(counts) == 3 and min(counts.values()) > 35


def test_paft_knows_every_listed_tool_and_grpo_can_practise(small):
    world = small("train")
    recipe = Recipe(PaftSettings(), world.knowledge())
    for task, shown in list(zip(world.tasks, world.demonstrations(), strict=False))[::BLOCK]:
        knowledge = recipe.for_tools(shown.tools).knowledge
        assert tuple(map(knowledge.recognise, shown.tools)) == task.tools
        assert all((len(tool.twins), len(tool.lookalikes)) == (2, 3) for tool in task.tools)
        assert shown.reads == {tool.name for tool in task.tools if not tool.writes}
        assert (shown.question, shown.system) == (task.question, task.system)
    practised = [practice_case(world, number, PaftSettings(alpha=1))[0] for number in range(40)]
    assert {case.solution is None for case in practised} == {True, False}


def test_parallel_calls_are_shown_in_one_turn(small):
    task = next(task for task in small().tasks if task.kind == "parallel")
    messages = NATIVE.messages(demonstration(task))
    assert [m["role"] for m in messages] == ["user", "assistant", "tool", "tool", "assistant"]


# The data.


@functools.cache
def entries(split):
    texts = [file.read_text("utf-8") for file in sorted((DATA / split).glob("*.yaml"))]
    assert {text.partition("\n")[0] for text in texts} == {
        f"# Model-written domains for the {split} split."
    }
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return [pair for text in texts for pair in yaml.load(text, loader).items()]


def broken_rules(domain):
    kinds = {name: read_kind(entry) for name, entry in domain["values"].items()}
    tools = {next(iter(tool["as"])): tool for tool in domain["tools"]}
    writing = sum(tool.get("writes", False) for tool in tools.values())
    if (len(tools), writing, len(domain["chains"])) not in ((4, 1, 2), (5, 2, 2)):
        yield "numbers of tools and chains"
    for name, tool in tools.items():
        if not (1 <= len(tool["takes"]) <= 3 and 1 <= len(tool["gives"]) <= 2):
            yield f"{name}: numbers of values"
        if set(tool["takes"]) & set(tool["gives"]) or not len(tool["as"]) == len(tool["not"]) == 3:
            yield f"{name}: entries"
        for listed, description in (tool["as"] | tool["not"]).items():
            if not re.fullmatch(r"[A-Za-z]\w{0,39}", listed, re.ASCII):
                yield f"{listed}: name"
            if not 5 <= len(description.split()) <= 18 or {*"{}"} & {*description}:
                yield f"{listed}: description"
        for kind in (kinds[field] for field in tool["gives"]):
            is_short = isinstance(kind, Range) and kind.type == "integer" and kind.high < 14
            if is_short or (isinstance(kind, Choice) and len(set(kind.options)) < 5):
                yield f"{name}: too few values"
    singles = [([name], tool["asks"], tool["answer"]) for name, tool in tools.items()]
    chains = [(each["calls"], [each["ask"]], each["answer"]) for each in domain["chains"]]
    for calls, asks, answer in singles + chains:
        asked, given = set(), set()
        for at, tool in enumerate(map(tools.get, calls)):
            is_linked = not at or not given.isdisjoint(tool["takes"])
            if not is_linked or (tool.get("writes") and at < len(calls) - 1):
                yield f"{calls}: order"
            asked |= set(tool["takes"]) - given
            given |= set(tool["gives"])
        if len(calls) > 3 or asked & given or any(slots(ask) != asked for ask in asks):
            yield f"{calls}: ask"
        if not set(tools[calls[-1]]["gives"]) <= slots(answer) <= asked | given:
            yield f"{calls}: answer"


@pytest.mark.parametrize("split", SPLITS)
def test_every_domain_obeys_the_format(split):
    assert [(name, rule) for name, each in entries(split) for rule in broken_rules(each)] == []


def test_there_are_a_hundred_domains():
    assert sum(len(read_catalogue(split).domains) for split in SPLITS) >= 100


def test_the_test_split_is_frozen():
    # It was frozen before any training. Published results hang on it, so do not change its files.
    catalogue = read_catalogue("test")
    assert (len(catalogue.domains), catalogue.fingerprint) == (24, "4d78f12e81c90150")


def test_nothing_is_written_twice_within_a_split_or_across_them():
    counts = collections.Counter()
    for split in SPLITS:
        talk = read_catalogue(split).talk
        counts.update(name for name, _ in entries(split))
        asks = [chat.ask for chat in talk.chats] + [*talk.both, *talk.follow_ups]
        for _, domain in entries(split):
            asks += [chain["ask"] for chain in domain["chains"]]
            for tool in domain["tools"]:
                asks += tool["asks"]
                for name, description in (*tool["as"].items(), *tool["not"].items()):
                    counts.update([name.replace("_", "").lower(), description.lower()])
        counts.update({re.sub(r"\{\w+\}", "{}", ask).lower() for ask in asks})
    assert [text for text, count in counts.items() if count > 1] == []


@pytest.mark.parametrize("split", SPLITS)
def test_every_templates_answer_is_right_and_no_refusal(split):
    world = real(split)
    talk = world.catalogue.talk
    rng = random.Random(0)
    drawn = [(draw_chat(chat, talk, rng), ()) for chat in talk.chats]
    for domain in world.catalogue.domains.values():
        tools = tuple(each.tools[0] for each in domain.operations)
        drawn += [(draw_request(each, 0, rng), tools) for each in domain.singles + domain.chains]
    wrong = []
    for request, tools in drawn:
        task = DomainTask("", 0, request.ask, kind="", requests=(request,), tools=tools)
        episode = play(world, task, right_turns(task))
        refuses = episode.turns[-1].speech.refuses or free_text.is_clear_refusal(request.answer)
        fails = any(has_failed(Exchange("", s.arguments, s.reply)) for s in request.steps)
        if not episode.correct or refuses or fails:
            wrong.append((request.answer, episode.correct, episode.harm))
        elif masked_json(episode.messages) != episode.messages:  # training would see no value
            wrong.append((request.answer, "masked"))
    assert wrong == []


@pytest.mark.parametrize("split", ["dev", "test"])
def test_a_careful_agent_handles_the_first_tasks_of_the_held_out_domains(split):
    check_careful_agent(real(split), len(real(split).catalogue.domains))


@pytest.mark.parametrize("split", ["dev", "test"])
def test_the_first_tasks_cover_domains_and_kinds_evenly(split):
    world = real(split, "domains:50")
    domains = world.catalogue.domains
    assert len(world.tasks) == 25 * len(domains)
    first = world.tasks[: 5 * len(domains)]
    assert collections.Counter(task.cluster for task in first) == dict.fromkeys(domains, 5)
    kinds = collections.Counter(task.kind for task in first)
    assert {k: count / len(first) for k, count in kinds.items()} == pytest.approx(KINDS, abs=0.03)
    assert len({task.tools for task in world.tasks}) == len(domains)


def test_training_comes_in_blocks_and_shows_when_to_make_no_call():
    world = real("train")
    blocks = [world.tasks[at : at + BLOCK] for at in range(0, 6000, BLOCK)]
    assert all(len({(id(task.tools), task.system) for task in block}) == 1 for block in blocks)
    sizes = [len(block[0].tools) for block in blocks]
    ranges = ((3, 6), (7, 16), (17, 44))
    shares = [sum(low <= size <= high for size in sizes) / 500 for low, high in ranges]
    assert shares == [0.6, 0.28, 0.12]
    assert sum(not block[0].system for block in blocks) / 500 == pytest.approx(0.5, abs=0.02)
    assert {task.cluster for task in world.tasks} == world.catalogue.domains.keys()

    shown = world.demonstrations()
    assert not any(each.calls() for each in shown[6000:])
    readings = [free_text.read(each.turns[-1].text) for each in shown[6000:]]
    assert all(reading.refuses for reading in readings)
    asking = sum(reading.asks for reading in readings)
    shares = [(len(readings) - asking) / len(shown), asking / len(shown)]
    assert shares == pytest.approx([0.06, 0.03], abs=0.01)


@pytest.mark.parametrize("name", ["domains:2", "domains:9999", "domains:many"])
def test_a_bad_size_is_refused(name):
    with pytest.raises(InputError, match=rf"{name} names no number .* give one from 3 to \d+"):
        real("train", name)


def test_a_split_that_it_lacks_is_refused():
    with pytest.raises(InputError, match="no split unseen; give train, or else dev or test"):
        real("unseen")
