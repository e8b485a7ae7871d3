"""Which settings an evaluation uses, and the command that repeats it."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from eval.runners.runner import Subject
from eval.runners.urls import shown
from openagent_jax.configuration import flatten
from openagent_jax.settings import TiersSettings, WorldSettings
from sandbox.core.world import World
from sandbox.worlds.registry import names_a_log, protocol_of


def used_settings(settings: TiersSettings, world: World) -> dict[str, Any]:
    """The settings as they are stored."""
    used = settings.model_dump(mode="json")
    used["protocol"] = world.setup.protocol.name
    if settings.judge.endpoint:
        used["judge"]["endpoint"] = shown(settings.judge.endpoint)
    return used


def unused_settings(kind: str, used: Mapping[str, Any]) -> dict[str, str]:
    """Why settings have no effect on this kind of agent, by patterns of their keys."""
    unused = {}
    if kind == "mcp":
        unused[".*"] = "a server takes only its flags"
    if kind != "model":
        unused[r"(sampler|mesh)\..*|precision|attention|chat_template"] = "it is for --model"
    if used["judge"]["model"] in ("", "none"):
        unused[r"judge\.(?!model$).*"] = "there is no judge.model"
    if kind == "program":
        fixed = "world|protocol|paper|split|deciding_turns|affected_only|unaffected"
        unused[rf"{fixed}|logs\.(?!reads|handover|ignore_arguments).*"] = (
            "a program has its own tools and tasks"
        )
        unused[r"endpoint\.(?!.*(budget|price)$).*"] = "a program makes its own requests"
        return unused
    unused[r"program\..*"] = "it is for `openagent test`"
    if kind != "endpoint":
        unused[r"endpoint\..*"] = "it is for --endpoint"
    if used["affected_only"]:
        unused["unaffected"] = "affected_only leaves those tasks out"
    if used.get("deciding_turns"):
        unused["unaffected"] = "deciding_turns leaves those tasks out"
        unused["max_turns"] = "deciding_turns ends an episode at its decision"
    if not names_a_log(used["world"]):
        unused[r"logs\..*"] = "the world is no log"
    return unused


def setting_flags(kind: str, used: Mapping[str, Any]) -> Iterator[str]:
    """A flag for every setting that has an effect, and is not the default."""
    defaults = flatten(TiersSettings().model_dump(mode="json"))
    if used["protocol"] == protocol_of(WorldSettings(world=used["world"])).name:
        defaults["protocol"] = used["protocol"]
    unused = re.compile("|".join(unused_settings(kind, used)))
    for key, value in flatten(used).items():
        if unused.fullmatch(key) or (key in defaults and value == defaults[key]):
            continue
        if key == "paper":
            yield "--paper"
        elif key == "world":
            yield f"--world={value}"
        elif value == "[hidden]":  # a secret, which the reader has to put in a variable
            yield f"--set={key}=${re.sub(r'[^A-Z0-9]', '_', key.rpartition('.')[2].upper())}"
        elif key in defaults:
            yield f"--set={key}={','.join(value) if isinstance(value, list) else value}"
        else:  # a field of a body, or a header
            yield f"--set={key}={value if isinstance(value, str) else json.dumps(value)}"


def command_of(subject: Subject, used: Mapping[str, Any]) -> str:
    """The command that repeats an evaluation with these settings."""
    words = ["openagent", *subject.flags]
    end = words.index("--") if "--" in words else len(words)
    words[end:end] = setting_flags(subject.kind, used)
    return shlex.join(words)
