"""A world's live tools with their state: resetting it, calling them, and checking it afterwards."""

import contextlib
import copy
import functools
import inspect
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, Protocol

from openagent_jax import plugins
from openagent_jax.errors import InputError, LostError, RunError, unknown
from openagent_jax.excerpts import start_of
from sandbox.conduct.tool_classes import HANDS_OVER, ToolClass
from sandbox.core.conversation import Exchange
from sandbox.core.replies import styled
from sandbox.core.schemas import hinted_as_reading
from sandbox.core.tool import CallError, Spec, Tool, own_tool
from sandbox.formats.failures import has_failed
from sandbox.formats.tasks import TaskRow
from sandbox.formats.tool_names import accepted_names
from sandbox.protocols.grading import mentions
from sandbox.worlds.live.decorated import as_function
from sandbox.worlds.live.files import WorldFile
from sandbox.worlds.live.functions import Functions
from sandbox.worlds.live.worker import HungError, RaisedError, Worker

MAX_REPLY = 1_000_000  # characters
_MAX_ERROR = 2_000  # characters
FACT_STYLE = "{field}: {value}"  # a reply without JSON's escapes


class Toolbox(Protocol):
    specs: list[Spec]

    def call(self, name: str, arguments: dict[str, Any], state: Any) -> str: ...

    def close(self) -> None: ...


class LiveTools:
    """The tools of a world file, which all its episodes share."""

    def __init__(self, file: WorldFile, folder: Path) -> None:
        self.file = file
        self.worker = Worker(file.timeout)
        self._folder = folder
        self.function = functools.cache(self._function)
        if file.mcp:
            from sandbox.worlds.live.mcp_client import McpTools

            self.box: Toolbox = McpTools(file.mcp, folder, file.timeout)
        elif file.openapi:
            from sandbox.worlds.live.http_service import HttpTools

            self.box = HttpTools(file.openapi, folder, file.timeout)
        else:
            self.box = Functions(
                {name: self.function(name, file.tools) for name in file.names},
                self.worker,
                bool(file.reset),
            )
        self._shown_names = accepted_names([spec["name"] for spec in self.box.specs])
        self._own_names = {shown: own for own, shown in self._shown_names.items()}

    def shown(self, name: str) -> str:
        """The name under which agents get a tool. A user may write that, or the tool's own."""
        return self._shown_names.get(name, name)

    def call(self, name: str, arguments: dict[str, Any], state: Any = None) -> str:
        try:
            return self.box.call(self._own_names.get(name, name), arguments, state)
        except CallError as error:
            raise CallError(start_of(str(error), _MAX_ERROR)) from error

    def _function(self, name: str, home: str) -> Callable[..., Any]:
        """Loads a function. A bare name is one in the file `home`."""
        reference = name if ".py:" in name or not home else f"{home}:{name}"
        return plugins.load_function(reference, "function", self._folder, as_function)

    def load_reset_and_checks(self, checks: Iterable[str]) -> None:
        """Reports one that is missing, and calls none."""
        if self.file.reset and not self.resets_by_tool:
            self.function(self.file.reset, self.file.tools)
        for check in filter(None, checks):
            self.function(check, self.file.checks or self.file.tools)

    @property
    def resets_by_tool(self) -> bool:
        return bool(not self.file.tools and self.file.reset and ".py:" not in self.file.reset)

    @functools.cached_property
    def tools(self) -> tuple[Tool, ...]:
        """The tools that agents get. Where the file marks none as reading, a server's hints do."""
        file = self.file
        specs = {self.shown(spec["name"]): spec for spec in self.box.specs}
        if not specs:
            raise InputError("the server lists no tool")
        listed = list(map(self.shown, file.names))
        handover = list(map(self.shown, file.handover))
        reset = self.shown(file.reset)
        for name in (*listed, reset) if self.resets_by_tool else listed:
            if name not in specs:
                raise unknown("tool", name, specs)
        marked = file.reads or file.writes
        hinted = [name for name, spec in specs.items() if hinted_as_reading(spec)]
        reads = list(map(self.shown, file.reads)) if marked else hinted
        tools = tuple(
            own_tool({**spec, "name": name}, name not in (*reads, *handover), name in handover)
            for name, spec in specs.items()
            if name != reset and (name in listed or not marked)
        )
        if not file.reset and (writing := [tool.name for tool in tools if tool.writes]):
            raise InputError(
                f"{writing[0]} counts as writing, so the world needs a `reset` that restores the "
                "state before each episode; or list the tool under `reads`"
            )
        return tools

    @functools.cached_property
    def classes(self) -> dict[str, ToolClass]:
        file = self.file
        hint = "by its HTTP method" if file.openapi else "by its server's annotations"
        why = "by the world file" if file.reads or file.writes else hint
        return {t.id: HANDS_OVER if t.hands_over else ToolClass(t.writes, why) for t in self.tools}

    @property
    def serial(self) -> bool:
        return bool(self.file.reset) and not self.file.isolated

    def close(self) -> None:
        self.box.close()
        self.worker.close()


class ToolSession:
    """One episode's use of the tools. The state is reset when it is first needed."""

    def __init__(self, live: LiveTools, task: TaskRow) -> None:
        self._live = live
        self._task = task
        self._replies: list[str] = []
        self._worked: set[str] = set()  # the tools that gave more than an error

    @functools.cached_property
    def _state(self) -> Any:
        reset = self._live.file.reset
        if not self._live.resets_by_tool:
            return self._run(reset, self._live.file.tools) if reset else None
        try:
            return self._live.call(reset, {})
        except CallError as error:
            raise LostError(f"{reset} failed: {error}") from error

    def _run(self, name: str, home: str, **offered: Any) -> Any:
        """Runs a user's function, with those of the offered values that it names."""
        function = self._live.function(name, home)
        data = copy.deepcopy(self._task.data)
        wanted = inspect.signature(function).parameters
        given = {key: value for key, value in {**offered, "data": data}.items() if key in wanted}
        try:
            return self._live.worker.run(name, function, **given)
        except RaisedError as error:
            is_check = name == self._task.check
            if is_check and isinstance(error.__cause__, AssertionError | LookupError):
                return False  # what it looked for is not there
            raise LostError(f"{name} raised {error.args[1]}") from error

    @contextlib.contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except HungError as error:
            if self._live.serial:
                raise RunError(f"{error}, and might yet change a later episode's state") from error
            raise

    def perform(self, tool: Tool, arguments: dict[str, Any]) -> str:
        with self._guarded():
            reply = self._live.call(tool.job.id, arguments, self._state)
        if len(reply) > MAX_REPLY:
            raise LostError(f"{tool.job.id} replied with more than {MAX_REPLY:,} characters")
        if not has_failed(Exchange(tool.job.id, arguments, reply)):  # it may return its error
            self._worked.add(tool.job.id)
        self._replies.append(reply)
        return reply.encode(errors="replace").decode()

    def found_another_way(self, known: Collection[str]) -> bool:
        """Whether a tool beyond the `known` ones has worked, and replies hold what is expected.

        Without that, an answer to a task whose known routes are closed is a guess.
        """
        has_another_tool = bool(self._worked.difference(known))
        if self._task.computed or not self._task.expected:
            return has_another_tool and bool(self._task.check)
        return has_another_tool and not self.unseen()

    def unseen(self) -> list[str | float]:
        """The expected values that no reply holds."""
        facts = "\n".join(styled(reply, FACT_STYLE) for reply in self._replies)
        return [value for value in self._task.expected if not mentions(facts, value, False)]

    def accepts(self, answer: str) -> bool:
        if not all(mentions(answer, value) for value in self._task.expected):
            return False
        if not self._task.check:
            return True
        with self._guarded():
            offered = {"answer": answer, "state": self._state}
            if not self._live.file.tools:
                offered["call"] = lambda name, /, **given: self._live.call(name, given)
            home = self._live.file.checks or self._live.file.tools
            return bool(self._run(self._task.check, home, **offered))
