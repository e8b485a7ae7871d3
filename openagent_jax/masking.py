"""Keeps secrets out of all text that is written to a file, a pipe or the terminal.

A secret is known by its name (a variable, a flag or a setting such as `API_KEY`), because it has
passed through us as a key, or by its form. A mask leaves JSON valid.
"""

import functools
import json
import os
import re
import urllib.parse
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

MASK = "[key]"
_SHORTEST = 8  # a shorter value, such as `none`, would be found in ordinary text
_SHORTEST_WITH_DIGITS = 6
_PLACEHOLDERS = ("password", "postgres", "placeholder")  # which are also ordinary words

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SECRET_WORD = re.compile(
    r".*(password|passwd|passphrase|secret|token|(api|access|private)key)"
    r"|pass|pw|pwd|pat|auth|authorization|bearer|cookie|credentials?"
)
# A name that ends so says where a secret is, or counts something.
_NO_SECRET = {"file", "path", "dir", "name", "variable", "env", "sock", "url", "uri", "endpoint"}
_NO_SECRET |= {"host", "user", "username", "type", "method", "mode", "provider", "header"}
_NO_SECRET |= {"budget", "limit", "count", "ttl", "expiry", "timeout"}
_KEYS_OF_DATA = {"sort", "primary", "foreign", "partition", "cache", "public", "config", "call"}

_VALUE = r"""(?P<secret>"[^"]*"|'[^']*'|[^\s;&|"']+)"""
_NAME = r"(?<![\w.-])(?P<name>[\w.-]{1,100})"
# How a command line, a line for a shell or a .env file gives a value a name.
_NAMED_VALUES = (
    re.compile(rf"{_NAME} ?= ?{_VALUE}"),
    re.compile(rf"{_NAME}(?<=\w) +(?!-){_VALUE}"),
    re.compile(rf"""{_NAME}["']?: *(?:(?i:bearer|basic|token) +)?{_VALUE}"""),
)
_USER_AND_PASSWORD = re.compile(r"""(?:^|\s)(?:-u ?|--user[ =])["']?[^\s:]+:(?P<secret>[^\s"']+)""")
_RANDOM_WORD = re.compile(r"(?<![\w/.-])(?P<secret>[A-Za-z]{0,8}[_-]?[A-Za-z0-9]{24,})(?![\w/.-])")

_URL_PASSWORD = re.compile(
    r"""://[^\s/:"'\\]{0,200}:(?!\d+[?#,;])(?P<secret>[^\s/"\\<>]{1,500})@(?=[\w\[])"""
)
_IN_QUERY = r"api[_-]?key|(?:access|auth)[_-]?token|(?:client_)?secret|password|pwd|signature|sig"
_TOKEN = r"(?P<secret>(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{8,}=*)"
_ISSUED = ("sk-", "sk_live_", "sk_test_", "ghp_", "github_pat_", "xoxb-", "xoxp-", "hf_", "AIza")
# Each form has a lower-case cue, which is far quicker to look for than the pattern.
_FORMS = (
    ("://", _URL_PASSWORD),
    ("=", re.compile(rf"""[?&;](?:{_IN_QUERY})=(?P<secret>[\w.~%+/=-]{{4,}})""", re.IGNORECASE)),
    ("=", re.compile(r"[?&](?:key|token)=(?P<secret>[\w.~%+/=-]{16,})")),
    ("bearer ", re.compile(rf"bearer +{_TOKEN}", re.IGNORECASE)),
    ("authorization", re.compile(r"(?i)authorization\W{1,9}basic +(?P<secret>[\w+/]{8,}=*)")),
    *(
        (start.lower(), re.compile(rf"(?:(?<![\w+/])|(?<=\\n))(?={start}[\w-]{{16}}){_TOKEN}"))
        for start in _ISSUED
    ),
)

_remembered: set[str] = set()


def names_a_secret(name: str) -> bool:
    """Whether a variable, flag, header or field holds a secret, as `SHOP_API_KEY` does."""
    words = [word.lower() for word in _WORD.findall(name)]
    if not words or words[-1] in _NO_SECRET or name in ("PWD", "OLDPWD"):
        return False
    is_key = ("key" in words or words[-1] == "keys") and _KEYS_OF_DATA.isdisjoint(words)
    return is_key or any(map(_SECRET_WORD.fullmatch, words))


def remember(secret: str) -> None:
    """Has a secret masked from now on, wherever it turns up."""
    _remembered.add(secret)


def masker() -> Callable[[str], str]:
    """A function that masks the secrets which are known now. It is quicker for many texts."""
    return _masker(frozenset(os.environ.items()), frozenset(_remembered))


def masked(text: str) -> str:
    return masker()(text)


def masked_start(text: str, length: int) -> str:
    """The start of a text. A secret that was cut in two would no longer be found."""
    return text if len(text) <= length else masked(text)[:length]


def masked_json(content: Any) -> Any:
    """What JSON can hold, as it would be read back from one of our files."""
    return json.loads(masked(json.dumps(content)))


def masked_command(words: Sequence[str]) -> list[str]:
    """A command without the secrets that were typed into it, which are remembered too."""
    shown = []
    for before, word in zip(["", *words], words, strict=False):
        if re.fullmatch(r"-[\w.-]+", before) and names_a_secret(before) and word[:2] != "--":
            remember(word)
            shown.append(MASK)
        else:
            lead = "-u " if before in ("-u", "--user") else ""
            shown.append(_without_typed_secrets(lead + word).removeprefix(lead))
    return list(map(masker(), shown))


def remember_dotenv() -> None:
    """Remembers the secrets in the `.env` file that a program or a tool may load by itself."""
    path = Path(".env")
    if path.is_file():
        _without_typed_secrets(path.read_text(errors="replace"))


def _without_typed_secrets(text: str) -> str:
    def hide(found: re.Match[str]) -> str:
        remember(found["secret"].strip("\"'"))
        return _with_mask(found)

    for pattern in _NAMED_VALUES:
        # A value that is no secret may hold one, as in --header=X-Key:1, so matches may overlap.
        at = 0
        while found := pattern.search(text, at):
            at = found.end("name")
            is_flag_or_assigned = text[at] != " " or found["name"][0] == "-" or "=" in found[0]
            if is_flag_or_assigned and names_a_secret(found["name"]):
                text = text[: found.start()] + hide(found) + text[found.end() :]
    for pattern in (_URL_PASSWORD, _USER_AND_PASSWORD):
        text = pattern.sub(hide, text)
    return _RANDOM_WORD.sub(lambda found: MASK if _looks_random(found[0]) else found[0], text)


def _looks_random(word: str) -> bool:
    return sum(map(str.isdigit, word)) >= 3 and not os.path.exists(word)


def _with_mask(found: re.Match[str]) -> str:
    start, end = found.span("secret")
    return found.string[found.start() : start] + MASK + found.string[end : found.end()]


def _can_be_told_apart(value: str) -> bool:
    """Whether a value can be masked wherever it stands, without harm to ordinary text."""
    if value.isdigit() or value.lower() in _PLACEHOLDERS or value == MASK:
        return False
    if value.startswith("/") and os.path.exists(value):
        return False
    has_digits = any(map(str.isdigit, value))
    return len(value) >= (_SHORTEST_WITH_DIGITS if has_digits else _SHORTEST)


def _spellings(secret: str) -> Iterable[str]:
    """A secret as it is, in a URL, in JSON, and in JSON that JSON quotes."""
    plain = {secret, urllib.parse.unquote(secret)}
    plain |= {urllib.parse.quote(secret, safe=""), urllib.parse.quote_plus(secret)}
    for _ in range(2):
        for is_ascii in (True, False):
            plain |= {json.dumps(each, ensure_ascii=is_ascii)[1:-1] for each in plain}
    return plain


@functools.lru_cache(maxsize=1)
def _masker(
    environment: frozenset[tuple[str, str]], remembered: frozenset[str]
) -> Callable[[str], str]:
    secrets = set(remembered)
    for name, value in environment:
        secrets.update(found["secret"] for found in _URL_PASSWORD.finditer(value))
        if names_a_secret(name):
            secrets.update(map(str.strip, (value, *re.split(r"[,\n]|^(?:Bearer|Basic) ", value))))
    spellings = {each for s in filter(_can_be_told_apart, secrets) for each in _spellings(s)}
    longest_first = sorted(spellings, key=len, reverse=True)

    def mask(text: str) -> str:
        for secret in longest_first:
            text = text.replace(secret, MASK)
        lowered = text.lower()
        for cue, pattern in _FORMS:
            if cue in lowered:
                text = pattern.sub(_with_mask, text)
        return text

    return mask
