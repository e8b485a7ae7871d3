"""What requests to a model cost: the estimate before an evaluation, and the budget during it."""

import json
import threading
from collections.abc import Iterable
from dataclasses import dataclass

from openagent_jax.settings import EndpointSettings
from sandbox.core.replies import opening
from sandbox.shifts.cases import Case

_MILLION = 1_000_000
_CHARACTERS_A_TOKEN = 4
# Assumed where no episode has been played yet:
_TOKENS_A_TURN = 60
_TOKENS_A_REPLY = 100


@dataclass(frozen=True)
class Usage:
    requests: float = 0
    read: float = 0  # tokens
    written: float = 0

    def __add__(self, other: "Usage") -> "Usage":
        requests = self.requests + other.requests
        return Usage(requests, self.read + other.read, self.written + other.written)

    def times(self, factor: float) -> "Usage":
        return Usage(self.requests * factor, self.read * factor, self.written * factor)

    def cost(self, settings: EndpointSettings) -> float:
        return (self.read * settings.input_price + self.written * settings.output_price) / _MILLION

    def in_words(self, settings: EndpointSettings) -> str:
        requests, read, written = (f"{float(f'{n:.2g}'):,.0f}" for n in vars(self).values())
        amount = f"about {requests} requests, {read} tokens read and {written} written"
        if settings.input_price or settings.output_price:
            cost = self.cost(settings)
            return f"{amount}, which cost about {cost:{',.2f' if cost >= 0.1 else '.2g'}}"
        return f"{amount}. For the cost, set endpoint.input_price and .output_price"


def total(usages: Iterable[Usage]) -> Usage:
    return sum(usages, Usage())


def tokens_in(content: object) -> float:
    return len(json.dumps(content, ensure_ascii=False)) / _CHARACTERS_A_TOKEN


def of_conversation(prompt_tokens: float, requests: int) -> Usage:
    """A conversation's usage. Each request repeats the prompt, and all turns and replies so far."""
    earlier_turns = requests * (requests - 1) / 2
    read = requests * prompt_tokens + earlier_turns * (_TOKENS_A_TURN + _TOKENS_A_REPLY)
    return Usage(requests, read, requests * _TOKENS_A_TURN)


def of_case(case: Case, ends_on_a_call: bool) -> Usage:
    """The usage of an agent that makes one call a turn, and meets each fault once."""
    scenario = case.scenario
    calls = len(case.solution.plan if case.solution else case.clean_plan)
    if case.affected:
        calls += len(scenario.faults) + bool(scenario.stateful_fault)
    answers = 0 if ends_on_a_call else 1 + len(scenario.follow_ups)
    return of_conversation(tokens_in([opening(scenario), scenario.offered]), calls + answers)


def of_deciding_turn(case: Case) -> Usage:
    """One request, which follows a call and its fault if there is one."""
    scenario = case.scenario
    given = len(scenario.faults) * (_TOKENS_A_TURN + _TOKENS_A_REPLY)
    return of_conversation(tokens_in([opening(scenario), scenario.offered]) + given, 1)


class Budget:
    """Adds up what a server counts, from any thread. It starts afresh with each command."""

    def __init__(self, settings: EndpointSettings, section: str) -> None:
        self.spent = Usage()
        self._settings = settings
        self._section = section
        self._uncounted = ""  # why some tokens are not in what is spent, if some are not
        self._lock = threading.Lock()

    @property
    def has_limit(self) -> bool:
        return bool(self._settings.token_budget or self._settings.budget)

    def spend(self, read: int, written: int) -> None:
        with self._lock:
            self.spent += Usage(1, read, written)
        if not read + written:
            self.miss("the server counts no tokens")

    def miss(self, cause: str) -> None:
        """Notes that tokens may have been spent which nobody has counted."""
        self._uncounted = cause

    def why_stop(self) -> str | None:
        """Why no further request may be made, if none may."""
        settings = self._settings
        tokens = self.spent.read + self.spent.written
        cost = self.spent.cost(settings)
        if self.has_limit and self._uncounted:
            name = "token_budget" if settings.token_budget else "budget"
            return f"{self._uncounted}, so {self._section}.{name} cannot be kept"
        if 0 < settings.token_budget <= tokens:
            return f"{tokens:,} tokens are spent, which uses up {self._section}.token_budget"
        if 0 < settings.budget <= cost:
            return f"requests have cost {cost:.4g}, which uses up {self._section}.budget"
        return None
