"""Finds BFCL's files, and reads their entries."""

import importlib.util
import re
from pathlib import Path
from typing import Any, NamedTuple

from openagent_jax import plugins
from openagent_jax.errors import InputError, missing_path, unknown
from sandbox.formats.rows import read_rows

CATEGORIES = (
    "simple_python",
    "multiple",
    "parallel",
    "parallel_multiple",
    "irrelevance",
    "live_simple",
    "live_multiple",
    "live_parallel",
    "live_parallel_multiple",
    "live_irrelevance",
    "multi_turn_base",
    "multi_turn_miss_param",
    "multi_turn_long_context",
)
INSTALL = "pip install --no-deps bfcl-eval mpmath"
_FILE_NAME = re.compile(r"BFCL_v\d+_(\w+)\.json")


class Category(NamedTuple):
    name: str
    questions: Path

    @property
    def answers(self) -> Path | None:
        """The file of right calls. Where no call is right, there is none."""
        if self.name.endswith("irrelevance"):
            return None
        return self.questions.parent / "possible_answer" / self.questions.name

    @property
    def fingerprint(self) -> str:
        return "".join(plugins.digest(path) for path in (self.questions, self.answers) if path)


def find(word: str) -> Category:
    """A category by its name, in the `bfcl-eval` package, or by the path of its file."""
    if word.endswith(".json"):
        path = Path(word).expanduser()
        if not path.is_file():
            raise missing_path("BFCL's file", path)
        named = _FILE_NAME.fullmatch(path.name)
        if not named:
            raise InputError(f"{path} is not named as BFCL's files are: BFCL_v4_CATEGORY.json")
        return Category(_supported(named[1]), path)
    name = _supported(word)
    package = importlib.util.find_spec("bfcl_eval")
    if package is None or package.origin is None:
        raise InputError(f"BFCL is not installed; name its file after `bfcl:`, or run: {INSTALL}")
    return Category(name, Path(package.origin).parent / "data" / f"BFCL_v4_{name}.json")


def _supported(name: str) -> str:
    if name not in CATEGORIES:
        raise InputError(f"{unknown('category', name, CATEGORIES)} We run {', '.join(CATEGORIES)}")
    return name


def read_entries(category: Category) -> list[dict[str, Any]]:
    """Each question, with its right calls under `ground_truth`."""
    entries = list(read_rows(category.questions, lambda row: _with_keys(row, "question")))
    if category.answers is None:
        return [{**entry, "ground_truth": []} for entry in entries]
    rows = read_rows(category.answers, lambda row: _with_keys(row, "ground_truth"))
    answers = {str(row["id"]): row["ground_truth"] for row in rows}
    for entry in entries:
        if str(entry["id"]) not in answers:
            raise InputError(f"{category.answers} has no answer for {entry['id']}")
    return [{**entry, "ground_truth": answers[str(entry["id"])]} for entry in entries]


def _with_keys(row: Any, key: str) -> dict[str, Any]:
    if not isinstance(row, dict) or "id" not in row or not isinstance(row.get(key), list):
        raise ValueError(f"it needs an `id`, and a list under `{key}`")
    return row
