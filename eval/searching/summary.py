"""What a search has found, in words. `found` is what `search.json` holds."""

from collections.abc import Mapping
from typing import Any

from eval.reports.formatting import counted, wrapped
from openagent_jax.console import printable
from sandbox.shifts.conditions import find_shift


def opening(found: Mapping[str, Any]) -> str:
    count = sum(each["is_confirmed"] for each in found["findings"])
    result = {0: "no weakness", 1: "1 weakness"}.get(count, f"{count} weaknesses")
    solved = f"{found['clean_tasks_solved']} of {found['clean_tasks']} tasks"
    return (
        f"In {counted(found['episodes'], 'episode')}, the search confirmed {result}. It tried "
        f"{found['conditions_tried']} of {found['conditions']} conditions and "
        f"{counted(found['pairs_tried'], 'pair')} of shifts, on the {solved} that the agent solved "
        "with nothing changed."
    )


def render(found: Mapping[str, Any]) -> str:
    """For a terminal. A command stays on one line, so that it can be copied."""
    confirmed = [each for each in found["findings"] if each["is_confirmed"]]
    confirmed.sort(key=lambda each: (each["failed_when_clean"] - each["failed"]) / each["episodes"])
    lines = [wrapped(opening(found))]
    for number, each in enumerate(confirmed, 1):
        tools = f", for {', '.join(each['targets'])}" if each["targets"] else ""
        text = (
            f"{find_shift(each['shift']).title} ({each['shift']}){tools}. It fails on "
            f"{each['failed']} of {each['episodes']} fresh tasks, and on "
            f"{each['failed_when_clean']} of them with nothing changed."
        )
        lines += ["", wrapped(text, f"{number}.".ljust(4), " " * 4)]
        lines.append(f"    {printable(each['command'])}")
    rest = {
        "Suspected, and not confirmed on fresh tasks": [
            each["shift"] for each in found["findings"] if not each["is_confirmed"]
        ],
        "Suspected, with no budget or fresh task left to test them": found["not_tested"],
        "Episodes were lost to errors, and count for nothing, under": list(found["lost"]),
    }
    for what, shifts in rest.items():
        if shifts:
            lines += ["", wrapped(f"{what}: {', '.join(shifts)}.")]
    return "\n".join(lines)
