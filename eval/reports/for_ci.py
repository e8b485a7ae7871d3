"""A verdict for a CI: as JUnit XML, and as a short Markdown summary for a pull request."""

import re
from xml.etree import ElementTree

from eval.log.eval_log import EvalLog
from eval.reports.terms import agent_name
from eval.reports.verdict import Verdict, Weakness, figure_of
from eval.scoring.pooling import PooledScore
from openagent_jax.console import printable

JUNIT = "junit.xml"
SUMMARY = "summary.md"
_ROWS = 10
_MARKUP = re.compile(r"[_*<>\[\]@#&~\\/`|$]|www\.")


def junit(verdict: Verdict, log: EvalLog) -> str:
    """A test case for each shift. One that the tasks cannot settle is skipped, and not passed."""
    weaknesses = {each.score.shift: each for each in verdict.weaknesses}
    suite = ElementTree.Element("testsuite", name=printable(f"openagent: {log.agent['name']}"))
    for score in verdict.scores:
        names = {"classname": "openagent", "name": printable(score.shift)}
        case = ElementTree.SubElement(suite, "testcase", names)
        if problem := _problem(score, weaknesses.get(score.shift), log):
            tag, message, details = problem
            element = ElementTree.SubElement(case, tag, message=printable(message))
            element.text = "\n".join(map(printable, details))
        ElementTree.SubElement(case, "system-out").text = figure_of(score, log)
    suite.set("tests", str(len(suite)))
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    root = ElementTree.Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _problem(
    score: PooledScore, weakness: Weakness | None, log: EvalLog
) -> tuple[str, str, list[str]] | None:
    """The element that marks a case as not passed: its tag, its message and its lines."""
    if weakness:
        lines = [weakness.shift.changed, weakness.did, str(weakness.example or ""), *weakness.step]
        return "failure", f"{weakness.shift.title}. {weakness.figure}", lines
    if score.lost:
        return "error", f"{score.lost} episodes were lost to errors.", []
    if crashes := [each.error or "" for each in score.episodes if each.has_crashed]:
        return "failure", f"The agent crashed in {len(crashes)} episodes.", crashes[:1]
    if log.untested and score.shift == "clean":
        count = sum(log.untested.values())
        return "error", f"{count} conversations could not be tested.", list(log.untested)
    if score.status == "untried":
        return "skipped", "No task that was played is affected.", []
    if score.status == "weak":
        tag = "failure" if score.shift == "clean" else "skipped"
        return tag, "It solves too few tasks with nothing changed.", []
    if score.status == "unpaired":
        return "skipped", f"There is no clean episode to compare. {figure_of(score, log)}", []
    if score.status == "unclear" and score.unsure:
        return "skipped", f"{score.unsure} episodes could not be judged (unsure).", []
    if score.status == "unclear" and score.shift != "clean":
        needed = f"; {score.needed} are needed" if score.needed else ""
        return "skipped", f"Too few tasks to tell{needed}.", []
    return None


def _code(text: str) -> str:
    """Text in a code span, where no markup, link or @mention takes effect."""
    return "`" + re.sub(r"[`|]", " ", printable(text)) + "`"


def _prose(sentence: str) -> str:
    """One of our sentences, which may quote a user's names, or an error."""

    def as_text(word: re.Match[str]) -> str:
        return _code(word[0]) if _MARKUP.search(word[0]) else word[0]

    return re.sub(r"\S*[^\s.,]", as_text, printable(sentence))


def summary(verdict: Verdict, log: EvalLog) -> str:
    lines = [
        f"### OpenAgent: {_code(agent_name(log))}",
        "",
        f"**{_prose(verdict.headline)}**",
        "",
    ]
    if verdict.weaknesses:
        lines += ["| it breaks under | result | next step |", "|---|---|---|"]
        for weakness in verdict.weaknesses[:_ROWS]:
            shift = weakness.score.shift
            title = f"{_prose(weakness.shift.title)} ({_code(shift)})"
            advice = weakness.step.advice.removesuffix(" Then test just this again:")
            lines.append(f"| {title} | {weakness.figure} | {advice} |")
        lines.append("")
    if more := verdict.weaknesses[_ROWS:]:
        lines += [f"And under {', '.join(_code(each.score.shift) for each in more)}.", ""]
    lines += [f"- {_prose(caveat)}" for caveat in verdict.caveats]
    lines += ["", "`report.html` has every episode."]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)) + "\n"
