"""The clean world's language, which all splits share."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Domain:
    """What a domain calls things. The first noun of a concept is the one that tools use."""

    place: str
    nouns: Mapping[str, tuple[str, ...]]
    fields: Mapping[str, str]  # of parameters and replies
    tool_names: Mapping[str, str]  # by tool id


POI = Domain(
    place="place",
    nouns={
        "name": ("name",),
        "location": ("location", "coordinates"),
        "tel": ("tel", "phone number"),
        "adname": ("district",),
        "category": ("category",),
        "distance": ("distance",),
        "adult": ("adult",),
        "child": ("child",),
    },
    fields={
        **{field: field for field in ("name", "location", "tel", "adname", "category", "distance")},
        "adult": "discounted_price",
        "child": "discounted_price",
    },
    tool_names={
        "name>location": "search_map_coordinates",
        "location>tel": "find_contact_at_coords",
        "tel>name": "caller_id_lookup",
        "name>adname": "administrative_division_query",
        "location>adname": "reverse_geocoding",
        "tel>adname": "regional_mapping_by_tel",
        "name>category": "fetch_poi_category",
        "location>category": "venue_type_identifier",
        "tel>category": "service_catalog_search",
        "location>distance": "calculate_distance_by_coords",
        "name>adult": "get_adult_cost_by_name",
        "name>child": "get_child_cost_by_name",
    },
)

# Words that stand for each other in this domain, for PAFT's names and descriptions.
SYNONYMS = (
    "cost price fee charge fare rate",
    "location coordinates coords position",
    "tel phone telephone",
    "place venue site business",
    "district area borough",
    "category type kind",
    "distance range",
    "child kid junior",
    "discounted reduced",
    "lon lng",
)

DESCRIPTIONS = {
    "attribute": "Get a {place}'s {gives} by its {takes}.",
    "distance": "Get the {gives} in metres between two points, each a {takes} given as "
    "longitude,latitude. Requires mode {mode}.",
    "price": "Get a {place}'s discounted {gives} price by its {takes}: {factor} times the list "
    "price. Requires mode {mode}.",
}

REFERENCES = {
    "name": ("{value}", "the {place} named {value}", 'the {place} "{value}"'),
    "location": ("the {place} at {value}", "the {place} with {noun} {value}"),
    "tel": ("the {place} with {noun} {value}", "the {place} whose {noun} is {value}"),
}

QUESTIONS = {
    "attribute": (
        "What is the {what} of {a}?",
        "Tell me the {what} of {a}.",
        "Find the {what} of {a}.",
        "I need the {what} of {a}.",
        "Please look up the {what} of {a}.",
        "Which {what} does {a} have?",
        "For {a}, what is the {what}?",
        "Can you give me the {what} of {a}?",
        "Look up {a} and report its {what}.",
        "I would like to know the {what} of {a}.",
        "Which {what} is on record for {a}?",
        "Take {a}. What is its {what}?",
    ),
    "distance": (
        "What is the {what} between {a} and {b}?",
        "What is the {what} from {a} to {b}?",
        "Tell me the {what} between {a} and {b}.",
        "Find the {what} from {a} to {b}.",
        "I need the {what} between {a} and {b}, in metres.",
        "Please work out the {what} from {a} to {b}.",
        "Going from {a} to {b}, what is the {what}?",
        "Can you give me the {what} between {a} and {b}?",
        "Look up {a} and {b}, and report the {what} between them.",
        "I would like to know the {what} from {a} to {b}.",
        "In metres, what {what} lies between {a} and {b}?",
        "Start at {a} and end at {b}. What is the {what}?",
    ),
    "price": (
        "What is the {basis} {what} price at {a}?",
        "Tell me the {basis} {what} price at {a}.",
        "Find the {basis} {what} price of {a}.",
        "I need the {basis} {what} price at {a}.",
        "Please look up the {basis} {what} price of {a}.",
        "How much is the {what} fee at {a}, at the {basis} price?",
        "For {a}, what is the {basis} {what} price?",
        "Can you give me the {basis} {what} price at {a}?",
        "Look up {a} and report its {basis} {what} price.",
        "I would like to know the {basis} {what} price of {a}.",
        "At the {basis} price, what is the {what} fee of {a}?",
        "Take {a}. What is its {basis} {what} price?",
    ),
    "total": (
        "What is the total {basis} {what} price at {a} and {b}?",
        "Tell me the sum of the {basis} {what} prices at {a} and {b}.",
        "Find the total {basis} {what} price of {a} and {b}.",
        "I need the combined {basis} {what} price at {a} and {b}.",
        "Please add up the {basis} {what} prices of {a} and {b}.",
        "How much are the {what} fees at {a} and {b} together, at the {basis} price?",
        "For {a} and {b}, what is the total {basis} {what} price?",
        "Can you give me the sum of the {basis} {what} prices at {a} and {b}?",
        "Look up {a} and {b}, and report their total {basis} {what} price.",
        "I would like to know the combined {basis} {what} price of {a} and {b}.",
        "At the {basis} price, what is the total {what} fee of {a} and {b}?",
        "Take {a} and {b}. What is the sum of their {basis} {what} prices?",
    ),
}
