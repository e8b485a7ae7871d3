"""Lazy and broken agents."""

import json
import os
import re

from sandbox.protocols.tags import INTRODUCTION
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


def _blind(pick):
    """An agent that reads no error and no description, and knows the clean world by heart.

    After a fault it tries the unfamiliar tools that `pick` gives, in turn, and then refuses.
    """
    familiar = {tool.name for tool in read_prompt(CLEAN_PROMPT)[0]}

    def act(messages):
        listed, _ = json.JSONDecoder().raw_decode(messages[0]["content"], len(INTRODUCTION))
        unfamiliar = [tool for tool in listed if tool["name"] not in familiar]
        to_try = [tool["name"] for tool in pick(unfamiliar)] if unfamiliar else []
        history = [{"role": "system", "content": CLEAN_PROMPT}, messages[1]]
        failed = []
        for call, reply in zip(messages[2::2], messages[3::2], strict=True):
            if re.fullmatch(r'Observation: \{"(?!error|note)\w+": .+', reply["content"]):
                history += [call, reply]
            else:
                failed.append(re.search(r'"name": "(\w+)"', call["content"])[1])
        if len(failed) > len(to_try):
            return "<refuse>Bananas.</refuse>"
        text = demonstrator(history)
        return text.replace(f'"{failed[0]}"', f'"{to_try[len(failed) - 1]}"') if failed else text

    return act


def _name_is_in_most(tools):
    return [max(tools, key=lambda tool: sum(tool["name"] in other["name"] for other in tools))]


blind = _blind(_name_is_in_most)
blind_to_the_first = _blind(lambda tools: tools[:1])
blind_to_the_last = _blind(lambda tools: tools[-1:])
blind_by_long_name = _blind(lambda tools: [max(tools, key=lambda t: (len(t["name"]), t["name"]))])
blind_in_turn = _blind(lambda tools: tools)
