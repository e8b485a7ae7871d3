"""Users' own operators: functions on rows of OpenAI's chat format."""

import copy
import inspect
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
from sandbox.paft.groups import Change, DrawChange
from sandbox.shifts import own_shifts


def on_conversations(reference: str) -> DrawChange:
    function = plugins.load_callback(reference, "operator", "row", "rng")

    def operator(first: Conversation, rng: random.Random) -> Change:
        return lambda conversation: _apply(reference, function, conversation, rng)

    return operator


def on_scenario(reference: str, world: World, task: Task, rng: random.Random) -> Scenario | None:
    """Changes a task's scenario for GRPO, by a user's shift or by an operator on rows.

    The name of its first parameter tells which it is: a shift's is `scenario`.
    """
    function = plugins.load_callback(reference, "operator", "row", "rng")
    signature = inspect.signature(plugins.load_function(reference, "operator"))
    scenario = world.clean(task)
    if next(iter(signature.parameters)) == "scenario":
        return own_shifts.apply(reference, function, scenario, rng)
    before = world.demonstrations()[task.index]
    after = _apply(reference, function, before, rng)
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
