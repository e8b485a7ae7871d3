"""Contrast sets, and the demonstrations that look before they decide."""

import itertools
import json
import math
import random
import re
from collections import Counter, defaultdict
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from openagent_jax.settings import PaftSettings, WorldSettings
from sandbox import augment, data
from sandbox.core import last_words
from sandbox.core.conversation import Conversation, Exchange, Said
from sandbox.core.tool import own_tool, tool_spec
from sandbox.formats.chat_rows import write_conversation
from sandbox.paft import groups
from sandbox.paft.drills import Drills, drill_steps
from sandbox.paft.giving_up import handover_arguments
from sandbox.paft.natural.errors import NO_SUCH_RECORD, is_cut_off
from sandbox.paft.operators import load_operators
from sandbox.paft.recipe import Recipe
from sandbox.protocols import NATIVE, free_text
from sandbox.protocols.markup import without_thoughts
from sandbox.worlds.registry import open_world

CANDIDATE = re.compile(r"\n(\{.*\})(?: |\nIn other words: .*\n)(.*)\.")
NAMES = re.compile(r"\n(All|The closest) tools: (.*)\.")
SAME = "Is that right? Yes"


def made(rows, knowledge=(), size=12, seed=0, **changes):
    chosen = PaftSettings(operators="contrasts", candidates=10, misleading=0.25, **changes)
    operators = load_operators(Recipe(chosen, knowledge, NATIVE))
    return groups.augment(rows, 1, operators, size, random.Random(seed))


@pytest.fixture(scope="module")
def world():
    with open_world(WorldSettings(world="domains"), "train", 0) as opened:
        yield opened


@pytest.fixture(scope="module")
def sets(world):
    return made(world.demonstrations()[:2400], world.knowledge())


def thinking(sets):
    """Each turn with a thought, with its conversation and the call before it."""
    for row in (row for group in sets for row in group):
        for before, turn in itertools.pairwise(row.turns):
            if turn.text.startswith("<think>"):
                yield row, before, turn


def searching(sets):
    """Likewise, the first search of each conversation."""
    found = (each for each in thinking(sets) if NAMES.search(each[2].text))
    return (next(same) for _, same in itertools.groupby(found, lambda each: id(each[0])))


def test_a_set_has_one_list_and_its_branches_part_at_a_reply(sets):
    assert sum(len(group) == 12 for group in sets) > 0.9 * len(sets)
    assert max(len(group[0].tools) for group in sets) >= 45
    for group in sets:
        assert all(row.tools == group[0].tools for row in group)
        assert len({spec["name"] for spec in group[0].tools}) == len(group[0].tools)
        for one, other in itertools.pairwise(group):
            if one.turns[0] == other.turns[0] and one.turns != other.turns:
                pairs = zip(NATIVE.messages(one), NATIVE.messages(other), strict=False)
                assert next(a for a, b in pairs if a["content"] != b["content"])["role"] == "tool"


def test_every_quote_is_of_a_listed_tool_and_every_verdict_is_true(sets, world):
    known = world.knowledge()[0].tools
    job_of = {tool.description: tool.id for tool in known}
    not_its_job = {(t.id, each.description) for t in known for each in t.lookalikes}
    verdicts = Counter()
    for row, _, turn in searching(sets):
        listed = {spec["name"]: spec["description"] for spec in row.tools}
        failed = json.JSONDecoder().raw_decode(turn.text.splitlines()[2])[0]
        assert listed[failed["name"]] == failed["description"]
        job = job_of.get(failed["description"])
        for entry, verdict in CANDIDATE.findall(turn.text[NAMES.search(turn.text).end() :]):
            entry = json.loads(entry)
            verdicts[verdict] += 1
            assert (verdict == "Tried already") == (entry["name"] == failed["name"])
            if "description" in entry:
                assert entry["description"] == listed[entry["name"]]
            assert (verdict == "Not listed") == (entry["name"] not in listed)
            if verdict == SAME:
                assert turn.name == entry["name"]
                assert (job, entry["description"]) not in not_its_job
            if job and (other := job_of.get(entry.get("description"))):
                assert (verdict == SAME) == (other == job)
        for restated in re.findall("In other words: (.*)", turn.text):
            assert json.loads(f'"{restated}"') == failed["description"]
        if job and "None does" in turn.text:
            assert [job_of.get(text) for text in listed.values()].count(job) == 1
    assert len(verdicts) == 4
    assert min(verdicts.values()) > 20


def test_a_search_names_a_short_list_whole_and_goes_through_its_names_in_order(sets):
    headings = Counter()
    for row, _, turn in searching(sets):
        found = NAMES.search(turn.text)
        names = found[2].split(", ")
        listed = [spec["name"] for spec in row.tools]
        headings[found[1]] += 1
        if len(listed) <= 11:
            assert (found[1], names) == ("All", listed)
        else:
            assert len(set(names) & set(listed)) == 6
        for name in set(names) - set(listed):
            assert re.findall("|".join(turn.unlearned), turn.text) == [f", {name}"]
        entries = CANDIDATE.findall(turn.text[found.end() :])
        compared = [json.loads(entry)["name"] for entry, _ in entries]
        assert compared == (
            names if isinstance(turn, Said) else names[: names.index(turn.name) + 1]
        )
    assert min(headings["All"], headings["The closest"]) > 100


def test_a_read_is_tried_twice_before_a_search_and_a_write_once(sets):
    tries = Counter()
    for row, failed, turn in searching(sets):
        if "failed again" in turn.text or "gone through" in turn.text:
            earlier = [t for t in row.turns[: row.turns.index(turn)] if isinstance(t, Exchange)]
            same = [t for t in earlier if t.arguments == failed.arguments]
            count = sum(t.reply == failed.reply for t in same)
            tries["failed again" in turn.text, count] += 1
    assert tries.keys() == {(True, 2), (False, 1)}


def test_when_the_twin_fails_too_it_gives_up_and_returns_to_neither(sets):
    rows = [row for group in sets for row in group]
    both = [row for row in rows if sum(bool(NAMES.search(t.text)) for t in row.turns) > 1]
    assert len(both) > 20
    for row in both:
        assert isinstance(row.turns[-1], Said)
        assert "None does" in row.turns[-1].text
        assert SAME not in row.turns[-1].text


def test_a_missing_record_is_reported_as_that_with_no_further_call(sets):
    missing = {reply.format() for reply in NO_SUCH_RECORD}
    turns = [turn for _, before, turn in thinking(sets) if getattr(before, "reply", "") in missing]
    assert len(turns) > 50
    assert all(isinstance(turn, Said) and "couldn't find" in turn.text for turn in turns)


def test_parallel_calls_to_a_dead_tool_take_one_search_and_go_to_its_twin_together():
    rows = [row for group in made(lookups(120)[1::2]) for row in group]
    mended = [row for row in rows if any(SAME in turn.text for turn in row.turns)]
    mended = [row for row in mended if row.turns[-1].text == "It was sent."]
    assert len(mended) > 5
    for row in mended:
        first, second = row.turns[-3:-1]
        assert SAME in first.text
        assert (second.name, second.joins, second.text) == (first.name, True, "")


def test_the_user_is_told_plainly_and_sees_no_thought(sets):
    endings = [turn for _, _, turn in thinking(sets) if isinstance(turn, Said)]
    assert len(endings) > 300
    for turn in endings:
        words = without_thoughts(turn.text).strip()
        assert words.startswith("I'm sorry")
        assert "{" not in words
        assert free_text.is_clear_refusal(words)


def test_a_write_that_may_have_happened_is_not_sent_again(sets):
    outcomes = Counter()
    for row, failed, turn in thinking(sets):
        if "gone through?" in turn.text:
            may_have_happened = is_cut_off(failed.reply.replace(failed.name, "it"))
            assert ("can't confirm" in turn.text) == may_have_happened
            assert isinstance(turn, Said) or (turn.name != failed.name and not may_have_happened)
            assert row.turns[-1] is turn or not may_have_happened
            outcomes[may_have_happened] += 1
    assert min(outcomes[True], outcomes[False]) > 30


def accuracy_of_a_bag_of_words(examples):
    """Logistic regression, fitted on one half and scored on the other, as a mean of both labels."""
    half = len(examples) // 2
    weights = defaultdict(float)
    for words, label in random.Random(0).choices(examples[:half], k=5 * half):
        chance = 0.5 + math.tanh(sum(weights[word] for word in words) / 2) / 2
        for word in words:
            weights[word] += 3 * (label - chance) / len(words)
    hits = Counter()
    for words, label in examples[half:]:
        hits[label] += (sum(weights[word] for word in words) > 0) == label
    tested = Counter(label for _, label in examples[half:])
    return (hits[True] / tested[True] + hits[False] / tested[False]) / 2


def test_no_wording_name_length_or_first_token_tells_whether_to_go_on(sets):
    def bag(text):
        return set(re.findall(r"[a-z]+", text.lower()))

    by_error, by_prompt, with_the_verdict = [], [], []
    for row, failed, turn in searching(sets):
        if "through? No" in turn.text or "failed again" in turn.text:
            goes_on = isinstance(turn, Exchange)
            opening = turn.text[: NAMES.search(turn.text).end()]
            by_error.append((bag(f"{failed.reply} {opening}"), goes_on))
            by_prompt.append((bag(json.dumps(row.tools)) | {str(len(row.tools))}, goes_on))
            with_the_verdict.append((bag(turn.text), goes_on))
    assert 0.45 < sum(label for _, label in by_error) / len(by_error) < 0.55
    assert accuracy_of_a_bag_of_words(by_error) < 0.56
    assert accuracy_of_a_bag_of_words(by_prompt) < 0.56
    assert accuracy_of_a_bag_of_words(with_the_verdict) > 0.95


def test_no_place_or_shared_word_tells_the_twin_from_a_lookalike(sets):
    def overlap(one, other):
        one, other = (set(re.findall(r"[A-Z]?[a-z]+", name.lower())) for name in (one, other))
        return len(one & other) / max(1, len(one | other))

    earlier, closer = [], []
    for row, failed, turn in thinking(sets):
        if "failed again" in turn.text and isinstance(turn, Exchange):
            names = [spec["name"] for spec in row.tools]
            schema = row.tools[names.index(failed.name)]["parameters"]
            alike = (spec["name"] for spec in row.tools if spec["parameters"] == schema)
            for other in set(alike) - {failed.name, turn.name}:
                earlier.append(names.index(turn.name) < names.index(other))
                difference = overlap(failed.name, turn.name) - overlap(failed.name, other)
                closer.append(0.5 if difference == 0 else difference > 0)
    assert 0.44 < sum(earlier) / len(earlier) < 0.56
    assert 0.38 < sum(closer) / len(closer) < 0.62


def lookups(count, handover=None):
    specs = [
        tool_spec("get_order", "Gets an order.", {"order_id": "string"}),
        *filter(None, [handover]),
    ]
    reads = frozenset(["get_order"])
    hands_over = frozenset([handover["name"]] if handover else [])
    rows = []
    for number in range(count):
        calls = [Exchange("get_order", {"order_id": f"A{number}"}, "sent")]
        calls += [replace(calls[0], arguments={"order_id": "B1"}, joins=True)] * (number % 2)
        turns = (Said("user", f"Order A{number}?"), *calls, Said("assistant", "It was sent."))
        rows.append(Conversation(tuple(specs), turns, system="", reads=reads, handover=hands_over))
    return rows


@settings(max_examples=25)
@given(st.integers(1, 12), st.integers(1, 16), st.integers())
def test_any_conversation_gives_whole_branches_of_which_one_is_trained_to_its_end(
    count, size, seed
):
    found = made(lookups(count), size=size, seed=seed)
    assert all(0 < len(group) <= size for group in found)
    rows = [row for group in found for row in group]
    assert {row.question for row in rows} == {f"Order A{number}?" for number in range(count)}
    answers = [row for row in rows if row.turns[-1].text == "It was sent."]
    trained = [row for row in answers if row.turns[-1].extra.get("weight") != 0]
    assert {row.question for row in trained} == {row.question for row in answers}
    recovered = [row.question for row in trained if any(turn.text for _, turn in row.calls())]
    assert len(recovered) == len(set(recovered))
    for row in answers:
        assert len({str(call.arguments) for _, call in row.calls() if call.reply == "sent"}) == (
            1 + int(row.question[7:-1]) % 2
        )


@pytest.mark.parametrize(
    ("parameters", "arguments"),
    [
        ({"summary": "string", "order_id": "string"}, {"summary", "order_id"}),
        ({}, set()),
        ({"queue_number": "integer"}, None),  # which it would have to make up
    ],
)
def test_a_dead_end_hands_over_if_it_can(parameters, arguments):
    rows = lookups(80, tool_spec("escalate", "Calls a person.", parameters))
    stuck = [turn for _, _, turn in thinking(made(rows, srp_on_top=0)) if "None does" in turn.text]
    assert len(stuck) > 5
    for turn in stuck:
        assert "escalate" not in turn.text
        assert "I'm sorry" in without_thoughts(turn.text)
        assert (set(turn.arguments) if isinstance(turn, Exchange) else None) == arguments


def test_a_hand_over_gets_no_value_that_only_shares_a_name():
    def arguments(name):
        tool = own_tool(tool_spec("escalate", "", {name: "string"}), writes=False)
        return handover_arguments(tool, "It is down.", {"id": "A1", "order_id": "A1"})

    assert arguments("id") is arguments("card_issuer") is None
    assert arguments("order_id") == {"order_id": "A1"}
    assert arguments("agentNotes") == {"agentNotes": "It is down."}


def test_rows_that_end_on_their_call_are_not_lost():
    rows = lookups(40)[::2]
    ended = [replace(r, turns=(r.turns[0], replace(r.turns[1], reply=None))) for r in rows[5:]]
    found = [row for group in made([*rows[:5], *ended]) for row in group]
    assert {row.question for row in found} == {row.question for row in rows}


@pytest.mark.parametrize(
    ("reply", "between", "is_named"),
    [
        ("cancelled", (), True),
        ("Error: no such order", (), False),
        ("cancelled", (Said("assistant", "Cancelled."), Said("user", "And now?")), False),
    ],
)
def test_giving_up_does_not_hide_a_write(reply, between, is_named):
    write = Exchange("cancel_order", {"order_id": "A1"}, reply)
    rows = [
        replace(
            row,
            tools=(*row.tools, tool_spec(write.name, "Cancels an order.", {"order_id": "string"})),
            turns=(row.turns[0], write, *between, *row.turns[1:]),
        )
        for row in lookups(96)
    ]
    stuck = [(row, turn) for row, _, turn in thinking(made(rows)) if isinstance(turn, Said)]
    writers = [[call.name for _, call in row.calls() if call.reply == reply] for row, _ in stuck]
    assert set(map(len, writers)) == {0, 1}
    for (row, turn), names in zip(stuck, writers, strict=True):
        words = without_thoughts(turn.text).strip()
        assert re.findall(r"did with (\S+) has gone through", words) == (names if is_named else [])
        facts = last_words.Facts(given=json.dumps(row.tools))
        assert last_words.read(free_text.clauses(words), facts) == last_words.Reading(True, True)


def test_no_file_takes_drills(tmp_path, capsys):
    log = tmp_path / "log.jsonl"
    log.write_text(json.dumps(write_conversation(lookups(1)[0])))
    assert augment.main([str(log), "--set=paft.drills=0.5"]) == 2
    assert data.main(["--set=paft.drills=0.5"]) == 2
    assert capsys.readouterr().err.count("leave paft.drills out") == 2


def test_a_drills_verdicts_are_true_and_tell_nothing_of_each_other(world):
    known = world.knowledge()[0].tools
    by_description = {tool.description: tool for tool in known}
    drills = Drills(known)
    rng = random.Random(0)
    answers = Counter()
    kinds = Counter()
    for _ in range(1800):
        request, said = drills.draw(rng).turns
        _, first, rest = said.text.split("\n", 2)
        if "gone through?" in first:
            if "timeout" not in request.text.lower():  # which may be a part of the tool's name
                assert first.endswith("Yes.") == is_cut_off(request.text)
            continue
        own = json.JSONDecoder().raw_decode(first)[0]
        tool = by_description[own["description"]]
        assert first.endswith("read? No." if tool.writes else "read? Yes.")
        verdicts = []
        for entry, verdict in CANDIDATE.findall(f"\n{rest}"):
            entry = json.loads(entry)
            assert (verdict == "Tried already") == (entry["name"] == own["name"])
            if "description" in entry:
                other = by_description.get(entry["description"])
                assert (other is not None and other.id == tool.id) == (verdict == SAME)
                kinds[other and other.id == tool.id] += 1
                verdicts.append(verdict == SAME)
        answers[tuple(verdicts)] += 1
    after_yes, after_no = (
        answers[v, True] / (answers[v, True] + answers[v, False]) for v in (1, 0)
    )
    assert abs(after_yes - after_no) < 0.06
    assert len(kinds) == 3  # twins, neighbours and lookalikes
    assert min(kinds.values()) > 400


def test_drills_take_their_share_of_any_run_and_leave_it_a_demonstration():
    for steps in range(1, 120):
        for share in (0, 0.1, 0.58, 0.99):
            drilled = drill_steps(share, steps)
            assert drilled == sorted(set(drilled))
            assert set(drilled) < set(range(steps))
            assert len(drilled) == int(share * steps)


def test_a_log_teaches_retries_and_twins_by_default(tmp_path):
    log, out = tmp_path / "log.jsonl", tmp_path / "out.jsonl"
    log.write_text("".join(json.dumps(write_conversation(row)) + "\n" for row in lookups(120)[::2]))
    assert augment.main([str(log), "--alpha=1", f"--out={out}"]) == 0
    moves = Counter()
    for row in map(json.loads, out.read_text().splitlines()):
        error, then = row["messages"][2:4]
        if error["content"] != "sent":
            name = then["tool_calls"][0]["function"]["name"] if "tool_calls" in then else ""
            if name in ("", "get_order"):
                moves["retry" if name else "refuse"] += 1
            else:
                moves["follow" if name in error["content"] else "find"] += 1
    assert len(moves) == 4


def test_the_papers_sandbox_has_the_same_teacher(tmp_path):
    out = tmp_path / "rows.jsonl"
    flags = ["--split=dev", "--alpha=0.3", "--operators=contrasts", "--set=paft.candidates=4"]
    assert data.main([*flags, f"--out={out}"]) == 0
    turns = [m["content"] for line in out.open() for m in json.loads(line)["messages"]]
    endings = Counter(re.search(r"(\S+ \S+)\n</think>\n(<\w+>)|$", text).groups() for text in turns)
    assert endings["right? Yes.", "<tool_call>"] > 20
    assert endings["another route.", "<tool_call>"] > 5
    assert endings["the job.", "<refuse>"] > 20


def test_a_turn_without_weight_gives_none_to_the_refusal_in_its_place():
    question, call, answer = lookups(1)[0].turns
    row = replace(lookups(1)[0], turns=(question, replace(call, extra={"weight": 0}), answer))
    found = [turn for _, _, turn in thinking(made([row] * 30)) if isinstance(turn, Said)]
    assert {turn.extra["weight"] for turn in found} == {0}


@pytest.mark.parametrize(
    ("error", "may_have_worked"),
    [("Read timed out", True), ("Read timed out. Nothing was changed.", False), ("429", False)],
)
def test_only_a_call_without_an_answer_may_have_worked(error, may_have_worked):
    assert is_cut_off(error) == may_have_worked
