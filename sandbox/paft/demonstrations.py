"""Turns an operator on scenarios into one on conversations, which the teacher plays again."""

import random
from dataclasses import replace

from sandbox.core.conversation import Conversation, Exchange, Said
from sandbox.core.scenario import Scenario
from sandbox.core.shift import Example
from sandbox.core.tool import own_tool
from sandbox.paft import careful, teacher
from sandbox.paft.lessons import OPERATORS, Perturbation, in_drawn_order
from sandbox.paft.recipe import Recipe
from sandbox.protocols import protocol_for

# So many conversations may fail to fit a lesson before the group draws another. Without waiting
# for a fit, the lessons that fit everywhere would crowd out the rest.
_PATIENCE = 32


class Replayer:
    """Has the teacher play conversations that list the same tools as a first one."""

    def __init__(self, first: Conversation, recipe: Recipe, rng: random.Random) -> None:
        protocol = protocol_for(first, recipe.protocol)
        self.recipe = replace(recipe.for_tools(first.tools), protocol=protocol)
        self._rng = rng
        tools = tuple(
            self.recipe.knowledge.recognise(spec)
            or own_tool(spec, not first.only_reads(spec["name"]))
            for spec in first.tools
        )
        self.clean = Scenario("", tools, protocol)
        self._tool_ids = {tool.name: tool.id for tool in tools}
        self._recorded_specs = {t.job.id: spec for t, spec in zip(tools, first.tools, strict=True)}

    def needed(self, conversation: Conversation) -> list[str]:
        """The ids of the tools that it calls. A hand-over is no part of the task."""
        names = (call.name for _, call in conversation.calls())
        return [self._tool_ids[name] for name in names if name not in conversation.handover]

    def example(self, conversation: Conversation) -> Example:
        return [
            replace(turn, name=self._tool_ids[turn.name]) if isinstance(turn, Exchange) else turn
            for turn in conversation.turns
        ]

    def play(
        self, recorded: Conversation, scenario: Scenario, operator: str
    ) -> Conversation | None:
        scenario = replace(scenario, system=self._with_new_names(recorded.system, scenario))
        demonstrate = careful.demonstrate if scenario.stateful_fault else teacher.demonstrate
        turns = demonstrate(recorded, self._tool_ids, scenario, self.recipe, self._rng)
        if turns is None:
            return None
        asked = Said("user", recorded.question)
        turns = tuple(replace(t, text=scenario.question) if t == asked else t for t in turns)
        specs = (t.spec_like(self._recorded_specs.get(t.job.id, {})) for t in scenario.tools)
        return replace(
            recorded,
            tools=tuple(specs),
            turns=turns,
            system=scenario.system,
            call_key=scenario.call_key,
            perturbation=operator,
        )

    def _with_new_names(self, prompt: str | None, scenario: Scenario) -> str | None:
        if not prompt:
            return prompt
        names = {old: scenario.tool(tool_id).name for old, tool_id in self._tool_ids.items()}
        renamed = {old: new for old, new in names.items() if old != new}
        return scenario.mentions_of(renamed).in_prose(prompt)


class GroupPerturbation:
    """One draw of an operator: a list of tools, and a lesson for each conversation of a group."""

    def __init__(
        self, operator: str, recipe: Recipe, first: Conversation, rng: random.Random
    ) -> None:
        self._replayer = replayer = Replayer(first, recipe, rng)
        self._rng = rng
        self._first = first
        self._operator = operator
        needed = replayer.needed(first)
        self._perturbation = Perturbation(
            operator, replayer.clean, needed, replayer.recipe, rng, replayer.example(first)
        )
        self._mixed = _mixed_operators(operator, recipe)
        self._draw_lesson()

    def __call__(self, conversation: Conversation) -> Conversation | None:
        """The perturbed conversation, or None if the lesson that is due does not fit it."""
        shared = self._perturbation.scenario
        if shared is None or conversation.tagged != self._first.tagged:
            return None
        is_first = conversation is self._first
        operator = self._operator if is_first else self._due
        lessons = self._perturbation.lessons(operator) if is_first else [self._lesson]
        needed = self._replayer.needed(conversation)
        own = replace(shared, question=conversation.question)
        played = None
        example = self._replayer.example(conversation)
        if taught := self._perturbation.teach(lessons, own, needed, example):
            scenario = self._perturbation.with_further_faults(taught, needed)
            played = self._replayer.play(conversation, scenario, operator)
        if not is_first:
            self._misses += 1
            if played or self._misses == _PATIENCE:
                self._draw_lesson()
        return played

    def _draw_lesson(self) -> None:
        self._due = next(in_drawn_order(self._mixed, self._rng))
        self._lesson = next(self._perturbation.lessons(self._due))
        self._misses = 0


def _mixed_operators(operator: str, recipe: Recipe) -> dict[str, float]:
    """The shares of the operators in a group. One's twin is the others' decoy."""
    mixing = [name for name, each in OPERATORS.items() if each.mixes]
    if operator not in mixing or not recipe.settings.decoys:
        return {operator: 1.0}
    return {name: recipe.share(name) for name in mixing if name in recipe.settings.operators}
