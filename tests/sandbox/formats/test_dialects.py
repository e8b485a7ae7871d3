"""One conversation in each format that people log, and in each kind of file."""

import bz2
import gzip
import json
import os
import threading
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openagent_jax.errors import InputError
from openagent_jax.messages import ToolCall, calls_of
from openagent_jax.settings import LogSettings
from sandbox.core.conversation import Exchange, Said
from sandbox.formats.apis import ANTHROPIC, APIS, CHAT, GEMINI, RESPONSES
from sandbox.formats.apis.events import read_events, write_events
from sandbox.formats.chat_rows import read_conversation
from sandbox.formats.failures import has_failed
from sandbox.formats.log_files import Log
from sandbox.formats.logs.conversion import ChatRows

SCHEMA = {"type": "object", "properties": {"id": {"type": "string"}}}
SPEC = {"name": "get_order", "description": "Gets it.", "parameters": SCHEMA}
TURNS = [
    Said("user", "Where is A1?"),
    Exchange("get_order", {"id": "A1"}, "shipped", id="c1"),
    Said("assistant", "已发货."),
]
CALL = ToolCall("get_order", {"id": "A1"}, "c1").to_json()
MESSAGES = [
    {"role": "system", "content": "Shop."},
    {"role": "user", "content": "Where is A1?"},
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c1", "content": "shipped"},
    {"role": "assistant", "content": "已发货."},
]
CHAT_ROW = {"messages": MESSAGES, "tools": [{"type": "function", "function": SPEC}]}
USE = {"type": "tool_use", "id": "c1", "name": "get_order", "input": {"id": "A1"}}
RESULT = {
    "type": "tool_result",
    "tool_use_id": "c1",
    "content": [{"type": "text", "text": "shipped"}],
}
THINKING = {"type": "thinking", "thinking": "Hm.", "signature": "s"}
ANTHROPIC_ROW = {
    "system": [{"type": "text", "text": "Shop."}],
    "tools": [
        {"name": "get_order", "description": "Gets it.", "input_schema": SCHEMA},
        {"type": "web_search_20250305", "name": "web_search"},
    ],
    "messages": [
        MESSAGES[1],
        {"role": "assistant", "content": [THINKING, USE]},
        {"role": "user", "content": [RESULT]},
        {"role": "assistant", "content": [{"type": "text", "text": "已发货."}]},
    ],
}
ITEMS = [
    {"role": "user", "content": [{"type": "input_text", "text": "Where is A1?"}]},
    {"type": "reasoning", "id": "rs", "summary": []},
    {"type": "function_call", "call_id": "c1", **CALL["function"]},
    {"type": "function_call_output", "call_id": "c1", "output": "shipped"},
    {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": "已发货."}],
    },
]
RESPONSES_HEAD = {"instructions": "Shop.", "tools": [{"type": "function", **SPEC}]}
PARTS = [
    {"role": "user", "parts": [{"type": "text", "content": "Where is A1?"}]},
    {"role": "assistant", "parts": [{"type": "tool_call", "id": "c1", **CALL["function"]}]},
    {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c1", "response": "shipped"}]},
    {"role": "assistant", "parts": [{"type": "text", "content": "已发货."}]},
]


def chat_pairs():
    for end in (2, 4):
        request = {**CHAT_ROW, "messages": MESSAGES[:end]}
        yield {"request": request, "response": {"error": {"message": "busy"}}}
        yield {"request": request, "response": {"body": {"choices": [{"message": MESSAGES[end]}]}}}


def anthropic_pairs():
    messages = ANTHROPIC_ROW["messages"]
    for end in (3, 1):
        request = json.dumps({**ANTHROPIC_ROW, "messages": messages[:end]})
        yield {"request": request, "response": messages[end]}


def chained_pairs():
    first = {**RESPONSES_HEAD, "input": "Where is A1?"}
    second = {**RESPONSES_HEAD, "input": ITEMS[3:4], "previous_response_id": "r1"}
    yield {"request": first, "response": {"id": "r1", "output": ITEMS[1:3]}}
    yield {"request": second, "response": {"id": "r2", "output": ITEMS[4:]}}


def chat_stages():
    """Each request's messages, with the response."""
    for end in (2, 4):
        yield MESSAGES[:end], {"id": "r", "choices": [{"message": MESSAGES[end]}]}


def litellm_payloads():
    head = {"call_type": "acompletion", "model_parameters": {"tools": CHAT_ROW["tools"]}}
    yield {"call_type": "aembedding", "messages": "Hi", "response": {"data": []}}
    for messages, response in chat_stages():
        yield {**head, "messages": messages, "response": {}, "status": "failure"}
        yield {**head, "messages": messages, "response": response, "status": "success"}


def litellm_spend_logs():
    """It logs a request to Anthropic's API with a response in the form of Chat Completions."""
    request = json.dumps({**ANTHROPIC_ROW, "messages": ANTHROPIC_ROW["messages"][:3]})
    response = json.dumps({"choices": [{"message": MESSAGES[4]}]})
    return [{"messages": "{}", "proxy_server_request": request, "response": response}]


def langfuse_rows(written):
    yield {"type": "TOOL", "input": written({"id": "A1"}), "output": "shipped"}
    for end, output in ((2, written(MESSAGES[2])), (4, "已发货.")):  # a stream's text stands alone
        generation = {
            "type": "GENERATION",
            "input": written({**CHAT_ROW, "messages": MESSAGES[:end]}),
        }
        yield {**generation, "level": "ERROR", "output": "RateLimitError: busy"}
        yield {**generation, "level": "DEFAULT", "output": output}


def langfuse_responses():
    for end, output in ((1, ITEMS[1:3]), (4, ITEMS[4])):  # a single item stands alone
        request = {"input": [MESSAGES[0], *ITEMS[:end]], "tools": RESPONSES_HEAD["tools"]}
        yield {"type": "GENERATION", "input": request, "output": output}


def langfuse_langchain():
    calls = [{"name": "get_order", "args": {"id": "A1"}, "id": "c1", "type": "tool_call"}]
    turn = {"role": "assistant", "content": "", "tool_calls": calls, "additional_kwargs": {}}
    definition = {"role": "tool", "content": CHAT_ROW["tools"][0]}
    history = [*MESSAGES[:2], turn, MESSAGES[3], definition]
    return [{"type": "GENERATION", "input": history, "output": MESSAGES[4]}]


def tool_search(execution, call_id):
    search = {"execution": execution, "call_id": call_id}
    found = {"type": "function", "defer_loading": True, **SPEC}
    items = [
        ITEMS[0],
        {"type": "tool_search_call", "arguments": {"query": "order"}, **search},
        {"type": "tool_search_output", "tools": [found], **search},
        *ITEMS[1:],
    ]
    return [{"instructions": "Shop.", "tools": [{"type": "tool_search"}], "input": items}]


def traced(definitions=RESPONSES_HEAD["tools"], status="UNSET"):
    """The spans of one conversation, as the OpenTelemetry SDK records them."""
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.trace import StatusCode

    tracer = TracerProvider().get_tracer("test")
    for end in (1, 3):
        contents = {
            "gen_ai.system_instructions": [{"type": "text", "content": "Shop."}],
            "gen_ai.input.messages": PARTS[:end],
            "gen_ai.output.messages": PARTS[end : end + 1],
            "gen_ai.tool.definitions": definitions,
        }
        attributes = {key: json.dumps(value) for key, value in contents.items()}
        with tracer.start_span("chat", attributes=attributes) as span:
            yield span
    with tracer.start_span("execute_tool", attributes={"gen_ai.tool.call.id": "c1"}) as span:
        span.set_status(StatusCode[status])
        yield span


def console_export(**settings):
    return [json.loads(span.to_json()) for span in traced(**settings)]


def otlp_export(**settings):
    from google.protobuf.json_format import MessageToDict
    from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans

    return [MessageToDict(encode_spans(list(traced(**settings))))]


def langchain_rows(how):
    from langchain_core import load, messages

    made = messages.convert_to_messages([{**m, "content": m["content"] or ""} for m in MESSAGES])
    dumps = {
        "dumpd": load.dumpd(made),
        "to_dict": messages.messages_to_dict(made),
        "model_dump": [message.model_dump() for message in made],
    }
    return [{"messages": dumps[how], "tools": CHAT_ROW["tools"]}]


FORMS = {
    "roles in capitals": lambda: [
        {**CHAT_ROW, "messages": [{**each, "role": each["role"].upper()} for each in MESSAGES]}
    ],
    "anthropic": lambda: [ANTHROPIC_ROW],
    "responses": lambda: [{**RESPONSES_HEAD, "input": ITEMS}],
    "responses with output": lambda: [{**RESPONSES_HEAD, "input": ITEMS[:4], "output": ITEMS[4:]}],
    "once a request": lambda: [{**CHAT_ROW, "messages": MESSAGES[:n]} for n in (2, 5, 3, 4)],
    "chat pairs": chat_pairs,
    "anthropic pairs": anthropic_pairs,
    "chained pairs": chained_pairs,
    "spans": console_export,
    "otlp": otlp_export,
    "litellm payloads": litellm_payloads,
    "litellm spend logs": litellm_spend_logs,
    "langfuse export": lambda: langfuse_rows(json.dumps),
    "langfuse api": lambda: [{"data": list(langfuse_rows(lambda value: value)), "meta": {}}],
    "langfuse responses": langfuse_responses,
    "langfuse langchain": langfuse_langchain,
    "a graph's whole state": lambda: [
        {"input": {**CHAT_ROW, "messages": MESSAGES[:2]}, "output": {"messages": MESSAGES}}
    ],
    "a response beside all messages": lambda: [{**CHAT_ROW, "response": MESSAGES[4]}],
    "a label beside all messages": lambda: [{**CHAT_ROW, "response": "good"}],
    "the client's tool search": lambda: tool_search("client", "s1"),
    "the server's tool search": lambda: tool_search("server", None),
    **{
        f"langchain {how}": lambda how=how: langchain_rows(how)
        for how in ("dumpd", "to_dict", "model_dump")
    },
}


def read(path, **settings):
    return list(Log(path, LogSettings(**settings), "FLAG"))


def lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_one_conversation(tmp_path, form):
    (tmp_path / "log").write_bytes(lines(FORMS[form]()))
    (found,) = read(tmp_path / "log")
    assert (list(found.turns), found.system, found.tools) == (TURNS, "Shop.", (SPEC,))


@given(st.data(), st.sampled_from([(2, 1, 1), (4, 3, 4)]))
def test_no_mix_of_envelope_request_and_response_loses_a_turn(data, ends):
    chat, anthropic, responses = ends
    histories = [
        MESSAGES[1:chat],
        ANTHROPIC_ROW["messages"][:anthropic],
        ITEMS[:responses],
    ]
    turn = ANTHROPIC_ROW["messages"][anthropic]
    items = ITEMS[1:3] if responses == 1 else ITEMS[4:]
    whole = {"choices": [{"message": MESSAGES[chat], "finish_reason": "stop"}]}
    stream = write_events(CHAT.events(whole)).decode()
    shapes = [whole, whole["choices"], MESSAGES[chat], turn, turn["content"], {"output": items}]
    shapes += [items, items[-1], {"type": "message", "id": "m", **turn}]
    written = data.draw(st.sampled_from([json.dumps, lambda value: value]))
    history = data.draw(st.sampled_from(histories))
    response = data.draw(st.sampled_from([stream, *map(written, shapes)]))
    rows = [
        {"request": written({"messages": history}), "response": response},
        {"input": written({"messages": history}), "output": response},
        {"input": written(history), "output": response},
        {"messages": written(history), "response": response, "call_type": "completion"},
        *({"messages": history, key: response} for key in ("response", "output", "completion")),
    ]
    (row,) = ChatRows().of(data.draw(st.sampled_from(rows)))
    expected = TURNS if chat == 4 else [TURNS[0], replace(TURNS[1], reply=None)]
    assert list(read_conversation(row).turns) == expected


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"messages": MESSAGES[:4], "response": {"generations": [["Hi"]]}}, "no shape"),
        ({"messages": MESSAGES[:4], "response": '{"id": "r", "choi'}, "not JSON"),
        ({"messages": [{"role": "user", "parts": [{"text": "Hi"}]}]}, "`parts`"),
        ({"messages": [{**MESSAGES[4], "toolCalls": [CALL]}]}, "`toolCalls`"),
        ({"input": [ITEMS[0], {"type": "custom_tool_call", "call_id": "c"}]}, "custom_tool_call"),
        ({"input": [{"type": "item_reference", "id": "msg_1"}, ITEMS[0]]}, "item_reference"),
        ({"call_type": "completion", "messages": [], "response": "redacted-by-litellm"}, "redact"),
        ({"instruction": "Translate.", "input": "Hi", "output": "Hej"}, "no `messages`"),
    ],
)
def test_a_row_that_would_lose_a_turn_is_refused(tmp_path, row, cause):
    (tmp_path / "log").write_bytes(lines([row]))
    with pytest.raises(InputError, match=f"line 1: .*{cause}"):
        read(tmp_path / "log")


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ({"request": CHAT_ROW}, "1 requests have no response"),
        ({"request": CHAT_ROW, "response": {"status_code": 502, "body": "Down"}}, "1 requests"),
        ({"messages": MESSAGES[1:2], "said_next": "Hi"}, "1 conversations end without"),
        ({"input": [ITEMS[0], {"type": "web_search_call"}, ITEMS[4]]}, "the provider ran"),
        ({"type": "AGENT", "input": CHAT_ROW}, "1 rows are no calls to a model"),
        ({"attributes": {"gen_ai.prompt.0.role": "user"}}, "1 spans hold no messages"),
    ],
)
def test_what_is_left_out_is_counted_aloud(tmp_path, capsys, row, said):
    (tmp_path / "log").write_bytes(lines([CHAT_ROW, row]))
    read(tmp_path / "log")
    assert said in " ".join(capsys.readouterr().err.split())


@pytest.mark.parametrize("export", [console_export, otlp_export])
@pytest.mark.parametrize("status", ["ERROR", "OK"])
def test_a_call_has_failed_if_its_span_says_so(tmp_path, export, status):
    (tmp_path / "log").write_bytes(lines(export(status=status)))
    (found,) = read(tmp_path / "log")
    assert has_failed(found.turns[1]) == (status == "ERROR")


def test_definitions_without_a_schema_get_the_given_one_or_that_of_their_calls(tmp_path):
    definitions = [{"type": "function", "name": name} for name in ("get_order", "unused")]
    (tmp_path / "log").write_bytes(lines(console_export(definitions=definitions)))
    (tmp_path / "tools").write_bytes(lines([SPEC]))
    used, unused = read(tmp_path / "log")[0].tools
    assert used["parameters"] == {**SCHEMA, "required": ["id"]}
    assert unused["parameters"] == {"type": "object", "properties": {}}
    assert read(tmp_path / "log", tools=f"{tmp_path}/tools")[0].tools == (SPEC, unused)


def test_rows_that_only_begin_alike_or_teach_other_turns_all_count(tmp_path):
    other_end = [*MESSAGES[:4], {"role": "assistant", "content": "Lost."}]
    weighted = [*MESSAGES[:2], {**MESSAGES[2], "weight": 2}]
    rows = [{**CHAT_ROW, "messages": each} for each in (MESSAGES, MESSAGES, other_end, weighted)]
    (tmp_path / "log").write_bytes(lines([*rows, {**CHAT_ROW, "messages": MESSAGES[:3]}]))
    assert len(read(tmp_path / "log")) == 4
    assert len(read(tmp_path / "log", join_requests=False)) == 5


INDENTED = json.dumps(CHAT_ROW, indent=2).encode()
BOM = "\ufeff".encode()


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(lines([CHAT_ROW] * 2)),
        gzip.compress(INDENTED) * 2,
        INDENTED + b"\n" + INDENTED,
        (BOM + lines([CHAT_ROW])) * 2,
        lines([CHAT_ROW]).strip() * 2,
        json.dumps([CHAT_ROW], indent=1).encode() * 2,
        lines([CHAT_ROW] * 2).replace(b"\n", b"\r\n\r\n"),
        b"\n" + lines([CHAT_ROW] * 2).replace(b"\n", b"\r"),
        b"[" + lines([CHAT_ROW]).strip() + b",\n" + lines([CHAT_ROW]).strip() + b"]",
    ],
    ids=[
        *("gzip", "joined gzips", "jq", "cat with marks", "cat without line ends", "two arrays"),
        *("CRLF and blank lines", "CR", "an array with a row a line"),
    ],
)
def test_compressed_joined_and_indented_logs_are_the_same(tmp_path, content):
    (tmp_path / "log").write_bytes(content)
    assert [list(each.turns) for each in read(tmp_path / "log")] == [TURNS] * 2


def test_a_pipe_is_read_as_often_as_a_file_is(tmp_path, tiers):
    os.mkfifo(tmp_path / "pipe")
    content = gzip.compress(lines([ANTHROPIC_ROW]))
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[content], daemon=True).start()
    (tmp_path / "agent.py").write_text("def act(messages, tools): return 'No.'")
    flags = (f"--agent={tmp_path}/agent.py:act", "--split=all", "--shifts=clean")
    assert len(tiers(f"--world={tmp_path}/pipe", *flags)[1]) == 1


def test_in_parquet_no_row_gains_the_keys_of_another(tmp_path):
    import pyarrow
    from pyarrow import parquet

    other = {**SPEC, "name": "other", "parameters": {"properties": {"n": {"type": "integer"}}}}
    rows = [CHAT_ROW, {**CHAT_ROW, "tools": [{"type": "function", "function": other}]}]
    parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "log")
    expected = [replace(read_conversation(row), reads=frozenset()) for row in rows]
    assert read(tmp_path / "log") == expected


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (bz2.compress(b"{}")[:-9], "damaged bz2"),
        (b"PK\x03\x04\0\0", "zip"),
        (b"PAR1 and no more", "damaged Parquet"),
        (gzip.compress(lines([CHAT_ROW]))[:-20], "damaged gzip"),
        (lines(list(chained_pairs())[1:]), "no earlier row"),
        (lines([{"attributes": {"gen_ai.request.model": "m"}}]), "capture of content"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, content, named):
    (tmp_path / "log").write_bytes(content)
    with pytest.raises(InputError, match=named) as raised:
        read(tmp_path / "log")
    assert "UTF-8" not in str(raised.value)


KEYS = ["request", "response", "input", "output", "messages", "content", "type", "role", "choices"]
KEYS += ["attributes", "gen_ai.input.messages", "parts", "kwargs", "lc", "id", "tools", "name"]
KEYS += ["call_type", "call_id", "body", "status", "data", "meta", "tool_calls"]
WORDS = ["user", "assistant", "ai", "tool_use", "tool_result", "function_call", "text", "[1]"]
ANY_JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=10,
)


@given(ANY_JSON)
def test_any_row_is_read_or_refused_with_a_cause(row):
    try:
        conversations = list(map(read_conversation, ChatRows().of(row)))
    except ValueError as error:
        assert str(error)
    else:
        assert all(isinstance(turn.text, str) for each in conversations for turn in each.turns)


def response_with(api, text, arguments):
    calls = [ToolCall("f", each, f"c{at}") for at, each in enumerate(arguments)]
    response = api.saying({"id": "r", "usage": {"output_tokens": 1}}, text)
    if api is CHAT and calls:
        listed = [call._replace(extra={"extra_content": {"s": "x"}}).to_json() for call in calls]
        response["choices"][0]["message"].update(tool_calls=listed, reasoning_content="Hm.")
    if api is RESPONSES:
        for call in calls:
            item = {"type": "function_call", "call_id": call.id, **call.to_json()["function"]}
            response["output"].append(item)
    if api is ANTHROPIC:
        uses = [{**USE, "id": call.id, "name": "f", "input": call.arguments} for call in calls]
        response["content"] = [THINKING, *response["content"], *uses]
    if api is GEMINI:
        parts = ({"functionCall": {"name": "f", "args": call.arguments}} for call in calls)
        response["candidates"][0]["content"]["parts"] += parts
    return response


@given(
    st.sampled_from(APIS),
    st.text(min_size=1),
    st.lists(st.dictionaries(st.text(), st.text() | st.integers(), max_size=2), max_size=3),
)
def test_a_response_is_the_same_after_being_streamed(api, text, arguments):
    response = response_with(api, text, arguments)
    stream = write_events(api.events(response))
    again = api.assemble(read_events(stream))
    assert (api.turn(again), api.usage(again)) == (api.turn(response), api.usage(response))
    assert [json.loads(call.arguments) for call in calls_of(api.turn(again).message)] == arguments
    with pytest.raises(ValueError, match="ended before"):
        api.assemble(
            read_events(stream[: api.end_of_turn.search(stream).start()].rpartition(b"\n\n")[0])
        )


def test_streamed_calls_without_an_index_stay_apart():
    deltas = [{"tool_calls": [{**CALL, "id": ""}]}] * 2
    events = [{"choices": [{"delta": delta, "finish_reason": "stop"}]} for delta in deltas]
    assert len(calls_of(CHAT.turn(CHAT.assemble(events)).message)) == 2


@pytest.mark.parametrize(
    ("api", "body"),
    [(CHAT, CHAT_ROW), (ANTHROPIC, ANTHROPIC_ROW), (RESPONSES, {**RESPONSES_HEAD, "input": ITEMS})],
)
def test_a_history_is_written_back_as_it_was_read(api, body):
    assert api.with_history(body, api.history(body)) == body


def test_a_turn_of_two_calls_that_is_logged_once_a_request_counts_once(tmp_path):
    turn = {**MESSAGES[2], "tool_calls": [CALL, {**CALL, "id": "c2"}]}
    whole = [MESSAGES[1], turn, MESSAGES[3], {**MESSAGES[3], "tool_call_id": "c2"}, MESSAGES[4]]
    (tmp_path / "log").write_bytes(lines({**CHAT_ROW, "messages": whole[:n]} for n in (2, 5)))
    assert len(read(tmp_path / "log")) == 1
