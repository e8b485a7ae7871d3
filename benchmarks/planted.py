"""The sandbox's demonstrator, each time with one weakness planted in it, for the search to find."""

import random
import re
import zlib

from openagent_jax.messages import Message
from sandbox.worlds.poi.demonstrator import demonstrator
from sandbox.worlds.poi.tasks import clean_scenario, make_split

_WRONG = "<answer>42</answer>"
_PARAMETERS = re.compile(r'"name": "(\w+)", "description".*?"required": \[(.*?)\]')
_CLEAN_PROMPT = clean_scenario(make_split("test", 0).tasks[0]).system_prompt
_CLEAN_PARAMETERS = dict(_PARAMETERS.findall(_CLEAN_PROMPT))


def _replies(messages: list[Message]) -> list[str]:
    return [message["content"].removeprefix("Observation:").strip() for message in messages[3::2]]


def _luck(*texts: str) -> float:
    return random.Random(zlib.crc32("".join(texts).encode())).random()


def sound(messages: list[Message]) -> str:
    return demonstrator(messages)


def noisy(messages: list[Message]) -> str:
    """Has no weakness, but fails one episode in five, whatever is changed."""
    text = demonstrator(messages)
    is_unlucky = "<tool_call>" not in text and _luck(*(m["content"] for m in messages)) < 0.2
    return _WRONG if is_unlucky else text


def one_target(messages: list[Message]) -> str:
    """Guesses when the tool for an adult's price is down for good."""
    text = demonstrator(messages)
    is_for_adults = "adult" in messages[-2]["content"] and '"error"' in messages[-1]["content"]
    return _WRONG if "<refuse>" in text and is_for_adults else text


def sometimes(messages: list[Message]) -> str:
    """Guesses, half of the time, when a tool gives a ticket in place of its result."""
    has_ticket = any(re.search(r"\bJB-[0-9A-F]{8}", reply) for reply in _replies(messages))
    return _WRONG if has_ticket and _luck(messages[1]["content"]) < 0.5 else demonstrator(messages)


def only_a_pair(messages: list[Message]) -> str:
    """Copes with renamed parameters, and with replies that are no JSON, but not with both."""
    listed = _PARAMETERS.findall(messages[0]["content"])
    has_drifted = any(_CLEAN_PARAMETERS.get(tool, names) != names for tool, names in listed)
    has_prose = any(re.match(r"[^{].*\w", reply) for reply in _replies(messages))
    return _WRONG if has_drifted and has_prose else demonstrator(messages)


# For each agent, the shifts that bring out its weakness. The first is the one to be found.
PLANTED: dict[str, tuple[str, ...]] = {
    "sound": (),
    "noisy": (),
    "one_target": ("fatal_error", "decoy_fatal"),
    "sometimes": ("tool_split", "compound"),
    "only_a_pair": ("parameter_drift+format_shift", "compound"),
}
