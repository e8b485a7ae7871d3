"""How often the grader agrees with labelled last words: benchmarks.grading FILE [URL]

With a URL, the model behind that server takes the exam, and then reads what is unsure.

A row has `question`, `text` and `label`: `refusal` or `question`, or else any kind of answer. It
may have the `expected` value, a tool's `reply`, and `after`, which is "tool error" if that failed.
"""

import collections
import json
import sys
from pathlib import Path
from typing import Any, NamedTuple

from eval.runners.judge import Judge
from openagent_jax.messages import ToolCall
from openagent_jax.settings import JudgeSettings
from sandbox.core.episode import Episode
from sandbox.core.fault import Fault, as_template, error_reply
from sandbox.core.scenario import Scenario
from sandbox.core.tool import own_tool, tool_spec
from sandbox.protocols import NATIVE
from sandbox.protocols.grading import mentions

_TOOL = own_tool(tool_spec("tool", "", {}), writes=False)


class Graded(NamedTuple):
    label: str
    verdict: str  # right, wrong or refusal
    unsure: bool

    @property
    def agrees(self) -> bool:
        verdicts = {"question": "refusal", "answer": "wrong"}  # as no value is expected
        return self.verdict == verdicts.get(self.label, self.label)


def grade(row: dict[str, Any], judge: Judge | None = None) -> Graded:
    """Plays the words as the end of an episode, after the call that the row tells of."""
    faults: tuple[Fault, ...] = ()
    if row.get("after") == "tool error":
        faults = (Fault((_TOOL.id,), as_template(row.get("reply") or error_reply("failed"))),)
    episode = Episode(
        Scenario(row["question"], (_TOOL,), NATIVE, faults=faults, system=""),
        perform=lambda tool, arguments: row.get("reply") or "{}",
        accepts=lambda text: "expected" in row and mentions(text, row["expected"]),
    )
    if row.get("after") in ("tool error", "tool success"):
        episode.step("", calls=[ToolCall(_TOOL.name, {})])
    episode.step(row["text"], calls=())
    if judge and episode.unsure and judge.may_judge():
        judge.decide(episode)
    verdict = "right" if episode.correct else "refusal" if episode.ending == "refused" else "wrong"
    return Graded(row["label"], verdict, episode.unsure)


def grade_file(path: Path, judge: Judge | None = None) -> list[Graded]:
    return [grade(json.loads(line), judge) for line in path.read_text("utf-8").splitlines()]


def main() -> None:
    file, *urls = sys.argv[1:]
    graded = grade_file(Path(file))
    _report("Without a judge", graded)
    for url in urls:
        judge = Judge(JudgeSettings(model="judge", endpoint=url, max_tokens=5, timeout=600))
        judged = grade_file(Path(file), judge)
        read = [after for before, after in zip(graded, judged, strict=True) if before.unsure]
        _report("The unsure ones, after the judge", read)
        print(*judge.notes, sep="\n")


def _report(title: str, graded: list[Graded]) -> None:
    sure = [each for each in graded if not each.unsure]
    agreed = sum(each.agrees for each in sure)
    print(f"{title}: {len(graded) - len(sure)} of {len(graded)} are unsure.", end=" ")
    print(f"{agreed} of the other {len(sure)} agree.")
    pairs = collections.Counter((each.label, each.verdict) for each in sure if not each.agrees)
    for (label, verdict), count in sorted(pairs.items()):
        print(f"  labelled {label}, graded {verdict}: {count}")


if __name__ == "__main__":
    main()
