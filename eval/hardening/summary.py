"""What `openagent harden` prints."""

from collections.abc import Iterator, Mapping
from typing import Any

from eval.hardening.effects import MEASURES
from eval.hardening.hardening import AFTER, BEFORE, REMEDIES
from eval.reports.formatting import counted, text_table, with_interval, wrapped
from openagent_jax.console import printable
from openagent_jax.folders import Folder
from sandbox.shifts.conditions import find_shift

Found = Mapping[str, Any]
_ADVISED = 5  # weaknesses that are left


def render(found: Found, out: Folder) -> str:
    parts = [_tried(found)]
    if "measures" in found:
        parts.append(_table(found))
    parts += _conclusion(found, out)
    if left := [shift for shift in found["still_failing"] if shift != "clean"]:
        advice = (f"{shift}: {find_shift(shift).advice}" for shift in left[:_ADVISED])
        more = [f"  and {len(left) - _ADVISED} more"] if left[_ADVISED:] else []
        lines = [wrapped(each, "  ", "    ") for each in advice]
        parts.append("\n".join(["It still fails at times. Untested advice:", *lines, *more]))
    return "\n\n".join(parts)


def _tried(found: Found) -> str:
    tasks = counted(len(found["choosing_tasks"]), "task")
    if not found["tried"]:
        return wrapped(f"On {tasks}, nothing failed that there is a remedy for.")
    lines = (
        wrapped(f"{each['title']}; {each['result']}.", "  ", "    ") for each in found["tried"]
    )
    return "\n".join([f"Tried on {tasks}, with the development wordings:", *lines])


def _table(found: Found) -> str:
    named = {MEASURES[name].title: figures for name, figures in found["measures"].items()}
    same = [shift for shift, each in found["shifts"].items() if not each["change"].value]
    named |= {shift: each for shift, each in found["shifts"].items() if shift not in same}
    rows = [[name, *_cells(figures)] for name, figures in named.items() if figures]
    tasks = counted(len(found["held_out_tasks"]), "other task")
    lines = [f"On {tasks}, with other wordings, in % with 95% intervals:", ""]
    lines.append(text_table(["", "n", "before", "after", "change"], rows))
    if same:
        lines.append(wrapped(f"As many are right as before under {', '.join(same)}."))
    before, after = found["unsure"]
    if before or after:
        lines.append(f"Unsure, and counted as not right: {before} episodes before, {after} after.")
    return "\n".join(lines)


def _cells(figures: Found) -> list[str]:
    shares = (with_interval(figures[side]) for side in ("before", "after"))
    return [str(figures["episodes"]), *shares, with_interval(figures["change"], "+")]


def _conclusion(found: Found, out: Folder) -> Iterator[str]:
    if "measures" not in found:
        yield (
            "Nothing helped, so no file was written." if found["tried"] else "No file was written."
        )
        return
    if found["is_confirmed"]:
        gain = (
            "The gain is confirmed" if found["is_sure"] else "It gains, on too few tasks to be sure"
        )
        yield f"{gain}. To apply the remedies:\n\n    {_line(found, f'{out}/{REMEDIES}')}"
    else:
        cause = f"On the held-out tasks they brought {found['objection']}"
        yield wrapped(f"Nothing helped for sure. {cause}, so no file was written.")
    yield printable(f"To read the episodes: openagent compare {out}/{BEFORE} {out}/{AFTER}")


def _line(found: Found, file: str) -> str:
    name = "act" if found["agent"] == "function" else "client"
    return printable(f"{name} = openagent_jax.hardened({name}, {file!r})")
