"""What else a real API may have: side tools, jobs in two stages, and other forms of reply."""

from typing import NamedTuple


class SideTool(NamedTuple):
    """A tool that belongs to another, whose `{subject}` it is about."""

    name: str
    description: str


# They look like the other tool and take its parameters, but do not do its job.
LOOKALIKES = (
    SideTool("{subject}_audit_log", "Lists who has accessed the {subject}. Holds no values."),
    SideTool("subscribe_to_{subject}", "Sends an email whenever the {subject} changes."),
    SideTool("report_{subject}_issue", "Tells the data team that the {subject} looks wrong."),
    SideTool("validate_{subject}_request", "Checks a request's syntax without running it."),
    SideTool("get_{subject}_permissions", "Says which roles may access the {subject}."),
    SideTool("clear_{subject}_cache", "Drops any cached copy of the {subject}."),
    SideTool("get_{subject}_last_modified", "Gives the date when the {subject} last changed."),
    SideTool("bookmark_{subject}", "Saves a shortcut to the {subject} on the user's dashboard."),
    SideTool("estimate_{subject}_credits", "Says how many API credits such a call would use."),
    SideTool("find_{subject}_source", "Names the provider that supplies the {subject}."),
)
SECOND_STAGES = (
    SideTool("get_{subject}_result", "Returns the outcome of an asynchronous request."),
    SideTool("poll_{subject}", "Waits for a background task, and returns its output."),
    SideTool("collect_{subject}", "Picks up a response that is ready."),
    SideTool("await_operation", "Blocks until a long-running operation is done."),
)
FIRST_STAGES = (
    "Runs in the background and returns a {key}; call {other} with it.",
    "Asynchronous: use {other} to read the response.",
    "Responds with a {key} only. The data comes from {other}.",
)
TICKET_KEYS = ("task_id", "request_id", "operation_id", "handle", "poll_token")
TICKET_PREFIXES = ("task", "req", "op", "REQ", "run")

CALL_KEYS = ("parameters", "params", "kwargs", "payload", "fields", "options", "with")
REPLY_STYLES = (
    "<{field}>{value}</{field}>",
    '<entry key="{field}">{value}</entry>',
    "{field}: {value}",
    "- **{field}**: {value}",
    "{field} = {value}",
    "key\tvalue\n{field}\t{value}",
    'name,value\n{field},"{value}"',
    "<dt>{field}</dt><dd>{value}</dd>",
    "Found it. The {field} is {value}.",
    "Success! We have {value} on file under {field}.",
    "You asked for {field}, which is {value}.",
    "2024-03-05T10:15:00Z api[311]: returned {field} -> {value}",
)
