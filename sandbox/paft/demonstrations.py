"""Turns an operator on scenarios into one on conversations, which the teacher plays again."""

import random
from dataclasses import replace

from sandbox.core.conversation import Conversation
from sandbox.core.scenario import Scenario
from sandbox.core.tool import Spec, Tool, own_tool
from sandbox.core.world import Knowledge
from sandbox.paft import lessons, teacher
from sandbox.paft.recipe import Recipe
from sandbox.protocols import protocol_for

# So many conversations may fail to fit a lesson before the group draws another. Without waiting
# for a fit, the lessons that fit everywhere would crowd out the rest.
_PATIENCE = 32


class GroupPerturbation:
    """One draw of an operator: a list of tools, and a lesson for each conversation of a group."""

    def __init__(
        self, operator: str, recipe: Recipe, first: Conversation, rng: random.Random
    ) -> None:
        self._recipe = _for_tools_of(first, recipe)
        self._rng = rng
        self._first = first
        self._operator = operator
        tools = tuple(_as_tool(spec, first, self._recipe.knowledge) for spec in first.tools)
        self._tool_ids = {tool.name: tool.id for tool in tools}
        self._recorded_specs = {t.job.id: spec for t, spec in zip(tools, first.tools, strict=True)}
        clean = Scenario("", tools, protocol_for(first, recipe.protocol))
        change_tools = lessons.OPERATORS[operator].change_tools
        self._scenario = change_tools(clean, self._needed(first), self._recipe, rng)
        self._mixed = _mixed_operators(operator, recipe)
        self._draw_lesson()

    def __call__(self, conversation: Conversation) -> Conversation | None:
        """The perturbed conversation, or None if the lesson that is due does not fit it."""
        if self._scenario is None or conversation.tagged != self._first.tagged:
            return None
        needed = self._needed(conversation)
        listed = replace(self._scenario, system=self._system_prompt(conversation))
        if conversation is self._first:
            taught = lessons.teach(self._operator, listed, needed, self._recipe, self._rng)
            return self._played(conversation, taught, self._operator)
        taught = self._lesson(listed, needed, self._recipe, self._rng)
        played = self._played(conversation, taught, self._due)
        self._misses += 1
        if played or self._misses == _PATIENCE:
            self._draw_lesson()
        return played

    def _draw_lesson(self) -> None:
        self._due = next(lessons.in_drawn_order(self._mixed, self._rng))
        self._lesson = next(lessons.lessons_of(self._due, self._recipe, self._rng))
        self._misses = 0

    def _needed(self, conversation: Conversation) -> list[str]:
        return [self._tool_ids[call.name] for _, call in conversation.calls()]

    def _system_prompt(self, conversation: Conversation) -> str | None:
        assert self._scenario is not None
        if not conversation.system:
            return conversation.system
        new_names = {tool.id: tool.name for tool in self._scenario.tools}
        renamed = {old: new_names[tool_id] for old, tool_id in self._tool_ids.items()}
        renamed = {old: new for old, new in renamed.items() if old != new}
        return self._scenario.mentions_of(renamed).in_prose(conversation.system)

    def _played(
        self, recorded: Conversation, scenario: Scenario | None, operator: str
    ) -> Conversation | None:
        if scenario is None:
            return None
        needed = self._needed(recorded)
        scenario = lessons.with_further_faults(scenario, needed, self._recipe, self._rng)
        turns = teacher.demonstrate(recorded, self._tool_ids, scenario, self._recipe, self._rng)
        if turns is None:
            return None
        specs = (t.spec_like(self._recorded_specs.get(t.job.id, {})) for t in scenario.tools)
        return replace(
            recorded,
            tools=tuple(specs),
            turns=turns,
            system=scenario.system,
            call_key=scenario.call_key,
            perturbation=operator,
        )


def _mixed_operators(operator: str, recipe: Recipe) -> dict[str, float]:
    """The shares of the operators in a group. One's twin is the others' decoy."""
    mixing = [name for name, each in lessons.OPERATORS.items() if each.mixes]
    if operator not in mixing or not recipe.settings.decoys:
        return {operator: 1.0}
    return {name: recipe.share(name) for name in mixing if name in recipe.settings.operators}


def _as_tool(spec: Spec, conversation: Conversation, knowledge: Knowledge) -> Tool:
    return knowledge.recognise(spec) or own_tool(spec, not conversation.only_reads(spec["name"]))


def _for_tools_of(conversation: Conversation, recipe: Recipe) -> Recipe:
    """Keeps one domain's synonyms out of another's tools."""
    if all(map(recipe.knowledge.recognise, conversation.tools)):
        return recipe
    return replace(recipe, knowledge=Knowledge())
