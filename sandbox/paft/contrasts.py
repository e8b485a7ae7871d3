"""Contrast sets: conversations under one list of tools, each with several replies to one call.

Some questions meet an error that lasts. Half of the failed tools have a twin in the list, and both
halves get the same errors and the same kinds of lookalike, so only the descriptions tell whether to
go on. Such a question's other branches differ in the reply alone. The other questions stay clean,
which costs little under a prompt that is there already. Training computes shared parts once.
"""

import itertools
import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from sandbox.core.conversation import Conversation, Exchange, Turn, is_assistants
from sandbox.core.fault import Fault
from sandbox.core.scenario import Scenario
from sandbox.core.tool import Tool
from sandbox.paft import relatives, tool_lists
from sandbox.paft.demonstrations import Replayer
from sandbox.paft.lessons import in_drawn_order
from sandbox.paft.natural import errors
from sandbox.paft.recipe import Recipe
from sandbox.shifts import wordings

CONTRASTS = "contrasts"
# The replies beside the lasting error, and how often each is drawn.
_OTHER_REPLIES = {
    "passing": 7,
    "redirection": 10,
    "no_record": 2,
    "false_lead": 1,
    "none": 2,
    "empty": 1,
}
_TWIN_FAILS_TOO = 0.2  # how often a question with a twin has such a branch
_SAYS_NOTHING = 0.35  # of the errors that may pass, the share that does not say so


def questions_in(size: int) -> int:
    """Of a set with so many rows."""
    return _failing_in(size) + 2 * size // 5


def _failing_in(size: int) -> int:
    return max(1, size // 4)


def contrast_set(
    conversations: Sequence[Conversation],
    size: int,
    recipe: Recipe,
    rng: random.Random,
    trains_all: bool = False,
) -> list[Conversation]:
    """Up to `size` branches of conversations that list the same tools.

    Unless it `trains_all`, an ending that several branches have is trained in only one.
    """
    replayer = Replayer(conversations[0], recipe, rng)
    recipe = replayer.recipe
    targets = _targets([replayer.needed(row) for row in conversations], size, rng)
    failing = list(dict.fromkeys(filter(None, targets)))
    scenario = relatives.with_relatives(replayer.clean, failing, recipe, rng)
    if failing and rng.random() < recipe.settings.srp_on_top:
        scenario = tool_lists.rewritten(scenario, recipe.context(failing[0], rng), recipe.settings)

    # Tools that are next to each other among the failing ones differ in having a twin.
    errors_by_tool: dict[str, Fault] = {}
    for at in range(0, len(failing), 2):
        pair = [scenario.tool(tool_id) for tool_id in failing[at : at + 2]]
        errors_by_tool |= dict.fromkeys(failing[at : at + 2], _lasting_error(pair, recipe, rng))
    room = size - targets.count("")
    counts = itertools.cycle(_shared_out(room, len(targets) - targets.count("")))
    rows: list[Conversation] = []
    for conversation, target in zip(conversations, targets, strict=True):
        faults: list[Fault | None] = [None]
        if target:
            tool = scenario.tool(target)
            first = errors_by_tool.pop(target, None) or _lasting_error([tool], recipe, rng)
            others = _other_faults(tool, scenario, next(counts) - 1, recipe, rng)
            faults = [replace(first, tools=(target,)), *others]
        own = replace(scenario, question=conversation.question)
        changed = [own.with_fault(fault) if fault else own for fault in faults]
        twin = scenario.stand_in(target) if len(changed) > 2 else None
        if twin and rng.random() < _TWIN_FAILS_TOO:
            second = replace(_lasting_error([twin], recipe, rng), tools=(twin.id,))
            changed[-1] = changed[0].with_fault(second)
        played = (replayer.play(conversation, each, CONTRASTS) for each in changed)
        branches = list(filter(None, played))
        if not (branches or trains_all):  # a record that ends on the call has no reply to vary
            branches = list(filter(None, [replayer.play(conversation, own, CONTRASTS)]))
        rows += branches if trains_all else _ending_once(branches, rng)
    return rows[:size]


def _targets(needed: Sequence[Sequence[str]], size: int, rng: random.Random) -> list[str]:
    """For each conversation the tool that will fail, if possible no other's; "" if it is clean."""
    targets = [""] * len(needed)
    for may_repeat in (False, True):
        for at, tool_ids in enumerate(needed):
            options = [tool_id for tool_id in tool_ids if may_repeat or tool_id not in targets]
            is_due = len(targets) - targets.count("") < _failing_in(size)
            if options and is_due and not targets[at]:
                targets[at] = rng.choice(options)
    return targets


def _shared_out(total: int, parts: int) -> list[int]:
    return [max(1, (total + at) // parts) for at in reversed(range(parts))]


def _lasting_error(tools: Sequence[Tool], recipe: Recipe, rng: random.Random) -> Fault:
    """One that sounds passing, or says nothing, is known to last only after a second call."""
    writes = any(tool.writes for tool in tools)
    if rng.random() < recipe.settings.misleading:
        reply = _passing_error(errors.was_turned_away if writes else bool, rng)
        return Fault((), reply, plain_after=2)
    reply = errors.drawn_until(
        lambda error: not (writes and errors.is_cut_off(error)),
        lambda: recipe.lexicon.error(rng.choice((wordings.UNAVAILABLE, wordings.FATAL)), rng),
    )
    return Fault((), reply)


def _passing_error(fits: Callable[[str], bool], rng: random.Random) -> str:
    def draw() -> str:
        says_nothing = rng.random() < _SAYS_NOTHING
        return errors.error_reply("unclear" if says_nothing else "passing", rng)

    return errors.drawn_until(fits, draw)


def _other_faults(
    tool: Tool, scenario: Scenario, count: int, recipe: Recipe, rng: random.Random
) -> list[Fault | None]:
    """Up to `count` other things that the tool may reply. None stands for its true reply."""
    shares = dict(_OTHER_REPLIES)
    if not scenario.stand_in(tool.id):
        shares.update(redirection=0, empty=0)
    if tool.writes:  # after an empty reply it may have gone through
        shares.update(empty=0)
    kinds = itertools.islice(in_drawn_order(shares, rng), count)
    return [_fault(kind, tool, scenario, recipe, rng) for kind in kinds]


def _fault(
    kind: str, tool: Tool, scenario: Scenario, recipe: Recipe, rng: random.Random
) -> Fault | None:
    lexicon = recipe.lexicon
    tools = (tool.id,)
    if kind == "passing":
        reply = _passing_error(errors.is_cut_off if tool.writes else bool, rng)
        return Fault(tools, reply, times=1)
    if kind == "redirection":
        return Fault(tools, lexicon.error(wordings.REDIRECTIONS, rng))
    if kind == "no_record":
        return Fault(tools, rng.choice(errors.NO_SUCH_RECORD))
    if kind == "false_lead":
        name = lexicon.made_up_name(tool, scenario.names, rng)
        reply = lexicon.error(wordings.REDIRECTIONS, rng).replace("{other}", name)
        return Fault(tools, reply, unlisted=name)
    return Fault(tools, lexicon.choose(wordings.EMPTY, rng)) if kind == "empty" else None


def _ending_once(branches: Sequence[Conversation], rng: random.Random) -> list[Conversation]:
    endings = [branch.turns[-1] for branch in branches]
    rows = []
    kept = rng.sample(range(len(branches)), len(branches))
    for at, branch in enumerate(branches):
        first = next(other for other in kept if endings[other] == endings[at])
        rows.append(branch if at == first else _trained_until_decided(branch))
    return rows


def _trained_until_decided(branch: Conversation) -> Conversation:
    """Takes the weight off the turns after the last one that decides something."""
    deciding = [at for at, turn in enumerate(branch.turns) if turn.deciding]
    if not deciding:
        return branch
    rest = map(_without_weight, branch.turns[deciding[-1] + 1 :])
    return replace(branch, turns=(*branch.turns[: deciding[-1] + 1], *rest))


def _without_weight(turn: Turn) -> Turn:
    opens_a_message = is_assistants(turn) and not (isinstance(turn, Exchange) and turn.joins)
    return replace(turn, extra={**turn.extra, "weight": 0}) if opens_a_message else turn
