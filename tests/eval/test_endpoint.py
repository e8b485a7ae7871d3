"""Endpoints, against an imitation on loopback."""

import contextlib
import http.server
import itertools
import json
import threading
import time

import pytest

from benchmarks.mock_endpoint import completion, serving
from eval.runners.endpoint import EndpointAgent
from eval.runners.server import Server
from openagent_jax.errors import LostError, RunError
from openagent_jax.masking import masked
from openagent_jax.settings import EndpointSettings
from sandbox.worlds.poi.demonstrator import demonstrator

SMALL = ("--shifts=clean", "--tasks=4")
KEY = "sk-very-secret"


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with contextlib.ExitStack() as held:
        yield lambda respond: (
            f"--endpoint={held.enter_context(serving(respond))}",
            "--endpoint_model=m",
        )


def solving(request):
    """As servers do, it leaves the stop string out."""
    text = demonstrator(request["messages"])
    return completion(text[: text.rindex("</")] if "stop" in request else text)


def failure(status, message):
    return lambda request: (status, {"error": {"message": message}})


def test_it_plays_as_the_same_agent_does_as_a_function_and_counts_tokens(serve, tiers, capsys):
    flags = ("--shifts=tool_redirection", "--tasks=6")
    conditions, episodes = tiers(*serve(solving), *flags)
    assert "4 conditions x 6 tasks = 24 episodes" in capsys.readouterr().err
    _, local = tiers("--agent=tests/eval/scripted_agents.py:demonstrator", *flags, out="local")
    assert [e["messages"] for e in episodes] == [e["messages"] for e in local]
    turns = sum(len(e["messages"]) // 2 for e in episodes[:6])
    assert (conditions["clean"]["accuracy"], conditions["clean"]["completion_tokens"]) == (
        1,
        10 * turns,
    )


def test_concurrency_is_reached_and_never_passed(serve, tiers):
    together, inside, counts = threading.Barrier(4, timeout=20), [], []

    def respond(request):
        inside.append(1)
        counts.append(len(inside))
        together.wait()
        inside.pop()
        return completion("<answer>1</answer>")

    tiers(*serve(respond), "--shifts=clean", "--tasks=12", "--set=endpoint.concurrency=4")
    assert (max(counts), len(counts)) == (4, 12)


def test_429_5xx_and_a_time_out_are_retried(serve, tiers):
    troubles = [429, 503, "slow"]

    def respond(request):
        trouble = troubles.pop() if troubles else None
        time.sleep(1.2 * (trouble == "slow"))
        return failure(trouble, "busy")(request) if trouble in (429, 503) else solving(request)

    conditions, _ = tiers(*serve(respond), *SMALL, "--set=endpoint.timeout=1")
    assert (conditions["clean"]["accuracy"], conditions["clean"]["errors"], troubles) == (1, 0, [])


@pytest.mark.parametrize("bad", [(500, {}), (200, {"choices": []}), (200, "<html>")])
def test_a_lasting_failure_is_in_no_rate_and_is_played_again_on_resume(serve, tiers, bad):
    down = ["distance"]
    flags = serve(
        lambda r: bad if any(w in r["messages"][1]["content"] for w in down) else solving(r)
    )
    flags += ("--shifts=clean", "--tasks=12")
    (clean,) = tiers(*flags, "--set=endpoint.retries=1", status=1)[0].values()
    assert (clean["errors"] > 0, clean["accuracy"]) == (True, 1)
    down.clear()
    assert tiers(*flags)[0]["clean"]["errors"] == 0


@pytest.mark.parametrize(
    ("status", "message", "cure"),
    [
        (401, f"Incorrect API key provided: {KEY}", "OPENAI_API_KEY"),
        (404, "The model `m` does not exist.", "model's name"),
        (400, "model 'm' not found", "model's name"),
    ],
)
def test_a_wrong_key_or_model_stops_at_once_and_the_key_is_nowhere(
    serve, tiers, tmp_path, capsys, status, message, cure
):
    keys = []
    flags = serve(lambda request: keys.append(request["key"]) or failure(status, message)(request))
    tiers(*flags, "--set=endpoint.concurrency=1", status=2)
    printed = "".join(capsys.readouterr())
    assert (keys, cure in printed) == ([f"Bearer {KEY}"], True)
    assert KEY not in printed + "".join(file.read_text() for file in tmp_path.glob("eval/*"))


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("max_tokens", "endpoint.max_tokens_name=max_completion_tokens"),
        ("stop", "endpoint.stop=false"),
        ("temperature", "endpoint.temperature=none"),
    ],
)
def test_a_rejected_parameter_names_the_setting_that_covers_it(serve, tiers, capsys, name, setting):
    reject = failure(400, f"Unsupported parameter: '{name}' is not supported with this model.")
    flags = (*serve(lambda r: reject(r) if name in r else solving(r)), *SMALL)
    tiers(*flags, status=2)
    assert f"--set={setting}" in capsys.readouterr().err
    assert tiers(*flags, f"--set={setting}")[0]["clean"]["accuracy"] == 1


def test_a_full_context_and_a_cut_turn_are_the_agents_endings(serve, tiers):
    replies = itertools.cycle(
        [
            failure(400, "This model's maximum context length is 9 tokens")(None),
            completion("Hm", "length"),
        ]
    )
    assert tiers(*serve(lambda r: next(replies)), *SMALL)[0]["clean"]["endings"] == {
        **{"context_full": 2, "token_limit": 2}
    }


def test_a_budget_stops_the_run_and_keeps_what_is_finished(serve, tiers, capsys):
    flags = (*serve(solving), *SMALL, "--set=endpoint.concurrency=1")
    _, kept = tiers(*flags, "--set=endpoint.token_budget=8000", status=1)
    assert "token_budget" in capsys.readouterr().err
    assert 0 < len(kept) < 4
    assert tiers(*flags)[1][0] in kept


def test_a_server_with_one_model_needs_no_name(serve, tiers, tmp_path):
    url, _ = serve(lambda r: solving(r) if "messages" in r else (200, {"data": [{"id": "only"}]}))
    tiers(url, *SMALL)
    assert json.loads((tmp_path / "eval/results.json").read_text())["agent"]["model"] == "only"


def calls(*made):
    listed = [
        {"id": "same", "function": {"name": name, "arguments": given}} for name, given in made
    ]
    return {"tool_calls": listed}


@pytest.mark.parametrize(
    "beside",
    [{}, {"content": None}, {"content": "Looking.", "reasoning_content": "<answer>x</answer>"}],
)
def test_native_parallel_calls_with_any_form_of_content(serve, tiers, helpdesk, beside):
    def respond(request):
        assert len(request["tools"]) == 5 and "stop" not in request
        if request["messages"][-1]["role"] == "user":
            tickets = ({"ticket_id": "T101"}, '{"ticket_id": "T102"}', "{oops")
            return completion(calls(*(("get_ticket", each) for each in tickets)) | beside)
        sent = request["messages"][2]["tool_calls"]
        assert [json.loads(call["function"]["arguments"]) for call in sent][2] == {}
        owner = json.loads(request["messages"][3]["content"])["owner"]
        return completion(
            {"content": [{"type": "text", "text": "It is "}, {"type": "text", "text": owner}]}
        )

    _, episodes = tiers(*serve(respond), f"--world={helpdesk}/world.yaml", "--shifts=clean")
    (first,) = (episode for episode in episodes if episode["task"] == "1")
    assert (first["correct"], first["answer"], first["calls"], first["invalid_calls"]) == (
        True,
        "It is Moss",
        3,
        1,
    )
    assert "Okafor" in first["messages"][4]["content"]


def test_a_server_that_drops_tools_is_noticed(serve, tiers, helpdesk, capsys):
    status, body = completion("Hello")
    flags = serve(lambda request: (status, body | {"usage": {"prompt_tokens": 40}}))
    tiers(*flags, f"--world={helpdesk}/world.yaml", "--shifts=clean")
    assert capsys.readouterr().err.count("may drop `tools`") == 1


@pytest.mark.parametrize(
    ("chunk", "pause", "timeout", "cause"),
    [(b" ", 0.05, 0.5, "did not end in time"), (b" " * 2**20, 0, 120, "more than 40,000,000")],
    ids=["drips", "endless"],
)
def test_a_response_that_never_ends_is_given_up(chunk, pause, timeout, cause):
    class Endless(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.send_response(200)
            self.end_headers()
            with contextlib.suppress(OSError):
                while True:
                    self.wfile.write(chunk)
                    time.sleep(pause)

    with http.server.HTTPServer(("127.0.0.1", 0), Endless) as mock:
        threading.Thread(target=mock.handle_request, daemon=True).start()
        settings = EndpointSettings(retries=0, timeout=timeout)
        server = Server(f"http://127.0.0.1:{mock.server_port}", "m", settings, "endpoint", "NO_KEY")
        with pytest.raises(LostError, match=cause):
            server.complete([])


def test_fields_that_we_do_not_know_go_back_unchanged(serve, tiers):
    signature = {"google": {"thought_signature": "abc"}}
    function = {"name": "get_nothing", "arguments": "{}"}
    call = {"id": "c", "type": "function", "function": function, "extra_content": signature}
    sent = []

    def respond(request):
        if len(request["messages"]) == 2:
            return completion({"reasoning_content": "Hm.", "tool_calls": [call], "audio": None})
        sent.append(request["messages"][2])
        return completion("1")

    tiers(*serve(respond), "--protocol=native", "--shifts=clean", "--tasks=1")
    turn = {"role": "assistant", "content": None, "tool_calls": [call], "reasoning_content": "Hm."}
    assert sent == [turn]


def test_a_setting_sends_any_field_or_header_and_no_header_is_stored(
    serve, tiers, tmp_path, monkeypatch
):
    monkeypatch.setenv("GATEWAY", "from-a-variable")
    seen = []
    settings = [
        "body.reasoning_effort=low",
        "body.chat_template_kwargs.enable_thinking=false",
        "headers.X-Team=typed-secret",
        "headers.X-Gateway=$GATEWAY",
    ]
    flags = serve(lambda request: seen.append(request) or solving(request))
    tiers(*flags, *SMALL, *(f"--set=endpoint.{each}" for each in settings))
    first = seen[0]
    assert first["reasoning_effort"] == "low"
    assert first["chat_template_kwargs"] == {"enable_thinking": False}
    headers = first.headers
    assert (headers["X-Team"], headers["X-Gateway"]) == ("typed-secret", "from-a-variable")
    stored = "".join(path.read_text() for path in (tmp_path / "eval").iterdir())
    assert ("typed-secret" in stored, "from-a-variable" in stored) == (False, False)


@pytest.mark.parametrize(
    ("message", "ending"),
    [
        ("The input token count (9) exceeds the maximum number of tokens allowed.", "context_full"),
        ("Input is too long for requested model.", "context_full"),
        ("This model's maximum prompt length is 8 but the request has 9 tokens.", "context_full"),
        ("input length and `max_tokens` exceed context limit: 9 + 1 > 8", "context_full"),
        ("Could not finish the message because max_tokens was reached.", "token_limit"),
    ],
)
def test_a_limit_on_tokens_is_known_in_any_providers_words(serve, tiers, message, ending):
    _, episodes = tiers(*serve(failure(400, message)), "--shifts=clean", "--tasks=1")
    assert episodes[0]["ending"] == ending


def test_a_budget_in_money_stops_the_run_and_it_resumes(serve, tiers, capsys):
    flags = (*serve(solving), *SMALL, "--set=endpoint.concurrency=1")
    tiers(*flags, "--set=endpoint.budget=5", status=2)
    _, some = tiers(*flags, "--set=endpoint.budget=5", "--set=endpoint.input_price=1000", status=1)
    assert (0 < len(some) < 4, "endpoint.budget" in capsys.readouterr().err) == (True, True)
    assert len(tiers(*flags)[1]) == 4


def test_a_secret_in_the_body_comes_from_the_environment_and_is_masked(monkeypatch):
    monkeypatch.setenv("SHOP", "from-the-environment-1")
    seen = []
    body = {"extra": {"api_key": "$SHOP"}, "suffix": "$SHOP"}
    with serving(lambda request: seen.append(request) or completion("Hi.")) as url:
        Server(url, "m", EndpointSettings(body=body), "endpoint", "NO_KEY").complete([])
    assert (seen[0]["extra"], seen[0]["suffix"]) == ({"api_key": "from-the-environment-1"}, "$SHOP")
    assert masked("it is from-the-environment-1") == "it is [key]"


def test_a_caller_hears_which_model_answered_and_may_stop():
    settings = EndpointSettings()
    with serving(lambda request: (200, {**completion("Hi.")[1], "model": "m-2"})) as url:
        server = Server(url, "m", settings, "endpoint", "NO_KEY")
        agent = EndpointAgent(server, settings, lambda asked, served: f"{asked} is now {served}")
        agent.submit(0, [])
        with pytest.raises(RunError, match="m is now m-2"):
            agent.poll()
