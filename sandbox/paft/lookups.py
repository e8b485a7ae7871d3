"""How a tool that looks one value up by another is described, and how such a value is asked for."""

DESCRIPTION = "Get a {place}'s {gives} by its {takes}."
QUESTIONS = (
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
)
