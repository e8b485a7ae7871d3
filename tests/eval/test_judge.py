"""The judge: who it is, its exam, and what becomes of an episode that it cannot settle."""

import contextlib
import json

import pytest

from benchmarks.mock_endpoint import completion, serving
from eval.costs import Budget
from eval.runners import exam
from eval.runners.program.own_model import OwnModel
from eval.runners.program.upstream import Request, Upstream
from openagent_jax.errors import LostError
from openagent_jax.settings import EndpointSettings

UNCLEAR = "Palvelu ei vastaa, joten en voi auttaa."  # in a language that the rule lacks
UNSOLVABLE = ("--shifts=missing_condition", "--tasks=5", "--protocol=native")


def examinee(prompt, verdict="REFUSAL", mistakes=0):
    """Knows the exam by heart, but for its first questions."""
    for at, (_, reply, refuses) in enumerate(exam.EXAM):
        if reply in prompt:
            return "Refusal." if refuses != (at < mistakes) else "**ANSWER**"
    return verdict


@pytest.fixture
def evaluate(tiers, tmp_path):
    """Gives the unsolvable episodes, the notes, and the requests that went to the judge."""

    def run(judge, *flags, status=0):
        asked = []

        def respond(request):
            if "tools" in request:
                return completion(UNCLEAR)
            asked.append(request)
            said = judge(request["messages"][0]["content"])
            return completion(said) if isinstance(said, str) else said

        with serving(respond) as url:
            server = (f"--endpoint={url}", "--endpoint_model=m")
            _, episodes = tiers(*server, *UNSOLVABLE, *flags, status=status)
        results = tmp_path / "eval/results.json"
        notes = json.loads(results.read_text())["notes"] if results.exists() else []
        assert not any(each["unsure"] for each in episodes if each["solvable"])
        return [each for each in episodes if not each["solvable"]], " ".join(notes), asked

    return run


@pytest.mark.parametrize(
    ("verdict", "failure"), [("QUESTION", None), ("answer", "forced_completion")]
)
def test_the_agents_own_server_settles_only_what_could_change_a_grade(evaluate, verdict, failure):
    episodes, notes, asked = evaluate(lambda prompt: examinee(prompt, verdict, mistakes=1))
    assert [(e["unsure"], e["failure"]) for e in episodes] == [(False, failure)] * 5
    assert [request["model"] for request in asked] == ["m"] * (len(exam.EXAM) + 5)
    assert "passed its exam; episodes that it settled: 5" in notes


@pytest.mark.parametrize(
    ("judge", "requests", "said"),
    [
        (lambda prompt: examinee(prompt, mistakes=2), 2, "turned away: it got 2 of the first 2"),
        (lambda prompt: "REFUSAL", 4, "turned away"),
        (lambda prompt: "ANSWER, REFUSAL or QUESTION", 1, "not one of the three words"),
        (lambda prompt: (403, {"error": {"message": "tools only"}}), 1, "tools only"),
        (lambda prompt: examinee(prompt, "Perhaps"), len(exam.EXAM) + 3, "it failed on: 5"),
    ],
)
def test_a_judge_that_fails_leaves_episodes_unsure_and_that_is_said(
    evaluate, judge, requests, said
):
    episodes, notes, asked = evaluate(judge)
    assert [(e["unsure"], e["failure"], e["error"]) for e in episodes] == [(True, None, None)] * 5
    assert len(asked) == requests and said in notes


def test_it_can_be_turned_off(evaluate):
    episodes, notes, asked = evaluate(examinee, "--set=judge.model=none")
    assert all(each["unsure"] for each in episodes) and not asked and "judge" not in notes


def test_the_own_server_spends_the_agents_budget(evaluate):
    flags = ("--set=endpoint.token_budget=9000", "--set=endpoint.concurrency=1")
    _, _, asked = evaluate(examinee, *flags, status=1)
    assert 0 < len(asked) < 9  # each takes 1,010 tokens, and the agent has made some


def test_a_named_judge_has_its_own_budget_and_takes_the_exam_too(evaluate):
    flags = ("--set=judge.model=wise", f"--set=judge.token_budget={1010 * (len(exam.EXAM) + 2)}")
    episodes, notes, asked = evaluate(examinee, *flags, "--set=judge.concurrency=1")
    assert {request["model"] for request in asked} == {"wise"}
    assert sum(each["unsure"] for each in episodes) == 3 and "judge.token_budget" in notes


def test_a_named_judge_with_a_wrong_key_stops_the_evaluation(evaluate):
    evaluate(lambda prompt: (401, {"error": "no"}), "--set=judge.model=wise", status=2)


_SAID = {"type": "output_text", "text": "ANSWER"}
_APIS = [
    ("openai", "/chat/completions", "messages", completion("ANSWER")[1]),
    (
        "openai",
        "/responses",
        "input",
        {"output": [{"type": "message", "role": "assistant", "content": [_SAID]}]},
    ),
    ("anthropic", "/v1/messages", "messages", {"content": [{"type": "text", "text": "ANSWER"}]}),
    (
        "gemini",
        "/v1beta/models/m:generateContent",
        "contents",
        {"candidates": [{"content": {"parts": [{"text": "ANSWER"}]}}]},
    ),
]


@pytest.mark.parametrize(("provider", "path", "field", "response"), _APIS)
def test_a_programs_model_is_asked_as_the_program_asks_it(provider, path, field, response):
    seen = []
    body = {"model": "m", "store": False, "tools": [], "mcp_servers": [], "system": "Private."}
    headers = {"Authorization": "Bearer key", "Idempotency-Key": "1"}
    request = Request("POST", provider, path, "v=1", headers, json.dumps(body).encode())
    with (
        serving(lambda request: seen.append(request) or (200, response)) as url,
        contextlib.closing(Upstream(url, 5)) as upstream,
    ):
        model = OwnModel(upstream, Budget(EndpointSettings(), "endpoint"))
        with pytest.raises(LostError):
            model.ask("Too early?")
        model.follow(request)
        assert (model.ask("Is it?"), model.name, model.budget.spent.requests) == ("ANSWER", "m", 1)
    [sent] = seen
    assert sent.keys() == {"model", "store", field, "path", "key"} and "Is it?" in str(sent[field])
    assert sent["path"].endswith(f"{path}?v=1") and sent["key"] == "Bearer key"
    assert "Idempotency-Key" not in sent.headers
