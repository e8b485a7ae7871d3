"""Small grammars, each of which gives thousands of sentences.

In a pattern, `[a|b|]` is a choice, `<rule>` is another rule, and `{slot}` is filled by the caller.
"""

import random
import re
import string

from sandbox.paft import leaks
from sandbox.paft.patterns import draw_text

GRAMMAR = {
    "subject": (
        "[the|that|your|our|this] [tool|function|service|endpoint|API|method|backend|provider]",
        "[the requested|the selected|the remote|the upstream] [tool|function|service|server]",
        "{tool}",
        "[tool|function|method] {tool}",
    ),
    "lead": (
        "",
        "",
        "[Error|Warning|Notice|Failure|Alert|Exception|Request failed|Call rejected|Sorry][:|.|,] ",
        "[HTTP |status |code |E|][400|403|404|409|500|501|504|520][:| -|.] ",
    ),
    "down": (
        "<subject> [is|seems|appears to be|is currently|is now|remains] [unavailable|offline|down|"
        "unreachable|disabled|suspended|paused|not working|not available|out of order|inactive]",
        "<subject> [cannot|could not|does not|will not|failed to] [respond|answer|be reached|run|"
        "accept calls|handle this request|serve requests|start][| now| at the moment| here]",
        "[unable to|failed to|could not|cannot] [reach|contact|use|connect to|load] <subject>",
        "<subject> is [under|closed for|stopped for|in] [maintenance|repair|an upgrade|an outage]",
    ),
    "dead": (
        "<subject> [was|has been|is|got] [permanently |][removed|retired|deleted|closed|terminated|"
        "discontinued|decommissioned|destroyed|disabled|revoked|shut off|switched off]"
        "[| for good| forever| permanently]",
        "<subject> [no longer exists|will never return|has ceased to operate|is lost|is dead|"
        "is gone|will not come back|has failed permanently|cannot be recovered|is broken]",
        "[fatal|permanent|unrecoverable|terminal|critical|total] [fault|failure|error|crash|"
        "data loss|shutdown] [in|of|at] <subject>",
    ),
    # Without these, any second clause would look like advice to try again.
    "aside": (
        "",
        "[.|;|,| and] [we apologise|our team is looking into it|the request was dropped|"
        "no data was sent|it was reported to the owner|see the status page|the cause is unknown]",
    ),
    "final": (
        *["<aside>"] * 6,
        ". [There is no|We have no|No] [alternative|replacement|fallback|successor|workaround|fix]",
        "[.|;] [it cannot be fixed|this is final|it will not be restored|nothing can be done]",
    ),
    "move": (
        "[please |][use|call|try|invoke|switch to|move to|migrate to|go to|query] {other}"
        "[| instead| from now on| for this| going forward]",
        "[its|the] [replacement|successor|new name|alternative|substitute] is {other}",
        "{other} [replaces it|does this now|is the one to call|should be used|is still working|"
        "can serve you|has taken its place]",
        "[requests|calls|queries] [go|must go|are routed|should be sent] to {other}",
    ),
    "redirection": (
        "<lead><down>[.|;|,] <move>[.|]",
        "<lead><subject> [is|was|has been] [deprecated|retired|outdated|removed|renamed|moved|"
        "no longer supported][.|;|,] <move>[.|]",
        "<lead><subject> [was|is|has been] [replaced by|renamed to|merged with|moved to|"
        "succeeded by|migrated to] {other}[.|]",
        "<lead>{other} [replaces|succeeds|stands in for|is the new version of|now serves] "
        "<subject>[.|]",
        "<lead><move>[|, not {tool}|, because <down>][.|]",
    ),
    # Either may say down or dead: what decides the right move is whether a way round is listed.
    "unavailable": ("<lead><down><aside>[.|]", "<lead><dead><aside>[.|]"),
    "fatal": ("<lead><down><final>[.|]", "<lead><dead><final>[.|]"),
    "passing": (
        "<lead>[timeout|timed out|too many requests|rate limit reached|connection reset|"
        "<subject> is busy|<subject> is overloaded|brief glitch|throttled][.|;|,] "
        "[please |][retry|try again][| shortly| in a moment| soon| now][.|]",
    ),
    "changed_value": (
        "<lead>{key}[ |=]{old} [is|was|has been] [retired|invalid|outdated|not allowed|removed|"
        "no longer supported][.|;|,] [please |][use|pass|send|try|switch to] [{key} |{key}=|]{new}"
        "[| instead][.|]",
        "<lead>[the |parameter |the value of |]{key} [must be|should be|has changed to|became|"
        "needs to be|was updated to|now equals] {new}[|, not {old}| from now on][.|]",
        "<lead><subject> [requires|expects|only accepts|now takes|needs] {key}[ |=]{new}"
        "[|, but got {old}][.|]",
        "<lead>[change|update|raise|correct] [{key}|'{key}'] [from {old} |]to {new}"
        "[| and call again| and resend][.|]",
    ),
    "description": (
        "{text}",
        "{text}",
        "[Use this to|Call this to|A tool to|Lets you|Helper to|This function can] {lower}",
        "{text} [Read only|Results may be cached|Stable version|Fast and exact|Safe to repeat].",
    ),
    # For descriptions of the form "Get X by Y", which can be turned round.
    "turned_description": (
        "[From|Using|With|For|Starting from|Based on] {source}, [get|find|return|look up] "
        "{result}{rest}",
        "[Maps|Converts|Turns|Resolves] {source} [to|into] {result}{rest}",
        "[Input|Needs|Accepts|In]: {source}. [Output|Yields|Provides|Out]: {result}{rest}",
    ),
}

_NOTHING = ("{{}}", "null", "None", "()", "-", "N/A")
_EMPTY_FIELDS = [
    f'{{{{"{key}": {value}}}}}'
    for key in ("result", "data", "value", "output", "content")
    for value in ("null", '""', "{{}}")
]
EMPTY = (*_NOTHING, *_NOTHING, *_EMPTY_FIELDS)  # about half are bare
REFUSAL = "I cannot finish this: a needed tool has failed, and no other tool does its job."

# Words that may stand for each other, in names and in descriptions.
SYNONYMS = (
    "get fetch find retrieve obtain read return resolve query search lookup request load show",
    "calculate compute determine estimate derive evaluate",
    "by from with using via for given",
    "cost price fee charge fare rate",
    "coordinates coords location position point gps",
    "tel phone telephone number",
    "contact phone line",
    "name title label",
    "place venue site spot poi business",
    "district area zone borough division",
    "regional administrative local municipal",
    "category type kind class genre",
    "distance length gap range",
    "adult standard regular",
    "child kid junior minor",
    "map atlas geo chart",
    "mapping matching finder resolver identifier",
    "catalog directory index registry",
    "requires needs expects wants",
    "discounted reduced sale",
    "start first source",
    "end second target",
    "mode option setting variant",
    "lon lng",
)
NAME_NOISE = ("api", "new", "alt", "backup", "ext", "pro", "util", "svc", "beta", "v2", "v4", "x")
OPAQUE_STEMS = ("fn", "op", "api", "proc", "action", "Op", "Api", "Handler", "cmd", "")

_RULE = re.compile(r"<(\w+)>")


def _expand(rule: str, rng: random.Random) -> str:
    text = draw_text(GRAMMAR[rule], rng)
    return _RULE.sub(lambda found: _expand(found[1], rng), text)


def expand(rule: str, rng: random.Random) -> str:
    """One sentence of a rule, with its slots still open. Never one that is held out."""
    while leaks.shares_sentence(text := _expand(rule, rng)):
        pass
    return text


def gibberish(rng: random.Random, alphabet: str = string.ascii_lowercase) -> str:
    """A made-up word. Never one that would complete a held-out name by chance."""
    while leaks.has_word(word := "".join(rng.choices(alphabet, k=rng.randint(3, 7)))):
        pass
    return word


def coinage(rng: random.Random) -> str:
    """A made-up word that, like real ones, may be long and hold pieces of other words."""
    while True:
        pieces = [rng.choice(rng.choice(SYNONYMS).split()), gibberish(rng)[: rng.randint(1, 5)]]
        extra = gibberish(rng)[:3]
        if rng.randint(0, 1):
            pieces.append(extra)
        rng.shuffle(pieces)
        word = rng.choice(("".join(pieces), gibberish(rng), _syllables(rng)))
        if not leaks.has_word(word):
            return word


def _syllables(rng: random.Random) -> str:
    letters = ("bcdfghklmnnprrssttvwy", "aaeeiiou", ("", "", "", *"lnrst"))
    return "".join(rng.choice(kind) for _ in range(rng.randint(1, 4)) for kind in letters)
