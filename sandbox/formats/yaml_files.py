"""Reads YAML that stands for JSON: `NO`, `18:00`, `007` and a date stay the text that was typed."""

import re
from pathlib import Path
from typing import Any, ClassVar

import yaml

from openagent_jax.configuration import yaml_error
from openagent_jax.errors import InputError
from sandbox.formats.files import read_text
from sandbox.formats.rows import MAX_NESTING

MAX_VALUES = 5_000_000  # with aliases written out
_TAG = "tag:yaml.org,2002:"
_TYPED = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"-?(0|[1-9][0-9]*)",
    "float": r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+][0-9]{1,2})?",
    "merge": r"<<",
}


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        None: [(_TAG + tag, re.compile(rf"({form})\Z")) for tag, form in _TYPED.items()]
    }

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._depth = 0
        self._values = 0
        self._sizes: dict[yaml.Node | None, int] = {}

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.peek_event()
        if self._depth > MAX_NESTING:
            raise _error(f"it is nested more than {MAX_NESTING} levels deep", event)
        before = self._values
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        if isinstance(event, yaml.AliasEvent):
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


def _error(problem: str, place: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=place.start_mark)


def read_documents(path: Path) -> list[Any]:
    """The documents of a file, without the empty ones."""
    text = read_text(path)
    try:
        documents = yaml.load_all(text, _Loader)
        return [document for document in documents if document is not None]
    except yaml.MarkedYAMLError as error:
        raise yaml_error(path, text, error) from error
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path}: {error}") from error
