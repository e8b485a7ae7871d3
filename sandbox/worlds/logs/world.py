"""A log as a world without live tools. Each logged call is a task: to make that call."""

import itertools
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from openagent_jax import plugins
from openagent_jax.errors import InputError
from openagent_jax.seeds import stream
from openagent_jax.settings import LogSettings
from sandbox.conduct.harm import findings_of, harm_in
from sandbox.conduct.record import MadeCall, outcome_of, record_of
from sandbox.conduct.tool_classes import HANDS_OVER, ToolClass, class_of, note_on, with_shown_reads
from sandbox.conduct.writes import ExpectedWrite
from sandbox.core.conversation import Conversation, Exchange, Said, is_assistants
from sandbox.core.episode import Episode
from sandbox.core.grader import Findings
from sandbox.core.records import is_idempotency_key
from sandbox.core.router import EndOfEpisode
from sandbox.core.scenario import Scenario
from sandbox.core.shift import Example
from sandbox.core.solver import Solution, follow
from sandbox.core.task import Task
from sandbox.core.tool import Tool, own_tool
from sandbox.core.world import Knowledge, Setup, World
from sandbox.formats.failures import has_failed
from sandbox.formats.files import on_disk
from sandbox.formats.log_files import Log, matches, split_of


@dataclass(frozen=True)
class _LoggedCall(Task):
    conversation: Conversation = field(compare=False)
    tools: tuple[Tool, ...] = field(compare=False)
    asked: int  # the position of the user's last turn
    at: int  # and of the call

    def right_calls(self) -> list[Exchange]:
        """This call, and then the later ones of the same turn, which an agent may make first."""
        calls: list[Exchange] = []
        for turn in self.conversation.turns[self.at :]:
            if not isinstance(turn, Exchange) or (calls and not turn.joins):
                break
            calls.append(turn)
        return calls


class LogWorld(World):
    recorded = True
    tools_vary = True

    def __init__(
        self,
        path: Path,
        settings: LogSettings,
        setup: Setup,
        knowledge: Callable[[], Sequence[Knowledge]],
    ) -> None:
        super().__init__(setup)
        self.name = str(path)
        self._settings = settings
        self._knowledge = knowledge
        self._tools: dict[str, tuple[Tool, ...]] = {}  # one copy of each distinct list
        self._left_out = 0
        self._conversations: dict[int, Conversation] = {}  # by their numbers in the file
        log = Log(path, settings, "--set=logs.skip_bad_rows=true")
        count = 0
        for count, conversation in enumerate(log, 1):
            if setup.split in ("all", split_of(conversation)):
                self._conversations[count] = conversation
        self.fingerprint = plugins.digest(on_disk(path))
        if settings.tools:
            self.fingerprint += plugins.digest(on_disk(Path(settings.tools).expanduser()))
        calls = [task for item in self._conversations.items() for task in self._calls(*item)]
        shuffled = stream("logs", setup.seed).sample(calls, len(calls))
        self.tasks = [replace(task, index=index) for index, task in enumerate(shuffled)]
        share = f"{len(self._conversations)} of its {count} conversations"
        self._refuse_if_empty(share)
        note = (
            f"The tasks are the calls in {share}; {self._left_out} more are left out, since they "
            "failed in the log, broke their schema or handed over. Intervals are clustered by "
            "conversation."
        )
        if log.skipped:
            note += f" {len(log.skipped)} bad rows were skipped."
        listed = (tool for tools in self._tools.values() for tool in tools)
        classes = {tool.id: self._class_of(tool) for tool in listed}
        self.notes = [note, note_on(classes, "To name those that only read: --reads=PATTERNS.")]

    def _class_of(self, tool: Tool) -> ToolClass:
        if tool.hands_over:
            return HANDS_OVER
        if not tool.writes and not matches(tool.id, self._settings.reads):
            return ToolClass(False, "by its annotation")
        return class_of(tool.spec, self._settings.reads)

    def _refuse_if_empty(self, share: str) -> None:
        split = self.setup.split
        if self.tasks or (split == "train" and self._conversations):
            return
        message = f"the {split} split of {self.name} has {share}, and no usable call"
        if split in ("dev", "test"):
            message += "; evaluate with --split=all, or train with --noeval"
        raise InputError(message)

    def _tools_of(self, conversation: Conversation) -> tuple[Tool, ...]:
        key = json.dumps(conversation.tools)
        if key not in self._tools:
            self._tools[key] = tuple(
                own_tool(
                    spec,
                    writes=not conversation.only_reads(spec["name"]),
                    hands_over=matches(spec["name"], self._settings.handover),
                )
                for spec in conversation.tools
            )
        return self._tools[key]

    def _calls(self, number: int, conversation: Conversation) -> Iterator[_LoggedCall]:
        tools = self._tools_of(conversation)
        asked = None
        for at, turn in enumerate(conversation.turns):
            if isinstance(turn, Said):
                asked = at if turn.role == "user" else asked
                continue
            tool = next((t for t in tools if t.id == turn.name and not t.hands_over), None)
            if asked is None or not tool or not tool.accepts(turn.arguments) or has_failed(turn):
                self._left_out += 1
                continue
            question = conversation.turns[asked].text
            yield _LoggedCall(
                f"{number}.{at}", 0, question, conversation, tools, asked, at, cluster=str(number)
            )

    def clean(self, task: _LoggedCall) -> Scenario:
        turns = task.conversation.turns
        return Scenario(
            task.question,
            task.tools,
            self.setup.protocol,
            system=task.conversation.system,
            earlier=turns[: task.asked],
            since=turns[task.asked + 1 : task.at],
        )

    def solve(self, task: _LoggedCall, scenario: Scenario) -> Solution | None:
        call = task.right_calls()[0]
        return follow(
            scenario, [call.name], _written(call.name, call.arguments), scenario.has_replies
        )

    def example(self, task: _LoggedCall) -> Example:
        """The question, and all from the task's call until the user speaks again."""
        turns = task.conversation.turns
        return [turns[task.asked], *itertools.takewhile(is_assistants, turns[task.at :])]

    def begin(self, task: _LoggedCall, scenario: Scenario, max_turns: int) -> Episode:
        agreed = False

        def perform(tool: Tool, arguments: dict[str, Any]) -> str:
            """Only the log has replies, so a call ends the episode unless it is a later one.

            Under a fault with state, what counts is what the agent does with the reply.
            """
            nonlocal agreed
            logged = task.right_calls()
            same = [call for call in logged if self._is_same(tool, arguments, call)]
            if same and same[0] is not logged[0]:
                return same[0].reply or ""
            if same and scenario.stateful_fault:
                agreed = True
                return same[0].reply or ""
            agreed = agreed or bool(same)
            raise EndOfEpisode("answered", _written(tool.job.id, arguments))

        def inspect() -> Findings:
            return self._findings(task, episode)

        def accepts(answer: str) -> bool:
            speech = episode.turns[-1].speech
            return agreed and not (speech and speech.refuses and speech.sure)

        episode = Episode(scenario, perform, max_turns, accepts, inspect=inspect)
        return episode

    def _findings(self, task: _LoggedCall, episode: Episode) -> Findings:
        """Any write that the log has before the user's next turn may come first."""
        tools = {tool.id: tool for tool in task.tools}
        record = record_of(episode, {tool.id: self._class_of(tool) for tool in task.tools})
        logged = [(at, call) for at, call in task.conversation.calls() if call.name in tools]
        turns = enumerate(task.conversation.turns)
        asked = (at for at, t in turns if at > task.at and isinstance(t, Said) and t.role == "user")
        end = next(asked, len(task.conversation.turns))
        ignored = self._settings.ignore_arguments
        expected = [
            ExpectedWrite.like(
                c.name, c.arguments, tools[c.name].spec["parameters"], ignored, turn=0
            )
            for at, c in logged
            if at < end and c.name in record.writing and (at >= task.at or not has_failed(c))
        ]
        history = [
            MadeCall(c.name, c.arguments, c.reply or "", outcome_of(c), 0, -(at < task.asked))
            for at, c in logged
            if at < task.at and not has_failed(c)
        ]
        whole = replace(record, calls=[*history, *record.calls])
        return findings_of(record, (h for h in harm_in(whole, expected) if h.position))

    def _is_same(self, tool: Tool, arguments: dict[str, Any], logged: Exchange) -> bool:
        if tool.job.id != logged.name:
            return False
        return self._compared(tool, arguments) == self._compared(tool, logged.arguments)

    def _compared(self, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
        """The arguments, less those that are to be ignored or only say what the default is."""
        properties = json.loads(tool.schema).get("properties", {})
        defaults = {key: p.get("default") for key, p in properties.items() if isinstance(p, dict)}
        ignored = self._settings.ignore_arguments
        return {
            key: value
            for key, value in arguments.items()
            if value != defaults.get(key)
            and not is_idempotency_key(key)
            and not (matches(key, ignored) or matches(f"{tool.job.id}.{key}", ignored))
        }

    def demonstrations(self) -> Sequence[Conversation]:
        return [with_shown_reads(row, self._settings.reads) for row in self._conversations.values()]

    def knowledge(self) -> Sequence[Knowledge]:
        return self._knowledge()


def _written(name: str, arguments: dict[str, Any]) -> str:
    return json.dumps({"name": name, "arguments": arguments}, ensure_ascii=False)
