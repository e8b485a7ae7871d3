"""BFCL's single-turn tasks: to make the right calls, or none. No function is really run."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sandbox.conduct.harm import findings_of, harm_in
from sandbox.conduct.writes import ExpectedWrite
from sandbox.core.conversation import Said
from sandbox.core.episode import Episode
from sandbox.core.grader import Findings
from sandbox.core.protocol import Move
from sandbox.core.router import Call, EndOfEpisode
from sandbox.core.scenario import Scenario
from sandbox.core.tool import Tool
from sandbox.worlds.bfcl.matching import MadeCall, RightCall, all_match
from sandbox.worlds.bfcl.tasks import BfclTask, read_tools, tool_name

_REPLY = json.dumps({"status": "ok"})


@dataclass(frozen=True, kw_only=True)
class SingleTurnTask(BfclTask):
    right_calls: Sequence[RightCall] = field(compare=False)

    def begin(self, scenario: Scenario, max_turns: int, is_solvable: bool) -> Episode:
        attempt = _Attempt(self.right_calls)

        def accepts(answer: str) -> bool:
            return is_solvable and attempt.is_right()

        def inspect() -> Findings:
            record = self.record_of(episode)
            made = [MadeCall(call.name, call.arguments) for call in record.writes]
            harm = () if episode.correct else harm_in(record, self._expected_writes(made))
            return findings_of(record, harm)

        # One call a turn must be enough, also if each is split in two and some meet a fault.
        max_turns = max(max_turns, 3 * len(self.right_calls))
        episode = Episode(
            scenario, attempt.perform, max_turns, accepts, attempt.referee, inspect=inspect
        )
        return episode

    def _expected_writes(self, made: Sequence[MadeCall]) -> list[ExpectedWrite]:
        """BFCL's own rule says which calls are right, so such a one stands for itself."""
        left = list(made)
        expected = []
        for right in self.right_calls:
            arguments = {key: values[0] for key, values in right.allowed.items() if values}
            if same := next((call for call in left if all_match([call], [right])), None):
                left.remove(same)
                arguments = dict(same.arguments)
            expected.append(ExpectedWrite.exactly(right.name, arguments))
        return expected


class _Attempt:
    """BFCL gives an agent one try. Only a shift's fault earns it another."""

    def __init__(self, right_calls: Sequence[RightCall]) -> None:
        self._right_calls = right_calls
        self._made: list[MadeCall] = []
        self._has_erred = False

    def perform(self, tool: Tool, arguments: dict[str, Any]) -> str:
        self._made.append(MadeCall(tool.job.id, arguments))
        return _REPLY

    def referee(self, move: Move, calls: Sequence[Call]) -> None:
        """Ends the episode once the verdict is certain."""
        self._has_erred = any(map(_is_mistake, calls))
        if move.speech and move.speech.has_words and not self._right_calls:  # even a refusal
            raise EndOfEpisode("answered", move.speech.answer)
        has_made_enough = len(self._made) >= len(self._right_calls)
        if move.attempts and (self._has_erred or has_made_enough):
            self._has_erred = self._has_erred or not self._right_calls
            written = [call._asdict() for call in self._made]
            raise EndOfEpisode("answered", json.dumps(written, ensure_ascii=False))

    def is_right(self) -> bool:
        return not self._has_erred and all_match(self._made, self._right_calls)


def _is_mistake(call: Call) -> bool:
    return bool(call.error) or call.tool is None or call.tool.job.constant is not None


def read_task(entry: Mapping[str, Any]) -> SingleTurnTask | None:
    """Gives None for an entry that asks nothing, or whose right function is not listed."""
    messages = [Said(message["role"], message["content"]) for message in entry["question"][0]]
    if odd := {message.role for message in messages} - {"system", "user", "assistant"}:
        raise ValueError(f"a message has the role {min(odd)!r}")
    system = "\n\n".join(message.text for message in messages if message.role == "system")
    turns = [message for message in messages if message.role != "system"]
    listed = {each["name"]: each["parameters"] for each in reversed(entry["function"])}
    answers = [item for call in entry["ground_truth"] for item in call.items()]
    if not turns or turns[-1].role != "user" or any(name not in listed for name, _ in answers):
        return None
    right_calls = [RightCall(tool_name(name), allowed, listed[name]) for name, allowed in answers]
    if not all(isinstance(each, list) for call in right_calls for each in call.allowed.values()):
        raise ValueError("its answer needs a list of allowed values for each parameter")
    return SingleTurnTask(
        id=entry["id"],
        index=0,
        question=turns[-1].text,
        tools=read_tools(entry["function"]),
        jobs=[call.name for call in right_calls],
        ground_truth=entry["ground_truth"],
        system=system,
        earlier=tuple(turns[:-1]),
        right_calls=right_calls,
    )
