"""`report.html`: one file that works offline. Transcripts are unpacked only when opened."""

import base64
import gzip
import itertools
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

from eval import journal
from eval.reports import table
from eval.reports.pages import page
from eval.reports.verdict import verdict
from eval.scoring.diagnosis import CLASSES
from eval.scoring.scores import Scores
from openagent_jax.folders import write_whole
from openagent_jax.messages import Message
from sandbox.shifts.catalogue import TIERS

REPORT = "report.html"
_SHOWN = (
    "task",
    "ending",
    "correct",
    "solvable",
    "affected",
    "expected",
    "failure",
    "failure_turn",
    "error",
)
_LONG = 400  # characters
_POINTS = 100  # of a curve


def _text(message: Message) -> str:
    """A message's words, and a line for each of its calls."""
    lines = [message["content"]] if message["content"] else []
    for call in message.get("tool_calls", ()):
        arguments = call.get("unreadable") or call["function"]["arguments"]
        lines.append(f"{call['function']['name']}({arguments})")
    return "\n".join(lines)


def _pack(rows: Iterable[Mapping[str, Any]]) -> str:
    """One condition's episodes, compressed. A long text is held once, and named by its number."""
    texts: dict[str, int] = {}

    def number_of(text: str) -> int:
        return texts.setdefault(text, len(texts))

    episodes = []
    for row in rows:
        turns = []
        for message in row["messages"]:
            text = _text(message)
            turns.append([message["role"], number_of(text) if len(text) > _LONG else text])
        tools = number_of(json.dumps(row["tools"], ensure_ascii=False)) if "tools" in row else None
        episodes.append([*(row.get(key) for key in _SHOWN), turns, tools])
    packed = json.dumps({"texts": list(texts), "episodes": episodes}, separators=(",", ":"))
    return base64.b64encode(gzip.compress(packed.encode(), 6, mtime=0)).decode()


def _packs(scores: Scores, folder: Path) -> Iterator[str]:
    rows = journal.rows(folder)
    for condition in scores.conditions:
        yield _pack(itertools.islice(rows, condition.played))


def _curves(metrics: Path | None) -> Iterator[dict[str, Any]]:
    """The training curves, on a canvas of 100 by 40. A point is the mean of a stretch of steps."""
    lines = metrics.read_text().splitlines() if metrics and metrics.exists() else []
    steps = [json.loads(line) for line in lines if line.endswith("}")]
    for name in ("reward", "entropy") if steps and "reward" in steps[0] else ("loss",):
        values = [step[name] for step in steps if step.get(name) is not None]
        if len(values) > 1:
            size = -(-len(values) // _POINTS)
            means = [fmean(values[at : at + size]) for at in range(0, len(values), size)]
            low = min(0, *means)
            high = max(means)
            points = (
                f"{100 * at / (len(means) - 1):.1f},{40 * (high - mean) / (high - low or 1):.1f}"
                for at, mean in enumerate(means)
            )
            yield {
                "name": name,
                "points": " ".join(points),
                "low": low,
                "high": high,
                "steps": len(steps),
            }


def write(scores: Scores, receipt: Mapping[str, Any], metrics: Path | None, folder: Path) -> None:
    training = receipt["training"] or {}
    summary, breaks = verdict(scores, training.get("kinds_of_change", ()))
    failures = sum((Counter(each.failures) for each in scores.conditions), Counter[str]())
    html = page(
        "report.html",
        results=scores,
        receipt=receipt,
        summary=summary,
        breaks=breaks,
        failures=failures.most_common(),
        classes=CLASSES,
        tiers=TIERS,
        curves=list(_curves(metrics)),
        notes=table.notes(scores),
        keys=_SHOWN,
        packs=_packs(scores, folder),
    )
    write_whole(folder / REPORT, html)
