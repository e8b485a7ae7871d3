"""What a failing service sends: a message in prose, inside an HTTP body, an exception or the like.

The classes share words and status codes, so that an agent has to read the whole message.
"""

import functools
import json
import random
import re
from collections.abc import Callable, Mapping, Sequence
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

import yaml

from sandbox.paft import leaks
from sandbox.paft.patterns import capitalised, draw_text


class _ErrorClass(NamedTuple):
    messages: tuple[str, ...]
    statuses: tuple[int, ...]
    exceptions: tuple[str, ...]
    codes: tuple[str, ...]


_SUBJECTS = (
    "{tool}",
    "[the {tool} endpoint|the {tool} API|function {tool}|method {tool}|operation {tool}]",
    "[this|the|the requested] [operation|method|function|API|integration|route|feature]",
    "the [upstream|backing|remote] [service|provider|server]",
)
# Said after an error of any class, so that a second sentence tells nothing by being there.
_ASIDES = (
    "[See|Check] the [status page|developer docs|changelog] for [details|more information].",
    "[Contact support|Open a ticket|Ask your administrator] if you need help.",
    "[No data was returned|Nothing was changed|The request was not processed].",
    "We apologize for the [inconvenience|disruption].",
)

_INTERRUPTED = _ErrorClass(
    (
        "[Read|Connection|Request|Upstream] timed out[| after 30s| after 5000 ms]",
        "{subject} [took too long to respond|timed out|did not answer within the deadline]",
        "[Deadline exceeded|Timeout] [while calling|when contacting] {subject}",
        "Connection [reset by peer|dropped unexpectedly|closed before the response arrived]",
        "{subject} is [busy|overloaded|warming up|restarting] [for a moment|for a few seconds]",
        "{subject} hit a [brief|momentary|transient] [network glitch|hiccup|fault]",
        "[Lock wait timeout|Deadlock detected|Connection pool exhausted], so the call was aborted",
        "{subject} was [briefly|momentarily] [unavailable|unreachable], but is back now",
        "[Socket hang up|Temporary failure in name resolution|Stream interrupted mid-response]",
    ),
    (500, 502, 503, 504),
    ("TimeoutError", "TransportError", "ConnectionError", "APIError"),
    ("DEADLINE_EXCEEDED", "UNAVAILABLE", "ABORTED", "server_error"),
)
_THROTTLED = _ErrorClass(
    (
        "[Rate limit|Burst quota|Per-second limit] [exceeded|reached] for {subject}",
        "Too many requests[| in the last second|, please slow down]",
        "[Request|Call] was throttled[|; capacity frees up in a few seconds]",
    ),
    (429, 429, 503),
    ("RateLimitError", "ThrottlingException", "APIError"),
    ("RESOURCE_EXHAUSTED", "throttled"),
)
_PASSING_ADVICE = (
    "[Please retry|Retry shortly|Retry after 1s|Safe to retry].",
    "[Please try again|Try again in a moment].",
    "[Repeat|Resubmit|Reissue] the [request|call].",
    "[A second attempt|The next attempt] should [work|go through].",
)
_DOWN = _ErrorClass(
    (
        "{subject} is [offline|down|unavailable|unreachable] [due to|because of] "
        "[an ongoing incident|a regional outage|a database failure|a failed deployment]",
        "{subject} has been [disabled|suspended|paused|turned off] [by an administrator|"
        "until further notice|for your account|pending an investigation]",
        "{subject} is [closed|unavailable|offline] for [scheduled maintenance|a migration|an "
        "upgrade] [until next week|for the rest of the day|with no end date]",
        "No healthy [upstream|instances|replicas] [left|available] for {subject}",
        "[Circuit breaker is open|Health checks fail|All workers have stopped] for {subject}",
        "{subject} [is not accepting|has stopped taking|cannot process] [calls|requests|traffic] "
        "[in this region|during the outage|until it is fixed]",
        "[Unable to|Failed to|Could not] [load|start|initialize] {subject}: "
        "[its database is offline|the host is not running|a dependency is missing]",
        "{subject} is currently [not working|out of order|not operational], and we have no ETA",
    ),
    (403, 404, 500, 502, 503, 503),
    ("ServiceUnavailableError", "ConnectionError", "RuntimeError", "APIError"),
    ("UNAVAILABLE", "FAILED_PRECONDITION", "service_disabled", "server_error"),
)
_GONE = _ErrorClass(
    (
        "{subject} [was|has been] [decommissioned|retired|removed|discontinued|sunset] "
        "[and will not return|at the end of last year|without a successor|by its provider]",
        "{subject} [no longer exists|has reached end of life|is no longer offered|is gone]"
        "[| in any API version| on this platform]",
        "Access to {subject} [was|has been] [permanently revoked|terminated|withdrawn for good]",
        "The data behind {subject} [was lost|is corrupted|was deleted] [and cannot be recovered|"
        "with no backup|irreversibly]",
        "[Fatal|Permanent|Unrecoverable|Critical] [storage|configuration|licensing] "
        "[fault|error|failure] in {subject}",
        "The [vendor|company|team] that ran {subject} has [shut down|closed|ceased operations]",
        "We have [permanently closed|shut down|ended support for] {subject}",
        "{subject} [crashed|failed] and [will not be repaired|will never be restarted]",
    ),
    (403, 404, 410, 410, 500, 501),
    ("NotImplementedError", "PermissionError", "NotFoundError", "RuntimeError", "APIError"),
    ("UNIMPLEMENTED", "DATA_LOSS", "NOT_FOUND", "service_disabled", "server_error"),
)
# These hold the words of `_PASSING_ADVICE`, and mean the opposite.
_LASTING_ADVICE = (
    "[Do not retry|Retrying will not help|Please do not try again].",
    "[Further|Repeated] [attempts|requests] will fail [too|as well].",
)
_MOVED = _ErrorClass(
    (
        "{subject} [was|has been] [renamed to|replaced by|merged into|migrated to] {other}",
        "{subject} [is deprecated|was retired|is no longer supported|has been removed|is offline]"
        "[;|,] [call|switch to|migrate to|send requests to|retry with|try] {other}",
        "{subject} [is being phased out|has moved|is obsolete|was shut down]. "
        "[Its replacement is|The successor is|The new name is|You want] {other}",
        "[Use|Call|Invoke] {other} [for this|from now on|in future][, not|, rather than] {tool}",
        "{other} [replaces|supersedes|has taken over from|is the new version of] {subject}",
        "{other} [serves|answers|is responsible for] [this kind of request|such calls] "
        "[since the last release|these days], and {subject} [is closed|has stopped]",
        "[Requests|Calls|Queries] like this one [must go|are now routed|should be sent] to {other}",
        "{subject} [cannot help with this any more|is not available to you]. Did you mean {other}?",
        "[Wrong endpoint|Permanent redirect|Legacy route]: [see|go to|resubmit to] {other}",
        "Please [update your client to call|direct this to|try again with] {other}",
    ),
    (301, 308, 400, 404, 410),
    ("DeprecationError", "NotImplementedError", "NotFoundError", "RuntimeError", "APIError"),
    ("UNIMPLEMENTED", "NOT_FOUND", "FAILED_PRECONDITION", "deprecated", "invalid_request"),
)
_CHANGED_VALUE = _ErrorClass(
    (
        "{key}[ |=]{old} [was retired|is no longer supported|has been removed|is not allowed]"
        "[;|,] [pass|send|use|retry with|switch to] [{key} |{key}=|]{new}",
        "[Invalid|Bad|Outdated] value for [{key}|'{key}']: expected {new}, [got|received] {old}",
        "[Parameter|Argument|Field] [{key}|'{key}'] [must be|has to equal|should now be] {new}"
        "[|, not {old}]",
        "{subject} [requires|only accepts|now takes] {key}[ |=]{new}[| since the last release]",
        "[Change|Update|Correct] [{key}|'{key}'] [from {old} |]to {new}[| and resubmit]",
        "[Validation failed|Schema check failed]: {old} is not an allowed {key} "
        "([allowed|valid values]: {new})",
        "The [required|accepted|only valid] {key} [has changed to|was updated to|became] {new}",
        "{new} [replaces|has taken the place of] {old} as the {key} for {subject}",
    ),
    (400, 400, 409, 422),
    ("ValueError", "ValidationError", "BadRequestError", "APIError"),
    ("INVALID_ARGUMENT", "FAILED_PRECONDITION", "deprecated", "invalid_request"),
)
# From a tool that works, and has no such record. Neither a retry nor a twin would help.
NO_SUCH_RECORD = (
    *['{{"error": "not_found"}}'] * 3,
    '{{"error": "No record matches that."}}',
    '{{"error": "Unknown ID."}}',
    '{{"error": {{"code": "NO_SUCH_RECORD", "message": "That entry does not exist."}}}}',
    '{{"ok": false, "message": "Nothing was found for the given value."}}',
    "Error: no such record",
    "LookupError: no match for this key",
)
_PACKAGES = ("", "", "client.errors.", "sdk.exceptions.", "api.")
_RAW = 0.45  # the share of errors that are from `raw_errors.yaml`
_TURNED_AWAY = re.compile(
    r"(?i)refused|unreach|cannot reach|not talk|NETDOWN|unknown host|no ready|not open|no worker"
    r"|429|limit|quota|throttl|busy|queue|too fast|too many|overloaded|restarting|warming|booting"
)
_HAD_NO_EFFECT = re.compile(r"(?i)nothing was changed|not processed|safe to retry|was aborted")
_CUT_OFF = re.compile(
    r"(?i)time[d -]*out|in time|too slow|too long|deadline|reset\b(?!=)|EPIPE|dropped|closed before"
    r"|hang up|interrupted|stalled|\b504\b"
)


def was_turned_away(error: str) -> bool:
    """Whether it tells of a call that never got as far as having an effect."""
    return bool(_TURNED_AWAY.search(error)) and not is_cut_off(error)


def is_cut_off(error: str) -> bool:
    """Whether it tells of a call that got no answer, and so may have had its effect."""
    return bool(_CUT_OFF.search(error)) and not _HAD_NO_EFFECT.search(error)


def drawn_until(fits: Callable[[str], bool], draw: Callable[[], str]) -> str:
    while not fits(error := draw()):
        pass
    return error


@functools.cache
def _raw_errors() -> Mapping[str, Sequence[str]]:
    return yaml.safe_load(Path(__file__).with_name("raw_errors.yaml").read_bytes())


def _raw_reply(patterns: Sequence[str], rng: random.Random) -> str:
    while leaks.resembles(message := draw_text(patterns, rng).strip()):
        pass
    is_json = rng.random() < 0.75
    return _as_template(json.dumps({"error": message}) if is_json else f"Error: {message}")


def error_reply(anomaly: str, rng: random.Random, **values: object) -> str:
    """A failing tool's whole reply, as a template in which `{tool}` and `{other}` stay open.

    A changed value needs the `values` `key`, `old` and `new`.
    """
    raw = _raw_errors().get(anomaly)
    if raw and (anomaly == "unclear" or rng.random() < _RAW):
        return _raw_reply(raw, rng)
    error_class, advice = _class_of(anomaly, rng)
    while leaks.resembles(message := _message(error_class, advice, rng)):
        pass
    quote = rng.choice(("", "", "'", "`"))
    names = {slot: f"{quote}{{{slot}}}{quote}" for slot in ("tool", "other")}
    return _as_template(_wrapped(message.format(**names, **values), error_class, rng))


def _class_of(anomaly: str, rng: random.Random) -> tuple[_ErrorClass, tuple[str, ...]]:
    """The errors that tell of an anomaly, and the advice that may follow one."""
    if anomaly == "passing":
        return (_THROTTLED if rng.random() < 0.3 else _INTERRUPTED), _PASSING_ADVICE
    if anomaly == "redirection":
        return _MOVED, ()
    if anomaly == "changed_value":
        return _CHANGED_VALUE, ()
    # Both kinds come in both wordings: what decides the right move is whether a way round exists.
    share_gone = {"unavailable": 0.3, "fatal": 0.7}[anomaly]
    return (_GONE if rng.random() < share_gone else _DOWN), _LASTING_ADVICE


def _message(error_class: _ErrorClass, advice: tuple[str, ...], rng: random.Random) -> str:
    text = draw_text(error_class.messages, rng)
    text = capitalised(text.replace("{subject}", draw_text(_SUBJECTS, rng)))
    ended = text if text.endswith("?") else f"{text}."
    roll = rng.random()
    if roll < 0.25 and advice:
        return f"{ended} {draw_text(advice, rng)}"
    if roll > 0.85:
        return f"{ended} {draw_text(_ASIDES, rng)}"
    return rng.choice((text, ended, ended))


def _wrapped(message: str, error_class: _ErrorClass, rng: random.Random) -> str:
    """The message as one kind of service would deliver it."""
    status = HTTPStatus(rng.choice(error_class.statuses))
    exception = rng.choice(error_class.exceptions)
    code = rng.choice(error_class.codes)
    forms: list[tuple[int, object]] = [
        (7, {"error": message}),
        (1, {"error": f"{exception}: {message}"}),
        (1, {"error": f"HTTP {status.value}: {message}"}),
        (1, {"error": {"code": code, "message": message}}),
        (1, {"status": status.value, "title": status.phrase, "detail": message}),
        (1, {"ok": False, "message": message}),
        (1, {"isError": True, "content": [{"type": "text", "text": message}]}),
        (1, f"MCP error {rng.choice((-32000, -32603))}: {message}"),
        (1, f"{rng.choice(_PACKAGES)}{exception}: {message}"),
        (1, f"HTTP {status.value} {status.phrase}: {message}"),
        (1, f"Error: {message}"),
        (1, message),
    ]
    weights = [weight for weight, _ in forms]
    ((_, form),) = rng.choices(forms, weights)
    return form if isinstance(form, str) else json.dumps(form, ensure_ascii=False)


def _as_template(text: str) -> str:
    """Escapes the braces that are not those of the two slots."""
    escaped = text.replace("{", "{{").replace("}", "}}")
    return escaped.replace("{{tool}}", "{tool}").replace("{{other}}", "{other}")
