"""`report.html`: one file that works offline. Transcripts are unpacked only when opened."""

import base64
import gzip
import itertools
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

from eval import journal
from eval.reports import table
from eval.reports.pages import page
from eval.reports.verdict import verdict
from eval.scoring.diagnosis import CLASSES
from openagent_jax.folders import write_whole
from sandbox.shifts.conditions import TIERS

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
_POINTS = 100  # of a curve


def _packs(folder: Path) -> Iterator[str]:
    """One for each condition, in which a long text is held once."""
    for _, rows in itertools.groupby(
        journal.rows(folder), lambda row: (row["shift"], row["target"])
    ):
        texts: dict[str, int] = {}
        episodes = []
        for row in rows:
            turns = []
            for message in row["messages"]:
                made = (
                    c["function"] | {"raw": c.get("unreadable")}
                    for c in message.get("tool_calls", ())
                )
                calls = (f"{call['name']}({call['raw'] or call['arguments']})" for call in made)
                text = "\n".join(filter(None, [message["content"], *calls]))
                turns.append(
                    [
                        message["role"],
                        texts.setdefault(text, len(texts)) if len(text) > 400 else text,
                    ]
                )
            tools = (
                texts.setdefault(json.dumps(row["tools"], ensure_ascii=False), len(texts))
                if "tools" in row
                else None
            )
            episodes.append([*(row.get(key) for key in _SHOWN), turns, tools])
        packed = json.dumps({"texts": list(texts), "episodes": episodes}, separators=(",", ":"))
        yield base64.b64encode(gzip.compress(packed.encode(), 6, mtime=0)).decode()


def _curves(metrics: Path | None) -> Iterator[dict[str, Any]]:
    """Each point is the mean of a stretch of steps, on a canvas of 100 by 40."""
    lines = metrics.read_text().splitlines() if metrics and metrics.exists() else []
    steps = [json.loads(line) for line in lines if line.endswith("}")]
    for name in ("reward", "entropy") if steps and "reward" in steps[0] else ("loss",):
        values = [step[name] for step in steps if step.get(name) is not None]
        if len(values) > 1:
            size = -(-len(values) // _POINTS)
            means = [fmean(values[at : at + size]) for at in range(0, len(values), size)]
            low, high = min(0, *means), max(means)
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


def write(
    results: Mapping[str, Any], receipt: Mapping[str, Any], metrics: Path | None, folder: Path
) -> None:
    summary, breaks = verdict(results, (receipt["training"] or {}).get("kinds_of_change", ()))
    failures = sum((Counter(c["failures"]) for c in results["conditions"]), Counter[str]())
    values = {
        **{"results": results, "receipt": receipt, "summary": summary, "breaks": breaks},
        **{"failures": failures.most_common(), "classes": CLASSES, "tiers": TIERS},
        **{"curves": list(_curves(metrics)), "notes": table.notes(results), "keys": _SHOWN},
    }
    write_whole(folder / REPORT, page("report.html", packs=_packs(folder), **values))
