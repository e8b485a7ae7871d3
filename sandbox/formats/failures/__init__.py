"""The one rule that says whether a call has failed, for logs, programs, live tools and PAFT.

What is declared wins. Otherwise the reply must be an error of the call itself: a record that tells
of a failure, such as a declined payment or a line of a log, is the reply of a call that worked.
"""

from sandbox.core.conversation import Exchange
from sandbox.formats.failures.bodies import is_error_reply


def has_failed(call: Exchange) -> bool:
    reply = call.reply or ""
    declared = call.reply_extra.get("is_error", call.reply_extra.get("isError"))
    # LangChain gives "success" to whatever a tool returns, so only its other status tells.
    if declared is True or call.reply_extra.get("status") == "error":
        return True
    # A framework that saw no exception overrules a wording, but not the tool's own error object.
    if declared is False and not reply.startswith("{"):
        return False
    return is_error_reply(reply, call)
