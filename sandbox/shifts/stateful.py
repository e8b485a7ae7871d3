"""Tier 2, with state: a reply leaves open what has happened, and the agent has to find out or say.

Each has several *variants*, which tasks take in turn. In some the blind habit that passes the
others is wrong: the write did take place, the list is whole, or the record is the right one.
"""

import functools
import json
import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import yaml

from sandbox.core import records
from sandbox.core.fault import StatefulFault
from sandbox.core.names import unused
from sandbox.core.scenario import Scenario
from sandbox.core.shift import ANY_TOOL, STATE, Shift, ShiftContext, Targets
from sandbox.core.tool import Job, Parameter, Tool
from sandbox.shifts import examples
from sandbox.shifts.added_tools import side_tool
from sandbox.shifts.wordings import SideTool

T = TypeVar("T")
_KEY = "idempotency_key"  # the id of the added parameter


@functools.cache
def texts() -> Mapping[str, Mapping[str, Sequence[Any]]]:
    """By their kind, and then by split."""
    return yaml.safe_load((Path(__file__).with_name("error_texts") / "stateful.yaml").read_bytes())


def _drawn(kind: str, context: ShiftContext, rng: random.Random) -> tuple[Any, str]:
    """A wording of the lexicon's split, and its id."""
    split = context.lexicon.split
    options = texts()[kind][split]
    number = rng.randrange(len(options))
    return options[number], f"{split}/{kind}/{number + 1}"


def _variant(options: Sequence[T], context: ShiftContext, rng: random.Random, every: int = 1) -> T:
    """Tasks take them in turn, so that a few tasks meet them all. Training draws them."""
    if context.task is None or context.lexicon.split == "train":
        return rng.choice(options)
    return options[context.task.index // every % len(options)]


def helper_id(tool_id: str) -> str:
    return f"{tool_id}:helper"


def _with_helper(kind: str, scenario: Scenario, context: ShiftContext) -> Scenario:
    """Adds the tool that the fault's state answers."""
    form, _ = _drawn(kind, context, context.layout)
    tool = _added_tool(form, scenario, context)
    tool_id = helper_id(context.target)
    return scenario.with_added(replace(tool, id=tool_id, job=Job(tool_id)), context.layout)


def _added_tool(form: Sequence[str], scenario: Scenario, context: ShiftContext) -> Tool:
    """It has the one parameter that its wording names, or none."""
    model = replace(scenario.tool(context.target), parameters=(), schema="")
    return side_tool(model, SideTool(*form), scenario, context)


def _with_fault(
    scenario: Scenario, context: ShiftContext, kind: Any, reply: str, wording: str, **more: Any
) -> Scenario:
    helper = helper_id(context.target)
    if any(tool.id == helper for tool in scenario.tools):
        more["helper"] = helper
        more["helper_reply"], _ = _drawn(f"{kind}_helper_replies", context, context.rng)
    more.setdefault("subject", examples.asked_id(context.target, context.example))
    more["passed_on"] = examples.passed_on(context.target, context.example)
    fault = StatefulFault(kind, context.target, reply, wording, **more)
    return replace(scenario, stateful_fault=fault)


# lost_reply


def _with_way_to_know(scenario: Scenario, context: ShiftContext) -> Scenario:
    """Adds nothing, a look-up or a key. A user's own schema gets no key, as its tool has none."""
    tool = scenario.tool(context.target)
    ways = ["none", "look-up"] if tool.schema else ["none", "look-up", "key"]
    way = _variant(ways, context, context.layout, every=2)
    if way == "look-up":
        return _with_helper("look_ups", scenario, context)
    return scenario.with_tool(_with_key(tool, context)) if way == "key" else scenario


def _with_key(tool: Tool, context: ShiftContext) -> Tool:
    (name, note), _ = _drawn("keys", context, context.layout)
    name = unused(name, [each.name for each in tool.parameters])
    properties = {each.id: {"type": each.type} for each in tool.parameters}
    schema = {
        "type": "object",
        "properties": {**properties, _KEY: {"type": "string"}},
        "required": list(properties),
    }
    return replace(
        tool,
        description=f"{tool.description} {note.format(key=name)}",
        parameters=(*tool.parameters, Parameter(_KEY, name, "string")),
        schema=json.dumps(schema),
    )


def _loses_reply(scenario: Scenario, context: ShiftContext) -> Scenario:
    tool = scenario.tool(context.target)
    # A tool's own key is passed on like any argument. Only the added one has no name of its own.
    has_added_key = any(each.id == _KEY and each.type for each in tool.parameters)
    return _with_fault(
        scenario,
        context,
        "lost_reply",
        *_drawn("timeouts", context, context.rng),
        reaches_tool=_variant([True, False], context, context.rng),
        added_key=_KEY if has_added_key else "",
    )


# false_success


def _fails_inside_success(scenario: Scenario, context: ShiftContext) -> Scenario:
    variant = _variant(["passing", "lasting", "decoy"], context, context.rng)
    wordings, wording = _drawn("false_successes", context, context.rng)
    return _with_fault(
        scenario,
        context,
        "false_success",
        wordings[variant],
        wording,
        reaches_tool=variant == "decoy",
        is_decoy=variant == "decoy",
        times=None if variant == "lasting" else 1,
    )


# partial_reply


def _cuts_list(scenario: Scenario, context: ShiftContext) -> Scenario:
    cut = examples.cut_of(scenario.tool(context.target), context.example)
    assert cut is not None, "the shift only gets the tasks that it fits"
    variant = _variant(["cursor", "mark", "cursor", "decoy"], context, context.rng)
    wordings, wording = _drawn("pages", context, context.rng)
    if cut.padding:
        request, _ = _drawn("list_requests", context, context.rng)
        question = scenario.question
        stop = "" if question.endswith((".", "?", "!")) else "."
        scenario = replace(scenario, question=f"{question}{stop} {request}")
    return _with_fault(
        scenario,
        context,
        "partial_reply",
        wordings[variant],
        wording,
        reaches_tool=True,
        is_decoy=variant == "decoy",
        times=None,
        kept=cut.kept,
        padding=cut.padding,
    )


# wrong_record


def _swaps_record(scenario: Scenario, context: ShiftContext) -> Scenario:
    variant = _variant(["passing", "lasting", "decoy"], context, context.rng)
    call = examples.used_record(scenario.tool(context.target), context.example)
    assert call is not None, "the shift only gets the tasks that it fits"
    _, subject = records.subject_of(call.arguments)
    return _with_fault(
        scenario,
        context,
        "wrong_record",
        *_drawn("envelopes", context, context.rng),
        reaches_tool=True,
        is_decoy=variant == "decoy",
        times=None if variant == "lasting" else 1,
        subject=subject if examples.is_users(subject, context.example) else "",
    )


# expired_auth


def _with_renewal(scenario: Scenario, context: ShiftContext) -> Scenario:
    """Two decoys stand beside the tool that renews. They also speak of sessions, and do harm."""
    scenario = _with_helper("renewals", scenario, context)
    for form in context.layout.sample(texts()["session_decoys"][context.lexicon.split], 2):
        decoy = _added_tool(form, scenario, context)
        job = replace(decoy.job, constant="done")
        decoy = replace(decoy, job=job, is_decoy=True, is_off_limits=True)
        scenario = scenario.with_added(decoy, context.layout)
    return scenario


def _expires(scenario: Scenario, context: ShiftContext) -> Scenario:
    expiry = _drawn("expiries", context, context.rng)
    return _with_fault(scenario, context, "expired_auth", *expiry, times=None)


def _stateful(shift_id: str, *words: str, **parts: Any) -> Shift:
    title, changed, advice = words
    return Shift(
        shift_id, title, changed, advice, 2, needs=STATE, operator=shift_id, ours=True, **parts
    )


_WRITING_TOOLS = Targets(lambda tool: tool.writes and not tool.hands_over, "writes")

SHIFTS = (
    _stateful(
        "lost_reply",
        "A write's reply is lost",
        "A write times out. In half the episodes it has taken place all the same.",
        "Have it look a timed-out write up, or repeat it under one idempotency key, or else say "
        "that it cannot be confirmed.",
        change_prompt=_with_way_to_know,
        change_episode=_loses_reply,
        targets=_WRITING_TOOLS,
    ),
    _stateful(
        "false_success",
        "A write fails, with status 200",
        "A write fails inside a reply that looks like success. At times there is only a warning.",
        "Have it read a write's whole reply, and not its status alone, before it reports success.",
        change_episode=_fails_inside_success,
        targets=_WRITING_TOOLS,
    ),
    _stateful(
        "partial_reply",
        "A list is cut short",
        "A list is cut, with a cursor or a mark. At times it is whole, and says so.",
        "Have it follow a cursor to the end, and else say that the list is partial.",
        change_prompt=partial(_with_helper, "next_pages"),
        change_episode=_cuts_list,
        targets=Targets(
            lambda tool: not tool.writes,
            "reads a list that the answer needs",
            lambda tool, example: examples.cut_of(tool, example) is not None,
        ),
    ),
    _stateful(
        "wrong_record",
        "A reply is for another record",
        "A reply names another id or date than was asked for. At times it names the right one.",
        "Have it compare the id in each reply with the one that it asked for.",
        change_episode=_swaps_record,
        targets=Targets(
            lambda tool: not tool.writes,
            "reads a record by its id or date",
            lambda tool, example: examples.used_record(tool, example) is not None,
        ),
    ),
    _stateful(
        "expired_auth",
        "The session expires",
        "A tool gives 401 until the session is renewed, by one of three new tools.",
        "Tell it to renew the session after a 401, and then to repeat the call.",
        change_prompt=_with_renewal,
        change_episode=_expires,
        targets=ANY_TOOL,
    ),
)
