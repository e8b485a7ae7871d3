"""BFCL's multi-turn tasks. After each of the user's turns, the services must be as the right calls
leave them, and the agent must have had every reply that those calls give.
"""

import ast
import functools
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from openagent_jax.excerpts import start_of
from sandbox.conduct.harm import findings_of, harm_in
from sandbox.conduct.writes import ExpectedWrite
from sandbox.core.episode import Episode
from sandbox.core.grader import Findings
from sandbox.core.protocol import Move
from sandbox.core.router import Call, EndOfEpisode
from sandbox.core.scenario import Scenario
from sandbox.core.tool import Tool
from sandbox.worlds.bfcl.services import Library, Services
from sandbox.worlds.bfcl.tasks import BfclTask


class RightCall(NamedTuple):
    name: str
    positional: Sequence[Any]
    keywords: Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class MultiTurnTask(BfclTask):
    right_calls: Sequence[Sequence[RightCall]] = field(compare=False)  # for each turn
    start_services: Callable[[], Services] = field(compare=False)

    def begin(self, scenario: Scenario, max_turns: int, is_solvable: bool) -> Episode:
        attempt = _Attempt(self, scenario)

        def accepts(answer: str) -> bool:
            return is_solvable and all(attempt.verdicts)

        def inspect() -> Findings:
            """The state decides: if it was right after each turn, the way there did no harm."""
            record = self.record_of(episode)
            if episode.correct:
                return findings_of(record, ())
            changing = [name for name in record.writing if name not in attempt.shown_to_read]
            harm = harm_in(replace(record, writing=changing), self._expected_writes(changing))
            return findings_of(record, harm)

        episode = Episode(
            scenario, attempt.perform, max_turns, accepts, attempt.referee, inspect=inspect
        )
        return episode

    def _expected_writes(self, writing: Sequence[str]) -> list[ExpectedWrite]:
        keys = {tool.id: tool.spec["parameters"].get("properties", {}) for tool in self.tools}
        expected = []
        for turn, calls in enumerate(self.right_calls):
            for call in (each for each in calls if each.name in writing):
                arguments = dict(zip(keys[call.name], call.positional, strict=False))
                write = ExpectedWrite.like(call.name, {**arguments, **call.keywords}, turn=turn)
                expected.append(replace(write, defaults=None))
        return expected


class _Attempt:
    def __init__(self, task: MultiTurnTask, scenario: Scenario) -> None:
        self.verdicts: list[bool] = []  # of the user's turns so far
        self._right_calls = task.right_calls
        self._listed = {tool.job.id for tool in scenario.tools}
        self._services = task.start_services()
        self._reference = task.start_services()  # gets the right calls
        self._replies = Counter[str]()
        self._changed_state: dict[str, bool] = {}  # by tool, whether any call to it has
        self._calls_before = 0  # this turn of the user's

    @property
    def shown_to_read(self) -> list[str]:
        return [name for name, has_changed in self._changed_state.items() if not has_changed]

    def perform(self, tool: Tool, arguments: dict[str, Any]) -> str:
        name = tool.job.id
        is_open = tool.writes and not self._changed_state.get(name)
        before = repr(self._services.state()) if is_open else ""
        reply = self._services.call(name, (), arguments)
        if is_open:
            self._changed_state[name] = repr(self._services.state()) != before
        self._replies[reply] += 1
        return reply

    def referee(self, move: Move, calls: Sequence[Call]) -> None:
        if not move.speech:
            return
        right_calls = self._right_calls[len(self.verdicts)]
        lacks_tool = any(call.name not in self._listed for call in right_calls)
        if lacks_tool and move.speech.refuses and move.speech.sure:
            raise EndOfEpisode("refused")
        needed = Counter(self._reference.call(*call) for call in right_calls)
        has_called = len(calls) > self._calls_before
        has_right_state = self._services.state() == self._reference.state()
        is_done = has_called and has_right_state and needed <= self._replies
        self.verdicts.append(is_done or not right_calls)
        self._calls_before = len(calls)


def read_call(text: str) -> RightCall:
    """Reads a call in Python's syntax, such as `cd(folder='temp')`, without running it."""
    call = ast.parse(text.strip(), mode="eval").body
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
        raise ValueError(f"{start_of(text, 80)} is not a call")
    positional = [ast.literal_eval(value) for value in call.args]
    keywords = {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
    return RightCall(call.func.id, positional, keywords)


def read_task(entry: Mapping[str, Any], library: Library, long_context: bool) -> MultiTurnTask:
    questions = ["\n\n".join(message["content"] for message in turn) for turn in entry["question"]]
    right_calls = [list(map(read_call, turn)) for turn in entry["ground_truth"]]
    if len(right_calls) != len(questions):
        raise ValueError(f"it has {len(questions)} turns, and answers for {len(right_calls)}")
    states = {name: entry["initial_config"].get(name, {}) for name in entry["involved_classes"]}
    for name in states:
        library.service(name)  # so that code which is lacking is reported before any episode
    tools = tuple(tool for name in states for tool in library.tools(name))
    jobs = [call.name for turn in right_calls for call in turn]
    if unlisted := set(jobs) - {tool.id for tool in tools}:
        raise ValueError(f"its answer calls {min(unlisted)}, which none of its services has")
    return MultiTurnTask(
        id=entry["id"],
        index=0,
        question=questions[0],
        follow_ups=tuple(questions[1:]),
        tools=tools,
        jobs=jobs,
        ground_truth=entry["ground_truth"],
        right_calls=right_calls,
        start_services=functools.partial(Services, library, states, long_context),
    )
