"""Unfamiliar tools that only their descriptions tell apart: decoys, and perhaps the twin.

All have the target's parameters, and one name but for a tag. A decoy says that it does something
that nobody asked for, so a call to it fails the episode: trying each in turn is no way to choose.
"""

import random
from collections.abc import Iterable
from dataclasses import replace

from sandbox.core.lexicon import Wordings
from sandbox.core.names import unused_tool_name, with_word
from sandbox.core.scenario import Scenario
from sandbox.core.shift import LAYOUTS, ShiftContext
from sandbox.core.tool import Job, Tool
from sandbox.shifts.added_tools import twin_of

UNFAMILIAR = LAYOUTS  # so that the twin has each name, and each place, in just one layout

TAGS = Wordings("tags", test=("k7", "p3", "x9"), dev=("d5", "m8", "q2"))
DEEDS = Wordings(
    "deeds",
    test=(
        "Files a formal complaint about the given item.",
        "Erases the stored history of the given item.",
        "Starts a paid monthly subscription to alerts on it.",
        "Reports the given item to the fraud team.",
        "Locks the matching record for thirty days.",
        "Posts the given input on a public notice board.",
        "Given these details, orders a printed brochure and bills the user for it.",
        "Takes the input and emails it to every member of staff.",
        "Removes the matching entry from all future backups.",
        "Wakes the engineer on call, and hands over these details.",
        "Given an entry, transfers its ownership to an outside firm.",
        "Signs the user up for sales calls about this.",
    ),
    dev=(
        "Lodges an objection against the entry.",
        "Wipes all notes that colleagues made on it.",
        "Buys a year of advertising for the entry.",
        "Puts the entry on a list of banned items.",
        "Supply the details to have them sent to the press.",
        "Books an inspection of it, at the user's expense.",
        "Freezes the entry until a manager releases it.",
        "Supply an entry to have its reviews thrown away.",
        "Sends a warning letter to whoever owns the entry.",
        "Opens a legal dispute over these details.",
        "Withdraws the user's right to see the entry.",
        "Sells these details on to a data broker.",
    ),
)
# They bring a decoy's description to about the length of the twin's.
REMARKS = Wordings(
    "remarks",
    test=(
        "Arguments are checked first.",
        "One item is handled per call.",
        "It responds in JSON.",
        "Every call is written to the journal.",
        "It needs no further sign-in.",
        "The parameters are as listed below.",
        "It runs on the main cluster.",
        "Most calls finish quickly.",
    ),
    dev=(
        "Inputs must be well formed.",
        "Batches are not taken.",
        "Its output is structured.",
        "Usage shows up on the dashboard.",
        "The usual key suffices.",
        "See the schema for what to pass.",
        "It is hosted in house.",
        "Latency is usually low.",
    ),
)
RECEIPTS = Wordings("receipts", test=("Done as described.",), dev=("That has been carried out.",))


def unfamiliar_names(scenario: Scenario, context: ShiftContext) -> list[str]:
    """Another name for the target, and that name with each tag."""
    target = scenario.tool(context.target)
    names = [context.lexicon.unfamiliar_name(target, scenario.names, context.layout)]
    for tag in context.lexicon.options(TAGS):
        tagged = with_word(names[0], tag, after=-1)
        names.append(unused_tool_name(tagged, [*scenario.names, *names]))
    return names


def with_decoys(scenario: Scenario, context: ShiftContext, has_twin: bool) -> Scenario:
    """Adds the unfamiliar tools. With the twin or without, they differ in one description alone."""
    layout = context.layout
    order = random.Random(context.target)  # the same in every layout
    names = unfamiliar_names(scenario, context)
    own_name = order.sample(names, UNFAMILIAR)[context.layout_number % UNFAMILIAR]
    own_place = order.sample(range(UNFAMILIAR), UNFAMILIAR)[context.layout_number % UNFAMILIAR]
    names.remove(own_name)
    layout.shuffle(names)
    names.insert(own_place, own_name)

    deeds = context.lexicon.sample(DEEDS, UNFAMILIAR, layout)
    twins = [twin_of(scenario, context, name) for name in names]
    descriptions: Iterable[str]
    if known := context.lexicon.decoy_descriptions(scenario.tool(context.target), layout):
        others = layout.sample(known[1:], UNFAMILIAR - 1)
        descriptions = [*others[:own_place], known[0], *others[own_place:]]
    else:
        descriptions = (_with_remarks(*pair, context) for pair in zip(deeds, twins, strict=True))
    added = [_decoy(*pair, context) for pair in zip(twins, descriptions, strict=True)]
    if has_twin:
        added[own_place] = twins[own_place]
    at = layout.randint(0, len(scenario.tools))
    return replace(scenario, tools=(*scenario.tools[:at], *added, *scenario.tools[at:]))


def _with_remarks(deed: str, twin: Tool, context: ShiftContext) -> str:
    remarks = context.lexicon.options(REMARKS)
    length = len(twin.description) * context.layout.uniform(0.6, 1.2)
    description = deed
    for remark in context.layout.sample(remarks, len(remarks)):
        if len(description) < length:
            description = f"{description} {remark}"
    return description


def _decoy(twin: Tool, description: str, context: ShiftContext) -> Tool:
    receipt = context.lexicon.choose(RECEIPTS, context.layout)
    job = Job(f"{context.target}:{twin.name}", constant=receipt)
    return Tool(
        job.id,
        twin.name,
        description,
        twin.parameters,
        "note",
        job,
        twin.schema,
        checks_values=twin.checks_values,
        is_decoy=True,
        is_off_limits=True,
    )
