"""A model's chat template: putting another in its place, and whether it can call tools."""

import json
from pathlib import Path
from typing import Any

import jinja2

from openagent_jax.errors import InputError, missing_path
from openagent_jax.folders import write_json, write_whole
from openagent_jax.messages import ToolCall, as_written

ADD_TOOLS = "add_tools"
_PREAMBLE = Path(__file__).with_name("tools.jinja")


def chosen(own: Any, setting: str) -> Any:
    """The text of the template that the setting `chat_template` asks for."""
    if not setting:
        return own
    if setting == ADD_TOOLS:
        preamble = _PREAMBLE.read_text()
        return own if not isinstance(own, str) or own.startswith(preamble) else preamble + own
    if not (path := Path(setting).expanduser()).is_file():
        raise missing_path("the chat template", path, [ADD_TOOLS])
    return path.read_text("utf-8-sig", errors="replace")


def store(template: str, folder: Path) -> None:
    """Writes a template in both places where servers look for it."""
    write_whole(folder / "chat_template.jinja", template)
    config = json.loads((folder / "tokenizer_config.json").read_bytes())
    if "chat_template" in config:
        write_json(folder / "tokenizer_config.json", config | {"chat_template": template})


def render(tokenizer: Any, messages: list[dict[str, Any]], **options: Any) -> str:
    try:
        return tokenizer.apply_chat_template(messages, tokenize=False, **options)
    except (ValueError, TypeError, jinja2.TemplateError) as error:
        raise InputError(f"no usable chat template; use an instruct model ({error})") from error


def require_tools(tokenizer: Any) -> None:
    """Refuses a template that drops tools, which it would do silently."""
    spec = {"name": "listed_tool", "description": "", "parameters": {"type": "object"}}
    call = {"type": "function", "function": {"name": "called_tool", "arguments": {"a": "b"}}}
    messages: list[dict[str, Any]] = [
        {"role": "user", "content": "?"},
        {"role": "assistant", "content": "", "tool_calls": [call]},
        {"role": "tool", "content": "a_reply"},
    ]
    try:
        text = render(tokenizer, messages, tools=[{"type": "function", "function": spec}])
    except InputError:
        text = ""
    ours = as_written(
        {"content": "", "tool_calls": [ToolCall("called_tool", {"a": "b"}).to_json()]}
    )
    if "listed_tool" not in text or "a_reply" not in text:
        raise InputError(
            f"the model's chat template drops `tools`; give --set=chat_template={ADD_TOOLS} or "
            "the path of a template that has them, or use --protocol=tags"
        )
    if ours not in text:
        raise InputError(
            "the chat template does not write calls as JSON in <tool_call> tags, the one native "
            "form that we read; give --set=chat_template=FILE, or use --protocol=tags"
        )
