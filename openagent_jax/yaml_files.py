"""Reads YAML that stands for JSON: `NO`, `18:00`, `007` and a date stay the text that was typed."""

import re
from pathlib import Path
from typing import Any, ClassVar

import yaml

from openagent_jax.errors import InputError

MAX_VALUES = 5_000_000  # with aliases written out
_ODD_SPACE = re.compile(r"[^\S \r\n]")  # a tab, or a no-break space from a web page
_TAG = "tag:yaml.org,2002:"
_TYPED = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"-?(0|[1-9][0-9]*)",
    "float": r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+][0-9]{1,2})?",
    "merge": r"<<",
}


class _Loader(yaml.SafeLoader):
    most_levels = 64
    takes_aliases = True
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        None: [(_TAG + tag, re.compile(rf"({form})\Z")) for tag, form in _TYPED.items()]
    }
    yaml_constructors: ClassVar[dict[Any, Any]] = yaml.SafeLoader.yaml_constructors | {
        f"{_TAG}binary": yaml.SafeLoader.construct_yaml_str,  # JSON has none of these types
        f"{_TAG}timestamp": yaml.SafeLoader.construct_yaml_str,
        f"{_TAG}set": yaml.SafeLoader.construct_undefined,
    }

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._depth = 0
        self._values = 0
        self._sizes: dict[yaml.Node | None, int] = {}

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.peek_event()
        if self._depth > self.most_levels:
            raise _error(f"it is nested more than {self.most_levels} levels deep", event)
        before = self._values
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        if isinstance(event, yaml.AliasEvent):
            if not self.takes_aliases:
                raise _error("aliases are not supported here; write the value out", event)
            self._values += self._sizes.get(node, MAX_VALUES)  # none yet, if it holds itself
        else:
            self._values += 1
            self._sizes[node] = self._values - before
        if self._values > MAX_VALUES:
            raise _error(f"with its aliases it has over {MAX_VALUES:,} values", event)
        return node

    def compose_mapping_node(self, anchor: Any) -> Any:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.tag != f"{_TAG}merge":
                if key.value in seen:
                    raise _error(f"{key.value!r} is given twice; keep one", key)
                seen.add(key.value)
                key.tag = f"{_TAG}str"
        return node


class SettingsLoader(_Loader):
    """Leaves every value a string for the schema to type, so `3e-5` is a number and `no` is not."""

    most_levels = 8
    takes_aliases = False
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]
    yaml_constructors: ClassVar[dict[Any, Any]] = {}


def _error(problem: str, place: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=place.start_mark)


def read_documents(path: Path, text: str, loader: type[_Loader] = _Loader) -> list[Any]:
    """The documents in the text of a file, without the empty ones."""
    try:
        documents = yaml.load_all(text, loader)
        return [document for document in documents if document not in (None, "")]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        odd = _ODD_SPACE.search(text)
        cure = f"; the file has {odd[0]!r}, and YAML takes only plain spaces" if odd else ""
        raise InputError(f"{path}, line {line}: {error.problem}{cure}") from error
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path}: {error}") from error
