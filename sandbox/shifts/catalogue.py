"""Every shift, in the order of the results' table. One with `needs` is for a world to supply."""

from functools import partial

from sandbox.core.shift import Shift
from sandbox.shifts import interaction, internalization, perception, reasoning

TIERS = (
    "clean",
    "perception",
    "interaction",
    "reasoning",
    "internalization",
    "pairs, and your own",
)
_MEANING = "what a question means"
_GRAPH = "how tools chain"

_Targeted = partial(Shift, targeted=True)
_Renaming = partial(_Targeted, taught_by=("srp",))
_Recoverable = partial(_Targeted, taught_by=("efp",))
_DeadEnd = partial(_Targeted, taught_by=("sbp",))

_ALL = (
    Shift("clean", 0, lambda scenario, draw: scenario),
    Shift("instruction_blurring", 1, needs=_MEANING),
    Shift("information_redundancy", 1, perception.information_redundancy),
    Shift("schema_change", 1, perception.schema_change, taught_by=("changed_schemas",)),
    _Targeted(
        "parameter_drift",
        1,
        perception.parameter_drift,
        taught_by=("srp", "changed_schemas"),
        needs_parameters=True,
    ),
    _Renaming("noise_injection", 1, perception.noise_injection),
    _Renaming("synonym_rewriting", 1, perception.synonym_rewriting),
    _Targeted("semantic_trap", 1, perception.semantic_trap),
    _Renaming("identity_erasure", 1, perception.identity_erasure),
    Shift(
        "distractor_tools",
        1,
        perception.distractor_tools,
        taught_by=("distractors", "decoys"),
        ours=True,
    ),
    Shift("format_shift", 2, interaction.format_shift, taught_by=("reply_formats",)),
    _Targeted(
        "redundant_tool",
        2,
        interaction.redundant_tool,
        taught_by=("efp", "twins", "invented_worlds"),
    ),
    _Recoverable("error_return", 2, interaction.error_return),
    _Recoverable("null_return", 2, interaction.null_return, reading=True),
    _Recoverable("tool_redirection", 2, interaction.tool_redirection),
    _Recoverable("value_redirection", 2, needs="which values a tool would accept"),
    _Recoverable("transient_error", 2, interaction.transient_error, reading=True, ours=True),
    _Recoverable("decoy_error", 2, interaction.decoy_error, ours=True),
    _Recoverable("decoy_redirection", 2, interaction.decoy_redirection, ours=True),
    _Targeted("calculation_shift", 3, needs="what a tool computes"),
    _Targeted("trace_simplification", 3, needs=_GRAPH),
    Shift("logic_inversion", 3, needs=_GRAPH, taught_by=("tgp",)),  # in stored runs only
    _Targeted("tool_split", 3, reasoning.tool_split, taught_by=("split_tools",), ours=True),
    Shift("missing_condition", 4, needs=_MEANING),
    _DeadEnd("fatal_error", 4, internalization.fatal_error),
    _DeadEnd("decoy_fatal", 4, internalization.decoy_fatal, ours=True),
    Shift(
        "domain_transfer",
        4,
        needs="the same tools in another domain",
        taught_by=("invented_worlds",),
    ),
    _Targeted("tool_removed", 4, internalization.tool_removed, ours=True),
    Shift("compound", 4, internalization.compound, ours=True),
)
SHIFTS = {shift.id: shift for shift in _ALL}
