"""Which tools an agent may take for a given one."""

from collections.abc import Iterable

from sandbox.core.names import words_of
from sandbox.core.tool import Tool

_READ = 240  # characters of a description


def by_likeness(model: Tool, tools: Iterable[Tool]) -> list[Tool]:
    """First those with the model's parameters, and then those with the most of its words.

    Those with its parameters keep their order, which does not tell a twin from a lookalike.
    """
    own = _words(model)

    def likeness(tool: Tool) -> float:
        if _parameters(tool) == _parameters(model):
            return 1
        words = _words(tool)
        return len(own & words) / max(1, len(own | words))

    return sorted(tools, key=likeness, reverse=True)


def _words(tool: Tool) -> set[str]:
    return set(words_of(f"{tool.name} {tool.description[:_READ]}"))


def _parameters(tool: Tool) -> set[str]:
    return {parameter.name for parameter in tool.parameters}
