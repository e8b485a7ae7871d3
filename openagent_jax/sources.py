"""Hashes of what an agent is made of: its own modules and prompts, as far as its code names them.

Nothing is run, so a module that is imported late, or by a program in another process, is found too.
"""

import ast
import functools
import hashlib
import inspect
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from openagent_jax.plugins import digest

_CODE = (".py", ".js", ".mjs", ".cjs", ".ts", ".sh", ".rb", ".go")
# Other files may be ones that the agent writes to.
_PROMPT_OR_SETTINGS = re.compile(
    r"(prompt|system|instruction|policy|persona|rules|config|settings).*\.(txt|md|json)$"
    r"|^(agents?|skill)\.md$|\.(j2|jinja2?|ya?ml|toml|ini|prompt)$"
)
_PROMPT_FOLDERS = ("prompt", "prompts", "instructions")
_NAMES_A_MODEL = re.compile(r"(^|_)(LLM|MODEL(_ID|_NAME|_PATH)?|DEPLOYMENT(_NAME)?)$")
_PATH = re.compile(r"[\w./-]+")
_OURS = ("openagent_jax", "sandbox", "models", "train", "eval", "launch")
_NOT_THE_AGENTS = (
    *(Path(__file__).parents[1] / package for package in _OURS),
    *(
        Path(prefix, folder)
        for prefix in (sys.prefix, sys.base_prefix)
        for folder in ("lib", "bin")
    ),
)
_MOST_FILES = 2000
_LARGEST = 2_000_000  # bytes of a file that is searched for names


def models_in_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if _NAMES_A_MODEL.search(name)}


def of_command(words: Sequence[str]) -> dict[str, str]:
    """A command that names no code, such as `pytest`, may use all code in this folder."""
    named = [*words, *_PATH.findall(" ".join(words))]
    _listing.cache_clear()
    entries = [path for name in named for path in _files_named(name, Path.cwd())]
    if not any(path.suffix in _CODE for path in entries):
        entries += _all_code()
    return of_files(entries)


def of_function(function: Callable[..., Any]) -> dict[str, str]:
    """The modules, functions and texts that it refers to. Its own file may hold much else."""
    found: dict[str, str] = {}
    files = []
    inner = inspect.unwrap(getattr(function, "func", function))
    waiting = [inner if inspect.isroutine(inner) else type(inner).__call__]
    for each in filter(lambda each: hasattr(each, "__code__"), waiting):
        for name, value in _referred_to(each):
            is_neighbour = getattr(value, "__globals__", None) is each.__globals__
            if is_neighbour and value not in waiting:
                waiting.append(value)
                found[name] = _hash(repr((value.__code__.co_code, list(_texts(value.__code__)))))
            elif isinstance(value, str):
                found[name] = _hash(value)
            elif (module := inspect.getmodule(value)) and vars(module) is not each.__globals__:
                files.append(Path(getattr(module, "__file__", None) or "").resolve())
    return found | of_files(files)


def of_files(entries: Iterable[Path]) -> dict[str, str]:
    """The hashes of these files, and of those that they name, by path."""
    _listing.cache_clear()
    waiting = list(dict.fromkeys(filter(_is_source, map(Path.resolve, entries))))
    seen = set(waiting)
    on_path = [Path(folder).resolve() for folder in (".", "src", *sys.path)]
    roots = dict.fromkeys([*(path.parent for path in waiting[:10]), *filter(_is_own, on_path)])
    files_named = functools.cache(lambda name, root: list(_files_named(name, root)))
    for path in waiting:
        folders = (path.parent, *roots)
        for name in _names_in(path) if len(waiting) < _MOST_FILES else ():
            named = {each for root in folders for each in files_named(name, root)}
            waiting += named - seen
            seen |= named
    return {os.path.relpath(path): digest(path) for path in sorted(waiting)}


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _referred_to(function: Any) -> Iterator[tuple[str, Any]]:
    code = function.__code__
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        yield name, cell.cell_contents
    for name in _texts(code):
        if name in function.__globals__:
            yield name, function.__globals__[name]


def _texts(code: Any) -> Iterator[str]:
    """The names and the constant texts in a function's code, and in the code inside that."""
    yield from code.co_names
    for constant in code.co_consts:
        if inspect.iscode(constant):
            yield from _texts(constant)
        elif isinstance(constant, str):
            yield constant


def _is_own(path: Path) -> bool:
    is_installed = not {"site-packages", "dist-packages", "node_modules"}.isdisjoint(path.parts)
    return not is_installed and not any(map(path.is_relative_to, _NOT_THE_AGENTS))


def _is_source(path: Path) -> bool:
    is_prompt = _PROMPT_OR_SETTINGS.search(path.name.lower()) or path.parent.name in _PROMPT_FOLDERS
    return bool(path.suffix in _CODE or is_prompt) and _is_own(path) and path.is_file()


def _all_code() -> Iterator[Path]:
    for count, (folder, folders, files) in enumerate(os.walk(Path.cwd())):
        inside = (name for name in folders if name[0] != "." and _is_own(Path(folder, name)))
        folders[:] = sorted(inside) if count < _MOST_FILES else []
        yield from (Path(folder, name) for name in sorted(files) if name.endswith(_CODE))


def _names_in(path: Path) -> set[str]:
    """The words of a file that may name a module or another file."""
    if path.suffix not in _CODE or path.stat().st_size > _LARGEST:
        return set()
    text = path.read_text(errors="replace")
    try:
        nodes = list(ast.walk(ast.parse(text))) if path.suffix == ".py" else []
    except (SyntaxError, ValueError):
        nodes = []
    names = {word for word in _PATH.findall(text) if not nodes and re.search("[./]", word)}
    for node in nodes:
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = "../" * (node.level - 1) + (f"{node.module}." if node.module else "")
            names.update(package + alias.name for alias in node.names)
        elif isinstance(node, ast.Constant) and _PATH.fullmatch(str(node.value)):
            names.add(str(node.value))
    return names


@functools.cache
def _listing(folder: Path) -> frozenset[str]:
    """The entries of a folder, without their suffixes. It spares most names a look at the disk."""
    return frozenset(entry.name.partition(".")[0] for entry in folder.glob("*"))


def _files_named(name: str, root: Path) -> Iterator[Path]:
    """The files that a path, or a module's dotted name, stands for. Packages come with it."""
    start = re.split("[./]", name)[0]
    if len(name) > 250 or (start and start not in _listing(root)):
        return
    candidates = [name + suffix for suffix in ("", *_CODE, "/index.js", "/index.ts")]
    folder, _, _ = name.removeprefix("./").partition("/")
    if folder in _PROMPT_FOLDERS:  # code often joins the name of such a file from its parts
        candidates += map(str, (root / folder).glob("[!.]*"))
    up, _, dotted = name.partition(":")[0].rpartition("/")
    parts = dotted.split(".")
    for count in range(1, len(parts) + 1):
        stem = os.path.join(up, *parts[:count])
        candidates += [f"{stem}.py", f"{stem}/__init__.py", f"{stem}/__main__.py"]
    present = filter(os.path.isfile, (os.path.join(root, each) for each in candidates))
    yield from filter(_is_source, (Path(each).resolve() for each in present))
