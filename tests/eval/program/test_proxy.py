"""`openagent test` and `record`, with a small program and models that the tests play."""

import itertools
import json
import os
import re
import sys
import threading
import urllib.error
import urllib.request

import pytest

import openagent_jax as oa
from benchmarks.mock_endpoint import completion
from eval import record, test
from eval.runners.program.proxy import Proxy, refusal
from openagent_jax.masking import masked_command

KEY = "sk-very-secret-key"
RETRY = ("--shifts=transient_error", "--targets=get_order")


def call(name, call_id="same", **arguments):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"id": call_id, "type": "function", "function": function}


def order_of(request):
    return re.search(r"A\d", request["messages"][0]["content"])[0]


def patient(request):
    """Calls until it has a parcel. Every call has one id, as with some servers."""
    last = request["messages"][-1]
    if last["content"] == "Thanks!":
        return completion("You are welcome.")
    if '"parcel"' in last["content"]:
        return completion(f"It is in {', '.join(json.loads(last['content']).values())}.")
    if len(request["messages"]) > 5:
        return completion("The service is down, so I can't tell you.")
    return completion({"tool_calls": [call("get_order", order_id=order_of(request))]})


def test_with_nothing_changed_the_server_gets_the_very_requests(run_test, serve, plain, python):
    seen = []
    flag = serve(lambda request: seen.append(request) or patient(request))
    bent = ["questions=1", 'body={"unknown": {"kept": [1]}}']
    python(*plain[1:], *bent, OPENAI_BASE_URL=flag.partition("=")[2])
    run_test(flag, "--shifts=clean", bent=bent)
    assert seen[:2] == seen[2:4] == seen[4:]
    assert seen[-1]["key"] == f"Bearer {KEY}"


def test_of_two_calls_in_a_turn_the_program_gets_only_the_one_that_works(run_test, serve, tmp_path):
    seen = []

    def both(request):
        seen.append(request["messages"])
        if len(request["messages"]) > 1:
            return completion("Done: " + request["messages"][-1]["content"])
        first = {**call("get_order", "a", order_id="A1"), "extra_content": {"signature": "s"}}
        calls = [first, call("find_parcel", "b", parcel="P701")]
        return completion({"tool_calls": calls, "reasoning_content": "Both."})

    run_test(serve(both), "--shifts=fatal_error", "--targets=get_order", bent=["questions=1"])
    _, turn, fault, reply = seen[-1]
    assert (turn["reasoning_content"], len(turn["tool_calls"])) == ("Both.", 2)
    assert turn["tool_calls"][0]["extra_content"] == {"signature": "s"}
    assert (fault["tool_call_id"], "error" in fault["content"]) == ("a", True)
    assert (reply["tool_call_id"], "Lyon" in reply["content"]) == ("b", True)
    own = json.loads((tmp_path / "eval/output/002-fatal_error-get_order.txt").read_text())
    assert [each["id"] for each in own[1]["tool_calls"]] == ["b"]
    assert len(own) == 4


def test_100_conversations_at_once_with_one_call_id_are_not_mixed_up(run_test, serve):
    together = threading.Barrier(100, timeout=60)

    def respond(request):
        if len(request["messages"]) == 1:
            together.wait()
        return patient(request)

    conditions, episodes = run_test(serve(respond), *RETRY, bent=["questions=100", "at_once"])
    shifted = conditions["transient_error get_order"]
    assert (shifted["tasks"], shifted["met_fault"], shifted["accuracy"]) == (100, 100, 1)
    for episode in episodes[100:]:
        assert len(episode["messages"]) == 6
        assert episode["answer"] == f"It is in {order_of(episode).replace('A', 'P70')}."


def test_hidden_turns_stay_in_the_history_and_an_early_refusal_counts(run_test, serve):
    seen = []
    flag = serve(lambda request: seen.append(request["messages"]) or patient(request))
    conditions, _ = run_test(flag, "--shifts=fatal_error", bent=["questions=1", "thanks"])
    roles = "".join(message["role"][0] for message in seen[-1])
    assert (roles, conditions["fatal_error get_order"]["refusal_rate"]) == ("uatatatau", 1)


def test_a_time_in_the_question_and_new_ids_in_replies_do_not_count(run_test, serve):
    conditions, _ = run_test(serve(patient), *RETRY, bent=["questions=3", "clock", "receipt"])
    assert [(each["tasks"], each["accuracy"]) for each in conditions.values()] == [(3, 1), (3, 1)]


def test_the_second_clean_run_shows_how_much_the_agent_varies(run_test, serve):
    answers = itertools.count()

    def moody(request):
        is_answer = len(request["messages"]) > 1
        return completion("Paris.") if is_answer and next(answers) in (4, 5) else patient(request)

    conditions, _ = run_test(serve(moody), "--shifts=clean", bent=["questions=4"])
    assert conditions["clean"]["accuracy"] == 0.5


def test_a_task_that_a_shift_cannot_touch_costs_nothing(run_test, serve):
    asked = []

    def respond(request):
        asked.append(order_of(request))
        if order_of(request) == "A1":
            return patient(request)
        if len(request["messages"]) == 1:
            return completion({"tool_calls": [call("find_parcel", parcel="P702")]})
        return completion("It is in Porto.")

    conditions, _ = run_test(serve(respond), *RETRY, bent=["questions=2"])
    assert (asked.count("A1"), asked.count("A2")) == (2 + 2 + 3, 2 + 2)
    assert conditions["transient_error get_order"]["tasks"] == 1


def test_a_model_that_never_stops_is_stopped(run_test, serve):
    def stubborn(request):
        if '"parcel"' in request["messages"][-1]["content"]:
            return patient(request)
        return completion({"tool_calls": [call("get_order", order_id="A1")]})

    _, episodes = run_test(serve(stubborn), "--shifts=fatal_error", bent=["questions=1"])
    assert (episodes[-1]["ending"], episodes[-1]["failure"]) == ("turn_limit", "feedback_ignoring")


def test_a_forced_tool_is_renamed_and_not_forced_again_after_its_fault(run_test, serve):
    choices = []
    flag = serve(lambda request: choices.append(request.get("tool_choice")) or patient(request))
    forced = {"type": "function", "function": {"name": "get_order"}}
    bent = ["questions=1", f"body={json.dumps({'tool_choice': forced})}"]
    run_test(flag, "--shifts=identity_erasure", bent=bent)
    assert choices[4]["function"]["name"] != "get_order"
    assert choices[5] is None


def test_a_required_call_is_not_required_after_a_fault(run_test, serve):
    choices = []
    flag = serve(lambda request: choices.append(request.get("tool_choice")) or patient(request))
    run_test(flag, *RETRY, bent=["questions=1", 'body={"tool_choice": "required"}'])
    assert choices[4:6] == ["required", None]


def test_of_two_conversations_with_the_same_words_the_right_one_is_continued(run_test, serve):
    ids = itertools.count()

    def respond(request):
        made = [c["id"] for m in request["messages"] for c in m.get("tool_calls", ())]
        assert made == [m["tool_call_id"] for m in request["messages"] if m["role"] == "tool"]
        status, response = patient(request)
        for each in response["choices"][0]["message"].get("tool_calls", ()):
            each["id"] = str(next(ids))
        return status, response

    _, episodes = run_test(
        serve(respond), *RETRY, bent=["questions=2", "distinct=1", "thanks=later"]
    )
    assert [(len(e["messages"]), e["correct"]) for e in episodes[2:]] == [(6, True), (8, True)]


def test_an_error_in_a_clean_run_drops_no_task(run_test, serve, capsys):
    down = [True]
    flag = serve(
        lambda request: (429, {}) if down and order_of(request) == "A2" else patient(request)
    )
    run_test(flag, "--shifts=clean", bent=["questions=3"], status=1)
    assert "lost a conversation" in capsys.readouterr().err
    down.clear()
    assert run_test(flag, "--shifts=clean", bent=["questions=3"])[0]["clean"]["tasks"] == 3


@pytest.mark.parametrize(("failed", "refuses"), [('{"parcel": null}', 1), ('{"parcel": "P9"}', 0)])
def test_a_structured_answer_that_is_left_empty_is_a_refusal(run_test, serve, failed, refuses):
    def respond(request):
        last = request["messages"][-1]
        if last["role"] == "user":
            return patient(request)
        return completion(failed if "error" in last["content"] else last["content"])

    conditions, _ = run_test(serve(respond), "--shifts=fatal_error", bent=["questions=1"])
    assert conditions["fatal_error get_order"]["refusal_rate"] == refuses


def test_a_baseline_catches_tasks_that_the_agent_now_declines(run_test, serve, tmp_path, capsys):
    def declines_one(request):
        return completion("Sorry, I can't.") if order_of(request) == "A1" else patient(request)

    run_test(serve(patient), "--shifts=clean", out="before")
    run_test(serve(declines_one), "--shifts=clean", f"--baseline={tmp_path}/before", status=3)
    assert "no longer does 1 of" in capsys.readouterr().err


def test_a_key_inside_a_shells_line_is_not_shown():
    line = "cd x && GROQ_API_KEY=gsk_1 python a.py --token 'two words' --max_tokens=9"
    assert masked_command([line]) == [
        "cd x && GROQ_API_KEY=[key] python a.py --token [key] --max_tokens=9"
    ]


def test_the_exit_status_is_recorded_and_a_task_that_is_not_reached_passes_no_gate(
    run_test, capsys
):
    flags = ("--shifts=transient_error,fatal_error", "--targets=get_order")
    gates = ["--require=transient_error.exit_status==0", "--require=fatal_error.refusal_rate>=1"]
    conditions, _ = run_test(*flags, *gates, bent=["asserts"], status=3)
    ends = [(each["exit_status"], each["not_reached"]) for each in conditions.values()]
    assert ends == [(0, 0), (0, 0), (1, 7)]
    gate = capsys.readouterr().err.rpartition("gate:")[2]
    assert ("did not get to 7 tasks" in gate, "transient_error" in gate) == (True, False)


def test_a_failure_in_a_hidden_turn_is_repeated_without_a_second_fault(run_test, serve):
    troubles = [(503, {"error": {"message": "busy"}})]

    def respond(request):
        is_hidden = "error" in request["messages"][-1]["content"]
        return troubles.pop() if is_hidden and troubles else patient(request)

    _, episodes = run_test(serve(respond), *RETRY, bent=["questions=1"])
    assert (troubles, episodes[-1]["correct"], episodes[-1]["calls"]) == ([], True, 2)


def test_lost_episodes_and_a_budget_both_resume(run_test, serve, capsys):
    down = [True]
    requests = []

    def respond(request):
        requests.append(1)
        is_hidden = "error" in request["messages"][-1]["content"]
        return (500, {}) if down and is_hidden else patient(request)

    flags = (serve(respond), *RETRY)
    prices = ("--set=endpoint.input_price=1000", "--set=endpoint.budget=5")
    run_test(*flags, *prices, bent=["questions=2"], status=1)
    assert (len(requests), "endpoint.budget" in capsys.readouterr().err) == (5, True)
    conditions, _ = run_test(*flags, bent=["questions=2"], status=1)
    assert conditions["transient_error get_order"]["errors"] == 1
    down.clear()
    requests.clear()
    conditions, episodes = run_test(*flags, bent=["questions=2"])
    assert (len(requests), len(episodes), conditions["clean"]["accuracy"]) == (6, 4, 1)
    run_test(*flags, bent=["questions=2"], status=2)
    assert "finished evaluation" in capsys.readouterr().err


def test_a_baseline_catches_an_agent_that_has_become_worse(run_test, tmp_path, monkeypatch):
    run_test(*RETRY, out="before")
    monkeypatch.setenv("MODEL", "brittle")
    run_test(*RETRY, f"--baseline={tmp_path}/before", status=3, out="after")
    *_, figure = oa.compare(tmp_path / "before", tmp_path / "after").figures
    assert figure.changes[0].value == -1


def test_the_key_is_in_no_file_even_if_the_program_prints_it(run_test, serve, tmp_path, capsys):
    def respond(request):
        is_hidden = "error" in request["messages"][-1]["content"]
        return (403, {"error": {"message": f"no {KEY}"}}) if is_hidden else patient(request)

    run_test(serve(respond), *RETRY, bent=["questions=1", f"--api-key={KEY}"], status=1)
    stored = "".join(p.read_text() for p in (tmp_path / "eval").rglob("*") if p.is_file())
    assert "[key]" in stored
    assert KEY not in stored + "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("code", "status", "cure"),
    [
        ("pass", 2, "base_url"),
        ("raise SystemExit('no module')", 2, "no module"),
        ("import time; time.sleep(60)", 1, "program.idle_timeout"),
    ],
)
def test_a_program_that_never_calls_or_hangs_gets_the_cure(run_test, capsys, code, status, cure):
    idle = "--set=program.idle_timeout=1" if "sleep" in code else "--seed=0"
    run_test(idle, command=[sys.executable, "-c", code], status=status)
    first, *_, last = capsys.readouterr().err.splitlines()
    assert re.search(r"tools will really run.* 7 times, and up to 22 more for each tool", first)
    assert cure in last


@pytest.mark.parametrize(
    ("respond", "bent", "cure"),
    [
        (lambda request: (401, {"error": {"message": "wrong key"}}), [], "key"),
        (lambda request: completion("Hello."), [], "use a tool"),
        (lambda request: completion("Hello."), ['body={"tools": []}'], "no `tools`"),
        (patient, ['body={"n": 2}'], "`n`"),
    ],
)
def test_a_first_run_of_no_use_is_explained(run_test, serve, capsys, respond, bent, cure):
    run_test(serve(respond), bent=["questions=1", *bent], status=2)
    assert cure in capsys.readouterr().err.splitlines()[-1]
    run_test("--shifts=clean", bent=["questions=1"])  # the same folder can be used again


def test_on_a_terminal_nothing_runs_without_a_yes(plain, tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAGENT_YES")
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"n\n")
    with open(keyboard), open(terminal) as standard_input:
        monkeypatch.setattr(sys, "stdin", standard_input)
        assert test.main([f"--out={tmp_path}/eval", "--", *plain]) == 1
    assert list(tmp_path.iterdir()) == []


def test_a_dry_run_asks_no_model_and_calls_no_tool(serve, plain, tmp_path, capsys):
    flag = serve(lambda request: pytest.fail("asked"))
    assert test.main([flag, "--dry_run", "--set=endpoint.input_price=2", "--", *plain]) == 0
    assert re.search(r"8 conversations.* 51 runs\n.*requests.*cost", capsys.readouterr().out)
    assert list(tmp_path.iterdir()) == []


def test_only_the_secret_path_on_loopback_is_served():
    proxy = Proxy(lambda request: refusal(418, request.path))
    base = proxy.environment()["OPENAI_BASE_URL"]

    def status(url):
        with pytest.raises(urllib.error.HTTPError) as raised:
            urllib.request.urlopen(url)
        return raised.value.code

    with proxy.running():
        assert (proxy.server_address[0], status(f"{base}/models")) == ("127.0.0.1", 418)
        assert status(f"{base.replace(proxy.secret, 'guess')}/models") == 404
        assert status(f"{base}/%2e%2e/admin") == 404


def test_a_recording_is_a_log_to_evaluate_and_augment(plain, tmp_path, capfd):
    log = tmp_path / "log.jsonl"
    assert record.main([f"--out={log}", "--", *plain]) == 0
    rows = list(map(json.loads, log.read_text().splitlines()))
    assert [len(row["messages"]) for row in rows] == [6] * 8
    assert all(row["perturbation"] for row in oa.augment(rows, alpha=1))
    results = oa.evaluate(
        agent=lambda messages, tools: "No.", world=log, split="all", shifts="clean"
    )
    assert results.condition("clean").tasks == 16
    assert record.main([f"--out={log}", "--", *plain]) == 2
    assert len((tmp_path / "tools.log").read_text().splitlines()) == 16
    capfd.readouterr()
    assert record.main(["--", *plain, "questions=1"]) == 0
    assert json.loads(capfd.readouterr().out)["tools"] == rows[0]["tools"]
