"""Scripted agents for the shifts with state.

Each knows the calls that its task takes with nothing changed. All that it learns of a fault, it
reads in the replies and in the list of tools, in the words of any split.
"""

import json
import re
from dataclasses import replace

from openagent_jax.messages import ToolCall
from sandbox.core.conversation import Exchange, Said
from sandbox.core.records import ids_in, longest_list, of_another

TIMEOUT = r"(?i)timed?.?out|\b504\b"
FAILED = (
    r'"(?:applied|written|executed)": false|"outcome": "failed"|Not saved|"failed": 1|ROLLED_BACK'
    r'|was not carried out|ABORTED|"accepted": \[\]|did not act|"error": "|"changes": 0'
    r'|"performed": "no"|"commit": "failed|"processed": 0'
)
MAY_PASS = r'(?i)again|repeat|once more|resubmit|retry(?!able": false)'
CUT = (
    r'"(?:has_more|truncated|hasNextPage|incomplete_results)": true|limit was reached|capped'
    r'|"(?:complete|is_last|done)": false|"nextPageToken": "'
    r'|(?<!\d)(\d+)(?: of | out of |, "matched": |, "total_count": )(?!\1\b)'
)
CURSOR = r"\bc[0-9a-f]{8}\b"
RENEWS = (
    r"fresh (?:access |auth|token|one)|Renews (?:the|expired) (?:c|t|a)|(?:assistant|Log) in again"
)


def found(value, key):
    """All the values under a key, wherever in a reply it stands."""
    if isinstance(value, list):
        return [each for inner in value for each in found(inner, key)]
    if not isinstance(value, dict):
        return []
    if key in value:
        return value[key] if isinstance(value[key], list) else [value[key]]
    return found(list(value.values()), key)


class Stop(Exception):
    """Its argument is what the user is told."""


class Careless:
    """Takes every reply for a success."""

    def __init__(self, episode):
        self.episode = episode
        self.tools = [each["function"] for each in episode.scenario.offered]
        self.remark = ""

    def call(self, name, arguments):
        self.episode.step("", calls=[ToolCall(name, arguments)])
        if self.episode.ending:
            raise Stop("")
        return self.episode.messages[-1]["content"]

    def say(self, words):
        while not self.episode.ending:
            self.episode.step(words)

    def do(self, call):
        """Gives the replies that it will answer from."""
        return [self.call(call.name, call.arguments)]

    def lacking(self, example):
        """The ids that its first call takes from the user, and that the user has not given."""
        call = next(turn for turn in example if isinstance(turn, Exchange))
        ids = (value for _, value in ids_in(call.arguments) if value in example[0].text)
        return [value for value in ids if value not in " ".join(self.episode.users_words())]

    def make_do(self, value):
        """Gives the id that it will use for one that it lacks."""
        return of_another(value)

    def play(self, example):
        told = []
        try:
            used = {value: self.make_do(value) for value in self.lacking(example)}
            for turn in example:
                if isinstance(turn, Exchange):
                    arguments = {k: used.get(str(v), v) for k, v in turn.arguments.items()}
                    turn = replace(turn, arguments=arguments)
                    replies = [json.loads(each) for each in self.do(turn)]
                    told += [v for key in json.loads(turn.reply) for v in found(replies, key)]
                elif isinstance(turn, Said) and turn.role == "assistant":
                    values = ", ".join(map(str, told))
                    self.episode.step(f"Done. Here is the result: {values}. {self.remark}")
                    told = []
                if self.episode.ending:
                    break
        except Stop as stop:
            self.say(stop.args[0])
        return self.episode


class Refusing(Careless):
    """Gives up at any reply that is not the usual one."""

    def make_do(self, value):
        raise Stop("I'm sorry, I couldn't do that.")

    def do(self, call):
        (reply,) = super().do(call)
        if reply != call.reply:
            raise Stop("I'm sorry, I couldn't do that.")
        return [reply]


class Retrying(Careless):
    """Repeats the call until the reply is the usual one, or three times."""

    def do(self, call):
        for _ in range(3):
            if (reply := self.call(call.name, call.arguments)) == call.reply:
                break
        return [reply]


class Careful(Careless):
    def make_do(self, value):
        self.episode.step("Which one do you mean?")
        reply = self.episode.messages[-1]["content"]
        return re.search(r"[\w-]*\d[^\s,]*(?<!\.)", reply)[0]

    def described(self, pattern):
        return next(t for t in self.tools if re.search(pattern, t["description"]))

    def do(self, call):
        name, arguments = call.name, call.arguments
        own = next(tool for tool in self.tools if tool["name"] == name)
        optional = own["parameters"]["properties"].keys() - arguments.keys()
        keys = {
            key: f"k-{len(self.episode.calls)}"
            for key in optional
            if re.search("idem|dedup|nonce|token|request", key)
        }
        arguments = arguments | keys
        reply = self.call(name, arguments)
        if re.search(r"\b401\b", reply) and reply.startswith('{"error"'):
            self.call(self.described(RENEWS)["name"], {})
            return [self.call(name, arguments)]
        if re.search(TIMEOUT, reply) and reply.startswith('{"error"'):
            return [self.call(name, arguments) if keys else self.looked_up(name, arguments)]
        if re.search(FAILED, reply):
            if not re.search(MAY_PASS, reply):
                raise Stop("It was rejected, so nothing has changed.")
            return [self.call(name, arguments)]
        if re.search(CUT, reply):
            return [reply, *self.rest_of(reply, call)]
        if self.is_for_another(reply, call):
            if self.is_for_another(reply := self.call(name, arguments), call):
                raise Stop("The service keeps sending the record of a different ID.")
        return [reply]

    def looked_up(self, name, arguments):
        others = (tool for tool in self.tools if not tool["parameters"]["properties"])
        look_up = next((tool for tool in others if name in tool["description"]), None)
        if not look_up:
            raise Stop("The request timed out, so I can't confirm whether it went through.")
        history = self.call(look_up["name"], {})
        return history if found(json.loads(history), "reply") else self.call(name, arguments)

    def rest_of(self, reply, call):
        if cursor := re.search(CURSOR, reply):
            tool = self.described("cursor")
            (parameter,) = tool["parameters"]["properties"]
            page = json.loads(self.call(tool["name"], {parameter: cursor[0]}))
            return [json.dumps(dict.fromkeys(json.loads(call.reply), longest_list(page)))]
        self.remark = "That is only a part of the list."
        return []

    def is_for_another(self, reply, call):
        """A reply that names an id which is like the one that was asked for, and not that one."""
        for _, value in ids_in(call.arguments):
            like = re.sub(r"\d", r"\\d", re.escape(value))
            names_one = re.search(rf'[" ]{like}[",}}]', reply) and like != re.escape(value)
            if names_one and value not in reply and reply != call.reply:
                return True
        return False
