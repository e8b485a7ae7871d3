"""Names of tools and parameters: their words, their case style, and where a text mentions them."""

import functools
import re
from collections.abc import Collection, Mapping

LONGEST = 64  # the providers' limit on a name
WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\W_A-Z]+")
_ORDINARY_WORD = re.compile(r"(?:[A-Z]?[a-z]+|[A-Z]+)(?:-(?:in|out|up|on|off))?")
# What shows that an ordinary word is meant as a name: `city`, city=, or "the city parameter".
_ROLE = r"(?:tool|function|param(?:eter)?|arg(?:ument)?)"
_MARK_BEFORE = re.compile(rf"(?:[`{{]|\b{_ROLE} )\Z")
_MARK_AFTER = re.compile(rf"[=(]| {_ROLE}\b")
_QUOTES = ("''", '""')
# An entry of a list, as under a docstring's `Args:`.
_ENTRY_BEFORE = re.compile(r"\n[ \t*-]*\Z")
_ENTRY_AFTER = re.compile(r"(?: \([^)\n]{1,40}\))?:")
_CONTEXT = 20  # characters before a word in which a mark is looked for


def words_of(name: str) -> list[str]:
    """The words of a name in any style, in lower case: `getHTTPStatus` has get, http, status."""
    return [word.lower() for word in WORD.findall(name)] or [name]


def cased_like(model: str, word: str) -> str:
    """A lower-case word in the case of another: `fetch`, `Fetch` or `FETCH`."""
    if model.isupper() and len(model) > 1:
        return word.upper()
    return word.capitalize() if model[0].isupper() else word


def with_word(name: str, word: str, after: int) -> str:
    """Inserts a word after the one at index `after`, in the name's own style."""
    words = list(WORD.finditer(name))
    if not words:
        return f"{name}_{word}"
    separator = re.search(r"[_-]", name.strip("_-"))
    last = words[-1][0]
    if separator:
        inserted = separator[0] + cased_like(last, word)
    elif name.islower() or name.isupper():
        inserted = "_" + cased_like(last, word)
    else:
        inserted = word.capitalize()
    end = words[after].end()
    return name[:end] + inserted + name[end:]


def unused(name: str, taken: Collection[str]) -> str:
    """The name without punctuation that a provider refuses, cut to length, numbered if taken."""
    name = re.sub(r"[^\w-]+", "_", name)
    numbered = (f"{name[: LONGEST - 5]}_{number}" for number in range(2, len(taken) + 3))
    return next(new for new in (name[:LONGEST], *numbered) if new not in taken)


def unused_tool_name(name: str, taken: Collection[str]) -> str:
    """Providers take only ASCII in a tool's name."""
    return unused(re.sub(r"[^\x00-\x7f]+", "_", name), taken)


def _reads_as_name(found: re.Match[str]) -> bool:
    """Whether a match in prose is a name, as opposed to an ordinary word with the same letters."""
    if not _ORDINARY_WORD.fullmatch(found[0]):
        return True
    start, end = found.span()
    before = found.string[max(0, start - _CONTEXT) : start]
    is_quoted = before[-1:] + found.string[end : end + 1] in _QUOTES
    is_entry = _ENTRY_BEFORE.search(before) and _ENTRY_AFTER.match(found.string, end)
    is_marked = _MARK_BEFORE.search(before) or _MARK_AFTER.match(found.string, end)
    return bool(is_quoted or is_entry or is_marked)


def with_parameter_names(text: str, names: Mapping[str, str]) -> str:
    """Renames parameters where prose mentions them. `names` has the new ones by the old."""
    old_names = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    mention = re.compile(rf"(?<![\w-])(?:{old_names})(?![\w-])", re.ASCII)
    return mention.sub(lambda found: names[found[0]] if _reads_as_name(found) else found[0], text)


@functools.lru_cache(maxsize=1024)
def letters_of(name: str) -> str:
    """What all styles of a name have in common."""
    return re.sub(r"[\W_]", "", name).casefold()


class ToolMentions:
    """Renames tools wherever a text holds their names, in any style, as in `GetOrderInput`."""

    def __init__(self, names: Mapping[str, str], kept: Collection[str] = ()) -> None:
        """`kept` are names that stay, although one of the old names may be a part of them."""
        self._exact = names
        self._by_letters = {letters_of(old): new for old, new in names.items()}
        longer = [name for name in kept if any(old in letters_of(name) for old in self._by_letters)]
        self._kept = set(longer) - set(names)
        self._known = sorted([*names, *longer], key=lambda name: (-len(letters_of(name)), name))

    def may_be_in(self, text: str) -> bool:
        """A quick test, which mostly saves compiling a pattern."""
        letters = letters_of(text)
        return any(old in letters for old in self._by_letters)

    def in_prose(self, text: str) -> str:
        """A name that is also an ordinary word is renamed only where it is marked as a name."""
        if not self.may_be_in(text):
            return text
        mention = _pattern(self._known, separators="[_.-]*")
        return mention.sub(lambda m: self._new(m[0]) if _reads_as_name(m) else m[0], text)

    def in_title(self, title: str) -> str:
        return _pattern(self._known, separators="[_. -]*").sub(
            lambda found: self._new(found[0]), title
        )

    def _new(self, old: str) -> str:
        if old in self._kept:
            return old
        return self._exact.get(old) or self._by_letters.get(letters_of(old), old)


def _pattern(names: Collection[str], separators: str) -> re.Pattern[str]:
    """Matches any of the names as whole words, which in camel case no separator parts."""
    forms = "|".join(separators.join(map(re.escape, words_of(name))) for name in names)
    starts = r"(?:(?<![A-Za-z0-9])|(?<=[a-z0-9])(?=[A-Z])|(?=[A-Z][a-z]))"
    ends = r"(?:(?![A-Za-z0-9])|(?<=[a-z0-9])(?=[A-Z])|(?=[A-Z][a-z]))"
    return re.compile(rf"{starts}(?i:{forms}){ends}")
