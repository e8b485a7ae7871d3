"""What every command shares: its flags, its help, and its exit status."""

import contextlib
import functools
import itertools
import os
import signal
import sys
import textwrap
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from absl import flags
from absl.flags import FlagValues

from openagent_jax.console import report
from openagent_jax.errors import GateError, InputError, RunError, explaining_extras, unknown
from openagent_jax.masking import masked, masked_command, remember_dotenv
from openagent_jax.memory import reuse_freed_memory
from openagent_jax.signals import ABANDONED, handling_ends

Action = Callable[[FlagValues], None]


@dataclass(frozen=True)
class Flag:
    """A command's flag. Its default makes it a switch, a number, a repeatable flag, or text."""

    name: str
    help: str
    default: bool | int | float | list[str] | str | None = None
    bare: bool = False  # whether its value may be given without its name


def _parse(declared: Sequence[Flag], argv: Sequence[str]) -> FlagValues:
    values = FlagValues()  # absl's global ones would mix the commands up
    values.set_gnu_getopt()
    definers: dict[type, Any] = {
        bool: flags.DEFINE_bool,
        int: flags.DEFINE_integer,
        float: flags.DEFINE_float,
        list: flags.DEFINE_multi_string,
    }
    for flag in declared:
        define = definers.get(type(flag.default), flags.DEFINE_string)
        define(flag.name, flag.default, flag.help, flag_values=values)
    try:
        _, *stray = values(["", *argv])
    except flags.UnrecognizedFlagError as error:
        raise unknown("flag", f"--{error.flagname}", map(_spelling, declared)) from error
    except flags.Error as error:
        raise InputError(str(error)) from error
    for flag in declared:
        if flag.bare and isinstance(flag.default, list):
            values[flag.name].value = [*(values[flag.name].value or ()), *stray]
            stray = []
        elif flag.bare and stray and not values[flag.name].present:
            values[flag.name].value = stray.pop(0)
    if stray:
        raise InputError(f"unexpected {stray[0]!r}; write flags as --name=value (see --help)")
    if empty := [flag.name for flag in declared if values[flag.name].value == ""]:
        raise InputError(f"--{empty[0]} is empty; give it a value or leave it out")
    return values


def _spelling(flag: Flag) -> str:
    return f"--no{flag.name}" if flag.default is True else f"--{flag.name}"


def _help(summary: str, declared: Sequence[Flag]) -> str:
    lines = [summary.strip(), ""]
    for flag in declared:
        shown = flag.default not in (None, []) and not isinstance(flag.default, bool)
        text = f"{flag.help} (default: {flag.default})" if shown else flag.help
        label = f"  {_spelling(flag):<17}"
        lines.append(textwrap.fill(text, 80, initial_indent=label, subsequent_indent=" " * 19))
    return "\n".join(lines)


@contextlib.contextmanager
def parsed_global_flags() -> Iterator[None]:
    """Marks absl's global flags as parsed for a while, since Grain and Orbax read them."""
    if flags.FLAGS.is_parsed():
        yield
        return
    flags.FLAGS.mark_as_parsed()
    try:
        yield
    finally:
        flags.FLAGS.unparse_flags()


def _print_traceback(kind: type[BaseException], error: BaseException, frames: Any) -> None:
    print(masked("".join(traceback.format_exception(error))), end="", file=sys.stderr)


def as_own_process(command: Callable[[], int]) -> int:
    """Runs a command in a process that is its own, and no caller's."""
    reuse_freed_memory()
    sys.excepthook = _print_traceback
    status = command()
    if ABANDONED.is_set():  # an orderly exit would wait for the threads of a tool that hangs
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    return status


def as_command(doc: str | None, declared: Sequence[Flag]) -> Callable[[Action], Callable[..., int]]:
    """Decorates a module's `main`. It is then called with words, or none for those of `argv`."""
    return lambda action: functools.partial(_run, action, doc or "", declared)


def _run(action: Action, doc: str, declared: Sequence[Flag], argv: list[str] | None = None) -> int:
    """Returns the exit status: 0 done, 1 failed or incomplete, 2 bad input, 3 a gate unmet."""
    if argv is None:
        return as_own_process(lambda: _run(action, doc, declared, sys.argv[1:]))
    own = itertools.takewhile(lambda word: word != "--", argv)  # the rest is another command's
    if {"-h", "--help"} & set(own):
        print(_help(doc, declared))
        return 0
    try:
        with parsed_global_flags(), handling_ends(signal.default_int_handler), explaining_extras():
            remember_dotenv(argv)
            action(_parse(declared, argv))
    except BrokenPipeError:  # as after `| head`; keeps Python from complaining again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, RunError, OSError) as error:
        masked_command(argv)  # which remembers the secrets of a flag that the error may quote
        report(f"error: {error}")
        return 2 if isinstance(error, InputError) else 1
    except GateError as error:
        report(f"gate: {error}")
        return 3
    except KeyboardInterrupt:
        report("interrupted")
        return 1
    return 0


def given(values: FlagValues, *names: str) -> dict[str, Any]:
    """Those of the named flags that the user typed."""
    return {name: values[name].value for name in names if name in values and values[name].present}
