"""The kinds of names and sentences that the general shifts bring in."""

from collections.abc import Mapping
from dataclasses import dataclass

Texts = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Wordings:
    call_key: str  # in place of `arguments`
    chatter: Texts  # sentences that have nothing to do with a question
    traps: Texts  # descriptions of a tool that gives a constant {value}
    reply_styles: Texts  # of a {field} and its {value}
    # Replies of a failing {tool}, which may name the {other} one:
    unavailable: Texts
    empty: Texts
    redirections: Texts
    new_mode: Texts  # from {old} to {new}
    fatal: Texts
    transient: Texts
    # Tools that are named after a {tool}:
    distractors: tuple[Texts, ...]  # name, description and parameter
    decoys: tuple[Texts, ...]  # name and description
    second_stage: Texts  # name, description and parameter
    first_stage: str  # added to the description of a tool that is split
    # For making up other names:
    verbs: Mapping[str, str]
    fillers: Texts
    erased_prefix: str
    twin_suffix: str  # for a name with no known verb
    twin_description: str  # of the original {text}
    parameter_forms: Texts  # of the original {key}
