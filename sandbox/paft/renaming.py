"""Rewrites a list of tools: other names, parameters, descriptions and order."""

import random
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sandbox.core import schemas
from sandbox.core.tool import Spec
from sandbox.paft.vocabulary import Vocabulary


class Rewritten(NamedTuple):
    tools: list[Spec]
    names: dict[str, str]  # the new ones, by the old
    keys: dict[str, dict[str, str]]  # likewise of each tool's parameters, under its old name


def rewrite_tools(specs: Sequence[Spec], words: Vocabulary, rng: random.Random) -> Rewritten:
    """The same tools in other words, and often in another order. Some may stay as they are."""
    share = rng.uniform(0.2, 1)
    taken = {spec["name"] for spec in specs}
    found = Rewritten([], {}, {})
    for spec in specs:
        name = words.rename_tool(spec, taken, rng) if rng.random() < share else spec["name"]
        taken.add(name)
        keys = {key: key for key in schemas.renamable(spec["parameters"])}
        if rng.random() < share / 2:
            keys = rename_parameters(list(keys), words, rng)
        description = words.reword(spec, rng) if rng.random() < share else spec["description"]
        schema = schemas.rekey(spec["parameters"], keys)
        found.tools.append({**spec, "name": name, "description": description, "parameters": schema})
        found.names[spec["name"]] = name
        found.keys[spec["name"]] = keys
    if rng.random() < 0.7:
        rng.shuffle(found.tools)
    return found


def rename_parameters(old: Sequence[str], words: Vocabulary, rng: random.Random) -> dict[str, str]:
    """Distinct new names for one tool's parameters, by the old ones."""
    names = {key: key for key in old}
    for key in old:
        others = [name for other, name in names.items() if other != key]
        names[key] = words.rename_parameter(key, others, rng)
    return names


def with_names(text: str, names: Mapping[str, str]) -> str:
    """Renames tools where a text mentions them. A name that is also a word must be in backticks."""

    def renamed(found: re.Match[str]) -> str:
        name = found[0]
        if name not in names:
            return name
        is_word = name.isalpha() and name[1:].islower()
        is_quoted = text.endswith("`", 0, found.start())
        return name if is_word and not is_quoted else names[name]

    return re.sub(r"\w+(?:[.-]\w+)*", renamed, text)
