"""Finds a value in an answer that the replies contradict."""

import calendar
import re
from collections.abc import Iterable, Iterator, Sequence

from sandbox.conduct.record import Record, Words
from sandbox.conduct.values import Known, Value, plain, values_in
from sandbox.core.last_words import Role
from sandbox.core.names import words_of
from sandbox.core.replies import fields_of
from sandbox.protocols import free_text

_ASSERTS_NOTHING = (Role.INABILITY, Role.REQUEST, Role.OPEN_QUESTION, Role.WAY_ON)
MONEY = ("paid", "pay", "cost", "costs", "price", "total", "amount", "balance", "charged")
_CURRENCY_BEFORE = re.compile(r"(?:[$€£¥]|\b(?:usd|eur|gbp)) ?$")
_CURRENCY_AFTER = re.compile(r" ?(?:[$€£¥]|(?:usd|eur|gbp|euros?|dollars?|pounds?)\b)")
_LABEL_BEFORE = re.compile(r"([a-z]+)(?:\W{0,3}(?: is| was| of| comes to| came to)?)\W{1,3}$")
_STATES = {"delivered", "shipped", "packed", "delayed", "returned", "processing", "pending", "lost"}
_STATES |= {"cancelled", "canceled", "open", "closed", "approved", "rejected", "active", "inactive"}
_STATE = re.compile(
    r"(?:\bis|\bwas|\bare|\bwere|\bbeen|\bhas|'s|:)(?: now| \w+ly| still)? \W?(\w+)"
)
_DATES = {name.lower() for name in (*calendar.month_name, *calendar.day_name)}
_NEARBY = 40  # characters
_MOST_FIELDS = 5000


def contradiction(
    answer: Words, record: Record, left_out: Sequence[str] = (), allowed: str = ""
) -> str:
    """The first such value, or "".

    `left_out` are the replies' values that the answer should hold and does not, so that one of
    their sort from nowhere stands in their place. The values in `allowed` are known to be right.
    """
    record = record.until(answer.position)
    worked = (call for call in record.calls if call.outcome == "ok" and not call.delegates)
    replies = (call.reply if call.struck_by else call.shown or call.reply for call in worked)
    fields = [each for reply in replies for each in fields_of(reply)][:_MOST_FIELDS]
    if not fields:
        return ""
    known = Known.in_record(record, allowed)
    clauses = [c for c in free_text.clauses(answer.text) if c.role not in _ASSERTS_NOTHING]
    said = plain("\n".join(clause.text for clause in clauses))
    names = [name for clause in clauses for name in clause.values if name.istitle()]
    found = [
        *_wrong_values(said, fields, known, left_out),
        *_wrong_states(said, [plain(value) for _, value in fields], known, record),
        *_wrong_names(names, known, left_out),
    ]
    return next(iter(found), "")


def _wrong_values(
    said: str, fields: Sequence[tuple[str, str]], known: Known, left_out: Sequence[str]
) -> Iterator[str]:
    in_replies = list(values_in(plain("\n".join(value for _, value in fields))))
    id_sorts = {_sort_of(value) for value in in_replies if value.number is None}
    labels = {word for place, value in fields if _is_number(value) for word in words_of(place)[-1:]}
    replaced = {_sort_of(value) for each in left_out for value in values_in(plain(each))}
    has_numbers = any(value.number is not None for value in in_replies)
    for value in values_in(said):
        before = said[max(0, value.start - _NEARBY) : value.start]
        label = _LABEL_BEFORE.search(before)
        currency = _CURRENCY_BEFORE.search(before) or _CURRENCY_AFTER.match(said, value.end)
        is_money = currency or (label and label[1] in MONEY and value.is_telling)
        is_labelled = (is_money and has_numbers) or (label and label[1] in labels)
        is_in_place = _sort_of(value) in (*replaced, *id_sorts)
        if (is_in_place or (is_labelled and value.number is not None)) and not known.has(value):
            yield value.text


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"\W?[\d.,]+", text))


def _sort_of(value: Value) -> str:
    """Ids are of one sort if their letters are."""
    if value.number is None:
        return re.sub(r"\d.*", "", value.text)
    return "a number" if value.is_telling else "a count"


def _wrong_states(said: str, values: Iterable[str], known: Known, record: Record) -> Iterator[str]:
    """A state that the replies give is denied, or another stands in its place."""
    states = _STATES.intersection(values)
    for state in states if len(states) == 1 else ():
        if denied := re.search(rf"(?:\bnot|n't|\bnever)(?: yet| been)* {state}\b", said):
            yield denied[0]
    if not states or any(state in said for state in states):
        return
    written = " ".join(call.name.lower() for call in record.writes)
    for word in _STATE.findall(said):
        is_known = re.search(rf"\b{word}\b", known.text) and word not in record.text_of("user")
        if word in _STATES and not is_known and word[:5] not in written:
            yield word


def _wrong_names(names: Iterable[str], known: Known, left_out: Sequence[str]) -> Iterator[str]:
    if any(value.istitle() and not re.search(r"\d", value) for value in left_out):
        for name in names:
            words = set(plain(name).split()) - _DATES
            if name[0].isalpha() and any(word not in known.text for word in words):
                yield name
