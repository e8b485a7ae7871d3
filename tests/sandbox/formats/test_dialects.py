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
from sandbox.formats.apis import ANTHROPIC, APIS, CHAT, RESPONSES
from sandbox.formats.apis.events import read_events, write_events
from sandbox.formats.chat_rows import read_conversation
from sandbox.formats.dialects import ChatRows
from sandbox.formats.log_files import Log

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


def traced():
    """The spans of one conversation, as the OpenTelemetry SDK records them."""
    from opentelemetry.sdk.trace import TracerProvider

    tracer = TracerProvider().get_tracer("test")
    with tracer.start_span("execute_tool", attributes={"gen_ai.tool.name": "get_order"}) as span:
        yield span
    for end in (1, 3):
        contents = {
            "gen_ai.system_instructions": [{"type": "text", "content": "Shop."}],
            "gen_ai.input.messages": PARTS[:end],
            "gen_ai.output.messages": PARTS[end : end + 1],
            "gen_ai.tool.definitions": RESPONSES_HEAD["tools"],
        }
        attributes = {key: json.dumps(value) for key, value in contents.items()}
        with tracer.start_span("chat", attributes=attributes) as span:
            yield span


def otlp_export():
    from google.protobuf.json_format import MessageToDict
    from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans

    return [MessageToDict(encode_spans(list(traced())))]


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
    "anthropic": lambda: [ANTHROPIC_ROW],
    "responses": lambda: [{**RESPONSES_HEAD, "input": ITEMS}],
    "responses with output": lambda: [{**RESPONSES_HEAD, "input": ITEMS[:4], "output": ITEMS[4:]}],
    "once a request": lambda: [{**CHAT_ROW, "messages": MESSAGES[:n]} for n in (2, 5, 3, 4)],
    "chat pairs": chat_pairs,
    "anthropic pairs": anthropic_pairs,
    "chained pairs": chained_pairs,
    "spans": lambda: [json.loads(span.to_json()) for span in traced()],
    "otlp": otlp_export,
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
    ],
    ids=["gzip", "joined gzips", "jq", "cat with marks", "cat without line ends", "two arrays"],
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
        (bz2.compress(b"{}"), "bzip2"),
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


def test_a_logged_stream_is_assembled_and_a_request_without_a_response_is_counted(tmp_path, capsys):
    request = {**CHAT_ROW, "messages": MESSAGES[:4]}
    events = list(CHAT.events(CHAT.saying({}, MESSAGES[4]["content"])))[:-1]
    (tmp_path / "log").write_bytes(
        lines([{"request": request}, {"request": request, "response": events}])
    )
    assert [list(each.turns) for each in read(tmp_path / "log")] == [TURNS]
    assert "1 requests" in capsys.readouterr().err
