"""How often the rule for free text agrees with labelled sentences: benchmarks.grading FILE"""

import collections
import json
import sys
from pathlib import Path
from typing import Any, NamedTuple

from sandbox.core.episode import Episode
from sandbox.core.scenario import Scenario
from sandbox.protocols import NATIVE
from sandbox.protocols.grading import mentions


class Graded(NamedTuple):
    label: str  # right, wrong or refusal
    verdict: str
    unsure: bool


def grade(row: dict[str, Any]) -> Graded:
    """Plays a sentence as the only turn of an episode under the native protocol."""
    scenario = Scenario(row["question"], (), NATIVE, system="")
    episode = Episode(scenario, lambda *_: "", accepts=lambda text: mentions(text, row["expected"]))
    episode.step(row["text"])
    verdict = "right" if episode.correct else "refusal" if episode.ending == "refused" else "wrong"
    return Graded(row["label"], verdict, episode.unsure)


def grade_file(path: Path) -> list[Graded]:
    return [grade(json.loads(line)) for line in path.read_text("utf-8").splitlines()]


def main() -> None:
    graded = grade_file(Path(sys.argv[1]))
    sure = [each for each in graded if not each.unsure]
    for name, part in (("all", graded), ("where the rule is sure", sure)):
        agreed = sum(each.label == each.verdict for each in part)
        print(f"{name}: {agreed} of {len(part)} agree")
    pairs = collections.Counter((each.label, each.verdict) for each in graded)
    for (label, verdict), count in sorted(pairs.items()):
        print(f"labelled {label}, graded {verdict}: {count}")


if __name__ == "__main__":
    main()
