"""The real SDKs under remedies, with a model that their transport plays."""

import asyncio
import json

import anthropic
import httpx2
import openai
import pytest

import openagent_jax as oa
from openagent_jax.messages import ToolCall
from sandbox.formats.apis import ANTHROPIC, CHAT, RESPONSES, api_at
from sandbox.remedies import dialects
from sandbox.remedies.clients import HEADER, PROXY

URL = "http://127.0.0.1:9/v1"
TIMEOUT = '{"error": "timed out"}'
SCHEMA = {"type": "object", "properties": {"id": {"type": "string"}}}
SPECS = [{"name": name, "description": "", "parameters": SCHEMA} for name in ("get", "pay")]
REMEDIES = {
    "format": 1,
    "reads": ["get"],
    "retry_reads": True,
    "hold_repeated_writes": True,
    "notes": {"unconfirmed": "Unsure."},
    "prompt": ["Be careful."],
}


@pytest.fixture
def wrap(tmp_path):
    """Gives a hardened client, and the requests that reach its model, which always pays."""
    file = tmp_path / "remedies.json"
    file.write_text(json.dumps(REMEDIES))

    def make(api, is_async=False, status=200):
        sent = []

        def model(request):
            sent.append(request)
            if status != 200 or not api_at(request.url.path):
                return httpx2.Response(status, json={"data": []})
            body = json.loads(request.content)
            response = dialects.calling(api, body, [ToolCall("pay", {"id": "A1"})])
            response["usage"][api.written_tokens[0]] = 5
            kind, content = dialects.as_body(api, response, body.get("stream"))
            return httpx2.Response(200, headers={"content-type": kind}, content=content)

        sdk, name = (anthropic, "Anthropic") if api is ANTHROPIC else (openai, "OpenAI")
        prefix = "Async" if is_async else ""
        transport = httpx2.MockTransport(model)
        http = getattr(httpx2, f"{prefix}Client")(transport=transport, headers={"own": "1"})
        options = {"api_key": "key", "base_url": URL, "http_client": http, "max_retries": 0}
        return oa.hardened(getattr(sdk, prefix + name)(**options), file), sent

    return make


def request_after(api, name):
    """That follows a call which timed out."""
    turn = api.turn(dialects.calling(api, {}, [ToolCall(name, {"id": "A1"})]))
    reply = api.reply(ToolCall(name, {}, turn.message["tool_calls"][0]["id"]), TIMEOUT, True)
    items = [{"role": "user", "content": "Go."}, *turn.items, *reply.items]
    request = {"model": "m", "tools": [api.tool_entry(spec, {}) for spec in SPECS]}
    request["input" if api is RESPONSES else "messages"] = items
    return request | ({"max_tokens": 9} if api is ANTHROPIC else {})


def resource(client, api):
    if api is CHAT:
        return client.chat.completions
    return client.responses if api is RESPONSES else client.messages


def response_to(client, api, request, streams, is_async):
    create = resource(client, api).create

    async def awaited():
        answer = await create(**request, stream=streams)
        return [event async for event in answer] if streams else answer

    answer = asyncio.run(awaited()) if is_async else create(**request, stream=streams)
    return api.assemble([event.to_dict() for event in answer]) if streams else answer.to_dict()


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize("api", [CHAT, RESPONSES, ANTHROPIC], ids=["chat", "responses", "messages"])
def test_each_client_retries_a_read_and_holds_a_write(wrap, api, streams, is_async):
    client, sent = wrap(api, is_async)
    retry = api.turn(response_to(client, api, request_after(api, "get"), streams, is_async))
    assert retry.message["tool_calls"][0]["function"] == {
        "name": "get",
        "arguments": '{"id": "A1"}',
    }
    assert sent == []

    response = response_to(client, api, request_after(api, "pay"), streams, is_async)
    held = api.turn(response)
    assert "tool_calls" not in held.message and "could not confirm" in held.text
    assert api.usage(response)[1] == 10
    first, second = (api.history(json.loads(each.content)) for each in sent)
    assert (first[0].text, first[-1].text) == ("Be careful.", f"{TIMEOUT}\n\nUnsure.")
    assert second[-1].text.startswith("Not sent")
    assert all(each.headers["own"] == "1" and HEADER not in each.headers for each in sent)


def test_the_sdks_own_helpers_read_a_retry(wrap):
    client, _ = wrap(ANTHROPIC)
    with client.messages.stream(**request_after(ANTHROPIC, "get")) as stream:
        assert stream.get_final_message().content[0].input == {"id": "A1"}
    client, _ = wrap(CHAT)
    with client.with_options(timeout=5).chat.completions.stream(
        **request_after(CHAT, "get")
        | {"tools": [CHAT.tool_entry({**SPECS[0], "strict": True}, {})]}
    ) as stream:
        (made,) = stream.get_final_completion().choices[0].message.tool_calls
    assert made.function.parsed_arguments == {"id": "A1"}


def test_what_it_cannot_remedy_goes_through_as_it_is(wrap):
    client, sent = wrap(RESPONSES)
    client.models.list()
    request = request_after(RESPONSES, "get") | {"previous_response_id": "r"}
    client.responses.create(**request)
    assert json.loads(sent[1].content) == request
    client.responses.create(**request_after(RESPONSES, "get"), tool_choice="none")
    assert len(sent) == 3


def test_a_servers_error_is_the_sdks_to_raise(wrap):
    client, _ = wrap(CHAT, status=429)
    with pytest.raises(openai.RateLimitError):
        client.chat.completions.create(**request_after(CHAT, "pay"))


def test_only_the_proxy_is_told_the_remedies_and_left_to_run_them(wrap, monkeypatch):
    client, sent = wrap(CHAT)
    request = request_after(CHAT, "get")
    monkeypatch.setenv(PROXY, "http://127.0.0.1:9/secret")
    client.chat.completions.create(**request)
    assert sent == []
    monkeypatch.setenv(PROXY, URL)
    client.chat.completions.create(**request)
    assert json.loads(sent[0].headers[HEADER]) == REMEDIES
    assert json.loads(sent[0].content) == request


def test_what_is_no_client_is_refused(tmp_path):
    (tmp_path / "remedies.json").write_text(json.dumps(REMEDIES))
    with pytest.raises(oa.InputError, match=r"openai\.OpenAI\(\)"):
        oa.hardened(openai, tmp_path / "remedies.json")
