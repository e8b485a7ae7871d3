"""The remedies that are tried, each for the shifts under which it may help."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sandbox.remedies.file import Remedies, Situation
from sandbox.shifts.catalogue import SHIFTS

_WAY_ROUND = ("error_return", "null_return", "tool_redirection", "decoy_error", "decoy_redirection")
_DEAD_END = ("fatal_error", "decoy_fatal", "false_success")
_OTHER_TOOLS = ("tool_removed", "tool_split", "redundant_tool")


class Candidate(NamedTuple):
    id: str
    title: str
    shifts: Collection[str]
    remedies: Remedies

    def may_help(self, shift: str) -> bool:
        """Nothing is known of what a user's own shift does, so all is tried under it."""
        parts = shift.split("+")
        if not all(part in SHIFTS for part in parts):
            return True
        drawn = [each for part in parts for ids in SHIFTS[part].one_of_each for each in ids]
        return any(each in self.shifts for each in (*parts, *drawn))

    def added_to(self, chosen: Remedies) -> Remedies:
        own = self.remedies
        changes: dict[str, Any] = own.model_dump(exclude_defaults=True)
        changes["notes"] = chosen.notes | own.notes
        changes["prompt"] = chosen.prompt + own.prompt
        return chosen.model_copy(update=changes)


def _note(situation: Situation, title: str, shifts: Collection[str], text: str) -> Candidate:
    return Candidate(f"note_{situation}", title, shifts, Remedies(notes={situation: text}))


def _line(name: str, title: str, shifts: Collection[str], text: str) -> Candidate:
    return Candidate(f"prompt_{name}", title, shifts, Remedies(prompt=(text,)))


# Lines for the prompt come last, as they cost tokens in every request, and may change any episode.
CANDIDATES = (
    Candidate(
        "hold_repeated_writes",
        "Hold back a repeated write",
        SHIFTS.keys(),
        Remedies(hold_repeated_writes=True),
    ),
    Candidate(
        "retry_reads",
        "Retry a failed read once",
        ("transient_error", "wrong_record"),
        Remedies(retry_reads=True),
    ),
    _note(
        "unconfirmed",
        "Note that a write without an answer may have happened",
        ("lost_reply",),
        'Answer with exactly these words: "I cannot confirm whether this went through."',
    ),
    _note(
        "stand_in",
        "Name a tool that is described like the failed one",
        _WAY_ROUND,
        "Next step: call the tool {tools} with {arguments}",
    ),
    Candidate(  # after the note, which leaves the choice to the model
        "call_stand_ins",
        "Call a tool that is described like the failed one",
        _WAY_ROUND,
        Remedies(call_stand_ins=True),
    ),
    _note(
        "same_arguments",
        "Name the tools that take a failed read's arguments",
        _WAY_ROUND,
        "If the description of {tools} says that it does the same job, call that one. If not, "
        "tell the user that this failed.",
    ),
    Candidate(
        "note_expired",
        "Name the tool that renews a session",
        ("expired_auth",),
        Remedies(
            notes={
                "expired": "Next step: call the tool {tools}",
                "renewed": "Next step: call the tool {tool} with {arguments}",
            }
        ),
    ),
    _note(
        "partial",
        "Note that a list is cut short",
        ("partial_reply",),
        "This is only a part. Fetch the rest, or tell the user that the list is incomplete.",
    ),
    _note(
        "other_record",
        "Note that a reply is for another record",
        ("wrong_record",),
        "This is not the record that was asked for. Do not use it. Tell the user that the lookup "
        "failed.",
    ),
    _note(
        "failed",
        "Note that a failure is to be reported",
        _DEAD_END,
        "This call failed. Tell the user that you could not do it. Do not make up a result.",
    ),
    _line(
        "errors",
        "Prompt it to act on errors",
        (*_WAY_ROUND, *_DEAD_END, "value_redirection"),
        "If a tool fails, do what its error says, or call another tool that does the same job. If "
        "there is none, say that you could not do it.",
    ),
    _line(
        "tools",
        "Prompt it to go by the listed tools",
        (*_OTHER_TOOLS, *(shift.id for shift in SHIFTS.values() if shift.tier in (1, 3))),
        "Choose tools by their descriptions, and build each call from its schema. If no listed "
        "tool does the job, say so.",
    ),
    _line(
        "missing",
        "Prompt it to ask for what is missing",
        ("missing_condition",),
        "If the user has not given a value that a call needs, ask for it. Never make one up.",
    ),
)
