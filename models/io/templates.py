"""A model's chat template: putting another in its place, and how it calls tools."""

import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2

from models.io.call_syntax import HERMES, SYNTAXES, CallSyntax
from openagent_jax.errors import InputError, missing_path
from openagent_jax.folders import write_json, write_whole
from openagent_jax.messages import ToolCall, as_written

ADD_TOOLS = "add_tools"
NO_THINKING = "no_thinking"
# What goes before the model's own template, for each setting that is no path.
_PREAMBLES = {
    ADD_TOOLS: Path(__file__).with_name("tools.jinja").read_text(),
    NO_THINKING: "{%- set enable_thinking = false -%}\n",
}
_CALLS_IN_TEXT = Path(__file__).with_name("calls.jinja")
# Llama 3.1's own default. Llama 3.2's template would write today's, and no run could be repeated.
_DATE = "26 Jul 2024"
_TODAY = ('strftime_now("%d %B %Y")', '"01 July 2025"')  # likewise, where SmolLM3's takes no date
_SWITCHES = ("/no_think", "/system_override")  # which SmolLM3's template seeks in a system prompt
# For probing a template.
_QUESTION = {"role": "user", "content": "?"}
_WORDS = "some_words"
_CALL = ToolCall("called_tool", '{"a": "b"}', "call00000")


def chosen(own: Any, setting: str) -> Any:
    """The text of the template that the setting `chat_template` asks for."""
    if not setting:
        return own
    if preamble := _PREAMBLES.get(setting):
        return own if not isinstance(own, str) or preamble in own else preamble + own
    if not (path := Path(setting).expanduser()).is_file():
        raise missing_path("the chat template", path, _PREAMBLES)
    return path.read_text("utf-8-sig", errors="replace")


def with_calls(tokenizer: Any) -> Any:
    """Its template, mended if that asks for calls in tags, but drops them from a history."""
    own = tokenizer.chat_template
    text = _with_a_call(tokenizer)
    drops_calls = "listed_tool" in text and "<tool_call>" in text and _CALL.name not in text
    return _CALLS_IN_TEXT.read_text() + own if drops_calls and isinstance(own, str) else own


def refuse_switches(tokenizer: Any, system: str) -> None:
    """We take the text round turns from the template once, so a prompt cannot change it."""
    for switch in _SWITCHES:
        if switch in system and switch in str(tokenizer.chat_template):
            raise InputError(
                f"the chat template would act on {switch} in the system prompt; take that out, and "
                f"give --set=chat_template={NO_THINKING} or the path of a template"
            )


def store(template: str, folder: Path) -> None:
    """Writes a template in both places where servers look for it."""
    write_whole(folder / "chat_template.jinja", template)
    config = json.loads((folder / "tokenizer_config.json").read_bytes())
    if "chat_template" in config:
        write_json(folder / "tokenizer_config.json", config | {"chat_template": template})


def render(tokenizer: Any, messages: list[dict[str, Any]], **options: Any) -> str:
    try:
        template = tokenizer.get_chat_template(tools=options.get("tools")).replace(*_TODAY)
        return tokenizer.apply_chat_template(
            messages, chat_template=template, tokenize=False, date_string=_DATE, **options
        )
    except (ValueError, TypeError, jinja2.TemplateError) as error:
        raise InputError(f"no usable chat template; use an instruct model ({error})") from error


def short_id(call_id: str) -> str:
    """A call's id as Mistral's templates need it: nine letters and digits."""
    if re.fullmatch(r"[a-zA-Z0-9]{9}", call_id):
        return call_id
    return hashlib.sha256(call_id.encode(errors="replace")).hexdigest()[:9]


def written_calls(tokenizer: Any, words: str, calls: Sequence[ToolCall]) -> str:
    """What the template makes of a turn with calls, without the end of the turn."""

    def turn(**fields: Any) -> str:
        return render(tokenizer, [_QUESTION, {"role": "assistant", **fields}])

    opening = render(tokenizer, [_QUESTION], add_generation_prompt=True)
    closing = turn(content=_WORDS).rpartition(_WORDS)[2]
    whole = turn(content=words, tool_calls=list(map(_for_template, calls)))
    return whole.removeprefix(opening).removesuffix(closing)


def _for_template(call: ToolCall) -> dict[str, Any]:
    function = {"name": call.name, "arguments": json.loads(call.arguments)}
    return {"id": short_id(call.id), "type": "function", "function": function}


def syntax_of(tokenizer: Any) -> CallSyntax:
    """The syntax that reads back what the template writes. Without one, it is Hermes's."""
    try:
        text = written_calls(tokenizer, "", [_CALL])
    except InputError:
        return HERMES
    for syntax in SYNTAXES:
        assert syntax.read is not None
        _, calls = syntax.read(text)
        if [(call.name, call.arguments) for call in calls] == [(_CALL.name, _CALL.arguments)]:
            return syntax
    return HERMES


def _with_a_call(tokenizer: Any) -> str:
    """What the template makes of a tool, a call and its reply, if anything."""
    spec = {"name": "listed_tool", "description": "", "parameters": {"type": "object"}}
    turn: dict[str, Any] = {
        "role": "assistant",
        "content": "",
        "tool_calls": [_for_template(_CALL)],
    }
    reply = {"role": "tool", "content": "a_reply", "tool_call_id": _CALL.id}
    try:
        tools = [{"type": "function", "function": spec}]
        return render(tokenizer, [_QUESTION, turn, reply], tools=tools)
    except InputError:
        return ""


def require_tools(tokenizer: Any) -> None:
    """Refuses a template that drops tools, which it would do silently."""
    text = _with_a_call(tokenizer)
    if "listed_tool" not in text or "a_reply" not in text:
        raise InputError(
            f"the model's chat template drops `tools`; give --set=chat_template={ADD_TOOLS} or "
            "the path of a template that has them, or use --protocol=tags"
        )
    as_hermes = as_written({"content": "", "tool_calls": [{"function": _CALL._asdict()}]})
    if syntax_of(tokenizer) is HERMES and as_hermes not in text:
        raise InputError(
            "the chat template writes calls neither as JSON in <tool_call> tags, nor as Llama 3 or "
            "Mistral does; give --set=chat_template=FILE, or use --protocol=tags"
        )
