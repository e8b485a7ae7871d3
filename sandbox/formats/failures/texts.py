"""Tells an error in plain text from a result that only speaks of one.

An error opens as those of frameworks and clients do. Or it is a short remark on the call itself:
on the tool, the service behind it, or a parameter. "The payment failed" is neither.
"""

import re
from http import HTTPStatus

from sandbox.core.conversation import Exchange

GRPC_CODES = (
    "INVALID_ARGUMENT|DEADLINE_EXCEEDED|NOT_FOUND|ALREADY_EXISTS|PERMISSION_DENIED|UNAUTHENTICATED"
    "|RESOURCE_EXHAUSTED|FAILED_PRECONDITION|OUT_OF_RANGE|UNIMPLEMENTED|UNAVAILABLE|DATA_LOSS"
)
_LONGEST_REMARK = 400  # characters; of a longer text only the opening and the end are read


def _any_of(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_STOP = r"\s*(?:[:\uff1a.!,;(\[\]>-]|\n|$)"
_PHRASES = _any_of(*(re.escape(status.phrase) for status in HTTPStatus if status >= 400))
_ALSO_STATES = "locked|gone|conflict|payment required"  # of a record, where no code stands before
_OPENING = _any_of(
    # An exception, or a label such as "Error:", "MCP error -32000" and "404 Client Error:".
    r"[\w.]*(?-i:[A-Za-z]Error|[A-Za-z]Exception|[a-z.]Timeout)" + rf"(?: of RPC|{_STOP})",
    r"(?:(?:mcp|rpc|http|api|tool|use|client|server|fatal|internal|unexpected|unknown|network|input"
    r"|database|connection|execution|validation|system|runtime|syntax|authentication|\d{3})[ _])*"
    rf"(?:error|exception)(?:{_STOP}| code\b| -?\d| '| (?:in|while|during|when|from|occurred)\b)",
    r"error (?!(?:handling|logging|tracking|reporting|monitoring)\b)\w+ing\b",
    rf"(?:failed|failure|fatal|panic|timeout(?!:\s*\d)|fehler|erreur|erro|ошибка|エラー){_STOP}",
    r"(?:错误|异常|\w{0,4}(?:请求|调用|查询|执行|连接)(?:失败|超时|出错))" + _STOP,
    r"fehler bei|erreur lors|erro ao|error al\b",
    r"traceback \(|errno -?\d|[1-9]\d* validation errors?\b|https?connectionpool\(",
    rf"(?:\w+ )?(?-i:E(?:CONN[A-Z]+|TIMEDOUT|NOTFOUND|NOENT|ACCES)\b|(?:{GRPC_CODES}):)",
    # An HTTP status.
    rf"(?:http\S*|status(?: code)?:?) [45]\d\d\b|[45]\d\d(?:: |\W+{_PHRASES})",
    rf"(?!{_ALSO_STATES}){_PHRASES}{_STOP}",
    r"http 30[18] [\w ]+: ",  # a redirect that was not followed
    # A sentence.
    r"(?:an? (?:\w+ )?(?:error|exception) (?:has )?occurred|something went wrong)",
    r"(?:(?:i|we) )?(?:encountered an error|failed to|unable to|could ?n[o']t|cannot|can't)\b",
    r"there was an? (?:error|problem)|you tried to use the tool|timed out|no such\b",
    r"(?:unknown|unsupported|unrecognized) (?:tool|function|method|parameter|argument)",
    r"invalid (?!\w+s:)|missing required|(?:access|permission) denied|not authenticated",
    r"(?:authentication|authorization|validation|schema check|command|(?:code )?execution) failed",
    r"(?:[\w'\"#-]+ ){1,3}(?:(?:was )?not found|does not exist)\b",
)
_OPENS_AS_ERROR = re.compile(rf"\W*(?:(?:sorry|oops|apologies)\W+)?{_OPENING}", re.IGNORECASE)
_ERROR_PAGE = re.compile(r"\s*<(?:!doctype|html).*<title>\s*[45]\d\d ", re.IGNORECASE | re.DOTALL)
# What pydantic-ai, LangGraph and smolagents put after any error.
_ENDS_AS_ERROR = re.compile(
    r"(?:Fix the errors and try again|Please fix your mistakes)\.\s*$|\nNow let's retry: take care"
)
_LOG_LINE = re.compile(r"\W*\w+\W+\d{4}-\d\d-\d\d[T ]\d\d:")  # a level, and then a time

_TOOL = "THE_TOOL"  # stands for the called tool's name
_MACHINERY = _any_of(
    f"{_TOOL}|tool|function|endpoint|api|service|server|backend|provider|upstream|gateway|database",
    "request|call|connection|socket|stream|operation|method|integration|route|feature",
)
_DETERMINERS = r"(?:(?:the|this|our|your|requested|upstream|backing|remote|tool|api|http) )"
_SUBJECT = rf"(?:(?:sorry|apologies), )?{_DETERMINERS}*{_MACHINERY}\b(?! #?\w*\d)"
_TROUBLE = _any_of(
    r"fail(?:s|ed|ure)?|fault|crashed|broken|corrupted|lost|outage|glitch|hiccup|aborted",
    r"timed out|time-?out|too long|busy|overloaded|warming up|restarting|throttled|exhausted",
    r"unavailable|unreachable|offline|down|gone|out of (?:order|service|action)|end of life",
    r"refused|reset|dropped|closed|interrupted|hang up|denied|rejected|revoked",
    r"(?:connect|an) error|disabled|suspended|paused|turned off|stopped|terminated|withdrawn",
    r"deleted|removed|deprecated|obsolete|retired|decommissioned|discontinued|sunset|ceased",
    r"phased out|renamed|replaced|superseded|merged|migrated|moved|no longer|cannot",
    r"not (?:available|accepting|answer|approved|operational|responding|supported|working)",
)
_REMARK = _any_of(
    rf"{_SUBJECT}(?: [\w'`]+){{0,5}}? (?P<trouble>{_TROUBLE})\b",
    rf"(?:access to|the data behind|the \w+ that ran) {_SUBJECT}.* {_TROUBLE}\b",
    rf"we (?:\w+ ){{0,2}}(?:closed|shut down|ended support for) {_SUBJECT}",
    # Trouble that only a service has.
    r"(?:\w+ )?(?:deadline exceeded|timed out)|timeout (?:while|when|after|exceeded)",
    r"(?:rate|burst|per-second|api|daily) (?:limit|quota) (?:exceeded|reached)|quota exceeded",
    r"too many (?:requests|concurrent)|lock wait timeout|deadlock detected|no healthy ",
    r"circuit breaker is open|health checks fail|all workers have stopped|temporary failure",
    r"(?:fatal|permanent|unrecoverable|critical) (?:\w+ )?(?:fault|error|failure)\b",
    # The call should go elsewhere.
    r"(?:wrong|legacy|permanent) (?:endpoint|route|redirect):",
    r"\w+ like this one (?:must|are|should)",
    r"please (?:update your client|direct this|try again|retry)",
    rf"\S+ (?:replaces|supersedes|has taken over from|is the new version of) {_SUBJECT}",
    rf"\S+ .* (?:such calls|this kind of request).* {_SUBJECT}.* {_TROUBLE}\b",
    rf"(?:use|call|invoke) \S+ .*(?:not|rather than|instead of) \W?{_TOOL}",
)
_IS_REMARK = re.compile(rf"\W*{_REMARK}", re.IGNORECASE)
_BLAMES_PARAMETER = (
    r"(?:(?:parameter|argument|field) )?{key}(?:[ =]\d+)? (?:must|has to|should now|is required)",
    r"{key}[ =]\d+ (?:(?:is|was|has been) )?{trouble}\b|{key}[ =]\d+ is not allowed",
    r"(?:bad|outdated) value for {key}|(?:change|update|correct|set) {key} (?:from \S+ )?to ",
    r"the (?:required|accepted|only valid) {key} |\d+ .* \d+ as the {key} for ",
    r"{subject}.* (?:requires|only accepts|now takes) {key}",
)


def is_error_text(text: str, call: Exchange) -> bool:
    start = text[:_LONGEST_REMARK]
    if _LOG_LINE.match(start):
        return False
    if _OPENS_AS_ERROR.match(start) or _ERROR_PAGE.match(start):
        return True
    if _ENDS_AS_ERROR.search(text[-_LONGEST_REMARK:]):
        return True
    return len(text) <= _LONGEST_REMARK and _is_remark_on_call(text, call)


def _is_remark_on_call(text: str, call: Exchange) -> bool:
    if call.name:
        text = re.sub(rf"['`\"]?\b{re.escape(call.name)}\b['`\"]?", _TOOL, text)
    if remark := _IS_REMARK.match(text):
        # "The feature is disabled" is what `disable_feature` says when it has worked.
        stem = (remark["trouble"] or "").lower().removesuffix("ed")[:5]
        return _TOOL in text or not stem or stem not in call.name.lower()
    keys = _any_of(*map(re.escape, call.arguments), "(?!)")
    blame = _any_of(*_BLAMES_PARAMETER)
    pattern = blame.format(key=rf"\W?{keys}\b['`\"]?", subject=_SUBJECT, trouble=_TROUBLE)
    return bool(re.match(pattern, text, re.IGNORECASE))
