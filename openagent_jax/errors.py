"""The ways in which work stops early, and the wording of a near miss."""

import contextlib
import difflib
from collections.abc import Iterable, Iterator
from pathlib import Path

# The modules of each optional dependency in pyproject.toml.
_EXTRAS = {
    "train": (
        *("flax", "gcsfs", "grain", "huggingface_hub", "jax", "numpy", "optax", "orbax"),
        *("safetensors", "tensorboardX", "tokenizers", "transformers"),
    ),
    "mcp": ("mcp",),
    "parquet": ("pyarrow",),
    "wandb": ("wandb",),
}


class InputError(Exception):
    """The user's input is wrong. The message gives cause and cure; commands exit with 2."""


class RunError(Exception):
    """Work that had begun could not go on. Commands exit with 1."""


class GateError(AssertionError):
    """The results do not meet what was required of them. Commands exit with 3."""


class LostError(Exception):
    """One episode fell to the infrastructure. It is not the agent's fault, and others go on."""


@contextlib.contextmanager
def explaining_extras() -> Iterator[None]:
    """Turns a failed import of an optional dependency into what to install."""
    try:
        yield
    except ImportError as error:
        # fsspec raises an error of its own, from the one that names the module.
        module = (error.name or getattr(error.__cause__, "name", None) or "").partition(".")[0]
        for extra, modules in _EXTRAS.items():
            if module in modules:
                cure = f"in the clone, run: pip install '.[{extra}]'"
                raise InputError(f"this needs {module}; {cure}") from error
        raise


def nearest(word: str, choices: Iterable[str]) -> str:
    """The choice that is most like `word`, however distant."""
    return difflib.get_close_matches(word, list(choices), n=1, cutoff=0)[0]


def unknown(what: str, word: str, choices: Iterable[str]) -> InputError:
    """An error for a name that is none of `choices`."""
    return InputError(f"unknown {what} {word!r}; did you mean {nearest(word, choices)!r}?")


def missing_path(what: str, path: Path, names: Iterable[str] = ()) -> InputError:
    """An error for a path that is absent, naming the nearest that exists, or one of `names`."""
    found = Path(path.anchor)
    for part in path.relative_to(path.anchor).parts:
        if (found / part).exists():
            found /= part
        elif found.is_dir() and (entries := [entry.name for entry in found.iterdir()]):
            found /= nearest(part, entries)
    close = difflib.get_close_matches(str(path), [str(found), *names], n=1, cutoff=0.5)
    hint = f"; did you mean {close[0]!r}?" if close else ""
    return InputError(f"{what} {str(path)!r} does not exist{hint}")
