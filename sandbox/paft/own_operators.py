"""Users' own operators: functions on rows of OpenAI's chat format."""

import copy
import random
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from openagent_jax import plugins
from openagent_jax.errors import InputError
from sandbox.core.conversation import Conversation
from sandbox.core.scenario import Scenario
from sandbox.core.task import Task
from sandbox.core.world import World
from sandbox.formats.chat_rows import read_conversation, write_conversation
from sandbox.paft.carrying import carried_over
from sandbox.paft.groups import Operator, Perturbation
from sandbox.shifts import own_shifts


def on_conversations(reference: str) -> Operator:
    function = plugins.load_callback(reference, "operator", "row", "rng")

    def operator(first: Conversation, rng: random.Random) -> Perturbation:
        return lambda conversation: _apply(reference, function, conversation, rng)

    return operator


def on_scenario(reference: str, world: World, task: Task, rng: random.Random) -> Scenario | None:
    """Changes a task's scenario for GRPO, by a function on scenarios or by one on rows.

    Nothing says which kind it is, so it gets the task's demonstration if it fails on the scenario.
    """
    function = plugins.load_callback(reference, "operator", "row", "rng")
    scenario = world.clean(task)
    try:
        return own_shifts.apply(reference, function, scenario, rng)
    except InputError as as_shift:
        before = world.demonstrations()[task.index]
        try:
            after = _apply(reference, function, before, rng)
        except InputError as as_operator:
            raise InputError(f"{as_operator}; and on a scenario, {as_shift}") from as_operator
    return carried_over(before, after, scenario) if after else None


def _apply(
    reference: str, function: Callable[..., Any], old: Conversation, rng: random.Random
) -> Conversation | None:
    given = write_conversation(old)
    try:
        row = function(copy.deepcopy(given), rng)
        if row is None:
            return None
        new = read_conversation(row)
    except (Exception, SystemExit) as error:
        raise InputError(f"the operator {reference} failed: {plugins.cause(error)}") from error
    # The paper's prompt is written anew for each protocol, unless the operator has changed it.
    had_papers_prompt = old.system is None and not old.tagged
    if had_papers_prompt and new.system == given["messages"][0]["content"]:
        new = replace(new, system=None)
    return replace(new, perturbation=None)
