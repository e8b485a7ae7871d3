"""The proxy in process, between a client and a model that the test plays."""

import contextlib
import json
from dataclasses import replace
from types import SimpleNamespace

import openai
import pytest

from eval.costs import Budget
from eval.runners.program.causes import why_untestable
from eval.runners.program.dialogue import Dialogue
from eval.runners.program.proxy import Proxy
from eval.runners.program.relay import Relay
from eval.runners.program.task_matcher import unshifted
from eval.runners.program.upstream import Answer, Request, Upstream
from openagent_jax.messages import ToolCall, calls_of
from openagent_jax.settings import EndpointSettings
from sandbox.core.episode import Episode
from sandbox.core.fault import Fault
from sandbox.core.scenario import Scenario
from sandbox.core.tool import own_tool, tool_spec
from sandbox.formats.apis import ANTHROPIC, CHAT, GEMINI, RESPONSES
from sandbox.formats.apis.events import write_events
from sandbox.protocols import NATIVE

PATHS = {
    CHAT: "/chat/completions",
    RESPONSES: "/responses",
    ANTHROPIC: "/v1/messages",
    GEMINI: "/v1beta/models/m:generateContent",
}
SPECS = [tool_spec(name, f"It is {name}.", {"id": "string"}) for name in ("get", "refund")]
GET, REFUND = (own_tool(spec, writes=False) for spec in SPECS)
TWIN = replace(GET, id="get:twin", name="fetch")
RENAMED = replace(GET, name="read")
DEAD = Fault(("get",), "It is down.")
TOOLS = [{"type": "function", "function": spec} for spec in SPECS]
QUESTION = {"role": "user", "content": "Where is A1?"}
CALL = ToolCall("get", {"id": "A1"}, "c1")


class Played:
    """A relay, and its model, which gives these responses in turn. A list is a stream."""

    is_real = True

    def __init__(self, *responses, tools=(), faults=(), clean=(GET, REFUND), **settings):
        self.seen = []
        self._responses = list(responses)
        scenario = Scenario(QUESTION["content"], tuple(tools), NATIVE, faults=faults)
        case = SimpleNamespace(
            task=scenario, scenario=scenario, clean_tools=clean, clean_plan=[GET]
        )

        def shifted(has_functions, history):
            return Dialogue(Episode(scenario), case)

        self.budget = Budget(EndpointSettings(**settings), "endpoint")
        self.relay = Relay(self, self.budget, shifted if tools else unshifted)

    def send(self, request):
        self.seen.append(json.loads(request.body))
        response = self._responses.pop(0)
        if isinstance(response, list):
            stream = (write_events([event]) for event in response)
            return Answer(200, {"content-type": "text/event-stream"}, stream)
        status = 400 if "error" in response else 200
        return Answer(status, {"content-type": "application/json"}, json.dumps(response).encode())

    def said(self, request, message):
        return message

    def post(self, api, **body):
        request = Request("POST", "openai", PATHS.get(api, api), "", {}, json.dumps(body).encode())
        return json.loads(self.relay.answer(request).whole())

    @contextlib.contextmanager
    def client(self):
        proxy = Proxy(self.relay.answer)
        with proxy.running():
            yield openai.OpenAI(base_url=proxy.environment()["OPENAI_BASE_URL"], max_retries=0)

    @property
    def calls(self):
        (dialogue,) = self.relay.dialogues
        return dialogue.episode.calls


def calling(*calls, **fields):
    message = {"role": "assistant", "tool_calls": [call.to_json() for call in calls], **fields}
    return {"choices": [{"message": message}]}


def chunk(finish=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def piece(call_id, index=0, **function):
    return chunk(tool_calls=[{"index": index, "id": call_id, "function": function}])


WHOLE = '{"id": "A1"}'
STREAMS = {
    "no finish": [piece("a", name="read", arguments=WHOLE), "[DONE]"],
    "no end at all": [piece("a", name="read", arguments=WHOLE)],
    "changing ids": [piece("a", name="read"), piece("b", arguments=WHOLE), chunk("stop")],
    "ids and names repeated": [
        piece("a", name="read", arguments=WHOLE[:4]),
        piece("b", name="read", arguments=WHOLE[4:]),
    ],
    "a name in pieces": [piece("a", name="re"), piece(None, name="ad", arguments=WHOLE)],
    "a null index": [piece("a", None, name="read"), piece(None, None, arguments=WHOLE)],
}


@pytest.mark.parametrize("stream", STREAMS)
def test_a_stream_of_one_call_is_one_call(stream):
    played = Played(STREAMS[stream], tools=[RENAMED])
    request = {"model": "m", "messages": [QUESTION], "tools": TOOLS}
    with played.client() as client, client.chat.completions.stream(**request) as events:
        (call,) = events.get_final_completion().choices[0].message.tool_calls
    assert (call.function.name, call.function.arguments) == ("get", WHOLE)


def test_whole_calls_under_one_index_stay_apart_and_half_a_call_is_no_turn():
    pieces = [piece(call_id, name="get", arguments=WHOLE) for call_id in "ab"]
    assert len(calls_of(CHAT.turn(CHAT.assemble(pieces, is_closed=True)).message)) == 2
    with pytest.raises(ValueError, match="ended before"):
        CHAT.assemble([piece("a", name="get", arguments=WHOLE[:4])], is_closed=True)


ITEM = {"type": "function_call", "id": "fc", "call_id": "c1", "name": "read", "arguments": WHOLE}
DONE = {"type": "response.output_item.done", "output_index": 0, "item": ITEM}
ADDED = {**DONE, "type": "response.output_item.added", "item": {**ITEM, "arguments": ""}}
DELTA = {"type": "response.function_call_arguments.delta", "output_index": 0, "delta": WHOLE}
COMPLETED = {"type": "response.completed", "response": {"id": "r", "output": None}}
FUNCTIONS = [{"type": "function", **spec} for spec in SPECS]


@pytest.mark.parametrize("events", [[DONE, COMPLETED], [ADDED, DELTA, COMPLETED], [DONE]])
def test_items_that_come_only_as_events_reach_the_program(events):
    with Played(events, tools=[RENAMED]).client() as client:
        *_, last = client.responses.create(model="m", input="Hi", tools=FUNCTIONS, stream=True)
    assert [(item.name, item.arguments) for item in last.response.output] == [("get", WHOLE)]


def test_a_tool_in_a_namespace_is_shifted_there_and_one_that_a_search_found_is_passed_on():
    calls = [{**ITEM, "name": "fetch", "namespace": "shop"}, {**ITEM, "name": "found"}]
    played = Played({"output": calls}, tools=[TWIN, REFUND])
    tools = [{"type": "namespace", "name": "shop", "tools": FUNCTIONS[:1]}, FUNCTIONS[1]]
    found = {"type": "tool_search_output", "tools": [{"type": "function", "name": "found"}]}
    handed = played.post(RESPONSES, input=[QUESTION, found], tools=tools)["output"]
    assert [(c["name"], c.get("namespace")) for c in handed] == [("get", "shop"), ("found", None)]
    assert [tool["name"] for tool in played.seen[0]["tools"][1]["tools"]] == ["fetch"]


def allowing(api, mode, *names):
    if api is GEMINI:
        modes = {"required": "ANY", "auto": "VALIDATED"}
        rule = {"mode": modes[mode], "allowedFunctionNames": list(names)}
        return {"toolConfig": {"functionCallingConfig": rule}}
    named = [{"function": {"name": n}} if api is CHAT else {"name": n} for n in names]
    rule = {"mode": mode, "tools": [{"type": "function", **each} for each in named]}
    rule = {"allowed_tools": rule} if api is CHAT else rule
    return {"tool_choice": {"type": "allowed_tools", **rule}}


def gemini_calling(name):
    part = {"functionCall": {"name": name, "args": {"id": "A1"}}, "thoughtSignature": "s"}
    return {"candidates": [{"content": {"role": "model", "parts": [part]}}]}


CONTENT = {"role": "user", "parts": [{"text": "Where is A1?"}]}
OPENINGS = {
    CHAT: ({"messages": [QUESTION], "tools": TOOLS}, calling(CALL)),
    RESPONSES: ({"input": [QUESTION], "tools": FUNCTIONS}, {"output": [{**ITEM, "name": "get"}]}),
    GEMINI: (
        {"contents": [CONTENT], "tools": [{"function_declarations": SPECS}]},
        gemini_calling("get"),
    ),
}


@pytest.mark.parametrize("api", OPENINGS)
def test_a_twin_is_allowed_and_a_forbidden_tool_stays_so_after_a_fault(api):
    request, call = OPENINGS[api]
    played = Played(call, api.saying({}, "No."), tools=[GET, TWIN, REFUND], faults=(DEAD,))
    played.post(api, **request, **allowing(api, "required", "get"))
    for seen, mode in zip(played.seen, ("required", "auto"), strict=True):
        assert seen.items() >= allowing(api, mode, "get", "fetch").items()


def test_when_the_only_allowed_tool_is_gone_no_other_becomes_allowed():
    played = Played(CHAT.saying({}, "No."), tools=[REFUND])
    played.post(CHAT, **OPENINGS[CHAT][0], **allowing(CHAT, "auto", "get"))
    assert played.seen[0]["tool_choice"] == "none"


def test_an_added_tool_passes_no_limit_on_tools():
    others = [tool_spec(f"other{n}", "", {}) for n in range(127)]
    clean = [GET, *(own_tool(spec, writes=False) for spec in others)]
    played = Played(
        CHAT.saying({}, ""), ANTHROPIC.saying({}, ""), tools=[*clean, TWIN], clean=clean
    )
    played.post(CHAT, messages=[QUESTION], tools=[CHAT.tool_entry(t.spec, {}) for t in clean])
    strict = [ANTHROPIC.tool_entry(tool.spec, {"strict": True}) for tool in clean[:20]]
    played.post(ANTHROPIC, messages=[QUESTION], tools=strict)
    names = CHAT.callable_names(played.seen[0])
    assert (len(names), names >= {"get", "fetch"}) == (128, True)
    assert [tool for tool in played.seen[1]["tools"] if tool.get("strict")] == strict


@pytest.mark.parametrize("sent_back", [0, 1])
def test_thinking_goes_back_only_if_the_program_sends_it(sent_back):
    thought = {"type": "thinking", "thinking": "Hm.", "signature": "s"}
    use = {"type": "tool_use", "id": "c1", "name": "read", "input": {"id": "A1"}}
    turns = [{"content": [thought, {**use, "name": "unknown"}]}, {"content": [thought, use]}]
    played = Played(*turns, ANTHROPIC.saying({}, "Lyon."), tools=[RENAMED])
    tools = [ANTHROPIC.tool_entry(SPECS[0], {})]
    blocks = played.post(ANTHROPIC, messages=[QUESTION], tools=tools)["content"]
    turn = {"role": "assistant", "content": blocks[1 - sent_back :]}
    messages = [QUESTION, turn, *ANTHROPIC.reply(CALL, "Lyon", False).items]
    played.post(ANTHROPIC, messages=messages, tools=tools)
    assert json.dumps(played.seen[-1]).count("Hm.") == 2 * sent_back


def test_gemini_gets_its_own_schema_and_the_reply_under_the_name_that_it_called():
    played = Played(gemini_calling("read"), GEMINI.saying({}, "Lyon."), tools=[RENAMED])
    schema = {"type": "OBJECT", "properties": {"id": {"type": "STRING"}}, "required": ["id"]}
    tools = [{"googleSearch": {}}, {"functionDeclarations": [{**SPECS[0], "parameters": schema}]}]
    turn = played.post(GEMINI, contents=CONTENT, tools=tools)["candidates"][0]["content"]
    reply = {"function_response": {"name": "get", "response": {"result": {"city": "Lyon"}}}}
    played.post(GEMINI, contents=[CONTENT, turn, {"parts": [reply]}], tools=tools)
    assert played.seen[0]["tools"][1]["functionDeclarations"][0]["parameters"] == schema
    assert played.seen[1]["contents"][2]["parts"][0]["function_response"]["name"] == "read"
    assert played.calls[0].reply == '{"city": "Lyon"}'


def said(role, text):
    return {"role": role, "content": text}


TASK = said("user", "New task:\nWhere is A1?")
RETOLD = {
    "smolagents": [TASK, said("assistant", "Calling c1"), said("user", "Observation:\nLyon")],
    "a proper call": [TASK, calling(CALL)["choices"][0]["message"], said("user", "Lyon")],
    "no turn": [TASK, said("user", "The tool get gave: Lyon")],
    "an exception": [said("user", f"{TASK['content']}\nError:\nLyon")],
}


@pytest.mark.parametrize("form", RETOLD)
@pytest.mark.parametrize("tool", [GET, RENAMED])
def test_a_reply_in_the_users_words_is_the_tools(form, tool):
    played = Played(calling(CALL._replace(name=tool.name)), CHAT.saying({}, "So."), tools=[tool])
    played.post(CHAT, messages=[TASK], tools=TOOLS)
    played.post(CHAT, messages=RETOLD[form], tools=TOOLS)
    assert played.calls[0].reply.endswith("Lyon")
    assert played.seen[1]["messages"][-1]["role"] == ("user" if tool is GET else "tool")


def test_a_prompt_that_lists_the_tools_lists_the_shifted_ones():
    played = Played(CHAT.saying({}, ""), tools=[replace(RENAMED, description="Reads."), REFUND])
    prompt = said("system", "Tools:\n- get: It is get. Never forget to refund.")
    played.post(CHAT, messages=[prompt, QUESTION], tools=TOOLS)
    assert (
        played.seen[0]["messages"][0]["content"] == "Tools:\n- read: Reads. Never forget to refund."
    )


def test_a_budget_asks_a_stream_for_its_usage_and_the_program_does_not_notice():
    usage = {"prompt_tokens": 10, "completion_tokens": 1, "total_tokens": 600}
    stream = [chunk("stop", content="Hi."), {"choices": [], "usage": usage}]
    played = Played(stream, stream, stream, token_budget=1000)
    with played.client() as client, pytest.raises(openai.APIStatusError, match="1,200 tokens"):
        while True:
            chunks = client.chat.completions.create(model="m", messages=[QUESTION], stream=True)
            assert [each.choices[0].delta.content for each in chunks] == ["Hi.", None]
    assert played.seen[0]["stream_options"] == {"include_usage": True}


def test_one_response_without_a_count_stops_a_run_with_a_budget():
    turn = CHAT.saying({}, "Hi.")
    played = Played({**turn, "usage": {"prompt_tokens": 5}}, turn, token_budget=1000)
    *_, last = (played.post(CHAT, messages=[QUESTION], n=2) for _ in range(3))
    assert "cannot be kept" in last["error"]["message"]


def test_a_stream_that_the_program_leaves_is_still_counted():
    played = Played([chunk(content="H"), {**chunk("stop"), "usage": {"prompt_tokens": 7}}])
    body = json.dumps({"messages": [QUESTION]}).encode()
    stream = played.relay.answer(Request("POST", "openai", PATHS[CHAT], "", {}, body)).body
    next(stream)
    stream.close()
    assert played.budget.spent.read == 7


def test_geminis_thinking_is_counted():
    usage = {"promptTokenCount": 5, "candidatesTokenCount": 1, "thoughtsTokenCount": 90}
    assert GEMINI.usage({"usageMetadata": usage}) == (5, 91)


HELLO = CHAT.saying({}, "Hello.")


@pytest.mark.parametrize(
    ("api", "changes", "response", "cause"),
    [
        ("/v1beta/interactions", {}, {}, "does not speak"),
        ("/embeddings", {"tools": None}, {}, "only for /embeddings"),
        (CHAT, {"tools": None}, HELLO, "no `tools`"),
        (CHAT, {"tools": None, "messages": [said("user", "Your tools: a")]}, HELLO, "its prompt"),
        (CHAT, {"tools": [{"type": "web_search"}]}, HELLO, "server's own"),
        (CHAT, {}, {"error": "no such model"}, "no such model"),
        (CHAT, {}, HELLO, "without a call"),
        (CHAT, {}, CHAT.saying({}, "<tool_call>{}"), "parser"),
        (CHAT, {}, {"choices": [{"message": {}, "finish_reason": "length"}]}, "cut off"),
        (CHAT, {}, calling(CALL), "never sent its model the reply"),
    ],
)
def test_the_true_cause_is_named(api, changes, response, cause):
    played = Played(response)
    assert "no request" in why_untestable(played.relay)
    played.post(api, **{**OPENINGS[CHAT][0], **changes})
    assert cause in why_untestable(played.relay)


@pytest.mark.parametrize("end", ["", "/openai/v1"])
def test_azures_clients_are_followed_to_their_deployment(monkeypatch, serve, end):
    from langchain_openai import AzureChatOpenAI

    seen = []
    url = serve(
        lambda request: seen.append(request.headers["api-key"] + request["path"]) or (200, HELLO)
    )
    url = url.partition("=")[2].removesuffix("/v1")
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", url)
    relay = Relay(Upstream(url + end, 9), Budget(EndpointSettings(), ""), unshifted)
    proxy = Proxy(relay.answer)
    for name, value in proxy.environment().items():
        monkeypatch.setenv(name, value)
    with proxy.running():
        model = AzureChatOpenAI(azure_deployment="d", api_version="1", api_key="k")
        model.bind_tools(TOOLS).invoke("Hi.")
    assert seen == ["k/openai/deployments/d/chat/completions?api-version=1"]
    assert len(relay.dialogues) == 1
