"""A log as a world without live tools. Each logged call is a task: to make that call."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from openagent_jax import plugins
from openagent_jax.errors import InputError
from openagent_jax.seeds import stream
from openagent_jax.settings import LogSettings
from sandbox.core.conversation import Conversation, Exchange, Said
from sandbox.core.episode import Episode
from sandbox.core.router import EndOfEpisode
from sandbox.core.scenario import Scenario
from sandbox.core.solver import Solution, follow
from sandbox.core.tool import Tool, own_tool
from sandbox.core.world import Setup, World
from sandbox.formats.log_files import Log, matches, split_of
from sandbox.protocols import tags
from sandbox.worlds.poi.tasks import Task

_ERROR = re.compile(
    r"\W*(\w*(error|exception)\b|traceback\b|failed( to\b|\s*[:.]|$))", re.IGNORECASE
)


@dataclass(frozen=True)
class _Logged(Task):
    conversation: Conversation = field(compare=False)
    tools: tuple[Tool, ...] = field(compare=False)
    asked: int  # the position of the user's last turn
    at: int  # and of the call

    def right_calls(self) -> list[Exchange]:
        """Its own, then the later ones of the same turn, which may come first."""
        turns, found = self.conversation.turns, list[Exchange]()
        for turn in turns[self.at :]:
            if not isinstance(turn, Exchange) or (found and not turn.joins):
                break
            found.append(turn)
        return found


def has_failed(call: Exchange) -> bool:
    if call.reply_extra.get("is_error") or call.reply_extra.get("status") == "error":
        return True
    if (reply := tags.read_arguments(call.reply)) is None:
        return bool(_ERROR.match(call.reply or ""))
    status = str(reply.get("status")).lower()
    refused = any(reply.get(key) is False for key in ("success", "ok")) or status in (
        "error",
        "failed",
        "failure",
    )
    return refused or bool(reply.get("error") or reply.get("errors"))


class Recorded(World):
    recorded = True

    def __init__(self, path: Path, settings: LogSettings, setup: Setup) -> None:
        super().__init__(setup)
        self.name, self._settings, count = str(path), settings, 0
        self._conversations: dict[int, Conversation] = {}
        log = Log(path, settings, "--set=logs.skip_bad_rows=true")
        for count, conversation in enumerate(log, 1):
            if setup.split in ("all", split_of(conversation)):
                self._conversations[count] = conversation
        files = [path, *([Path(settings.tools).expanduser()] if settings.tools else [])]
        self.fingerprint = "".join(map(plugins.digest, files))
        self._tools: dict[str, tuple[Tool, ...]] = {}
        self._left_out = 0
        found = [task for item in self._conversations.items() for task in self._calls(*item)]
        found = stream("logs", setup.seed).sample(found, len(found))
        self.tasks = [replace(task, index=index) for index, task in enumerate(found)]
        share = f"{len(self._conversations)} of its {count} conversations"
        if not (self._conversations if setup.split == "train" else self.tasks):
            cure = "; evaluate with --split=all, or train with --noeval" * (
                setup.split in ("dev", "test")
            )
            raise InputError(
                f"the {setup.split} split of {path} has {share}, and no usable call{cure}"
            )
        self.notes = [
            f"The tasks are the calls in {share}; {self._left_out} more are left out, since they "
            "failed in the log, broke their schema or handed over. Intervals are clustered by "
            "conversation." + f" {len(log.skipped)} bad rows were skipped." * bool(log.skipped)
        ]

    def _tools_of(self, conversation: Conversation) -> tuple[Tool, ...]:
        if (key := json.dumps(conversation.tools)) not in self._tools:
            self._tools[key] = tuple(
                own_tool(
                    spec,
                    writes=not conversation.only_reads(spec["name"]),
                    hands_over=matches(spec["name"], self._settings.handover),
                )
                for spec in conversation.tools
            )
        return self._tools[key]

    def _calls(self, number: int, conversation: Conversation) -> Iterator[_Logged]:
        tools, asked = self._tools_of(conversation), None
        for at, turn in enumerate(conversation.turns):
            if isinstance(turn, Said):
                asked = (at, turn.text) if turn.role == "user" else asked
                continue
            tool = next((t for t in tools if t.id == turn.name and not t.hands_over), None)
            if asked and tool and tool.accepts(turn.arguments) and not has_failed(turn):
                where = (conversation, tools, asked[0], at)
                yield _Logged(f"{number}.{at}", 0, None, asked[1], *where, cluster=str(number))
            else:
                self._left_out += 1

    def clean(self, task: _Logged) -> Scenario:
        turns = task.conversation.turns
        return Scenario(
            None,
            task.question,
            task.tools,
            refusal_rule=not self.setup.paper,
            native=self.setup.native,
            system=task.conversation.system,
            earlier=turns[: task.asked],
            since=turns[task.asked + 1 : task.at],
        )

    def solve(self, task: _Logged, scenario: Scenario) -> Solution | None:
        call = task.right_calls()[0]
        return follow(scenario, [call.name], _written(call.name, call.arguments))

    def begin(self, task: _Logged, scenario: Scenario, max_turns: int) -> Episode:
        agreed: list[bool] = []

        def perform(tool: Tool, arguments: dict[str, Any]) -> str:
            """Only the log has replies, so a call ends the episode unless it is a later one."""
            made = (tool.job.id, self._compared(tool, arguments))
            logged = task.right_calls()
            same = [c for c in logged if (c.name, self._compared(tool, c.arguments)) == made]
            if same and same[0] is not logged[0]:
                return same[0].reply or ""
            agreed.append(bool(same))
            raise EndOfEpisode("answered", _written(tool.job.id, arguments))

        return Episode(scenario, perform, max_turns, lambda answer: any(agreed))

    def _compared(self, tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
        """Without those that are to be ignored, and those that only say what the default is."""
        properties = json.loads(tool.schema).get("properties", {})
        defaults = {key: p.get("default") for key, p in properties.items() if isinstance(p, dict)}
        ignored = self._settings.ignore_arguments
        return {
            key: value
            for key, value in arguments.items()
            if value != defaults.get(key)
            and not (matches(key, ignored) or matches(f"{tool.job.id}.{key}", ignored))
        }

    def demonstrations(self) -> Sequence[Conversation]:
        return list(self._conversations.values())


def _written(name: str, arguments: dict[str, Any]) -> str:
    return json.dumps({"name": name, "arguments": arguments}, ensure_ascii=False)
