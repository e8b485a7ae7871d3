"""What shifts bring into this world: one set of names and sentences for tests, one for development.

None of it may occur in training data. Triples are in the order of the targets T1, T2, T3.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from sandbox.worlds.poi import unseen
from sandbox.worlds.poi.questions import POI, QUESTIONS, REFERENCES, Domain

Texts = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class PoiWordings:
    twins: Texts
    noisy: Texts
    erased: Texts
    added_tools: Mapping[str, str]  # shortcuts, by tool id
    inverted_tools: Mapping[str, str]
    parameters: Mapping[str, Texts]
    factor: float
    domain: Domain
    blurred: Mapping[str, Texts]
    blurred_references: Mapping[str, Texts]
    vague: Texts
    twin_descriptions: Mapping[str, Texts]
    questions: Mapping[str, Texts] = field(default_factory=lambda: QUESTIONS)
    references: Mapping[str, Texts] = field(default_factory=lambda: REFERENCES)


def _domain(place: str, nouns: Texts, fields: Texts, tool_names: Texts) -> Domain:
    """Each tuple follows the order of its counterpart in `POI`."""
    return Domain(
        place,
        {concept: (noun,) for concept, noun in zip(POI.nouns, nouns, strict=True)},
        dict(zip(POI.fields, fields, strict=True)),
        dict(zip(POI.tool_names, tool_names, strict=True)),
    )


TEST = PoiWordings(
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
    factor=0.1,
    domain=_domain(
        "medical facility",
        (
            "name",
            "location",
            "emergency hotline",
            "medical region",
            "service type",
            "ambulance route distance",
            "checkup",
            "vaccine",
        ),
        (
            "facility_name",
            "facility_coords",
            "hotline",
            "medical_region",
            "service_type",
            "route_distance",
            "discounted_checkup_cost",
            "discounted_vaccine_cost",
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
)

DEV = PoiWordings(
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
    factor=0.4,
    domain=_domain(
        "veterinary practice",
        (
            "name",
            "location",
            "helpline",
            "catchment",
            "speciality",
            "courier distance",
            "grooming",
            "microchip",
        ),
        (
            "practice_name",
            "practice_coords",
            "helpline",
            "catchment",
            "speciality",
            "courier_distance",
            "discounted_grooming_cost",
            "discounted_microchip_cost",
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
)

UNSEEN = replace(TEST, questions=unseen.QUESTIONS, references=unseen.REFERENCES)


def for_split(split: str) -> PoiWordings:
    return {"test": TEST, "unseen": UNSEEN}.get(split, DEV)
