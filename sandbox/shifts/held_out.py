"""The names and sentences that shifts introduce: one set for tests, one for development.

None of it may occur in training data. Triples are in the order of the targets T1, T2, T3.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from sandbox.worlds.poi import unseen
from sandbox.worlds.poi.questions import POI, QUESTIONS, REFERENCES, Domain

Texts = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Wordings:
    twins: Texts
    noisy: Texts
    erased: Texts
    added_tools: Mapping[str, str]  # shortcuts, by tool id
    inverted_tools: Mapping[str, str]
    parameters: Mapping[str, Texts]
    call_key: str
    mode: int
    factor: float
    domain: Domain
    blurred: Mapping[str, Texts]
    blurred_references: Mapping[str, Texts]
    chatter: Texts
    vague: Texts
    twin_descriptions: Mapping[str, Texts]
    traps: Texts
    reply_styles: Texts
    unavailable: Texts
    empty: Texts
    redirections: Texts
    new_mode: Texts
    fatal: Texts
    # Those below are left out of `has_word`, since more words there would change a seed's data.
    transient: Texts = field(repr=False)
    distractors: tuple[Texts, ...] = field(repr=False)  # of a {tool}: name, description, parameter
    second_stage: Texts = field(repr=False)  # likewise
    first_stage: str = field(repr=False)  # added to the description of a tool that is split
    # For tools that are not the sandbox's:
    verbs: Mapping[str, str] = field(repr=False)
    fillers: Texts = field(repr=False)
    own_twin: Texts = field(repr=False)  # a suffix for a name with no known verb, and a description
    own_parameters: Texts = field(repr=False)
    decoys: tuple[Texts, ...] = field(repr=False)  # named after a {tool}: name, description
    questions: Mapping[str, Texts] = field(repr=False, default_factory=lambda: QUESTIONS)
    references: Mapping[str, Texts] = field(repr=False, default_factory=lambda: REFERENCES)


def _domain(place: str, nouns: Texts, fields: Texts, tool_names: Texts) -> Domain:
    """Each tuple follows the order of its counterpart in `POI`."""
    return Domain(
        place,
        {concept: (noun,) for concept, noun in zip(POI.nouns, nouns, strict=True)},
        dict(zip(POI.fields, fields, strict=True)),
        dict(zip(POI.tool_names, tool_names, strict=True)),
    )


TEST = Wordings(
    twins=(
        "calculate_separation_via_positions",
        "lookup_location_latlong",
        "fetch_grownup_price_using_name",
    ),
    noisy=(
        "calculate_the_distance_by_coords",
        "search_for_map_coordinates",
        "get_1_adult_cost_by_name",
    ),
    erased=("Tool_a2fb", "Tool_c3d8", "Tool_r6t7"),
    added_tools={
        "name>tel": "get_tel_by_name",
        "location>name": "get_name_by_location",
        "tel>location": "get_location_by_tel",
    },
    inverted_tools={
        "location>name": "lookup_name_by_coords",
        "tel>location": "get_coords_by_tel",
        "name>tel": "search_tel_by_name",
    },
    parameters={
        "name": ("poi_name", "name_of_place", "placeName"),
        "mode": ("calc_mode", "mode_flag", "modeId"),
        "start_lat": ("origin_latitude", "lat_of_origin", "originLat"),
        "start_lon": ("origin_longitude", "lon_of_origin", "originLon"),
        "end_lat": ("destination_latitude", "lat_of_destination", "destinationLat"),
        "end_lon": ("destination_longitude", "lon_of_destination", "destinationLon"),
    },
    call_key="args",
    mode=3,
    factor=0.1,
    domain=_domain(
        "medical facility",
        (
            *("name", "location", "emergency hotline", "medical region", "service type"),
            *("ambulance route distance", "checkup", "vaccine"),
        ),
        (
            *("facility_name", "facility_coords", "hotline", "medical_region", "service_type"),
            *("route_distance", "discounted_checkup_cost", "discounted_vaccine_cost"),
        ),
        (
            "get_medical_facility_coords",
            "find_emergency_hotline_at_coords",
            "lookup_facility_by_hotline",
            "query_medical_administration",
            "reverse_medical_geocoding",
            "query_medical_region_by_tel",
            "fetch_medical_service_type",
            "identify_clinic_category",
            "classify_service_by_tel",
            "calculate_ambulance_route_distance",
            "get_checkup_cost_by_name",
            "get_vaccine_cost_by_name",
        ),
    ),
    blurred={
        "attribute": (
            "so, {a}... any idea about the {what}?",
            "{a} - {what}, pls?",
            "Surely {a} has some {what}, doesn't it? Go on, then.",
            "ugh, the {what} slipped my mind. {a}, that one.",
        ),
        "distance": (
            "{a} to {b}, how far we talking?",
            "so say I'm at {a} and gotta get to {b}... how far's that?",
            "It can't be that far from {a} to {b}, can it? Metres, pls.",
            "{a}, then {b}. {what}?",
        ),
        "price": (
            "{a}, one {what}, {basis} - what's the damage?",
            "so what's {a} gonna set me back, {what}, {basis} rate?",
            "Surely {a} has a {basis} {what} rate, doesn't it? Go on, then.",
            "{what}, {basis}, {a}. how much?",
        ),
        "total": (
            "{a} plus {b}, one {what} each, {basis} - what's the damage in total?",
            "so doing both {a} and {b}, {what}, {basis} rate, sets me back what?",
            "It can't be that much for {a} and {b} together, can it? {what}, {basis}.",
            "{what}, {basis}, {a}, {b}. total?",
        ),
    },
    blurred_references={
        "name": ("that {value} joint", "good old {value}"),
        "location": ("that joint over at {value}", "whatever sits at {value}"),
        "tel": ("that joint you ring on {value}", "whoever picks up on {value}"),
    },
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
    vague=(
        "the place I mentioned",
        "that one place",
        "the place my friend likes",
        "you know where",
    ),
    twin_descriptions={
        "attribute": (
            "Given the {takes} of a {place}, reports the {gives} that it has.",
            "Takes a {place}'s {takes} and answers with the matching {gives}.",
        ),
        "distance": (
            "Given two points, each a {takes} written longitude,latitude, reports their {gives} "
            "in metres. Only mode {mode} is accepted.",
            "Takes the latitude and longitude of two points (a {takes} has longitude first) and "
            "answers with the {gives} in metres. Call it with mode {mode}.",
        ),
        "price": (
            "Given the {takes} of a {place}, reports the discounted {gives} price, which is "
            "{factor} of the list price. Only mode {mode} is accepted.",
            "Takes a {place}'s {takes} and answers with the {gives} price after discount (list "
            "price x {factor}). Call it with mode {mode}.",
        ),
    },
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
    own_twin=("revised", "Its job is as follows. {text}"),
    own_parameters=("given_{key}", "{key}_arg", "{key}Field"),
    decoys=(
        ("preview_{tool}", "Shows how a reply is laid out, with invented values in it."),
        ("{tool}_feedback", "Records a complaint about an earlier reply, and looks nothing up."),
        ("schedule_{tool}", "Sets a reminder to make this request on a later day."),
    ),
)

DEV = Wordings(
    twins=("measure_span_across_points", "pinpoint_site_geotag", "quote_fullfare_ticket_for_name"),
    noisy=(
        "calculate_a_distance_by_coords",
        "search_on_map_coordinates",
        "get_7_adult_cost_by_name",
    ),
    erased=("Func_9k1z", "Func_m4q0", "Func_w8e5"),
    added_tools={
        "name>tel": "name_into_tel",
        "location>name": "location_into_name",
        "tel>location": "tel_into_location",
    },
    inverted_tools={
        "location>name": "whois_at_coords",
        "tel>location": "trace_tel_whereabouts",
        "name>tel": "phonebook_entry",
    },
    parameters={
        "name": ("shop_name", "theName"),
        "mode": ("work_mode", "theMode"),
        "start_lat": ("depart_lat", "departLatitude"),
        "start_lon": ("depart_lon", "departLongitude"),
        "end_lat": ("arrive_lat", "arriveLatitude"),
        "end_lon": ("arrive_lon", "arriveLongitude"),
    },
    call_key="inputs",
    mode=7,
    factor=0.4,
    domain=_domain(
        "veterinary practice",
        (
            *("name", "location", "helpline", "catchment", "speciality"),
            *("courier distance", "grooming", "microchip"),
        ),
        (
            *("practice_name", "practice_coords", "helpline", "catchment", "speciality"),
            *("courier_distance", "discounted_grooming_cost", "discounted_microchip_cost"),
        ),
        (
            "get_vet_practice_coords",
            "find_vet_helpline_at_coords",
            "lookup_practice_by_helpline",
            "query_vet_catchment",
            "reverse_vet_geocoding",
            "query_catchment_by_helpline",
            "fetch_vet_speciality",
            "identify_practice_speciality",
            "classify_practice_by_helpline",
            "calculate_courier_distance",
            "get_grooming_cost_by_name",
            "get_microchip_cost_by_name",
        ),
    ),
    blurred={
        "attribute": ("hey, {a}, got the {what} handy?", "Who'd know the {what} for {a}, eh?"),
        "distance": ("hey, {a} and {b}, far apart or what?", "Who'd know how far {a} is from {b}?"),
        "price": (
            "hey, {a}, {basis} {what} thing, what do I pay?",
            "Who'd know what {a} wants for one {what}, {basis}?",
        ),
        "total": (
            "hey, {a} and {b}, {basis} {what} thing, what do I pay for both?",
            "Who'd know what {a} and {b} want in total, {what}, {basis}?",
        ),
    },
    blurred_references={
        "name": ("this {value} outfit", "ye olde {value}"),
        "location": ("this outfit round {value}", "the thing parked at {value}"),
        "tel": ("this outfit that answers {value}", "the folks on {value}"),
    },
    chatter=(
        "The lift in our block has been stuck on floor 6 since Monday.",
        "I finally finished knitting that scarf.",
        "Somebody left a bicycle in the hallway for 2 months.",
        "Tomorrow is supposed to be windy.",
        "My brother swears by cold showers.",
    ),
    vague=("the place from before", "the usual place", "wherever we went last time"),
    twin_descriptions={
        "attribute": (
            "Supply a {place}'s {takes} to learn its {gives}.",
            "Works out which {gives} goes with the {takes} of a {place}.",
        ),
        "distance": (
            "Supply two points (a {takes} reads longitude,latitude) to learn their {gives} in "
            "metres. Pass mode {mode}.",
            "Works out how many metres of {gives} part one {takes} (longitude,latitude) from "
            "another, under mode {mode}.",
        ),
        "price": (
            "Supply a {place}'s {takes} to learn its discounted {gives} price, that is {factor} "
            "of list. Pass mode {mode}.",
            "Works out which discounted {gives} price (list x {factor}) goes with the {takes} of "
            "a {place}, under mode {mode}.",
        ),
    },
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
    own_twin=("mk2", "In short: {text}"),
    own_parameters=("my_{key}", "{key}Param"),
    decoys=(
        ("rehearse_{tool}", "Goes through the motions, and gives back no real data."),
        ("{tool}_receipt", "Prints a billing slip for a call that was made before."),
        ("rate_{tool}", "Awards stars for how well a past answer served you."),
    ),
)

UNSEEN = replace(TEST, questions=unseen.QUESTIONS, references=unseen.REFERENCES)


def for_split(split: str) -> Wordings:
    return {"test": TEST, "all": TEST, "unseen": UNSEEN}.get(split, DEV)


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


_WORDS = frozenset(re.findall(r"[a-z]+", repr((TEST, DEV)).lower()))
_ERRORS = [
    template
    for words in (TEST, DEV)
    for group in (
        words.unavailable,
        words.redirections,
        words.new_mode,
        words.fatal,
        words.transient,
    )
    for template in group
]
_SENTENCES = [
    re.compile(r"\b" + _plain(re.sub(r"\{\w+\}", "_", sentence)).replace("_", ".+") + r"\b")
    for template in _ERRORS
    for sentence in template.split(". ")
]


def has_word(word: str) -> bool:
    return word in _WORDS


def shares_sentence(template: str) -> bool:
    """Whether an error's template holds a held-out sentence, whatever its case or punctuation."""
    plain = _plain(template)
    return any(sentence.search(plain) for sentence in _SENTENCES)


def _sentences(text: str) -> Iterator[tuple[str, ...]]:
    """Each sentence as its words in lower case. Any slot or number is the same word."""
    for sentence in re.split(r"(?<=[.?]) ", text.lower()):
        if words := re.findall(r"\w+", re.sub(r"\{\w+\}|\d+", "_", sentence)):
            yield tuple(words)


def _shortened(words: tuple[str, ...]) -> set[tuple[str, ...]]:
    """The sentence, and the sentence less any one word. Two that differ by a word share one."""
    return {words, *(words[:at] + words[at + 1 :] for at in range(len(words)))}


_NEAR_SENTENCES = {
    short for error in _ERRORS for words in _sentences(error) for short in _shortened(words)
}
_NAMES = {
    _plain(name).replace("_", "")
    for words in (TEST, DEV)
    for names in (
        words.twins,
        words.noisy,
        words.added_tools.values(),
        words.inverted_tools.values(),
        words.domain.tool_names.values(),
        *words.parameters.values(),
    )
    for name in names
}


def resembles(template: str) -> bool:
    """Whether an error's template holds a held-out sentence, or one that differs by a word."""
    near = (_shortened(words) & _NEAR_SENTENCES for words in _sentences(template))
    return any(near) or shares_sentence(template)


def has_name(name: str) -> bool:
    """Whether a shift brings in this name of a tool or a parameter, in any style."""
    return re.sub(r"[\W_]", "", name.lower()) in _NAMES
