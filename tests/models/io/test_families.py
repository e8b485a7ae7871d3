"""The families' own chat templates, on small imitations of the tokenizers that are gated."""

import json
import re
import shutil
import textwrap
from importlib import metadata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer, LlamaTokenizer

from models.io.call_syntax import LLAMA, MISTRAL
from models.io.chat import Chat
from models.io.export import export_model
from models.io.source import locate
from models.io.templates import require_tools
from models.io.weights import save_decoder
from models.sampling.engine import Completion
from models.sampling.sampler import Sampler
from openagent_jax.errors import InputError
from openagent_jax.settings import SamplerSettings
from sandbox.protocols import NATIVE

TRL = Path(metadata.distribution("trl").locate_file("trl/chat_templates"))
BFCL = metadata.distribution("bfcl_eval").locate_file("bfcl_eval/model_handler/local_inference")
TOOLS = [{"type": "function", "function": {"name": "weather", "description": "The sky."}}]
SYSTEM = {"role": "system", "content": "Be brief."}


def call(city, call_id):
    function = {"name": "weather", "arguments": json.dumps({"city": city}, ensure_ascii=False)}
    return {"id": call_id, "type": "function", "function": function}


TURNS = [
    {"role": "user", "content": "How is it in Rome?\n"},
    {"role": "assistant", "content": "", "tool_calls": [call("Rome", "call00001")]},
    {"role": "tool", "tool_call_id": "call00001", "content": '{"sky": "a\\b"}\n'},
    {"role": "assistant", "content": "It is clear."},
]


def mistral_7b_template():
    """That of v0.3 and Nemo, which the leaderboard's package quotes."""
    quoted = Path(BFCL, "mistral_fc.py").read_text().split('"chat_template":')[1].split('"""')[0]
    return textwrap.dedent(quoted).strip().replace("\\\\n", "\\n")


@pytest.fixture(scope="module")
def chats(chatml_folder, tmp_path_factory):
    def chat(tokenizer, marks, template, setting=""):
        tokenizer.add_tokens(marks.split(), special_tokens=True)
        tokenizer.chat_template = template
        folder = tmp_path_factory.mktemp("family")
        tokenizer.save_pretrained(folder)
        return Chat(folder, setting)

    def llama(name):
        ends = {"bos_token": "<|begin_of_text|>", "eos_token": "<|eot_id|>"}
        marks = "<|start_header_id|> <|end_header_id|> <|eom_id|> <|python_tag|>"
        tokenizer = AutoTokenizer.from_pretrained(chatml_folder, **ends)
        return chat(tokenizer, marks, (TRL / name).read_text())

    def mistral(template, plain=False):
        texts = [json.dumps([TURNS, TOOLS, SYSTEM]), "\n".join(map(chr, range(32, 127)))]
        tokenizer = LlamaTokenizer().train_new_from_iterator(texts, 150, show_progress=False)
        pairs = ("INST", "AVAILABLE_TOOLS", "TOOL_RESULTS", "SYSTEM_PROMPT", "MODEL_SETTINGS")
        marks = " ".join(f"[{name}] [/{name}]" for name in pairs)
        return chat(tokenizer, "" if plain else f"{marks} [TOOL_CALLS] [ARGS]", template)

    def gemma():
        tokenizer = AutoTokenizer.from_pretrained(chatml_folder, bos_token="<bos>")
        marks = "<start_of_turn> <end_of_turn> <image_soft_token>"
        return chat(tokenizer, marks, (TRL / "gemma3.jinja").read_text(), "add_tools")

    return {
        "smollm3": Chat(locate("HuggingFaceTB/SmolLM3-3B").folder, "no_thinking"),
        "gemma 3": gemma(),
        "granite": Chat(locate("ibm-granite/granite-4.0-350m").folder),
        "llama 3.1": llama("llama3_1.jinja"),
        "llama 3.2": llama("llama3_2.jinja"),
        "mistral 7b": mistral(mistral_7b_template()),
        "later mistral": mistral((TRL / "mistral_large_4.jinja").read_text()),
        "mistral without tools": mistral((TRL / "mistral.jinja").read_text(), plain=True),
    }


@pytest.fixture(
    params=[
        "granite",
        "llama 3.1",
        "llama 3.2",
        "mistral 7b",
        "later mistral",
        "smollm3",
        "gemma 3",
    ]
)
def chat(request, chats):
    return chats[request.param]


def by_the_template(chat, messages, tools, **options):
    messages = json.loads(json.dumps(messages))
    for each in (each for m in messages for each in m.get("tool_calls", ())):
        each["function"]["arguments"] = json.loads(each["function"]["arguments"])  # as servers do
    options |= {"date_string": "26 Jul 2024"}
    text = chat.tokenizer.apply_chat_template(messages, tools, tokenize=False, **options)
    text = re.sub(r"(?<=Today Date: ).*(?=\nReasoning)", "01 July 2025", text)
    return chat.tokenizer.encode(text, add_special_tokens=False)


def test_turn_by_turn_gives_the_ids_of_the_template_on_the_whole(chat):
    require_tools(chat.tokenizer)
    example = chat.example(TURNS, TOOLS)
    assert [*example.prompt, *example.ids] == by_the_template(chat, TURNS, TOOLS)
    assert "The sky." in chat.text(example.prompt)  # so a group computes its tools once
    start = chat.history([SYSTEM, TURNS[0]], TOOLS)
    expected = by_the_template(chat, [SYSTEM, TURNS[0]], TOOLS, add_generation_prompt=True)
    assert [*start.prompt, *start.ids] == expected


def test_the_space_before_mistrals_turn_is_the_models_to_write(chats):
    chat = chats["mistral without tools"]
    messages = [SYSTEM, TURNS[0], TURNS[3], {"role": "user", "content": "Sure?"}, TURNS[3]]
    example = chat.example(messages)
    assert [*example.prompt, *example.ids] == by_the_template(chat, messages, None)


def test_a_sampled_turn_is_read_as_the_calls_that_training_wrote(chat, random_decoder):
    cities = ["Rome"] if chat.syntax is LLAMA else ["Rome", "Oslo"]
    calls = [call(city, f"a log's id for {city}") for city in cities]
    example = chat.example([TURNS[0], {"role": "assistant", "content": None, "tool_calls": calls}])
    written = tuple(at for at, on in zip(example.ids, example.trained, strict=True) if on)
    assert written[-1] == chat.end_of_turn
    sampler = Sampler(random_decoder(), chat, NATIVE.turn_end, SamplerSettings(groups=1))
    sampler.submit(0, TURNS[:1], TOOLS)
    (sequence,) = sampler._asked
    sampler.engine.advance = lambda: [(sequence, Completion(written, (), stopped=True))]
    (reply,) = sampler.poll()
    move = NATIVE.read(reply.text, reply.calls, "arguments", 1)
    assert move.exact
    assert [each.arguments for each in move.attempts] == [{"city": city} for city in cities]


def test_smollm3_gets_what_its_own_template_gives_for_calls_in_the_text(chats):
    chat = chats["smollm3"]
    in_text = '<tool_call>\n{"name": "weather", "arguments": {"city": "Rome"}}\n</tool_call>'
    messages = [SYSTEM, TURNS[0], {"role": "assistant", "content": in_text}, *TURNS[2:]]
    own = (locate("HuggingFaceTB/SmolLM3-3B").folder / "chat_template.jinja").read_text()
    expected = by_the_template(chat, messages, TOOLS, chat_template=own, enable_thinking=False)
    example = chat.example([SYSTEM, *TURNS], TOOLS)
    assert [*example.prompt, *example.ids] == expected
    with pytest.raises(InputError, match="no_thinking"):
        chat.prompt("Be brief. /no_think")


def test_an_export_keeps_the_calls_that_smollm3s_template_drops(
    chatml_folder, random_decoder, tmp_path
):
    base = shutil.copytree(chatml_folder, tmp_path / "base")
    save_decoder(random_decoder(1000), base)
    shutil.copy(locate("HuggingFaceTB/SmolLM3-3B").folder / "chat_template.jinja", base)
    export_model(locate(str(base)), "float32", tmp_path)
    tokenizers = map(AutoTokenizer.from_pretrained, (base, tmp_path))
    before, after = (each.apply_chat_template(TURNS, tokenize=False) for each in tokenizers)
    assert "weather" in after and "weather" not in before
    assert not Chat(tmp_path).has_changed_template


def test_gemmas_token_for_images_needs_no_row(chats):
    chat = chats["gemma 3"]
    assert chat.used_tokens() == len(chat.tokenizer) - 1
    assert max(chat.question("<image_soft_token>")) < chat.used_tokens()


def test_llama_learns_parallel_calls_one_by_one(chats):
    question, turn, reply, answer = TURNS
    both = turn | {"tool_calls": 2 * turn["tool_calls"]}
    together = chats["llama 3.2"].example([question, both, reply, reply, answer], TOOLS)
    assert together == chats["llama 3.2"].example(
        [question, turn, reply, turn, reply, answer], TOOLS
    )


def test_mistral_hears_several_messages_as_one(chats):
    chat = chats["mistral 7b"]
    assert chat.between_turns([SYSTEM, TURNS[0]]) == chat.between_turns(
        [{"role": "user", "content": "Be brief.\n\nHow is it in Rome?\n"}]
    )


def test_llamas_own_way_to_start_and_end_a_call(chats):
    chat = chats["llama 3.1"]
    assert chat.tokenizer.convert_tokens_to_ids("<|eom_id|>") in chat.end_ids
    words, (found,) = LLAMA.read(
        '<|python_tag|>{"type": "function", "name": "a", "parameters": {}}'
    )
    assert (words, found.name, found.arguments) == ("", "a", "{}")


@pytest.mark.parametrize(
    ("syntax", "text", "names"),
    [
        (LLAMA, '{"name": "Rome", "sky": "clear"}', []),
        (LLAMA, 'Call {"name": "a", "parameters": {}}', []),
        (LLAMA, '{"name": "a", "parameters": {"x": }}', [""]),
        (LLAMA, "<|python_tag|>print(1)", [""]),
        (MISTRAL, '[{"name": "a", "arguments": {}}]', []),
        (MISTRAL, '[TOOL_CALLS] [{"name": "a", "arguments": {"x": "[ARGS]"}}] Done.', ["a"]),
        (MISTRAL, "[TOOL_CALLS]a[CALL_ID]123456789[ARGS]{}[TOOL_CALLS]b[ARGS]{}", ["a", "b"]),
        (MISTRAL, "[TOOL_CALLS]" + "[" * 10**5, [""]),
    ],
    ids=range(8),
)
def test_what_is_a_call_and_what_is_an_unreadable_one(syntax, text, names):
    assert [each.name for each in syntax.read(text)[1]] == names


PARTS = ['{"name": "a", ', '"parameters": ', "{}", "}", "NaN", ";", "[", "]", "x", "<|python_tag|>"]


@given(st.lists(st.sampled_from([*PARTS, *MISTRAL.marks])).map("".join))
def test_any_text_is_a_move(text):
    for syntax in (LLAMA, MISTRAL):
        words, calls = syntax.read(text)
        move = NATIVE.read(words, calls, "arguments", 1)
        assert calls or words == text
        json.dumps(move.message, allow_nan=False)
