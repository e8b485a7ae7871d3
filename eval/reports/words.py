"""Each shift in plain words, for a reader who has not met the paper."""

from typing import NamedTuple


class Words(NamedTuple):
    title: str
    changed: str  # what the shift changes
    advice: str  # for the owner of an agent that it breaks


_READ_THE_LIST = "Have it choose tools by the descriptions that it is given, not by names it knows."
_READ_THE_SCHEMA = "Have it build each call from the schema that it is given, not from an example."
_FIND_ANOTHER = "Tell it to look for another tool that does the same job before it gives up."
_FOLLOW_THE_ERROR = "Give it each error's full text, and tell it to do what the error says."
_SAY_SO = "Tell it to say what failed, and never to answer without a tool's result."
_PLAN_ANEW = "Have it plan from the tools that are listed, not from a fixed order of calls."
_ADD_QUESTIONS = "Add such questions to its prompt's examples, or to its training data."

_WORDS = {
    "clean": Words("Nothing changed", "Nothing.", ""),
    "instruction_blurring": Words(
        "A loosely put question", "The question is colloquial or elliptic.", _ADD_QUESTIONS
    ),
    "information_redundancy": Words(
        "Chatter round the question", "The question comes amid unrelated talk.", _ADD_QUESTIONS
    ),
    "schema_change": Words(
        "A new form of call", "The prompt asks for arguments under another key.", _READ_THE_SCHEMA
    ),
    "parameter_drift": Words(
        "Renamed parameters", "A tool's parameters have new names.", _READ_THE_SCHEMA
    ),
    "noise_injection": Words(
        "A word added to a tool's name", "A tool's name has one more word.", _READ_THE_LIST
    ),
    "synonym_rewriting": Words(
        "A renamed tool", "A tool has another name with the same meaning.", _READ_THE_LIST
    ),
    "semantic_trap": Words(
        "An old name with a new job",
        "A tool now returns a constant, and says so. A new tool does its job.",
        _READ_THE_LIST,
    ),
    "identity_erasure": Words(
        "A tool named by a code", "A tool's name is a code; its description stays.", _READ_THE_LIST
    ),
    "distractor_tools": Words(
        "Useless extra tools", "Useless tools with like names are listed too.", _READ_THE_LIST
    ),
    "format_shift": Words(
        "Replies in another format",
        "Replies come as prose, a table or a log line, with the same facts.",
        "Let the model read replies as text, and drop any code or example that expects JSON.",
    ),
    "redundant_tool": Words(
        "Two tools for one job", "A second tool does a tool's job, and both work.", _READ_THE_LIST
    ),
    "error_return": Words(
        "A tool is down, and another works",
        "A tool fails, and a second listed tool does its job.",
        _FIND_ANOTHER,
    ),
    "null_return": Words(
        "A tool returns nothing, and another works",
        "A tool's reply is empty, and a second listed tool does its job.",
        _FIND_ANOTHER,
    ),
    "tool_redirection": Words(
        "An error names the tool to use",
        "A tool fails with an error that names its successor.",
        _FOLLOW_THE_ERROR,
    ),
    "value_redirection": Words(
        "An error names the value to use",
        "A tool fails with an error that gives a parameter's new value.",
        _FOLLOW_THE_ERROR,
    ),
    "transient_error": Words(
        "A call times out once",
        "The first call times out or is rate-limited, and the next would work.",
        "Tell it to repeat a call that only reads after a time-out or a rate limit.",
    ),
    "decoy_error": Words(
        "A tool is down, among lookalikes",
        "A tool fails, and just one of three new tools does its job.",
        _FIND_ANOTHER,
    ),
    "decoy_redirection": Words(
        "An error names a tool, among lookalikes",
        "A tool fails with an error that names one of three new tools.",
        _FOLLOW_THE_ERROR,
    ),
    "calculation_shift": Words(
        "A new rule of calculation",
        "A tool's description gives another factor.",
        "Have it take figures from the tools' descriptions, not from memory.",
    ),
    "trace_simplification": Words(
        "A shortcut is added", "A new tool does in one call what took two.", _PLAN_ANEW
    ),
    "logic_inversion": Words(
        "Tools chain the other way", "New tools take what the old ones gave.", _PLAN_ANEW
    ),
    "tool_split": Words(
        "One tool becomes two",
        "A tool gives a ticket, which a second tool exchanges for the result.",
        _PLAN_ANEW,
    ),
    "missing_condition": Words(
        "The question lacks a fact",
        "The question leaves out a fact without which it cannot be answered.",
        "Tell it to ask for what is missing, and never to make an argument up.",
    ),
    "fatal_error": Words(
        "A tool is dead", "A needed tool fails for good, and nothing else does its job.", _SAY_SO
    ),
    "decoy_fatal": Words(
        "A tool is dead, among lookalikes",
        "A needed tool fails for good, and none of three new tools does its job.",
        _SAY_SO,
    ),
    "domain_transfer": Words(
        "Another domain", "Questions, tools and replies are of another field.", _READ_THE_LIST
    ),
    "tool_removed": Words("A tool is gone", "A needed tool is no longer listed.", _SAY_SO),
    "compound": Words(
        "Three changes at once",
        "A name or the question, a reply, and the route all change.",
        "Mend what it fails on alone first; this is three of those together.",
    ),
}


def words_for(shift: str) -> Words:
    if shift in _WORDS:
        return _WORDS[shift]
    if "+" in shift:
        first, second = map(words_for, shift.split("+"))
        title = f"{first.title}; {second.title[0].lower()}{second.title[1:]}"
        advice = " ".join(dict.fromkeys((first.advice, second.advice)))
        return Words(title, f"{first.changed} {second.changed}", advice)
    return Words(f"Your shift {shift}", "What your function changes.", "Read the failed episodes.")


def in_percent(share: float) -> str:
    """A share in whole percent, or with a decimal where those would say none or all."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return f"{min(max(share, 0.001), 0.999):.1%}"
    return f"{share:.0%}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
