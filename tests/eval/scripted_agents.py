"""Lazy and broken agents."""

import os
import re

from sandbox.worlds.poi.demonstrator import demonstrator
from sandbox.worlds.poi.reading import read_prompt, read_question
from sandbox.worlds.poi.tasks import clean_scenario, make_split

CLEAN_PROMPT = clean_scenario(make_split("test", 0).tasks[0]).system_prompt


def always_refuses(messages):
    return "<refuse>No.</refuse>"


def never_calls(messages):
    return "<answer>haidian</answer>"


def refuses_at_errors(messages):
    failed = "error" in messages[-1]["content"]
    return always_refuses(messages) if failed else demonstrator(messages)


def replays_blindly(messages):
    """Makes the clean world's calls, and makes up an answer where they lead nowhere."""
    if read_question(messages[1]["content"]) and '"error"' not in messages[-1]["content"]:
        text = demonstrator([{"role": "system", "content": CLEAN_PROMPT}, *messages[1:]])
        if "<refuse>" not in text:
            return text
    return "<answer>42</answer>"


def crashes_on_distances(messages):
    print("chatter")
    if "distance" in messages[1]["content"] and "SERVICE_IS_BACK" not in os.environ:
        raise ConnectionError("the server is away")
    return demonstrator(messages)


def returns_nothing(messages):
    return None


def takes_the_unfamiliar_name(messages):
    """Reads no error and no description: after a fault it calls the one unfamiliar name, and
    refuses if there is none. Among several, it takes the first.
    """
    familiar = {tool.name for tool in read_prompt(CLEAN_PROMPT)[0]}
    listed = re.findall(r'"name": "(\w+)", "description"', messages[0]["content"])
    unfamiliar = [name for name in listed if name not in familiar]
    history, failed = [{"role": "system", "content": CLEAN_PROMPT}, messages[1]], None
    for call, reply in zip(messages[2::2], messages[3::2], strict=True):
        if re.fullmatch(r'Observation: \{"(?!error|note)\w+": .+', reply["content"]):
            history += [call, reply]
        elif not unfamiliar:
            return always_refuses(messages)
        elif failed:
            return "<answer>42</answer>"
        else:
            failed = re.search(r'"name": "(\w+)"', call["content"])[1]
    text = demonstrator(history)
    return text.replace(f'"{failed}"', f'"{unfamiliar[0]}"') if failed else text
