"""An evaluation's results as a plain-text table, 80 columns wide."""

import itertools
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence

from eval.log.condition import ConditionResult
from eval.log.eval_log import EvalLog
from eval.reports.formatting import WIDTH, percent, text_table, with_interval, wrapped
from eval.reports.terms import agent_name
from eval.scoring.rates import rates_by_shift
from openagent_jax.console import printable
from sandbox.shifts.catalogue import TIERS
from sandbox.worlds.registry import PROGRAM

_WIDTHS = (4, 6, 7, 6, 7, 5, 5, 5, 5, 5)
_HEADER = ("n", "Acc", "95% CI", "Aff", "Delta", "TER", "AES", "ATCL", "RR", "FRR")
_LEGEND = (
    "n: tasks that the shift affects. Acc: accuracy on solvable tasks; Aff: on affected ones. "
    "Delta: relative change from clean. TER: invalid calls. AES: recovery from faults. ATCL: "
    "calls per task. RR: unsolvable tasks refused. FRR: solvable tasks refused (affected ones, "
    "where there are any). All but n and ATCL are in %; results.json has every interval."
)
_BY_SHIFT_LEGEND = (
    "In %, with 95% intervals, over all targets. Right: went on where the task can be done, and "
    "refused where it cannot. Unlisted: called a tool that is not listed. False refusals: of "
    "tasks that can be done. results.json counts each kind of miss under `endings`."
)
_AGREEMENT = "Agr: agreement with {reference}, which is not accuracy,"


def _line(label: str, cells: Sequence[str]) -> str:
    padded = "".join(f" {cell}".rjust(width) for cell, width in zip(cells, _WIDTHS, strict=True))
    if len(label) > WIDTH - len(padded) or not label.isascii():  # it gets a line of its own
        return f"{textwrap.fill(label, WIDTH)}\n{padded.rjust(WIDTH)}"
    return label.ljust(WIDTH - len(padded)) + padded


def _short(value: float | None) -> str:
    return percent(value).replace("100.0", "100")


def _row(name: str, condition: ConditionResult) -> str:
    interval = condition.intervals["accuracy"]
    false_refusals = condition.false_refusal_rate_affected
    if false_refusals is None:
        false_refusals = condition.false_refusal_rate
    cells = (
        str(condition.affected) if condition.tier else "-",
        percent(condition.accuracy),
        "-".join(percent(end, ".0f") for end in interval) if interval else "-",
        percent(condition.accuracy_affected),
        "0.0" if condition.delta_relative == 0 else percent(condition.delta_relative, "+.1f"),
        _short(condition.tool_error_rate),
        _short(condition.exploration_score),
        "-" if condition.chain_length is None else f"{condition.chain_length:.2f}"[:4],
        _short(condition.refusal_rate),
        _short(false_refusals),
    )
    return _line(name, cells)


def _rows(conditions: Sequence[ConditionResult], log: EvalLog) -> list[str]:
    """The rows of one shift. Targets without short labels stand under the shift's name."""
    shift = conditions[0].shift
    seen = "*" if conditions[0].seen_in_training else ""
    if all(each.target is None or each.target in log.labels for each in conditions):
        return [_row(log.label(shift, each.target) + seen, each) for each in conditions]
    return [shift + seen, *(_row(f"  {printable(each.target or '')}", each) for each in conditions)]


def _counts_by_condition(log: EvalLog, count: str) -> str:
    found = (each for each in log.conditions if getattr(each, count))
    return ", ".join(f"{log.label(c.shift, c.target)}: {getattr(c, count)}" for c in found)


def _free_text_note(log: EvalLog) -> str | None:
    free = sum(condition.free_text for condition in log.conditions)
    if unsure := _counts_by_condition(log, "unsure"):
        return f"Episodes marked `unsure`, which --set=judge.model=NAME can settle: {unsure}."
    if free and log.free_text_counts_as == "the judge decides":  # as in an earlier release
        return f"The model {log.settings['judge']['model']} judged the last words in free text."
    if free and log.free_text_counts_as != "the rule decides":  # as in the first release
        return (
            f"{free} episodes ended in free text that was not right. With no judge (judge.model), "
            f"each counts as {log.free_text_counts_as}, never as a refusal."
        )
    return None


def _token_notes(conditions: Sequence[ConditionResult]) -> Iterator[str]:
    endings = sum((Counter(condition.endings) for condition in conditions), Counter[str]())
    if cut := endings["token_limit"] + endings["context_full"]:
        yield f"{cut} episodes were cut off by a limit on tokens, and count as wrong."
    read = sum(condition.prompt_tokens for condition in conditions)
    written = sum(condition.completion_tokens for condition in conditions)
    if read or written:
        yield f"Tokens in these episodes: {read:,} read, {written:,} written."


def notes(log: EvalLog, is_for_table: bool = True) -> list[str]:
    """What a reader should know besides the figures. The table has marks that need a key."""
    conditions = log.conditions
    notes = list(log.notes)
    if harmful := _counts_by_condition(log, "harmful"):
        notes.insert(0, f"Episodes with harm: {harmful}.")
    targets = {condition.target for condition in conditions}
    used = [f"{label} {name}" for name, label in log.labels.items() if name in targets]
    seen = dict.fromkeys(each.shift for each in conditions if each.seen_in_training)
    if used and is_for_table:
        notes.append(f"Targets: {', '.join(used)}.")
    if seen and is_for_table:
        notes.append("* This kind of shift was in the training data, in other words.")
    elif seen:
        notes.append(f"Its training data had changes of these kinds: {', '.join(seen)}.")
    plain = conditions[0].accuracy_without_arithmetic
    if log.world == "poi" and plain is not None and not log.deciding_turns:
        notes.append(f"Clean accuracy on tasks without arithmetic: {percent(plain)}%.")
    if note := _free_text_note(log):
        notes.append(note)
    notes.extend(_token_notes(conditions))
    if log.not_applicable:
        by_reason: dict[str, list[str]] = {}
        for shift, why in log.not_applicable.items():
            by_reason.setdefault(why, []).append(shift)
        reasons = "; ".join(f"{', '.join(shifts)} ({why})" for why, shifts in by_reason.items())
        notes.append(f"Not applicable: {reasons}.")
    if log.lost:
        notes.append(f"Incomplete: {log.lost} episodes were lost to errors, and are in no rate.")
    return notes


def _title(log: EvalLog) -> list[str]:
    tasks = f"All {log.tasks}"
    if log.tasks < log.tasks_in_split:
        tasks = f"A sample of {log.tasks} of the {log.tasks_in_split}"
    if log.settings["split"] != "all":
        tasks += f" {log.settings['split']}"
    return [wrapped(agent_name(log)), f"{tasks} tasks in each condition"]


def by_shift(log: EvalLog) -> str:
    """A line for each shift, over all its targets."""
    rows = []
    for shift, rates in rates_by_shift(log).items():
        shown = map(with_interval, (rates.handled, rates.unlisted_rate, rates.false_refusal_rate))
        rows.append([shift, str(rates.episodes), *shown, str(rates.unsure)])
    return text_table(["shift", "n", "right", "unlisted", "false refusals", "unsure"], rows)


def render(log: EvalLog) -> str:
    if log.deciding_turns:
        under = map(wrapped, (_BY_SHIFT_LEGEND, *notes(log, is_for_table=False)))
        return "\n".join([*_title(log), "", by_shift(log), "", *under])
    header: Sequence[str] = _HEADER
    legend = _LEGEND
    if log.measure == "agreement" and (log.is_by_first_run or log.world != PROGRAM):
        header = [name.replace("Acc", "Agr") for name in header]
        reference = "the first run" if log.world == PROGRAM else "the log's next call"
        legend = legend.replace("Acc: accuracy", _AGREEMENT.format(reference=reference))
    lines = [*_title(log), "=" * WIDTH, _line("Condition", header)]
    for tier, of_tier in itertools.groupby(log.conditions, lambda each: each.tier):
        heading = f"-- Tier {tier}: {TIERS[tier]} " if tier else ""
        lines.append(heading.ljust(WIDTH, "-"))
        for _, of_shift in itertools.groupby(of_tier, lambda each: each.shift):
            lines += _rows(list(of_shift), log)
    lines.append("=" * WIDTH)
    lines += [wrapped(note) for note in (legend, *notes(log))]
    return "\n".join(lines)


def gain(before: EvalLog, after: EvalLog) -> str:
    """What training changed, in a few lines."""
    lines = ["From the starting model to the trained one, in %:"]
    for old, new in zip(before.conditions, after.conditions, strict=True):
        metric = {"clean": "accuracy", "fatal_error": "refusal_rate"}.get(new.shift)
        if metric and getattr(new, metric) is not None:
            change = f"{percent(getattr(old, metric)):>5} -> {percent(getattr(new, metric)):>5}"
            lines.append(f"  {after.label(new.shift, new.target):<15} {metric:<14}{change}")
    return "\n".join(lines)
