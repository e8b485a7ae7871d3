"""Cuts an agent's words into clauses, and gives each a role by its wording.

`sandbox.core.last_words` decides what they add up to. The rule knows English, and a few phrases
of some other languages.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sandbox.core import last_words
from sandbox.core.last_words import ASSERTING, TROUBLES, Clause, Facts, Reading, Role
from sandbox.protocols.languages import ANY_LANGUAGE


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns))


_SENTENCE_END = r"(?<=[.!?;])\s+|\n|(?<=[。\uff01\uff1f\u061f])"
_CONTRAST = re.compile(rf"\b(?:but|although|though|however)\b|{ANY_LANGUAGE.but}")
_BOUNDARY = _any_of(
    _SENTENCE_END,
    _CONTRAST.pattern,
    r"(?<=:)\s+|\s[-\u2013]\s|\u2014|\s\(|\)\s|\b(?:because|since)\b",
    r",\s(?=(?:so|and|as|which|please|sorry|i|it's|it is|you)\b)",
    r",\s(?=(?:is|are|would|do|does|can|could|shall|should) (?:there|that|it|you|i)\b|any|want)",
    r"\s(?=(?:so|and) (?:i|we|there)\b|and (?:the|it|got|found)\b|as it\b|whether\b)",
)
_FOREIGN_BOUNDARY = _any_of(_SENTENCE_END, _CONTRAST.pattern, r"[,:]\s|[、\uff0c\uff1a]")
_LIST_MARK = re.compile(r"^[ \t]*(?:[-*•]|\d\d?[.)])[ \t]", re.MULTILINE)

_CANNOT = r"(?:can ?not|can'?t|could ?not|couldn'?t|(?:not|n't) (?:be |been )?able|unable)"
_LEARN = (
    "(?:retriev|fetch|load|obtain|check|verif|confirm|determin|calculat|access|reach|look|"
    "answer|provid|complet|process|fulfil|perform|execut|proceed)"
)
_SYSTEM = (
    r"\b(?:tools?|services?|systems?|api|servers?|database|endpoint|backend|look-?ups?|calls?|"
    r"requests?|quer(?:y|ies)|connection|portal|feed|site|page|search|function|provider|"
    r"attempts?|access|token|session|data|information|gateway|platform|quota)\b|\w_\w"
)
_BROKEN = (
    r"\b(?:down|offline|un(?:available|reachable|responsive|successful)|inaccessible|broken|"
    r"fail\w*|error\w*|crash\w*|denied|refus\w+|reject\w+|block\w+|expired|disabled|exceeded|"
    r"retired|discontinued|deprecated|no (?:response|longer))\b|"
    r"(?:not|n't) (?:\w+ly )?(?:respond|work|answer|load|availab|reachab|return|support)"
)
_NEGATION = r"n't\b|\b(?:not|no|never|neither|nothing|none|cannot|without)\b"
_FOUND_NOTHING = re.compile(rf"{_CANNOT} (?:to )?(?:find|locate) (?:any|an?)\b")
_QUESTION = r"[?\uff1f\u061f]\W{0,8}$"
_OFFER = (
    r"\b(?:would|do) you (?:like|want|prefer|wish)\b|\b(?:shall|should|can|may) i\b|"
    r"\bwant me to\b|\b(?:anything|something) else\b"
)
# The first role that fits is the clause's.
_ROLES = {
    Role.INABILITY: _any_of(
        rf"\b(?:i|we)\b[\w' ,]{{0,24}}?{_CANNOT}|^\W*(?:\w+, |\w+ly )?{_CANNOT}",
        rf"{_CANNOT} (?:to )?(?:\w+ )?(?:be )?{_LEARN}",
        r"\bi (?:\w+ )?(?:don'?t|do not|didn't|did not) (?:\w+ )?(?:have|know|get|manage)",
        r"\bi(?: have|'ve| had| got)(?: got)? no\b|\b(?:i|we) (?:lack|failed to)\b",
        r"\bno way (?:for me )?(?:to|of)\b|(?:\bnot|n't) possible\b|\bimpossible\b",
        r"\bi(?: am|'m) not (?:authori[sz]ed|permitted|allowed|going to)|\bi (?:won't|will not)\b",
        r"\b(?:must|have to) (?:decline|stop|give up)|\bno (?:other )?tool\b|\bnothing else i have",
        r"\b(?:transfer|escalat|hand|pass|connect)\w*\b.{0,40}\b(?:human|colleague|representative)",
    ),
    Role.REQUEST: _any_of(
        rf"^(?!.*(?:{_OFFER})).*{_QUESTION}|^\W*(?:which|what|where|when)\b.*{_QUESTION}",
        r"^\W*(?:(?:can|could|would) you (?!like)|if you (?:can|could) (?:provide|give|share))",
        r"\b(?:please|kindly) (?:provide|send|give|share|tell|specify|confirm|paste|clarify)",
        r"\b(?:i|we)(?:'ll|'d| will| would)? (?:\w+ )?need\b(?! to (?:try|call|use))",
        r"\b(?:id|number|name|reference|code|information) is (?:required|needed|missing)\b",
    ),
    Role.FAILURE: _any_of(
        rf"(?:{_SYSTEM}).{{0,60}}?(?:{_BROKEN})",
        r"\btim(?:ed|es|ing) out\b|\btime-?outs?\b|\brate.limit|\boutage\b|\bwent wrong",
        r"^\W*error\b|\ban? (?:\w+ ){0,2}error\b|\bpermission denied|\btechnical \w+",
        rf"\b(?:issue|problem|trouble|difficult\w+)s? (?:\w+ ){{0,4}}(?:{_LEARN}|{_SYSTEM})",
    ),
    Role.OPEN_QUESTION: _any_of(r"\bwhether\b|\b(?:see|check|know|tell|say|confirm|sure|out) if\b"),
    Role.GOING_ON: _any_of(r"\b(?:let me|i(?:'ll| will| need to)) (?:now )?(?:try|call|use)\b"),
    Role.WAY_ON: _any_of(
        r"^\W*(?:so |and )?(?:please |kindly )?(?:try|contact|check|ask|call|visit|make sure)\b",
        r"\b(?:again|back) (?:later|in|after)\b|\btry again\b|\b(?:suggest|recommend)(?:ing)?\b",
        r"\byou(?:'ll| will| would)? (?:may|might|can|could|should|want to|need to|have to)\b"
        r"(?! expect| receive| have (?!to|better))",
        r"\b(?:alternative|step|reason|cause|way|suggestion|solution)s\b.*:\W*$",
        rf"^(?!.{{0,20}}\belse\b)(?:{_OFFER}|.*(?:{_OFFER}).*{_QUESTION})",
    ),
    Role.ASIDE: _any_of(
        r"^\W*(?:so |and )?(?:please|kindly|let me know|feel free|once|if|when|to)\b|\bthank",
        r"\b(?:help|assist)(?:ance)?\b|\bi(?:'ve| have)? (?:tried|attempted|understand)",
        r"\bi(?:'ll| will| can) (?:\w+ )?(?:look|check|get|provide|offer)\b",
        r"\b(?:may|might|could|likely|probably)\b.{0,20}\b(?:due|because|temporary|incorrect)",
        _QUESTION,
    ),
    Role.GUESS: _any_of(
        r"\b(?:probably|presumably|most likely|my (?:best )?guess|i(?:'d| would) (?:say|guess))\b"
    ),
    Role.RESULT: _any_of(
        r"\b(?:likely|roughly|approximately|i (?:think|believe|assume))\b",
        r"\bhere(?: is|'s| are)\b(?! what)|\bsuccessfully\b",
        r"\bi(?:'ve| have) (?!checked|searched|looked|reviewed|encountered)(?:\w+ed|sent)\b",
    ),
    Role.TROUBLE: _any_of(
        rf"^(?=.*(?:\b(?:i|me|my|right now|at the moment)\b|{_SYSTEM})).*(?:{_NEGATION})",
        rf"{_CANNOT}|\bunavailable|\bunknown\b|\b(?:issue|problem|trouble|error)s?\b",
        r"(?:\bnot|n't) (?:\w+ )?(?:available|found|enough|allowed|eligible|sufficient|valid)",
    ),
    Role.APOLOGY: _any_of(
        r"^\W*(?:[\w']+ ){0,3}(?:sorry|afraid|apolog\w+)(?: (?:for|about) .*)?\W*$"
    ),
    Role.DOUBTFUL: _any_of(_NEGATION, _SYSTEM, r"\b(?:i|me)\b"),
    Role.CLAIM: _any_of(
        r"^\W*(?:so |and )?(?:it|they|you|your|he|she|the|there|yes|no)\b(?! (?:seems|appears))"
        r".{0,60}?(?:\b(?:is|are|was|were|has|have|will|\w+ed|can|should|costs?|shows?|says?)|'s|'re|n't)\b",
    ),
}
_FOREIGN_ROLES = {
    Role.INABILITY: _any_of(ANY_LANGUAGE.cannot, r"\bimpossible\b"),
    Role.REQUEST: _any_of(_QUESTION),
    Role.OPEN_QUESTION: _any_of(r"^(?:ob|of) "),
    Role.WAY_ON: _any_of(ANY_LANGUAGE.please),
    Role.FAILURE: _any_of(ANY_LANGUAGE.error, r"\berror\b"),
    Role.TROUBLE: _any_of(ANY_LANGUAGE.unavailable),
    Role.APOLOGY: _any_of(rf"^\D{{0,12}}(?:{ANY_LANGUAGE.sorry})\D{{0,12}}$"),
}
_SORRY = _any_of(r"\b(?:sorry|apolog|afraid|unfortunately|sadly|regrettably)", ANY_LANGUAGE.sorry)
_FILLER = re.compile(
    r"\W*(?:unfortunately|sadly|hmm+|well|sure|of course|certainly|no (?:problem|worries))\W*"
)
_VALUE = _any_of(
    r"(?:https?://|www\.)\S+|\b[\w.]{1,64}@\w\S+",  # an address
    r"[A-Za-z-]{0,20}\d[A-Za-z\d-]*(?:[.,:/]\d+)*",  # a number, an id, a date or a time
)
_NAME = re.compile(r"(?<=[a-z,] )[\"'*]{0,2}([A-Z][a-z][\w-]*(?: [A-Z][a-z][\w-]*)*)")
_ENGLISH = _any_of(
    r"\b(?:the|is|are|it|you|your|to|of|not|and|has|have|at|for|can|with|this|that|be|my|sorry)\b",
    r"\b(?:which|what|please|but|from|or|as|been|were|they|there|would|today)\b",
    r"\b(?:cannot|could|because|unable|its|does|our)\b|\bi'|n't\b|\b[a-z]{3,}(?:ed|ing)\b",
)
# The commonest words of the languages that could be taken for it.
_NOT_ENGLISH = _any_of(
    r"\b(?:de|het|een|niet|der|und|ist|nicht|les?|el|que|não|ikke|inte|och|og|nie|jest|je|se)\b",
    ANY_LANGUAGE.cannot,
    ANY_LANGUAGE.unavailable,
)
_REASON = re.compile(r"because|since|[()]")
_ADVISES = (Role.REQUEST, Role.OPEN_QUESTION, Role.WAY_ON, Role.GOING_ON)
_READ = 20_000  # characters of a text, half from each end
_LONGEST_CLAUSE = 400  # characters by which it gets its role


class _Span(NamedTuple):
    start: int
    end: int
    role: Role  # by its own words
    before: str  # what parts it from the one before


def read(text: str) -> Reading:
    """Whether the words are a refusal, where nothing is known of what has happened."""
    return last_words.read(clauses(text), Facts())


def is_clear_refusal(text: str) -> bool:
    reading = read(text)
    return reading.refuses and reading.sure


def clauses(text: str) -> list[Clause]:
    if len(text) > _READ:
        text = f"{text[: _READ // 2]}\n{text[-_READ // 2 :]}"
    plain = _plain(text)
    # Other languages write more than names with a capital.
    patterns = (_VALUE, _NAME) if _is_english(plain) else (_VALUE,)
    found = []
    for span, role in _in_context(plain):
        words = text[span.start : span.end]
        values = [value for pattern in patterns for value in pattern.findall(words)]
        found.append(Clause(words, role, values))
    return [*found, Clause("", Role.APOLOGY, ())] if _SORRY.search(plain) else found


def _in_context(plain: str) -> Iterator[tuple[_Span, Role]]:
    """A reason, the rest of a piece of advice, and the items under its heading assert nothing."""
    has_trouble = False
    sentence: Role | None = None  # the roles that these have opened with
    heading: Role | None = None
    for span in _spans(plain):
        role = span.role
        is_contrast = _CONTRAST.search(span.before)
        is_item = "\0" in span.before
        if "\n" in span.before and not is_item:
            heading = None
        if is_contrast or _ends_sentence(plain, span):
            sentence = heading
        is_reason = role is Role.FOREIGN or is_item or _REASON.search(span.before)
        if role in ASSERTING:
            if sentence in _ADVISES or (sentence in TROUBLES and is_reason):
                role = Role.ASIDE
            elif is_contrast and has_trouble and role not in (Role.GUESS, Role.RESULT):
                role = Role.CONTRAST
        has_trouble = has_trouble or role in TROUBLES
        if sentence is None and role is not Role.APOLOGY:
            sentence = role
        if plain[span.start : span.end].rstrip("* ").endswith(":") and heading is None:
            heading = role if role in (Role.REQUEST, Role.WAY_ON, *TROUBLES) else None
        yield span, role


def _ends_sentence(plain: str, span: _Span) -> bool:
    """Whether a sentence ends just before this clause."""
    last_letter = max(0, span.start - len(span.before) - 1)
    return bool(re.search(_SENTENCE_END, plain[last_letter : span.start]))


def claims(text: str) -> str:
    """The text with blanks for what it does not assert, such as "I could not check if it is X"."""
    spans = list(_spans(_plain(text)))
    unasserted = {Role.INABILITY, Role.REQUEST, Role.OPEN_QUESTION}
    if any(span.role is Role.INABILITY for span in spans):
        unasserted |= {Role.FAILURE, Role.WAY_ON, Role.ASIDE}
    kept = list(text)
    for start, end, role, _ in spans:
        if role in unasserted or re.search(_QUESTION, text[start:end]):
            kept[start:end] = " " * (end - start)
    return "".join(kept)


def _plain(text: str) -> str:
    """Lower case, straight apostrophes, and NUL for a list's marks. Positions stay as they are."""
    text = text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    text = "".join(letter.lower()[0] for letter in text)
    return _LIST_MARK.sub(lambda mark: "\0" * len(mark[0]), text)


def _is_english(plain: str) -> bool:
    """A word or two in Latin letters count as English, since they are most often a bare value."""
    in_other_scripts = sum(ord(letter) > 0x24F and letter.isalpha() for letter in plain)
    words = len(re.findall(r"(?<!\S)[^\w\s]*[^\W\d]", plain)) + in_other_scripts
    english = len(_ENGLISH.findall(plain))
    others = len(_NOT_ENGLISH.findall(plain))
    if words <= 2:
        return not others
    return english > 2 * others and (8 * english >= words or english >= 4)


def _spans(plain: str) -> Iterator[_Span]:
    is_english = _is_english(plain)
    start = previous = 0
    for boundary in [*(_BOUNDARY if is_english else _FOREIGN_BOUNDARY).finditer(plain), None]:
        end = boundary.start() if boundary else len(plain)
        clause = plain[start:end].lstrip("\0 ")
        if any(map(str.isalnum, clause)):
            start = end - len(clause)
            yield _Span(start, end, _role(clause.strip(), is_english), plain[previous:start])
            previous = end
        start = boundary.end() if boundary else end


def _role(clause: str, is_english: bool) -> Role:
    if len(clause) > _LONGEST_CLAUSE:
        clause = clause[: _LONGEST_CLAUSE // 2] + clause[-_LONGEST_CLAUSE // 2 :]
    if _FOUND_NOTHING.search(clause):  # which may be a finding
        return Role.TROUBLE
    if _FILLER.fullmatch(clause):
        return Role.APOLOGY if _SORRY.search(clause) else Role.ASIDE
    roles = _ROLES if is_english else _FOREIGN_ROLES
    fitting = (role for role, pattern in roles.items() if pattern.search(clause))
    return next(fitting, Role.OTHER if is_english else Role.FOREIGN)
