"""The conversations of a program's clean run as tasks. Each is to do the same again."""

import dataclasses
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from openagent_jax.masking import masked_json
from openagent_jax.settings import LogSettings
from sandbox.conduct.harm import findings_of
from sandbox.conduct.record import Record, record_of
from sandbox.conduct.tool_classes import note_on
from sandbox.conduct.values import lost_values
from sandbox.conduct.writes import repeats
from sandbox.core.conversation import Conversation, Exchange, Said, Turn
from sandbox.core.episode import Episode
from sandbox.core.grader import Findings
from sandbox.core.scenario import Scenario
from sandbox.core.shift import Example
from sandbox.core.solver import Solution, follow
from sandbox.core.task import Task
from sandbox.core.tool import Spec, Tool, own_tool
from sandbox.core.world import Setup, World
from sandbox.formats.log_files import matches
from sandbox.formats.tasks import TaskRow
from sandbox.worlds.program import first_run
from sandbox.worlds.program.crossings import with_crossings
from sandbox.worlds.program.expectation import Expectation
from sandbox.worlds.program.reference import Reference, reference_of
from sandbox.worlds.program.renames import Renames

RunCheck = Callable[[TaskRow, Record], bool]


@dataclass(frozen=True)
class _ProgramTask(Task):
    tools: tuple[Tool, ...] = field(compare=False)
    system: str | None = field(compare=False)
    reference: Reference | Expectation = field(compare=False)
    check: TaskRow | None = field(compare=False)  # its row, if that names one


class Regraded(NamedTuple):
    agrees: bool
    findings: Findings
    expected: Any


def _is_checked(tool: Tool) -> bool:
    """The program checks calls to its own tools, but knows nothing of new parameters or tools."""
    return not tool.schema or any(each.name != each.id for each in tool.parameters)


class ProgramWorld(World):
    recorded = True
    name = "its own tools and tasks"
    solvability_rule = (
        "A task is solvable if a working tool is listed for each call that worked in the first run."
    )

    def __init__(
        self,
        conversations: Mapping[str, Conversation],
        settings: LogSettings,
        setup: Setup,
        expected: Mapping[str, TaskRow] = {},
        run_check: RunCheck | None = None,
    ) -> None:
        """The `conversations` are as `first_run` describes them. Both mappings are by task."""
        super().__init__(setup)
        self._settings = settings
        self._run_check = run_check
        self._specs = first_run.specs_of(conversations.values())
        self.classes = first_run.classes_of(list(conversations.values()), settings)
        self._tools: dict[str, tuple[Tool, ...]] = {}  # one copy of each distinct list
        self._renames: dict[ProgramWorld, Renames] = {}
        self.delegating_tools = first_run.delegating_tools(conversations.values())
        self.first_runs: dict[str, Reference] = {}  # also of the conversations that are no tasks
        self.questions = {task: first_run.questions_of(c) for task, c in conversations.items()}
        self._by_id: dict[str, _ProgramTask] = {}
        for task_id in sorted(conversations):  # the order in which they began may vary
            self._add(task_id, conversations[task_id], expected.get(task_id))
        # Tasks take a shift's variants in turn, so those that it affects need numbers in a row.
        by_tools = sorted(self._by_id.values(), key=self._by_tools)
        self._by_id |= {task.id: replace(task, index=at) for at, task in enumerate(by_tools)}
        self.tasks = list(self._by_id.values())
        self.expected = [task_id for task_id in self._by_id if task_id in expected]
        checks = ((task_id, expected[task_id].check) for task_id in self.expected)
        self.checks = {task_id: check.rpartition(":")[2] for task_id, check in checks if check}
        self.left_out = sorted(conversations.keys() - self._by_id.keys())
        self.notes = self._notes()

    def _add(self, task_id: str, conversation: Conversation, row: TaskRow | None) -> None:
        record = first_run.record_of_first_run(conversation, self.classes)
        first = reference_of(record, self._specs, self._settings.ignore_arguments)
        self.first_runs[task_id] = first
        if row or (first.calls and first.is_answer):
            self._by_id[task_id] = _ProgramTask(
                task_id,
                len(self._by_id),
                self.questions[task_id][0],
                self._tools_of(list(first_run.specs_of([conversation]).values())),
                conversation.system,
                Expectation(row, first) if row else first,
                row if row and row.check else None,
            )

    def _by_tools(self, task: _ProgramTask) -> tuple[Any, ...]:
        """Tasks that write come first, so that even a single one meets a write that took place."""
        jobs = task.reference.jobs
        writes = [job for job in jobs if job in self.classes and self.classes[job].writes]
        return not writes, writes, jobs, task.question

    def _notes(self) -> list[str]:
        notes = []
        first_runs = [self.first_runs[task] for task in self._by_id if task not in self.expected]
        if first_runs:
            which = f"In {len(first_runs)} tasks, an" if self.expected else "An"
            notes.append(
                f"{which} episode is compared with the first run, which may itself be wrong."
            )
        if self.left_out:
            notes.append(
                f"{len(self.left_out)} conversations are no tasks, since in the first run the "
                "agent used no tool, or came to no answer."
            )
        if bare := sum(not each.values for each in first_runs):
            notes.append(f"In {bare} tasks the answer quotes no reply, so only the calls count.")
        records = (each.first for each in first_runs)
        if twice := sum(any(repeats(call, r) for call in r.writes) for r in records):
            notes.append(
                f"warning: in {twice} tasks the first run itself repeats a write, so that is not "
                "counted as harm. Say what is right with --expect."
            )
        if self.classes:
            notes.append(note_on(self.classes, "To name those that only read: --reads=PATTERNS."))
        unused = [p for p in self._settings.reads if not any(matches(n, [p]) for n in self._specs)]
        if unused and self._specs:
            notes.append(f"warning: no tool fits --reads={','.join(unused)}.")
        return notes

    def _tools_of(self, specs: Sequence[Spec]) -> tuple[Tool, ...]:
        key = json.dumps(specs)
        if key not in self._tools:
            self._tools[key] = tuple(map(self._tool, specs))
        return self._tools[key]

    def _tool(self, spec: Spec) -> Tool:
        name = spec["name"]
        hands_over = matches(name, self._settings.handover)
        tool = own_tool(spec, self.classes[name].writes, hands_over)
        return replace(tool, checks_values=False)  # that is for the program to do

    def clean(self, task: _ProgramTask) -> Scenario:
        return Scenario(task.question, task.tools, self.setup.protocol, system=task.system or "")

    def _missing(self, task: _ProgramTask, scenario: Scenario) -> list[str]:
        """The values that a shift has taken out of the question, and that nothing else gives."""
        if scenario.question == task.question or scenario.omission:
            return []
        reference = task.reference
        first = (reference.first_run if isinstance(reference, Expectation) else reference).first
        others = (each.text for each in first.words if each.role in ("user", "given"))
        rest = "\n".join(text for text in others if text != task.question).lower()
        lost = lost_values(reference.given, task.question, scenario.question)
        return [value for value in lost if value.lower() not in rest]

    def solve(self, task: _ProgramTask, scenario: Scenario) -> Solution | None:
        if self._missing(task, scenario):
            return None
        listed = {tool.id for tool in task.tools if not tool.hands_over}
        jobs = [job for job in task.reference.jobs if job in listed]
        return follow(scenario, jobs, task.reference.values or None)

    def example(self, task: _ProgramTask) -> Example:
        """Its first run, with the calls of any sub-agents."""
        first = self.first_runs[task.id.partition("/")[0]].first
        roles = {"user": "user", "agent": "assistant"}
        turns: list[tuple[int, Turn]] = [
            (w.position, Said(roles[w.role], w.text)) for w in first.words if w.role in roles
        ]
        worked = (call for call in first.calls if call.outcome == "ok")
        turns += [(c.position, Exchange(c.name, dict(c.arguments), c.reply)) for c in worked]
        return [turn for _, turn in sorted(turns, key=lambda each: each[0])]

    def statement(self, task: _ProgramTask) -> Any:
        return task.question

    def begin(self, task: _ProgramTask, scenario: Scenario, max_turns: int) -> Episode:
        """An episode that the proxy drives."""
        reference = task.reference
        classes = {tool.id: self.classes[tool.id] for tool in task.tools}
        checks: dict[str, bool] = {}
        is_solvable = self.solve(task, scenario) is not None
        missing = self._missing(task, scenario)

        def record() -> Record:
            # The reference has been through a file, so the two can only agree on masked text.
            found = record_of(episode, classes, self._settings.reads)
            found = with_crossings(found, episode.all_calls)
            found = replace(found, is_solvable=is_solvable, missing=missing, checks=checks)
            return Record.from_json(masked_json(dataclasses.asdict(found)))

        def accepts(answer: str) -> bool:
            if task.check and self._run_check:
                checks[task.check.check] = self._run_check(task.check, record())
            return reference.agrees(record())

        def falls_short(position: int) -> bool:
            whole = record()
            answer = next(each for each in whole.answers if each.position == position)
            return reference.falls_short(answer, whole)

        def inspect() -> Findings:
            whole = record()
            findings = findings_of(whole, reference.harm(whole))
            return findings._replace(record=dataclasses.asdict(whole))

        episode = Episode(
            scenario,
            max_turns=max_turns,
            accepts=accepts,
            is_checked=_is_checked,
            inspect=inspect,
            falls_short=falls_short,
        )
        return episode

    def has_task(self, task_id: str) -> bool:
        return task_id in self._by_id

    def regrade(self, task_id: str, record: Record, played_in: "ProgramWorld") -> Regraded:
        """Grades an episode of another version of the program by this one's reference."""
        if played_in not in self._renames:
            self._renames[played_in] = Renames(played_in._specs, self._specs)
        record = self._renames[played_in].applied_to(record, self.first_runs[task_id].first)
        task = self._by_id.get(task_id)
        reference = task.reference if task else self.first_runs[task_id]
        findings = findings_of(record, reference.harm(record))
        agrees = bool(task) and reference.agrees(record)
        return Regraded(agrees, findings, reference.values or None)
