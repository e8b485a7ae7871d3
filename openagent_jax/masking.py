"""Keeps secrets out of all text that is written to a file, a pipe or the terminal.

A secret is known by its name (a variable, a flag or a setting such as `API_KEY`), because it has
passed through us as a key, or by its form. A mask leaves JSON valid.
"""

import contextlib
import functools
import json
import os
import re
import urllib.parse
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from dotenv.parser import parse_stream

MASK = "[key]"
_SHORTEST = 8  # a shorter value, such as `none`, would be found in ordinary text
_SHORTEST_WITH_DIGITS = 6
# Passwords of test systems, and the words that our own files are made of.
_ORDINARY = {"password", "postgres", "placeholder", "database"}
_ORDINARY |= {"assistant", "function", "messages", "arguments", "expected"}
_PLAIN_WORD = re.compile(r"(?!.*(?i:secret|pass|key|token))([A-Z]?[a-z]{1,11}|[A-Z]{1,11})")
_VARIABLE = re.compile(r"\$\{?[A-Z_]+\}?")
_DOTENV_FILES = (".env", ".env.local", ".env.test", ".env.development", ".env.production")

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SECRET_WORD = re.compile(
    r".*(password|passwd|passphrase|secret|token|(ai|api|app|access|private)key)"
    r"|(db|pg|ssh|smtp)?(pass|pw|pwd)|pat|auth|authorization|bearer|cookie|credentials?"
)
_NAMES_A_PASSWORD = re.compile(r"(?i)pass|pw|secret")
# A name that ends so says where a secret is or how it is used, counts something, or is a file's.
_NO_SECRET = {"file", "path", "dir", "name", "variable", "env", "sock", "url", "uri", "endpoint"}
_NO_SECRET |= {"host", "user", "username", "type", "method", "mode", "provider", "header"}
_NO_SECRET |= {"budget", "limit", "count", "ttl", "expiry", "timeout", "length", "size"}
_NO_SECRET |= {"region", "domain", "prefix", "scope", "scopes", "policy", "algorithm", "version"}
_NO_SECRET |= {"issuer", "audience", "enabled", "required", "py", "js", "ts"}
_KEYS_OF_DATA = {"sort", "primary", "foreign", "partition", "cache", "public", "config", "call"}
_KEYS_OF_DATA |= {"project", "issue", "space", "object"}

_VALUE = r"""(?P<secret>"[^"]*"|'[^']*'|[^\s;&|"']+)"""
_NAME = r"(?<![\w.-])(?P<name>[\w.-]{1,100})"
_ASSIGNED = re.compile(rf"{_NAME} ?= ?{_VALUE}")
# How a command line or a line for a shell gives a value a name.
_NAMED_VALUES = (
    _ASSIGNED,
    re.compile(rf"{_NAME}(?<=\w) +(?!-){_VALUE}"),
    re.compile(rf"""{_NAME}["']?: *(?:(?i:bearer|basic|token) +)?{_VALUE}"""),
)
_USER_AND_PASSWORD = re.compile(r"""(?:^|\s)(?:-u ?|--user[ =])["']?[^\s:]+:(?P<secret>[^\s"']+)""")
_RANDOM_WORD = re.compile(r"(?<![\w/.-])(?P<secret>[A-Za-z]{0,8}[_-]?[A-Za-z0-9]{24,})(?![\w/.-])")

_URL_PASSWORD = re.compile(
    r"""://[^\s/:"'\\]{0,200}:(?!\d+[?#,;])(?P<secret>[^\s/"\\<>]{1,500})@(?=[\w\[])"""
)
_IN_QUERY = ["api[_-]key", "apikey", "access[_-]token", "accesstoken", "auth[_-]token", "authtoken"]
_IN_QUERY += ["client_secret", "secret", "password", "pwd", "signature", "sig"]
# A pattern that starts at the `=`, and looks back from there, is found several times as fast.
_AFTER_ITS_NAME = "|".join(f"(?<=[?&;]{name}=)" for name in _IN_QUERY)
_TOKEN = r"(?P<secret>(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{8,}=*)"
_ISSUED = ("sk-", "sk_live_", "sk_test_", "ghp_", "github_pat_", "xoxb-", "xoxp-", "hf_", "AIza")
# Each form has a lower-case cue, which is far quicker to look for than the pattern.
_FORMS = (
    ("@", _URL_PASSWORD),
    ("@", re.compile(r"://(?P<secret>[\w-]{20,200})@")),
    ("=", re.compile(rf"=(?i:{_AFTER_ITS_NAME})(?P<secret>[\w.~%+/=-]{{4,}})")),
    ("=", re.compile(r"=(?:(?<=[?&]key=)|(?<=[?&]token=))(?P<secret>[\w.~%+/=-]{16,})")),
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


def remember(secret: str, name: str = "key") -> None:
    """Has a secret masked from now on, wherever it turns up."""
    if not _is_dummy(name, secret):
        _remembered.add(secret)


def masker() -> Callable[[str], str]:
    """A function that masks the secrets which are known now. It is quicker for many texts."""
    return _masker(frozenset(os.environ.items()), frozenset(_remembered))


def masked(text: str) -> str:
    return masker()(text)


def masked_json(content: Any) -> Any:
    """What JSON can hold, as it would be read back from one of our files."""
    return json.loads(masked(json.dumps(content)))


def masked_command(words: Sequence[str]) -> list[str]:
    """A command without the secrets that were typed into it, which are remembered too."""
    shown = []
    for before, word in zip(["", *words], words, strict=False):
        flag, _, value = word.partition("=")
        if _is_secret_flag(before) and word[:2] != "--" and not os.path.exists(word):
            remember(word, before)
            shown.append(MASK)
        elif _is_secret_flag(flag) and value:
            remember(value, flag)
            shown.append(f"{flag}={MASK}")
        else:
            lead = "-u " if before in ("-u", "--user") else ""
            shown.append(_without_typed_secrets(lead + word).removeprefix(lead))
    return list(map(masker(), shown))


def remember_dotenv(words: Sequence[str]) -> None:
    """Remembers the secrets in the `.env` files that a program or a tool may load by itself.

    Loaders look in this folder or in their script's, which a command's words name, and then upward.
    """
    named = filter(os.path.isfile, re.findall(r"[\w./-]+", " ".join(words)))
    files = [Path(name).absolute() for name in (".env", *named)]
    paths = {folder / name for file in files for folder in file.parents for name in _DOTENV_FILES}
    for path in filter(os.path.isfile, paths | {file for file in files if ".env" in file.name}):
        with contextlib.suppress(OSError), open(path, errors="replace") as file:
            for line in parse_stream(file):
                _remembered.update(_secrets_of_variable(line.key or "", line.value or ""))


def _is_secret_flag(word: str) -> bool:
    return bool(re.fullmatch(r"-(?!-no[-_])[\w.-]+", word)) and names_a_secret(word)


def _is_dummy(name: str, value: str) -> bool:
    """A password may be a plain word, but a key such as `anything` only fills a place."""
    return bool(_PLAIN_WORD.fullmatch(value)) and not _NAMES_A_PASSWORD.search(name)


def _secrets_of_variable(name: str, value: str) -> Iterator[str]:
    """Its value or that value's parts, which may also be those of a URL or a connection string."""
    yield from (found["secret"] for found in _URL_PASSWORD.finditer(value))
    if "WEBHOOK" in name:
        yield from filter(_RANDOM_WORD.fullmatch, value.split("/"))
    named = [(found["name"], found["secret"].strip("\"'")) for found in _ASSIGNED.finditer(value)]
    named += [(name, part) for part in (value, *re.split(r"[,\n]|^(?:Bearer|Basic) ", value))]
    for label, part in named:
        if names_a_secret(label) and not _is_dummy(label, part.strip()):
            yield part.strip()


def _without_typed_secrets(text: str) -> str:
    def hide(found: re.Match[str]) -> str:
        secret = found["secret"].strip("\"'")
        if _VARIABLE.fullmatch(secret):  # which a shell will fill in
            return found[0]
        remember(secret, found.groupdict().get("name", "password"))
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
    if value.isdigit() or value.lower() in _ORDINARY or value == MASK:
        return False
    if _VARIABLE.fullmatch(value) or (re.search("[./]", value) and os.path.exists(value)):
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
        secrets.update(_secrets_of_variable(name, value))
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
