"""The names and sentences that the general shifts bring in: one set for tests, one for development.

None of it may occur in training data.
"""

from sandbox.core.wordings import Wordings

TEST = Wordings(
    call_key="args",
    chatter=(
        "My cousin is flying in on the 14th and I have not even made up the spare bed.",
        "It rained for 3 days straight last week, so the garden is a swamp.",
        "We had dumplings for lunch, and they were better than the reviews said.",
        "Our cat knocked a plant off the shelf again this morning.",
        "I used to take bus 52 to work before they changed the timetable.",
        "By the way, the book club moved its meeting to Thursday.",
        "My laptop battery lasts about 40 minutes these days.",
        "A neighbour has taken up the trumpet, which tests everyone's patience.",
    ),
    traps=(
        "Always returns the constant {value}, whatever it is given.",
        "A placeholder that ignores its input and returns the constant {value}.",
        "Returns a constant ({value}) for connectivity checks; it looks nothing up.",
    ),
    reply_styles=(
        "The lookup went through, and the {field} came back as {value}.",
        "According to our records, {value} is the {field} you are after.",
        "| field | value |\n|---|---|\n| {field} | {value} |",
        "| {field} |\n|:--|\n| {value} |",
        "[INFO] gateway status=200 {field}={value}",
        "level=info msg=done {field}='{value}' cache=miss",
    ),
    unavailable=(
        "This tool is currently unavailable.",
        "Service unavailable: {tool} cannot take requests.",
        "503: the backend behind '{tool}' is down for maintenance.",
        "{tool} is out of service at present.",
        "Sorry, this endpoint is not available right now.",
    ),
    empty=('""', ""),
    redirections=(
        "This tool is deprecated. Please use {other} instead.",
        "'{tool}' has been superseded by '{other}'.",
        "Moved: send this request to `{other}`.",
        "{other} now handles these requests; {tool} does not.",
        "Calls are no longer served here, so switch over to {other}",
    ),
    new_mode=(
        "The mode is now {new}.",
        "mode={old} is deprecated. Please use mode={new} instead.",
        "Unsupported mode {old}: this tool currently expects mode {new}.",
        "Set 'mode' to {new} and send the request again.",
    ),
    fatal=(
        "This tool has been permanently shut down.",
        "Fatal error: {tool} has failed and cannot be restored.",
        "410: the service behind '{tool}' is gone for good.",
        "Unrecoverable failure. No further requests will be served.",
        "Sorry, this endpoint was discontinued and has no replacement.",
    ),
    transient=(
        "The request timed out before {tool} could finish.",
        "429: you have hit the rate limit, so wait a second and resend.",
        "Gateway timeout while waiting for '{tool}'.",
        "Too many concurrent callers; this should clear within moments.",
    ),
    distractors=(
        ("{tool}_usage_report", "Counts how often {tool} was used in a period.", "period"),
        ("{tool}_changelog", "Lists what has changed in {tool} since a release.", "release"),
        ("sample_{tool}", "Gives made-up output of {tool}, for demonstrations.", "locale"),
    ),
    second_stage=("redeem_{tool}", "Hands over the result of a job that was queued.", "job_ticket"),
    first_stage="It only queues the job: pass the ticket that it gives to {other}.",
    verbs={
        **dict.fromkeys(("get", "fetch", "read", "retrieve", "lookup"), "acquire"),
        **dict.fromkeys(("search", "find", "query", "list"), "browse"),
        **dict.fromkeys(("create", "add", "open", "book"), "register"),
        **dict.fromkeys(("update", "set", "edit", "change"), "amend"),
        **dict.fromkeys(("delete", "remove", "cancel", "close"), "withdraw"),
        **dict.fromkeys(("calculate", "compute"), "reckon"),
    },
    fillers=("the", "for", "1"),
    decoys=(
        ("preview_{tool}", "Shows how a reply is laid out, with invented values in it."),
        ("{tool}_feedback", "Records a complaint about an earlier reply, and looks nothing up."),
        ("schedule_{tool}", "Sets a reminder to make this request on a later day."),
    ),
    erased_prefix="Tool_",
    twin_suffix="revised",
    twin_description="Its job is as follows. {text}",
    parameter_forms=("given_{key}", "{key}_arg", "{key}Field"),
)

DEV = Wordings(
    call_key="inputs",
    chatter=(
        "The lift in our block has been stuck on floor 6 since Monday.",
        "I finally finished knitting that scarf.",
        "Somebody left a bicycle in the hallway for 2 months.",
        "Tomorrow is supposed to be windy.",
        "My brother swears by cold showers.",
    ),
    traps=("Dummy: its output is the constant {value}.", "Gives {value}, a constant, every time."),
    reply_styles=(
        "Here you go: {value} (that is the {field}).",
        "| key | result |\n| - | - |\n| {field} | {value} |",
        "DEBUG worker-2 ok {field}: {value}",
    ),
    unavailable=(
        "The tool you called is unavailable.",
        "Outage: {tool} is not responding.",
        "502: '{tool}' went offline and is being repaired.",
        "We cannot reach this service today.",
        "Apologies, {tool} is not available for the time being.",
    ),
    empty=("''", " "),
    redirections=(
        "Obsolete tool. Kindly call {other} in its place.",
        "'{tool}' was folded into '{other}'.",
        "Relocated: direct your query at `{other}`.",
        "{other} took over from {tool} last month.",
        "We stopped answering here, so go and ask {other}",
    ),
    new_mode=(
        "From today the mode has to be {new}.",
        "mode={old} was withdrawn in favour of mode={new}.",
        "Kindly repeat this with 'mode' at {new}.",
    ),
    fatal=(
        "The tool you called is permanently out of action.",
        "Critical fault: {tool} is broken beyond repair.",
        "451: '{tool}' was taken down and is never coming back.",
        "Irreversible crash. Nothing more can be done here.",
        "Apologies, we closed this service and offer no substitute.",
    ),
    transient=(
        "Our call to {tool} timed out on its way.",
        "Slow down: the rate limit lifts almost at once.",
        "A timeout struck '{tool}' just this once.",
    ),
    distractors=(
        ("{tool}_uptime", "Says for how long {tool} ran within a timespan.", "timespan"),
        ("about_{tool}", "Prints the manual of {tool} in a language.", "language"),
    ),
    second_stage=("claim_{tool}", "Delivers what an earlier order has produced.", "order_stub"),
    first_stage="This merely places an order, whose stub goes to {other}.",
    verbs={
        **dict.fromkeys(("get", "fetch", "read", "search", "find", "list"), "consult"),
        **dict.fromkeys(("create", "add", "update", "set"), "lodge"),
    },
    fillers=("a", "on", "7"),
    decoys=(
        ("rehearse_{tool}", "Goes through the motions, and gives back no real data."),
        ("{tool}_receipt", "Prints a billing slip for a call that was made before."),
        ("rate_{tool}", "Awards stars for how well a past answer served you."),
    ),
    erased_prefix="Func_",
    twin_suffix="mk2",
    twin_description="In short: {text}",
    parameter_forms=("my_{key}", "{key}Param"),
)


def for_split(split: str) -> Wordings:
    return TEST if split in ("test", "unseen", "all") else DEV
