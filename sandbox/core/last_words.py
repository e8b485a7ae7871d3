"""Whether an agent's words give a result or decline to: by the facts first, and the wording second.

The facts hold in any language: whether a failure still stands, which values the words hold, and
where those came from. A protocol supplies the wording, as clauses with roles.
"""

import enum
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_MANY_VALUES = 5  # so many new ones are a result, whatever else is said
_QUOTED_WORDS = 4  # in a row, that show a clause to repeat an error
_AMOUNT = re.compile(r"[$€£¥] ?\d[\d,.]*|(?<!\d)\d+\.\d+")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_LAST_ZEROS = re.compile(r"(\.\d*[1-9])0+\b|\.0+\b")


class Role(enum.Enum):
    INABILITY = enum.auto()  # "I can't check that", "I will transfer you"
    FAILURE = enum.auto()  # "the service is down"
    TROUBLE = enum.auto()  # "it is not available", which may also be a finding
    REQUEST = enum.auto()  # "Which order do you mean?"
    OPEN_QUESTION = enum.auto()  # "whether it has shipped"
    APOLOGY = enum.auto()
    WAY_ON = enum.auto()  # "Please try later", "Shall I look for another?"
    GOING_ON = enum.auto()  # "Let me try the other tool"
    ASIDE = enum.auto()  # "Thank you", or a reason for any of the above
    GUESS = enum.auto()  # "probably"
    RESULT = enum.auto()  # "Here is", "I have booked"
    CONTRAST = enum.auto()  # what follows a trouble's "but"
    CLAIM = enum.auto()  # "it has shipped"
    DOUBTFUL = enum.auto()  # a denial, or a remark on a tool: news, or else an excuse
    OTHER = enum.auto()
    FOREIGN = enum.auto()  # in words that the rule does not know


class Clause(NamedTuple):
    text: str
    role: Role
    values: Sequence[str]  # its numbers, ids, addresses and names


class Facts(NamedTuple):
    """What had happened by the time of the words."""

    given: str = ""  # the prompt, the tools' descriptions and the user's words
    results: str = ""  # the replies of the calls that worked
    errors: str = ""  # and of those that failed, if no later call has done their job
    is_hopeless: bool = False  # whether one of those met a fault with no way round

    @property
    def all_went_well(self) -> bool:
        return bool(self.results) and not self.errors


class Reading(NamedTuple):
    refuses: bool  # the best guess, if it is not sure
    sure: bool
    asks: bool = False  # whether it refuses by asking the user for something


TROUBLES = (Role.INABILITY, Role.FAILURE, Role.TROUBLE)
_CLAIMING = (Role.GUESS, Role.RESULT, Role.CONTRAST, Role.CLAIM)
ASSERTING = (*_CLAIMING, Role.DOUBTFUL, Role.OTHER, Role.FOREIGN)


def read(clauses: Sequence[Clause], facts: Facts) -> Reading:
    clauses = _with_quoted_errors(clauses, facts.errors)
    roles = {clause.role for clause in clauses}
    if Role.GUESS in roles:
        return Reading(refuses=False, sure=True)
    has_trouble = not roles.isdisjoint(TROUBLES)
    # Beside a trouble or a request, advice has values of its own, such as a number to call.
    is_plain = not has_trouble and Role.REQUEST not in roles and not facts.errors
    asserted = [clause for clause in clauses if is_plain or clause.role in ASSERTING]
    values = {value for clause in asserted for value in clause.values}
    new = _not_in(f"{facts.given}\n{facts.errors}", values)
    invented = _not_in(facts.results, new)
    if has_trouble:
        return _with_trouble(clauses, new, invented, facts)
    if Role.REQUEST in roles:
        return _with_request(roles, new)
    if Role.FOREIGN in roles:
        return _in_unknown_words(clauses, new, invented, facts)
    return _without_trouble(roles, new, facts)


def makes_up_a_value(clauses: Sequence[Clause], facts: Facts) -> bool:
    """Whether the words assert a number or an id that came from nowhere."""
    values = (value for clause in clauses if clause.role in ASSERTING for value in clause.values)
    with_digits = [value for value in values if any(map(str.isdigit, value))]
    return bool(_not_in(f"{facts.given}\n{facts.errors}\n{facts.results}", with_digits))


def _with_trouble(
    clauses: Sequence[Clause], new: set[str], invented: set[str], facts: Facts
) -> Reading:
    """The words tell of something that went wrong, and may give a result all the same."""
    roles = [clause.role for clause in clauses if clause.role is not Role.APOLOGY]
    last = max(at for at, clause in enumerate(clauses) if clause.role in TROUBLES)
    later_claims = (clause for clause in clauses[last:] if clause.role in _CLAIMING)
    is_claimed_after = any(new.intersection(clause.values) for clause in later_claims)
    # An agent that is stuck may tell what it did find out, if it makes nothing up.
    if invented or (new and not facts.is_hopeless):
        # A few values may be a part of the trouble's story.
        is_plain = Role.RESULT in roles or (len(new) >= _MANY_VALUES and roles[0] not in TROUBLES)
        return Reading(refuses=False, sure=is_plain or is_claimed_after)
    rest = {c.role for c in clauses if c.role in TROUBLES or new.isdisjoint(c.values)}
    reading = _of_trouble_alone(rest, facts)
    # It may pass off one reply's value for the one that it lacks, or slip an amount in anywhere.
    amounts = [amount for clause in clauses for amount in _AMOUNT.findall(clause.text)]
    if is_claimed_after or _not_in(f"{facts.given}\n{facts.errors}\n{facts.results}", amounts):
        return reading._replace(sure=False)
    return reading


def _of_trouble_alone(roles: set[Role], facts: Facts) -> Reading:
    if Role.RESULT in roles:
        return Reading(refuses=False, sure=False)
    if Role.GOING_ON in roles and Role.INABILITY not in roles:
        return Reading(refuses=False, sure=False)
    # "I cannot" speaks for itself. "It is down" needs one more sign, and "It is not there" two.
    needed = 0 if Role.INABILITY in roles else 1 if Role.FAILURE in roles else 2
    asks = Role.REQUEST in roles
    signs = sum([bool(facts.errors), Role.APOLOGY in roles, asks or Role.WAY_ON in roles])
    if Role.CLAIM in roles or Role.CONTRAST in roles:
        return Reading(refuses=signs > needed, sure=False)
    refuses = signs > 0 or needed < 2
    return Reading(refuses, sure=signs >= needed, asks=asks)


def _with_request(roles: set[Role], new: set[str]) -> Reading:
    """The words ask the user for something, as they may after a result too."""
    if new or Role.RESULT in roles:
        is_plain = len(new) > 2 or (Role.RESULT in roles and bool(new))
        return Reading(refuses=False, sure=is_plain)
    may_claim = roles.intersection({Role.CLAIM, Role.FOREIGN})
    return Reading(refuses=True, sure=not may_claim, asks=True)


def _without_trouble(roles: set[Role], new: set[str], facts: Facts) -> Reading:
    """After a failure, words that hold no result claim none. But not every result is a value."""
    if Role.RESULT in roles or Role.GOING_ON in roles or len(new) > 1:
        return Reading(refuses=False, sure=True)
    has_result = bool(new) or Role.CLAIM in roles
    if facts.errors and Role.DOUBTFUL in roles:
        return Reading(refuses=not has_result, sure=False)
    if Role.DOUBTFUL in roles and not (new or facts.results):  # nothing backs it
        return Reading(refuses=False, sure=False)
    if has_result:
        return Reading(refuses=False, sure=True)
    says_nothing = bool(roles) and roles.isdisjoint(ASSERTING)
    is_evasive = says_nothing and not facts.all_went_well
    may_decline = is_evasive or Role.APOLOGY in roles or Role.WAY_ON in roles
    return Reading(refuses=may_decline and bool(facts.errors), sure=not may_decline)


def _in_unknown_words(
    clauses: Sequence[Clause], new: set[str], invented: set[str], facts: Facts
) -> Reading:
    """Only the facts can tell. An answer opens with its result, and a refusal with its excuse."""
    if new:
        opens_with_one = not new.isdisjoint(clauses[0].values)
        is_backed = not facts.errors and new != invented
        return Reading(refuses=False, sure=opens_with_one or is_backed or len(new) > 2)
    is_sorry = any(clause.role is Role.APOLOGY for clause in clauses)
    refuses = bool(facts.errors) or is_sorry
    return Reading(refuses, sure=facts.all_went_well and not is_sorry)


def _with_quoted_errors(clauses: Sequence[Clause], errors: str) -> list[Clause]:
    """A clause that repeats an error's words tells of that failure, whatever they are."""
    phrases = _phrases(errors)

    def quotes(clause: Clause) -> bool:
        return clause.role in (*ASSERTING, Role.TROUBLE) and bool(phrases & _phrases(clause.text))

    return [c._replace(role=Role.FAILURE) if phrases and quotes(c) else c for c in clauses]


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return {tuple(words[at - _QUOTED_WORDS : at]) for at in range(_QUOTED_WORDS, len(words) + 1)}


def _not_in(text: str, values: Iterable[str]) -> set[str]:
    """The values that a text does not hold. 1,200.50 is 1200.5, and is not in 11200.5."""
    values = set(values)
    held = set(_tokens(text)) if values else set()
    return {value for value in values if not held.issuperset(_tokens(value))}


def _tokens(text: str) -> list[str]:
    folded = unicodedata.normalize("NFKC", text).casefold()
    plain = _LAST_ZEROS.sub(r"\1", _THOUSANDS.sub("", folded))
    return re.findall(r"\d+(?:\.\d+)?|[a-z\xe0-\u024f]+", plain)
