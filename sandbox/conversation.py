"""A recorded conversation, apart from any protocol. PAFT's operators work on these."""

from dataclasses import dataclass
from typing import Any

from openagent_jax.agent import Message
from sandbox import protocol

Spec = dict[str, Any]  # name, description, parameters


@dataclass(frozen=True)
class Said:
    role: str
    text: str


@dataclass(frozen=True)
class Exchange:
    """A call and its reply."""

    name: str
    arguments: dict[str, Any]
    reply: str


@dataclass(frozen=True)
class Conversation:
    tools: tuple[Spec, ...]
    turns: tuple[Said | Exchange, ...]
    perturbation: str | None = None

    def calls(self) -> list[tuple[int, Exchange]]:
        """The exchanges, each with its position among the turns."""
        return [(at, turn) for at, turn in enumerate(self.turns) if isinstance(turn, Exchange)]

    def messages(self, refusal_rule: bool = True) -> list[Message]:
        """The conversation in the tag protocol."""
        lines = [("system", protocol.system_prompt(self.tools, refusal_rule=refusal_rule))]
        for turn in self.turns:
            if isinstance(turn, Said):
                lines.append((turn.role, turn.text))
            else:
                lines.append(("assistant", protocol.write_call(turn.name, turn.arguments)))
                lines.append(("user", protocol.OBSERVATION + turn.reply))
        return [Message(role=role, content=text) for role, text in lines]

    def to_json(self) -> dict[str, Any]:
        """One line of OpenAI's chat format."""
        return {
            "messages": self.messages(),
            "tools": [{"type": "function", "function": spec} for spec in self.tools],
            "perturbation": self.perturbation,
        }
