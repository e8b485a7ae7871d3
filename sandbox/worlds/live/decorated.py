"""Tools that an agent framework's decorator has made of functions."""

import json
from collections.abc import Callable
from typing import Any

from sandbox.core.tool import Spec

# Where other frameworks keep the function that they have wrapped.
_WRAPPED = ("func", "fn", "function", "forward")


class FrameworkTool:
    """A tool that is described and called in its framework's own way."""

    def __init__(self, spec: Spec, invoke: Callable[[dict[str, Any]], Any]) -> None:
        self.__name__ = spec["name"]
        self.spec = spec
        self._invoke = invoke

    def __call__(self, /, **arguments: Any) -> Any:
        return self._invoke(arguments)


def as_function(value: Any) -> Any:
    """A framework's tool as something to call. Any other value is given back as it is."""
    if hasattr(value, "tool_call_schema"):
        return _of_langchain(value)
    if hasattr(value, "on_invoke_tool"):
        return _of_openai_agents(value)
    if hasattr(value, "input_schema") and hasattr(value, "call"):  # the `anthropic` SDK's
        return FrameworkTool(_spec(value, value.input_schema), value.call)
    if hasattr(value, "description") or hasattr(value, "metadata"):
        wrapped = (getattr(value, name, None) for name in _WRAPPED)
        return next(filter(callable, wrapped), value)
    return value


def _spec(tool: Any, schema: Any) -> Spec:
    return {"name": tool.name, "description": tool.description, "parameters": schema}


def _of_langchain(tool: Any) -> FrameworkTool:
    schema = tool.tool_call_schema
    if not isinstance(schema, dict):
        schema = schema.model_json_schema()
    is_async = getattr(tool, "func", True) is None
    return FrameworkTool(_spec(tool, schema), tool.ainvoke if is_async else tool.invoke)


def _of_openai_agents(tool: Any) -> FrameworkTool:
    from agents.tool_context import ToolContext

    def invoke(arguments: dict[str, Any]) -> Any:
        written = json.dumps(arguments)
        context = ToolContext(None, tool_name=tool.name, tool_call_id="", tool_arguments=written)
        return tool.on_invoke_tool(context, written)

    return FrameworkTool(_spec(tool, tool.params_json_schema), invoke)
