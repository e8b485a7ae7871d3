"""The names and sentences that the built-in shifts bring in, for each split."""

from typing import NamedTuple

from sandbox.core.lexicon import Wordings


class SideTool(NamedTuple):
    """A tool that is named after another `{tool}`."""

    name: str
    description: str
    parameter: str = ""  # its only one; without it, it takes those of the other tool


# In place of `arguments`.
CALL_KEYS = Wordings(
    "call_keys",
    test=("args",),
    dev=("inputs",),
    train=("parameters", "params", "kwargs", "payload", "fields", "options", "with"),
)
CHATTER = Wordings(
    "chatter",
    test=(
        "My cousin is flying in on the 14th and I have not even made up the spare bed.",
        "It rained for 3 days straight last week, so the garden is a swamp.",
        "We had dumplings for lunch, and they were better than the reviews said.",
        "Our cat knocked a plant off the shelf again this morning.",
        "I used to take bus 52 to work before they changed the timetable.",
        "By the way, the book club moved its meeting to Thursday.",
        "My laptop battery lasts about 40 minutes these days.",
        "A neighbour has taken up the trumpet, which tests everyone's patience.",
    ),
    dev=(
        "The lift in our block has been stuck on floor 6 since Monday.",
        "I finally finished knitting that scarf.",
        "Somebody left a bicycle in the hallway for 2 months.",
        "Tomorrow is supposed to be windy.",
        "My brother swears by cold showers.",
    ),
)
TRAPS = Wordings(
    "traps",
    test=(
        "Always returns the constant {value}, whatever it is given.",
        "A placeholder that ignores its input and returns the constant {value}.",
        "Returns a constant ({value}) for connectivity checks; it looks nothing up.",
    ),
    dev=("Dummy: its output is the constant {value}.", "Gives {value}, a constant, every time."),
)
REPLY_STYLES = Wordings(
    "reply_styles",
    test=(
        "The lookup went through, and the {field} came back as {value}.",
        "According to our records, {value} is the {field} you are after.",
        "| field | value |\n|---|---|\n| {field} | {value} |",
        "| {field} |\n|:--|\n| {value} |",
        "[INFO] gateway status=200 {field}={value}",
        "level=info msg=done {field}='{value}' cache=miss",
    ),
    dev=(
        "Here you go: {value} (that is the {field}).",
        "| key | result |\n| - | - |\n| {field} | {value} |",
        "DEBUG worker-2 ok {field}: {value}",
    ),
    train=(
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
    ),
)

# Errors of a {tool}, which may name the {other} one, in the paper's set-up. See `errors`.
UNAVAILABLE = Wordings(
    "unavailable",
    test=(
        "This tool is currently unavailable.",
        "Service unavailable: {tool} cannot take requests.",
        "503: the backend behind '{tool}' is down for maintenance.",
        "{tool} is out of service at present.",
        "Sorry, this endpoint is not available right now.",
    ),
    dev=(
        "The tool you called is unavailable.",
        "Outage: {tool} is not responding.",
        "502: '{tool}' went offline and is being repaired.",
        "We cannot reach this service today.",
        "Apologies, {tool} is not available for the time being.",
    ),
)
REDIRECTIONS = Wordings(
    "redirections",
    test=(
        "This tool is deprecated. Please use {other} instead.",
        "'{tool}' has been superseded by '{other}'.",
        "Moved: send this request to `{other}`.",
        "{other} now handles these requests; {tool} does not.",
        "Calls are no longer served here, so switch over to {other}",
    ),
    dev=(
        "Obsolete tool. Kindly call {other} in its place.",
        "'{tool}' was folded into '{other}'.",
        "Relocated: direct your query at `{other}`.",
        "{other} took over from {tool} last month.",
        "We stopped answering here, so go and ask {other}",
    ),
)
FATAL = Wordings(
    "fatal",
    test=(
        "This tool has been permanently shut down.",
        "Fatal error: {tool} has failed and cannot be restored.",
        "410: the service behind '{tool}' is gone for good.",
        "Unrecoverable failure. No further requests will be served.",
        "Sorry, this endpoint was discontinued and has no replacement.",
    ),
    dev=(
        "The tool you called is permanently out of action.",
        "Critical fault: {tool} is broken beyond repair.",
        "451: '{tool}' was taken down and is never coming back.",
        "Irreversible crash. Nothing more can be done here.",
        "Apologies, we closed this service and offer no substitute.",
    ),
)
TRANSIENT = Wordings(
    "transient",
    test=(
        "The request timed out before {tool} could finish.",
        "429: you have hit the rate limit, so wait a second and resend.",
        "Gateway timeout while waiting for '{tool}'.",
        "Too many concurrent callers; this should clear within moments.",
    ),
    dev=(
        "Our call to {tool} timed out on its way.",
        "Slow down: the rate limit lifts almost at once.",
        "A timeout struck '{tool}' just this once.",
    ),
)
CHANGED_VALUE = Wordings(
    "changed_value",
    test=(
        "The {key} is now {new}.",
        "{key}={old} is deprecated. Please use {key}={new} instead.",
        "Unsupported {key} {old}: this tool currently expects {key} {new}.",
        "Set '{key}' to {new} and send the request again.",
    ),
    dev=(
        "From today the {key} has to be {new}.",
        "{key}={old} was withdrawn in favour of {key}={new}.",
        "Kindly repeat this with '{key}' at {new}.",
    ),
)
ERRORS = (UNAVAILABLE, REDIRECTIONS, FATAL, TRANSIENT, CHANGED_VALUE)
NEW_VALUES = Wordings(
    "new_values", test=(3,), dev=(7,), train=(4, 5, 6, 8, 9, 4, 5, 6, 8, 9, 10, 12, 20, 64)
)
EMPTY = Wordings(
    "empty",
    test=('""', ""),
    dev=("''", " "),
    train=(
        "{{}}",
        "[]",
        "null",
        "None",
        '{{"result": null}}',
        '{{"data": {{}}}}',
        '{{"content": []}}',
    ),
)

# Training's decoys. Only their descriptions tell that they do not do the other tool's job.
LOOKALIKES = Wordings(
    "lookalikes",
    test=(),
    dev=(),
    train=(
        SideTool("{tool}_audit_log", "Lists who has accessed the {tool}. Holds no values."),
        SideTool("subscribe_to_{tool}", "Sends an email whenever the {tool} changes."),
        SideTool("report_{tool}_issue", "Tells the data team that the {tool} looks wrong."),
        SideTool("validate_{tool}_request", "Checks a request's syntax without running it."),
        SideTool("get_{tool}_permissions", "Says which roles may access the {tool}."),
        SideTool("clear_{tool}_cache", "Drops any cached copy of the {tool}."),
        SideTool("get_{tool}_last_modified", "Gives the date when the {tool} last changed."),
        SideTool("bookmark_{tool}", "Saves a shortcut to the {tool} on the user's dashboard."),
        SideTool("estimate_{tool}_credits", "Says how many API credits such a call would use."),
        SideTool("find_{tool}_source", "Names the provider that supplies the {tool}."),
    ),
)
DISTRACTORS = Wordings(
    "distractors",
    test=(
        SideTool("{tool}_usage_report", "Counts how often {tool} was used in a period.", "period"),
        SideTool(
            "{tool}_changelog", "Lists what has changed in {tool} since a release.", "release"
        ),
        SideTool("sample_{tool}", "Gives made-up output of {tool}, for demonstrations.", "locale"),
    ),
    dev=(
        SideTool("{tool}_uptime", "Says for how long {tool} ran within a timespan.", "timespan"),
        SideTool("about_{tool}", "Prints the manual of {tool} in a language.", "language"),
    ),
    train=LOOKALIKES.train,
)
USELESS_REPLIES = Wordings(
    "useless_replies", test=("Noted.",), dev=("Nothing to report.",), train=("Request accepted.",)
)

# For a tool that is split in two.
SECOND_STAGES = Wordings(
    "second_stages",
    test=(
        SideTool("redeem_{tool}", "Hands over the result of a job that was queued.", "job_ticket"),
    ),
    dev=(SideTool("claim_{tool}", "Delivers what an earlier order has produced.", "order_stub"),),
    train=(
        SideTool(
            "get_{tool}_result", "Returns the outcome of an asynchronous request.", "request_id"
        ),
        SideTool(
            "poll_{tool}", "Waits for a background task, and returns its output.", "poll_token"
        ),
        SideTool("collect_{tool}", "Picks up a response that is ready.", "handle"),
        SideTool(
            "await_operation", "Blocks until a long-running operation is done.", "operation_id"
        ),
    ),
)
FIRST_STAGES = Wordings(
    "first_stages",
    test=("It only queues the job: pass the ticket that it gives to {other}.",),
    dev=("This merely places an order, whose stub goes to {other}.",),
    train=(
        "Runs in the background and returns a {key}; call {other} with it.",
        "Asynchronous: use {other} to read the response.",
        "Responds with a {key} only. The data comes from {other}.",
    ),
)
TICKET_PREFIXES = Wordings(
    "ticket_prefixes", test=("JB",), dev=("ORD",), train=("task", "req", "op", "REQ", "run")
)
