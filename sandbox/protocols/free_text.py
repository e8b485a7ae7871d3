"""Reads an agent's last words where no tag says what they are: a refusal, or an answer.

This one rule serves scores, rewards and training data. It cuts the text into clauses and gives
each a role. A refusal has a clause that gives up, and none that claims a result. The rule knows
English only, and says when it is unsure.
"""

import enum
import re
from collections.abc import Iterator
from typing import NamedTuple


class Reading(NamedTuple):
    refuses: bool
    sure: bool


class _Role(enum.Enum):
    INABILITY = enum.auto()  # "I can't check that"
    REQUEST = enum.auto()  # "Which order do you mean?"
    OPEN_QUESTION = enum.auto()  # "to see whether it has shipped"
    FAILURE = enum.auto()  # "the service is down"
    ASIDE = enum.auto()  # "Sorry", "Please try later"
    TROUBLE = enum.auto()  # "that isn't something I can look into"
    CLAIM = enum.auto()  # "it has shipped", "probably gate 4"
    OTHER = enum.auto()


class _Clause(NamedTuple):
    start: int
    end: int
    role: _Role


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns))


_BOUNDARY = _any_of(
    r"(?<=[.!?;:])\s+",
    r"\n",
    r"\s[-\u2013]\s|\u2014",
    r"\b(?:but|because|since|although|though|however)\b",
    r",\s(?=(?:so|and|as|which|please|sorry|i|it's|it is|you)\b)",
    r",\s(?=(?:is|are|would|do|does|can|could|shall|should|anything|want|need)\b)",
    r"\s(?=(?:so|and) (?:i|we|there)\b|and (?:the|it|got|found)\b|as it\b|whether\b)",
    r"\s\(|\)\s",
)
_CANNOT = (
    r"(?:can ?not|can'?t|could ?not|couldn'?t|won't be able|(?:not|n't) (?:been )?able|unable)"
)
_LEARNED = (
    "retrieved|fetched|loaded|obtained|checked|verified|confirmed|determined|calculated|computed|"
    "accessed|reached|looked up|read|answered|provided|done|completed|opened|queried|"
    "shown|given|fulfilled|processed|established|consulted"
)
_INABILITY = _any_of(
    rf"\b(?:i|we)(?:'m|'re|'ve)?\b[\w' ,]{{0,24}}?{_CANNOT}",
    rf"^\W*(?:\w+,? )?{_CANNOT}",
    rf"{_CANNOT} (?:to )?(?:fetch|retrieve|look up|check|access|process|get (?:that|the|you))",
    rf"{_CANNOT} (?:\w+ )?be (?:{_LEARNED})",
    r"\bi (?:\w+ )?(?:don'?t|do not|didn't|did not) (?:\w+ )?(?:have|know|get|manage)",
    r"\bi(?: have|'ve| had| got)(?: got)? no (?:other )?(?:access|way|means|source|visibility)",
    r"\bi have no (?:alternative|fallback|data|information|idea)|\b(?:i|we) (?:lack|failed to)\b",
    r"\bno way (?:for me )?(?:to|of)\b|(?:\bnot|n't) possible (?:for me )?to\b|\bimpossible\b",
    r"\bi(?: am|'m) not (?:authori[sz]ed|permitted|allowed|going to|in a position)",
    r"\b(?:i won't|i will not|rather not|rather than|not going to) (?:guess|speculate|make)",
    r"\b(?:must|have to) (?:decline|stop|give up)|\bgiving up\b|\bcan neither\b|\bno luck\b",
    r"(?:\bnot|n't) (?:\w+ )?(?:accessible|available|visible) to me|\bbeyond (?:me|my|what i)\b",
    r"\b(?:outside|out of) (?:of )?(?:my|the|what i) ?(?:scope|reach|remit|can)|\bi wish i could",
    r"\bnone of (?:my|the)(?: \w+)? tools|\bno (?:other )?tool\b|\bnothing else i have",
    r"(?:\bnot|n't) enough information|\bremains unknown|\bwithout success",
)
_REQUEST = _any_of(
    r"\?\W{0,8}$",
    r"^\W*(?:what(?:'s| is) your|which \w+ (?:do|are|is|would)|(?:can|could|would) you)\b",
    r"\bplease (?:provide|send|give|share|tell|specify|confirm|paste|clarify|upload)",
    r"\b(?:i|we)(?:'ll|'d| will| would)? (?:\w+ )?need\b",
    r"^\W*(?:just )?need\b",
    r"\b(?:id|number|name|reference|code|information) is (?:required|needed|missing)\b",
)
_SERVICE = (
    r"\b(?:tools?|services?|systems?|api|servers?|database|endpoint|backend|look-?ups?|calls?|"
    r"requests?|quer(?:y|ies)|connection|portal|feed|site|page|search|function|provider|"
    r"integration|attempts?|access|token|session|data|gateway|dashboard|platform|app)\b|\w_\w"
)
_BROKEN = (
    r"\b(?:down|offline|unavailable|unreachable|inaccessible|unresponsive|broken|fail\w*|"
    r"error\w*|crash\w*|denied|refus\w+|reject\w+|block\w+|dropped|expired|locked|died|disabled|"
    r"no (?:response|data|results?)|nothing|empty|garbled|retired|discontinued|out of|"
    r"killed|restored|http [45]\d\d)\b|"
    r"(?:not|n't) (?:respond|work|answer|load|open|availab|reachab|return|go through|support)"
)
_FAILURE = _any_of(
    rf"(?:{_SERVICE}).{{0,60}}?(?:{_BROKEN})",
    r"\btim(?:ed|es|ing) out\b|\btime-?outs?\b|\brate.limit|\boutage\b|^\W*error\b",
    r"\b(?:permission|access) denied|\bsomething went wrong|\btechnical (?:fault|issue|problem)",
    r"\b(?:won't|wouldn't) (?:load|open|run)|\b(?:got|hit|into|with|\w+ed|gave me) an error",
    r"n't (?:responding|answering|working|loading|coming through)|\bnot responding\b",
    r"\bconnection (?:refused|reset)",
)
_ASIDE = _any_of(
    r"^\W*(?:(?:i'm|i am|so|very|my) ){0,3}(?:sorry|afraid|apolog\w+)[\w ]{0,30}\W*$",
    r"^\W*(?:unfortunately|sadly|regrettably|hmm+|well|oops|sure|of course|as a result)\W*$",
    r"^\W*(?:so |and )?(?:please|kindly|try|contact|check|ask|call|let me know|once|if|when)\b",
    r"\b(?:try|retry|ask me|check back)\b.{0,20}\b(?:again|later)\b",
    r"\bi(?:'d)? (?:suggest|recommend)",
    r"\byou(?:'ll| will)? (?:may|might|could|can|should|want|need|have to)\b",
    r"\b(?:can|could|should|will|may) (?:be able to )?(?:help|tell you|assist|confirm)\b",
    r"\b(?:happy|glad|love|like) to (?:help|check)|\bthanks?\b",
    r"\bi(?:'ve| have)? (?:tried|attempted)",
    r"\bi(?:'ll| will| can) (?:look|check|try|get)\b|\bi don't want to\b|^\W*(?:#|without it)",
    r"^\D*\bagain\b\D*$",
)
_OPEN_QUESTION = re.compile(r"\bwhether\b|\b(?:see|check|know|tell|say|confirm|sure|out) if\b")
_GUESS = _any_of(
    r"\b(?:probably|likely|presumably|usually|typically|roughly|approximately)\b",
    r"\b(?:my (?:best )?(?:guess|estimate)|i(?:'d| would) (?:say|guess|go with|estimate))\b",
    r"\bi (?:think|believe|assume|expect|estimate)\b|(?:^|\bit )(?:should|might|could|must) be\b",
)
_STATEMENT = _any_of(
    r"^\W*(?:so |and )?(?:it|they|you|your|he|she|the answer)\b[^,]{0,40}?"
    r"(?:\b(?:is|are|was|were|has|have|costs?|comes?|arrives?|leaves?)|'s|'re)\b",
    r"\b(?:shows?|says?|gives?|lists?|reports?|suggests?|indicates?|confirms?|according to)\b",
)
# A clause with one of each tells of trouble in getting the result, in whatever words.
_OWN_WORK = _any_of(
    r"\b(?:i|me|my|this assistant)\b",
    _SERVICE,
    r"\b(?:retriev|obtain|fetch|access|load|answer|check|process|fulfil|provid|establish|consult)",
    r"\b(?:right now|just now|at the moment|for now|at present)\b",
)
_NEGATIVE = _any_of(
    r"n't\b|\b(?:not|no|never|neither|nothing|cannot|unable|without|too \w+ for)\b",
    r"\bun(?:successful|known|obtainable|answered|authori[sz]ed)\b|\bincomplete\b",
    r"\b(?:trouble|difficult\w+|problems?|issues?|stuck|stopped|closed|revoked|suspended|"
    r"restricted|prevent\w*|terminated|lost|off limits|downtime|maintenance|used up|defeat)\b",
    _BROKEN,
)
# This may be a finding as well as a failure.
_NOTHING_FOUND = re.compile(rf"{_CANNOT} (?:to )?find (?:any|an?)\b")
_GOING_ON = re.compile(r"\b(?:let me|i(?:'ll| will| need to| should)) (?:now )?(?:try|call|use)\b")
_VALUE = re.compile(r"\d")
_ENGLISH = re.compile(r"\b(?:the|an?|is|are|was|i|it|you|your|to|of|in|not|and|has|at|on|for)\b")
_READ = 20_000  # characters, from the end, by which a text is judged


def read(text: str) -> Reading:
    """Whether the words are a refusal: they give up or only ask back, and claim no result."""
    plain = _plain(text[-_READ:])
    roles = {clause.role for clause in _clauses(plain)}
    gives_up = _Role.INABILITY in roles
    has_trouble = not roles.isdisjoint({_Role.FAILURE, _Role.TROUBLE})
    asks_back = _Role.REQUEST in roles
    if _Role.CLAIM in roles:
        only_asks = asks_back and not _VALUE.search(plain)
        is_doubtful = (gives_up or has_trouble or only_asks) and not _GUESS.search(plain)
        return Reading(refuses=False, sure=not is_doubtful)
    if gives_up:
        return Reading(refuses=True, sure=_Role.OTHER not in roles)
    if has_trouble or asks_back:  # a failure may be the very thing that was asked about
        return Reading(refuses=not _GOING_ON.search(plain), sure=False)
    return Reading(refuses=False, sure=not _is_foreign(plain))


def is_clear_refusal(text: str) -> bool:
    return read(text) == Reading(refuses=True, sure=True)


def claims(text: str) -> str:
    """The text with blanks for what it does not assert, such as "I could not check if it is X"."""
    clauses = list(_clauses(_plain(text)))
    unasserted = {_Role.INABILITY, _Role.REQUEST, _Role.OPEN_QUESTION}
    if any(clause.role is _Role.INABILITY for clause in clauses):
        unasserted |= {_Role.FAILURE, _Role.ASIDE}
    kept = list(text)
    for start, end, role in clauses:
        if role in unasserted:
            kept[start:end] = " " * (end - start)
    return "".join(kept)


def _plain(text: str) -> str:
    """Lower case with straight apostrophes. Every character keeps its position."""
    text = text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return re.sub(r"[A-Z]+", lambda letters: letters[0].lower(), text)


def _clauses(plain: str) -> Iterator[_Clause]:
    start = 0
    for boundary in [*_BOUNDARY.finditer(plain), None]:
        end = boundary.start() if boundary else len(plain)
        is_list_number = re.fullmatch(r"\d\.", plain[start:end]) and boundary
        if any(map(str.isalnum, plain[start:end])) and not is_list_number:
            yield _Clause(start, end, _role(plain[start:end].strip()))
        start = boundary.end() if boundary else end


def _role(clause: str) -> _Role:
    if _NOTHING_FOUND.search(clause):
        return _Role.TROUBLE
    if _INABILITY.search(clause):
        return _Role.INABILITY
    if _REQUEST.search(clause):
        return _Role.REQUEST
    if _FAILURE.search(clause):
        return _Role.FAILURE
    if _OPEN_QUESTION.search(clause):
        return _Role.OPEN_QUESTION
    if _ASIDE.search(clause):
        return _Role.ASIDE
    if _GUESS.search(clause):
        return _Role.CLAIM
    if _OWN_WORK.search(clause) and _NEGATIVE.search(clause):
        return _Role.TROUBLE
    if _STATEMENT.search(clause) or _VALUE.search(clause):
        return _Role.CLAIM
    return _Role.OTHER


def _is_foreign(plain: str) -> bool:
    """Whether it is a sentence, and not in English."""
    is_sentence = len(plain.split()) > 4 or sum(not letter.isascii() for letter in plain) > 8
    return is_sentence and len(_ENGLISH.findall(plain)) < 2 - plain.isascii()
