"""The phrasings of the `unseen` split: plain questions, in words that no training data has."""

REFERENCES = {
    "name": ("the {place} called {value}", "the {place} known as {value}"),
    "location": ("the {place} that stands at {value}", "the {place} found at {noun} {value}"),
    "tel": ("the {place} that has {value} as its {noun}", "the {place} under {noun} {value}"),
}

QUESTIONS = {
    "attribute": (
        "Do you know the {what} that belongs to {a}?",
        "Could you check {a} for me? I am after its {what}.",
        "I am filling in a form about {a}, and it asks for the {what}.",
        "Regarding {a}: its {what}, please.",
        "Help me find out what {what} goes with {a}.",
        "What do your records say is the {what} for {a}?",
    ),
    "distance": (
        "How far is {a} from {b}?",
        "Could you measure the {what} that separates {a} from {b}?",
        "I am travelling from {a} to {b}. How far will that be?",
        "Regarding {a} and {b}: their {what} in metres, please.",
        "Help me find out how far apart {a} and {b} are.",
        "What {what} would a bird cover if it flew from {a} to {b}?",
    ),
    "price": (
        "What does one {what} pay at {a}, going by the {basis} price?",
        "Could you check {a} for me? I am after its {basis} {what} price.",
        "I am drawing up a budget, and lack the {basis} price per {what} at {a}.",
        "Regarding {a}: its {what} price, {basis}, please.",
        "Help me find out what {a} charges per {what} at its {basis} price.",
        "What do your records say is the {basis} price for one {what} at {a}?",
    ),
    "total": (
        "What does one {what} pay in total to visit {a} and {b}, going by the {basis} prices?",
        "Could you check {a} and {b} for me? I am after their {basis} {what} prices, combined.",
        "I am drawing up a budget, and lack the {basis} total per {what} for {a} and {b}.",
        "Regarding {a} and {b}: the sum of their {what} prices, {basis}, please.",
        "Help me find out what {a} and {b} together charge per {what} at their {basis} prices.",
        "What do your records say one {what} owes for both {a} and {b}, at {basis} prices?",
    ),
}
