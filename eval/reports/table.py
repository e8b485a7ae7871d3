"""An evaluation's results as a plain-text table, 80 columns wide."""

import itertools
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from openagent_jax.console import printable
from sandbox.shifts.conditions import TIERS
from sandbox.worlds.poi.world import LABELS

WIDTH = 80
_LABELS = {name: label for label, name in LABELS.items()}
_WIDTHS = (4, 6, 7, 6, 7, 5, 5, 5, 5, 5)
_HEADER = ("n", "Acc", "95% CI", "Aff", "Delta", "TER", "AES", "ATCL", "RR", "FRR")
_LEGEND = (
    "n: tasks that the shift affects. Acc: accuracy on solvable tasks; Aff: on affected ones. "
    "Delta: relative change from clean. TER: invalid calls. AES: recovery from faults. ATCL: "
    "calls per task. RR: unsolvable tasks refused. FRR: solvable tasks refused (affected ones, "
    "where there are any). All but n and ATCL are in %; results.json has every interval."
)
_AGREEMENT = "Agr: agreement with the log's next call, which is not accuracy,"


def percent(value: float | None, form: str = ".1f") -> str:
    return "-" if value is None else format(100 * value, form)


def _line(label: str, cells: Sequence[str]) -> str:
    padded = "".join(f" {cell}".rjust(width) for cell, width in zip(cells, _WIDTHS, strict=True))
    if len(label) > WIDTH - len(padded) or not label.isascii():  # it gets a line of its own
        return f"{textwrap.fill(label, WIDTH)}\n{padded.rjust(WIDTH)}"
    return label.ljust(WIDTH - len(padded)) + padded


def label(c: Mapping[str, Any]) -> str:
    return printable(f"{c['shift']} {_LABELS.get(c['target'], c['target'] or '')}".strip())


def _row(name: str, c: Mapping[str, Any]) -> str:
    def short(value: float | None) -> str:
        return percent(value).replace("100.0", "100")

    delta, length, affected = (
        c["delta_relative"],
        c["chain_length"],
        c["false_refusal_rate_affected"],
    )
    cells = (
        str(c["affected"]) if c["tier"] else "-",
        percent(c["accuracy"]),
        "-".join(percent(end, ".0f") for end in c["intervals"]["accuracy"] or [None]),
        percent(c["accuracy_affected"]),
        "0.0" if delta == 0 else percent(delta, "+.1f"),
        short(c["tool_error_rate"]),
        short(c["exploration_score"]),
        "-" if length is None else f"{length:.2f}"[:4],
        short(c["refusal_rate"]),
        short(c["false_refusal_rate"] if affected is None else affected),
    )
    return _line(name, cells)


def _rows(conditions: Sequence[Mapping[str, Any]]) -> list[str]:
    """Of one shift. Users' tools have no short labels, so they stand under the shift's name."""
    first = conditions[0]
    seen = "*" * bool(first["seen_in_training"])
    if all(c["target"] is None or c["target"] in _LABELS for c in conditions):
        return [_row(label(c) + seen, c) for c in conditions]
    return [first["shift"] + seen, *(_row(f"  {printable(c['target'])}", c) for c in conditions)]


def _is_log(results: Mapping[str, Any]) -> bool:
    return results.get("measure") == "agreement"


def _legend(results: Mapping[str, Any]) -> str:
    return _LEGEND.replace("Acc: accuracy", _AGREEMENT) if _is_log(results) else _LEGEND


def _counted(results: Mapping[str, Any]) -> list[str]:
    """Results of the first release have none of these counts."""
    free, unsure, read, written = (
        sum(condition.get(key, 0) for condition in results["conditions"])
        for key in ("free_text", "unsure", "prompt_tokens", "completion_tokens")
    )
    notes, judge = [], results["settings"].get("judge", {}).get("model")
    if free and judge:
        notes.append(f"{judge} judged whether {free} endings in free text were refusals.")
    elif unsure:
        notes.append(
            f"In {unsure} episodes, the rule could not tell for sure whether the last words were a "
            "refusal; they are marked `unsure`. To have a model decide: --set=judge.model=NAME."
        )
    elif free and "unsure" not in results["conditions"][0]:  # scored before there was a rule
        notes.append(
            f"{free} episodes ended in free text that was not right. With no judge (judge.model), "
            f"each counts as {results['free_text_counts_as']}, never as a refusal."
        )
    endings = sum((Counter(c["endings"]) for c in results["conditions"]), Counter[str]())
    if cut := endings["token_limit"] + endings["context_full"]:
        notes.append(f"{cut} episodes were cut off by a limit on tokens, and count as wrong.")
    if read or written:
        notes.append(f"Tokens in these episodes: {read:,} read, {written:,} written.")
    return notes


def notes(results: Mapping[str, Any]) -> list[str]:
    conditions = results["conditions"]
    notes = list(results.get("notes", ()))
    targets = {c["target"] for c in conditions}
    if used := [f"{label} {name}" for label, name in LABELS.items() if name in targets]:
        notes.append(f"Targets: {', '.join(used)}.")
    if any(c["seen_in_training"] for c in conditions):
        notes.append("* This kind of shift was in the training data, in other words.")
    sandbox = results["settings"].get("world", "poi") == "poi"
    if sandbox and (plain := conditions[0]["accuracy_without_arithmetic"]) is not None:
        notes.append(f"Clean accuracy on tasks without arithmetic: {percent(plain)}%.")
    notes += _counted(results)
    reasons = results.get("not_applicable", {})
    if reasons:
        notes.append(
            "Not applicable: " + "; ".join(f"{s} ({why})" for s, why in reasons.items()) + "."
        )
    if lost := sum(c["errors"] for c in conditions):
        notes.append(f"Incomplete: {lost} episodes were lost to errors, and are in no rate.")
    return notes


def render(results: Mapping[str, Any]) -> str:
    agent, count, size = results["agent"], results["tasks"], results["tasks_in_split"]
    step = f" at step {agent['step']}" if agent.get("step") else ""
    tasks = f"All {size}" if count == size else f"A sample of {count} of the {size}"
    lines = [
        *textwrap.wrap(printable(agent["name"]) + step, WIDTH),
        f"{tasks} {results['settings']['split']} tasks in each condition".replace(" all ", " "),
        "=" * WIDTH,
        _line("Condition", [h.replace("Acc", "Agr") if _is_log(results) else h for h in _HEADER]),
    ]
    for tier, conditions in itertools.groupby(results["conditions"], lambda c: c["tier"]):
        lines.append((f"-- Tier {tier}: {TIERS[tier]} " if tier else "").ljust(WIDTH, "-"))
        for _, same in itertools.groupby(conditions, lambda c: c["shift"]):
            lines += _rows(list(same))
    return "\n".join(
        [
            *lines,
            "=" * WIDTH,
            *(textwrap.fill(printable(n), WIDTH) for n in [_legend(results), *notes(results)]),
        ]
    )


def gain(before: Mapping[str, Any], after: Mapping[str, Any]) -> str:
    """What training changed, in a few lines."""
    lines = ["From the starting model to the trained one, in %:"]
    for old, new in zip(before["conditions"], after["conditions"], strict=True):
        metric = {"clean": "accuracy", "fatal_error": "refusal_rate"}.get(new["shift"])
        if metric and new[metric] is not None:
            change = f"{percent(old[metric]):>5} -> {percent(new[metric]):>5}"
            lines.append(f"  {label(new):<15} {metric:<14}{change}")
    return "\n".join(lines)
