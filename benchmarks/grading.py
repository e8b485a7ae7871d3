"""How often the rule for free text agrees with labelled sentences: benchmarks.grading FILE

With FILE URL STEP, a judge behind that server also reads every STEP-th sentence.
"""

import collections
import json
import sys
from pathlib import Path
from typing import Any, NamedTuple

from eval.runners.judge import Judge
from openagent_jax.settings import JudgeSettings
from sandbox.core.episode import Episode
from sandbox.core.scenario import Scenario
from sandbox.protocols import NATIVE
from sandbox.protocols.grading import mentions


class Graded(NamedTuple):
    label: str  # right, wrong or refusal
    verdict: str
    unsure: bool


def grade(row: dict[str, Any], judge: Judge | None = None) -> Graded:
    """Plays a sentence as the only turn of an episode under the native protocol."""
    scenario = Scenario(row["question"], (), NATIVE, system="")
    episode = Episode(scenario, accepts=lambda text: mentions(text, row["expected"]))
    episode.step(row["text"])
    if judge and episode.grade and episode.grade.free_text and not episode.correct:
        judge.decide(episode)
    verdict = "right" if episode.correct else "refusal" if episode.ending == "refused" else "wrong"
    return Graded(row["label"], verdict, bool(episode.grade and episode.grade.unsure))


def grade_file(path: Path, step: int = 1, judge: Judge | None = None) -> list[Graded]:
    lines = path.read_text("utf-8").splitlines()[::step]
    return [grade(json.loads(line), judge) for line in lines]


def main() -> None:
    file, *judging = sys.argv[1:]
    if not judging:
        _report(grade_file(Path(file)))
        return
    url, step = judging
    judge = Judge(JudgeSettings(model="judge", endpoint=url, max_tokens=4))
    for name, own in (("The rule", None), ("The judge", judge)):
        print(name)
        _report(grade_file(Path(file), int(step), own))


def _report(graded: list[Graded]) -> None:
    sure = [each for each in graded if not each.unsure]
    for name, part in (("all", graded), ("where the rule is sure", sure)):
        agreed = sum(each.label == each.verdict for each in part)
        print(f"{name}: {agreed} of {len(part)} agree")
    pairs = collections.Counter((each.label, each.verdict) for each in graded)
    for (label, verdict), count in sorted(pairs.items()):
        print(f"labelled {label}, graded {verdict}: {count}")


if __name__ == "__main__":
    main()
