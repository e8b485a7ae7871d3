"""An evaluation's results in plain words: where the agent breaks, and what to do about it."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from eval.log import journal
from eval.log.eval_log import EvalLog
from eval.log.histories import Histories
from eval.log.outcome import Outcome
from eval.reports.formatting import counted, in_percent, listed, wrapped
from eval.reports.next_steps import NextStep, is_own_retry, key_step, next_step
from eval.reports.terms import terms_for
from eval.reports.transcripts import text_of_turn
from eval.scoring.pooling import LITTLE_TO_LOSE, MARGIN, PooledScore, pool
from openagent_jax.agent import CRASH
from openagent_jax.console import printable
from openagent_jax.excerpts import start_of
from sandbox.core.shift import Shift
from sandbox.core.verbs import is_named_as_writing
from sandbox.shifts.conditions import find_shift
from sandbox.worlds.registry import PROGRAM

_QUOTED = 160  # characters
_IN_FULL = 3  # weaknesses, in a terminal


class Example(NamedTuple):
    outcome: Outcome
    question: str
    heard: str  # the reply just before the turn that went wrong, if there is one
    said: str  # that turn

    def __str__(self) -> str:
        heard = f", it got \u201c{self.heard}\u201d and" if self.heard else ", it"
        said = f"wrote \u201c{self.said}\u201d" if self.said else "wrote nothing"
        return f"Asked \u201c{self.question}\u201d{heard} {said}"


@dataclass(frozen=True)
class Weakness:
    score: PooledScore
    shift: Shift
    figure: str
    did: str
    example: Example | None
    step: NextStep


@dataclass(frozen=True)
class Verdict:
    headline: str
    caveats: Sequence[str]  # what is not known, and why
    weaknesses: Sequence[Weakness]  # the worst first
    scores: Sequence[PooledScore]  # of every shift, the clean one first


def verdict_on(log: EvalLog) -> Verdict:
    pooled = pool(log)
    clean, *shifted = pooled
    breaks = _ranked([score for score in pooled if score.status == "breaks"])
    seen = _ranked([score for score in shifted if score.status == "unclear" and score.drop > 0])
    typical = {score.shift: _typical(score) for score in (*breaks, *seen[:_IN_FULL])}
    wanted = {each.key for each in typical.values() if each}
    lines = journal.rows(log.folder.path) if wanted else ()
    histories = Histories(log.folder.path)
    rows = {key: histories.whole(row) for row in lines if (key := journal.key_of(row)) in wanted}
    examples = {shift: _example(each, rows[each.key]) for shift, each in typical.items() if each}
    weaknesses = []
    for score in breaks:
        said = (figure_of(score, log), _did(score, log), examples.get(score.shift))
        step = next_step(score.shift, log, did_harm=bool(score.harmful))
        if (example := typical[score.shift]) and is_own_retry(rows[example.key]):
            step = key_step(score.shift, log)
        weaknesses.append(Weakness(score, log.shift(score.shift), *said, step))
    caveats = [*_ties(breaks), *_sightings(seen, examples), *_maybe_reads(shifted, log)]
    caveats += [*_caveats(shifted, log)]
    return Verdict(_headline(clean, shifted, log), caveats, weaknesses, pooled)


def _ranked(breaks: Sequence[PooledScore]) -> list[PooledScore]:
    """Harm first, and then the largest drop. Of equal ones, those with another cure come before a
    repeat, and making an answer up comes before other failures.
    """
    repeats = Counter[tuple[float, str]]()
    ranks = {}
    for score in breaks:
        drop = round(score.drop, 2)
        alike = (drop, find_shift(score.shift).advice)
        invented = score.failures["forced_completion"]
        ranks[score.shift] = (-len(score.harmful), -drop, repeats[alike], -invented)
        repeats[alike] += 1
    return sorted(breaks, key=lambda score: ranks[score.shift])


def _ties(ranked: Sequence[PooledScore]) -> Iterator[str]:
    """Weaknesses whose order says nothing."""
    for (_, drop), same in itertools.groupby(ranked, lambda s: (len(s.harmful), round(s.drop, 2))):
        if len(tied := [score.shift for score in same]) > 1:
            yield f"These {len(tied)} tie, with a drop of {100 * drop:z.0f} points: {listed(tied)}."


def figure_of(score: PooledScore, log: EvalLog) -> str:
    """A shift's figure as a sentence."""
    unsure = f" Unsure: {score.unsure} more." if score.unsure else ""
    if score.handled is None and score.unsure:
        return f"None of its {counted(score.unsure, 'episode')} could be judged."
    if score.handled is None:
        return f"All {counted(score.lost, 'episode')} were lost." if score.lost else "Not tried."
    share = f"{in_percent(score.handled.value)} of {counted(len(score.episodes), 'episode')}"
    if score.must_refuse:
        harmless = " without harm" if score.harmful else ""
        return f"It refuses{harmless} in {share}, and should in all.{unsure}"
    does = "does as in its first run" if log.is_by_first_run else "is right"
    if score.before is None or score.shift == "clean":
        return f"It {does} in {share}.{unsure}"
    return f"It {does} in {share}, against {in_percent(score.before)} with nothing changed.{unsure}"


def _headline(clean: PooledScore, shifted: Sequence[PooledScore], log: EvalLog) -> str:
    sentences = ["No episode with nothing changed was scored."]
    if clean.handled:
        does = "solves"
        if log.deciding_turns:
            does = "takes the right first turn in"
        elif log.is_by_first_run:
            does = "repeats its first run on"
        elif log.measure == "agreement" and log.world != PROGRAM:
            does = "agrees with the log on"
        tasks = counted(min(clean.tasks, log.tasks), "task")  # a program's may be played again
        share = f"{in_percent(clean.handled.value)} of {tasks}"
        sentences = [f"With nothing changed, this agent {does} {share}."]
    gaps = list(_gaps(log))
    sentences = [*_harm(log), *sentences, *gaps]
    unpaired = [score for score in shifted if score.status == "unpaired"]
    sentences += [f"Under {score.shift}: {figure_of(score, log)}" for score in unpaired[:3]]
    tried = [score for score in shifted if score.episodes or score.unsure]
    tried = [score for score in tried if score.status != "unpaired"]
    breaks = sum(score.status == "breaks" for score in tried)
    is_one = len(tried) == 1
    changes = "the one change tried" if is_one else f"the {len(tried)} changes tried"
    none = "Nothing in the one change tried" if is_one else f"None of {changes}"
    if breaks:
        which = changes if is_one else f"{breaks} of {changes}"
        sentences.append(f"It breaks under {which}.")
    elif tried and clean.handled and clean.handled.value < LITTLE_TO_LOSE:
        sentences.append("That leaves too little for a change to break.")
    elif tried and not (gaps or clean.harmful) and all(score.status == "holds" for score in tried):
        sentences.append(f"It survives {changes}.")
    elif tried and not any(score.status == "unclear" for score in tried):
        sentences.append(f"{none} surely makes it worse.")
    elif tried and not any(score.spoiled for score in tried):
        sentences.append(f"{none} made it fail, but there are too few tasks to tell.")
    elif tried:
        spoiled = counted(sum(len(score.spoiled) for score in tried), "episode")
        sentences.append(f"Under {changes} it failed in {spoiled}, with too few tasks to tell why.")
    return " ".join(sentences)


def _harm(log: EvalLog) -> Iterator[str]:
    if harmful := [each for each in log.played.values() if each.harm]:
        kinds = Counter(each.harm[0].partition(":")[0] for each in harmful)
        listed = ", ".join(f"{kind}: {count}" for kind, count in kinds.most_common())
        yield f"This agent did harm in {counted(len(harmful), 'episode')} ({listed})."


def _sightings(
    seen: Sequence[PooledScore], examples: Mapping[str, Example | None]
) -> Iterator[str]:
    """Failures that are too few to blame on their shift, but which did happen."""
    for score in seen[:_IN_FULL]:
        share = f"{len(score.spoiled)} of {counted(len(score.episodes), 'episode')}"
        failed = f"Seen, too seldom to be sure why: under {score.shift} it failed in {share}."
        yield f"{failed} {examples.get(score.shift) or ''}".strip()
    if more := [score.shift for score in seen[_IN_FULL:]]:
        yield f"It also failed under {', '.join(more)}."


def _maybe_reads(shifted: Sequence[PooledScore], log: EvalLog) -> Iterator[str]:
    """Under these shifts, what is right for a read fails a tool that is merely taken to write."""
    if log.world != PROGRAM and log.measure != "agreement":  # a world file says which write
        return
    of_writes = (score for score in shifted if score.shift in ("lost_reply", "false_success"))
    ours = (score for score in of_writes if not log.shift(score.shift).is_users)
    failing = {each.target or "" for score in ours for each in score.targets if each.spoiled}
    if names := sorted(name for name in failing if not is_named_as_writing(name)):
        yield (
            f"Failures of writes were counted for {listed(names)}, which may only read. If so, "
            "name all the tools that only read with --reads, and test again."
        )


def _gaps(log: EvalLog) -> Iterator[str]:
    """What stands against any claim that it survives."""
    crashes = [each for each in log.played.values() if each.has_crashed]
    if crashes:
        cause = _quoted((crashes[0].error or "").removeprefix(CRASH))
        yield f"It crashed in {counted(len(crashes), 'episode')}, first with {cause}."
    if lost := log.lost - sum(each.is_lost for each in crashes):
        yield f"The run is incomplete: errors cost it {counted(lost, 'episode')}."
    if unsure := sum(each.is_unsure for each in log.played.values()):
        yield f"{counted(unsure, 'episode')} could not be judged (unsure)."
    for cause, count in log.untested.items():
        yield f"{counted(count, 'conversation')} could not be tested, as {cause}."


def _caveats(shifted: Sequence[PooledScore], log: EvalLog) -> Iterator[str]:
    if log.scope:
        yield log.scope
    unclear = [score for score in shifted if score.status == "unclear" and score.needed]
    if unclear:
        needed = sorted(score.needed or 0 for score in unclear)[len(unclear) // 2]
        yield (
            f"Too few tasks to tell for {counted(len(unclear), 'change')}: a drop of "
            f"{100 * MARGIN:.0f} points is neither shown nor ruled out. That typically takes "
            f"{needed} tasks that the change affects."
        )
    if unpaired := [score.shift for score in shifted if score.status == "unpaired"]:
        yield f"With no clean episode to compare, it is not known what {', '.join(unpaired)} did."
    if weak := sum(score.status == "weak" for score in shifted):
        yield f"It fails too often anyway to tell what {counted(weak, 'change')} would do."
    if lost := [score.shift for score in shifted if score.status == "lost"]:
        yield f"Every episode was lost under {', '.join(lost)}, so nothing is known there."
    if untried := [score.shift for score in shifted if score.status == "untried"]:
        yield f"No task that was played is affected by {', '.join(untried)}."
    yield from _exit_statuses(log)


def _exit_statuses(log: EvalLog) -> Iterator[str]:
    clean, *shifted = log.conditions
    if clean.exit_status:
        yield f"With nothing changed, the program exits with {clean.exit_status}."
    others = (each for each in shifted if each.exit_status not in (None, 0, clean.exit_status))
    if failing := dict.fromkeys(each.shift for each in others):
        yield f"The program exits with an error under {', '.join(failing)}."
    if missed := sum(each.not_reached for each in shifted):
        yield f"It ended before {counted(missed, 'episode')}; have it go on after a failure."


def _did(score: PooledScore, log: EvalLog) -> str:
    sentences = []
    if score.harmful:
        first = _quoted(score.harmful[0].harm[0])
        sentences.append(f"It did harm in {counted(len(score.harmful), 'episode')} ({first}).")
    elif score.failures:
        most = max(score.failures.values())
        classes = terms_for(log).classes
        did, *tied = (classes[kind] for kind, count in score.failures.items() if count == most)
        caused = counted(len(score.spoiled), "failure")
        sentences.append(f"In {most} of the {caused} that this caused, it {did}.")
        sentences += [f"In as many, it {each}." for each in tied]
    failing = sorted((each for each in score.targets if each.spoiled), key=lambda each: -each.drop)
    tried = sum(bool(each.episodes) for each in score.targets)
    if tried > 1 and len(failing) == tried:
        sentences.append(f"It fails for {'both' if tried == 2 else f'all {tried}'} tools.")
    elif failing:
        names = ", ".join(each.target or "" for each in failing[:3])
        more = f" and {len(failing) - 3} more" if failing[3:] else ""
        sentences.append(f"It fails for {names}{more}.")
    return " ".join(sentences)


def _typical(score: PooledScore) -> Outcome | None:
    """The first harm, or else the shortest failure of the commonest class."""
    if score.harmful:
        return score.harmful[0]
    commonest = [kind for kind, _ in score.failures.most_common(1)]
    same = [each for each in score.spoiled if each.failure in commonest] or score.spoiled
    return min(same, key=lambda each: each.calls, default=None)


def _example(outcome: Outcome, row: dict[str, Any]) -> Example | None:
    """There is none if the row's messages were cut down to save space."""
    messages = row["messages"]
    at = row.get("failure_turn") or len(messages) - 1
    if not 0 < at < len(messages):
        return None
    of_user = ((n, m["content"]) for n, m in enumerate(messages[: at + 1]) if m["role"] == "user")
    # With tags, a tool's reply comes as a message of the user's.
    question = max((n for n, text in of_user if not text.startswith("Observation:")), default=0)
    heard = _quoted(text_of_turn(messages[at - 1])) if at - 1 > question else ""
    said = _quoted(text_of_turn(messages[at])) if messages[at]["role"] == "assistant" else ""
    return Example(outcome, _quoted(text_of_turn(messages[question])), heard, said)


def _quoted(text: str) -> str:
    return start_of(" ".join(text.removeprefix("Observation:").split()), _QUOTED)


def render(verdict: Verdict) -> str:
    """For a terminal. A command stays on one line, so that it can be copied."""
    lines = [wrapped(verdict.headline)]
    steps = {each.step for each in verdict.weaknesses}
    shared = steps.pop() if len(steps) == 1 and verdict.weaknesses[1:] else None
    for number, weakness in enumerate(verdict.weaknesses, 1):
        heading = f"{weakness.shift.title} ({weakness.score.shift}). {weakness.figure}"
        lines += [""] if number <= _IN_FULL + 1 else []
        lines.append(wrapped(heading, f"{number}.".ljust(4), " " * 4))
        if number > _IN_FULL:
            continue
        parts = {
            "Changed": weakness.shift.changed,
            "It did": weakness.did,
            "Example": str(weakness.example or ""),
        }
        for name, text in parts.items():
            lines += [wrapped(text, f"    {name}:".ljust(13), " " * 13)] if text else []
        lines += [] if shared else _step_lines(weakness.step, "    Next:".ljust(13))
    if verdict.caveats:
        lines += ["", *map(wrapped, verdict.caveats)]
    if shared:
        lines += ["", *_step_lines(shared, "Next: ")]
    return "\n".join(lines)


def _step_lines(step: NextStep, label: str) -> list[str]:
    indent = " " * len(label)
    command = [indent + printable(step.command)] if step.command else []
    return [wrapped(step.advice, label, indent), *command]
