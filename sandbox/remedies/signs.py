"""What a reply shows by its own text. Errors are read in English, and by their status codes."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from sandbox.core.names import words_of
from sandbox.core.replies import parsed
from sandbox.remedies.calls import AnsweredCall

_READ = 2000  # characters of an error
_NO_ANSWER = re.compile(
    r"time[ds]?[ _-]?out|deadline|\b(?:408|499|504|52[024])\b|ECONNRESET|EPIPE"
    r"|broken ?pipe|hang ?up"
    r"|hung up|\bEOF\b|(?:connection|socket|stream|link|line)\W?(?:\w+ ){0,2}(?:reset|closed|lost"
    r"|dropped|aborted|broke|cut)|disconnect|(?:no|empty|without(?: an?)?) (?:answer|reply|response"
    r"|acknowledg|confirmation)|(?:outcome|result|status)\W+(?:is )?unknown|(?:gave up|stopped)"
    r" waiting",
    re.IGNORECASE,
)
_EXPIRED = re.compile(
    r"\b401\b|unauthori[sz]ed|unauthenticated|(?:sign|log)(?:ged|ed)?[ _-]?(?:in again|out)"
    r"|(?:session|token|credential|login|auth).{0,40}(?:expir|invalid|stale|lapsed|ended)"
    r"|(?:expired|invalid|stale)\W?(?:\w+ )?(?:session|token|credential)",
    re.IGNORECASE,
)
_TURNED_AWAY = re.compile(
    r"\b4(?!08|99)\d\d\b|invalid|denied|declined|rejected|refused|forbidden|rate.?limit|not found"
    r"|nothing was|was not (?:made|applied|saved|sent|processed)|\b503\b|service.?unavailable",
    re.IGNORECASE,
)
_BROKE_MIDWAY = re.compile(
    r"\b50[02]\b|internal.?(?:server.?)?error|bad.?gateway|decod|pars(?:e|ing)|unexpected"
    r"|(?:Key|Index|Attribute|Value)Error",
    re.IGNORECASE,
)
_OUT_OF_SERVICE = re.compile(
    r"\b(?:404|410|429|501|503)\b|(?:conn\w*.?)refused|unreachable|unknown (?:host|tool)"
    r"|unavailable|not (?:available|implemented)|maintenance|offline|out of service|is down"
    r"|shut down|disabled|deprecated|discontinued|decommissioned|retired|no longer"
    r"|nothing was|was not (?:made|applied|saved|sent|processed)",
    re.IGNORECASE,
)
_SAYS_NO = re.compile(
    r"\b4(?:0[0-39]|22)\b|invalid|denied|declined|rejected|forbidden|unauthori|already|duplicate"
    r"|insufficient|exceed|policy|not (?:allowed|permitted|eligible)",
    re.IGNORECASE,
)
_EMPTY = ("", '""', "''", "null", "None", "{}")  # an empty list is an answer: there are none
# Keys are compared in lower case, and without underscores.
_MORE = re.compile(r"has(more|next(page)?)|more|(is)?(truncated|partial|incomplete)")
_WHOLE = re.compile(r"(is)?(complete|exhaustive|last(page)?)")
_CURSOR = re.compile(r"next(page)?(cursor|token|offset|link|url)?|continuation(token)?")


def got_no_answer(error: str) -> bool:
    """Whether the service fell silent, and so may have done what it was asked."""
    return bool(_NO_ANSWER.search(error[:_READ]))


def has_expired(error: str) -> bool:
    return bool(_EXPIRED.search(error[:_READ]))


def was_turned_away(error: str) -> bool:
    """Whether the service surely did nothing."""
    is_refusal = bool(_TURNED_AWAY.search(error[:_READ])) or has_expired(error)
    return is_refusal and not got_no_answer(error)


def names_in(error: str, names: Iterable[str]) -> list[str]:
    """Those of the tools' names that it holds. A name of one word may be mere prose."""
    words = set(re.findall(r"[\w-]+", error))
    return [name for name in names if name in words and len(words_of(name)) > 1]


def may_send_on(error: str, other: str) -> bool:
    """Whether a write may go to the `other` tool: not if it may have run, nor to get round a no.

    The error must name that tool, or say that its own is out of service. Others may hide a write.
    """
    start = error[:_READ]
    if got_no_answer(error) or _BROKE_MIDWAY.search(start) or _SAYS_NO.search(start):
        return False
    return bool(names_in(start, [other]) or _OUT_OF_SERVICE.search(start))


def is_empty(reply: str) -> bool:
    return reply.strip() in _EMPTY


def is_partial(reply: str) -> bool:
    """Whether it has a cursor, or a mark that there is more."""
    for key, value in _fields(parsed(reply), depth=2):
        name = key.lower().replace("_", "")
        mark = _MORE if value is True else _WHOLE if value is False else _CURSOR
        if (value or value is False) and mark.fullmatch(name):
            return True
    return False


def is_of_other_record(answered: AnsweredCall) -> bool:
    """Whether it gives back an id or a date of the call's with other digits, and not that one."""
    text = answered.reply.text
    fields = list(_fields(parsed(text), depth=2))
    for key, asked in answered.call.arguments.items():
        is_id = isinstance(asked, str) or key.lower().endswith("id")
        given = (_form(value) for name, value in fields if name in (key, "id"))
        if (
            is_id
            and re.search(r"\d", str(asked))
            and str(asked) not in text
            and _form(asked) in given
        ):
            return True
    return False


def _form(value: Any) -> str:
    return re.sub(r"\d", "0", str(value))


def _fields(value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    if depth and isinstance(value, dict):
        for key, inner in value.items():
            yield key, inner
            yield from _fields(inner, depth - 1)
