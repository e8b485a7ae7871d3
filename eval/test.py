"""Runs an unmodified agent program under the shifts: openagent test [FLAGS] -- COMMAND

Its requests to OpenAI's or Anthropic's API go through a proxy, which shifts the tools there.
"""

import contextlib
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from absl.flags import FlagValues

from eval import costs, request
from eval.evaluation import RECORD, refuse_finished
from eval.plan import check_judge
from eval.program_evaluation import ProgramEvaluation
from eval.reports.receipt import setting_flags
from eval.results import Results
from eval.runners.program import command
from eval.runners.program.casting import unshifted
from eval.runners.program.runner import Runner, confirm
from eval.runners.program.stand_in import StandIn
from eval.runners.program.upstream import base_urls
from eval.runners.subjects import Subject
from eval.runners.urls import shown
from eval.scoring import gate
from openagent_jax import plugins
from openagent_jax.commands import Flag, given, run_command
from openagent_jax.configuration import parse_assignments, resolve
from openagent_jax.console import log
from openagent_jax.errors import InputError, RunError
from openagent_jax.folders import Folder, claim, output_folder
from openagent_jax.masking import masked_command
from openagent_jax.settings import TiersSettings
from sandbox.core.shift import Shift
from sandbox.shifts.conditions import named_shifts
from sandbox.worlds.registry import PROGRAM

FLAGS = (
    Flag("command", "the program and its arguments, which are given bare after --", [], bare=True),
    Flag("endpoint", "the base URL of the model's server; what the program would use if left out"),
    Flag(
        "shifts",
        "ids, tiers (tier2), all or file.py:function, with commas; clean always runs",
        "all",
    ),
    Flag("targets", "the names of tools, or all that it uses, with commas", "all"),
    Flag("seed", "of the shifts' wordings", 0),
    Flag(
        "require", "exit with 3 unless this holds, as in 'clean.accuracy>=0.9'; may be repeated", []
    ),
    Flag("baseline", "exit with 3 on a significant drop from this evaluation of the same tasks"),
    Flag(
        "dry_run",
        "only estimate runs, requests, tokens and cost; no model or tool is called",
        False,
    ),
    Flag("out", "the folder, which resumes if unfinished; a new one under runs/ if left out"),
    Flag("set", "KEY=VALUE, such as endpoint.token_budget=1000000; may be repeated", []),
)
_FIXED = {"world": PROGRAM, "protocol": "native", "split": "all", "affected_only": True}
_SOURCE_FILES = (".py", ".js", ".mjs", ".ts", ".sh", ".rb", ".go")
_ASSUMED_REQUESTS = 3  # in a conversation, in a dry run


def _settings(flags: FlagValues) -> TiersSettings:
    layers = [
        ("flags", given(flags, "shifts", "targets", "seed")),
        ("--set", parse_assignments(flags.set)),
        ("", _FIXED),
    ]
    settings = resolve(TiersSettings, layers)
    if settings.judge.model and flags.endpoint:
        settings = resolve(TiersSettings, [("", {"judge.endpoint": flags.endpoint}), *layers])
    if settings.endpoint.body or settings.endpoint.headers:
        raise InputError("a program sends its own body and headers; set them in its code")
    check_judge(settings)
    return settings


def _subject(flags: FlagValues, name: str, settings: TiersSettings) -> Subject:
    def start() -> NoReturn:
        raise AssertionError("a program is run, and not asked for turns")

    words = masked_command(flags.command)
    sources = (Path(word) for word in flags.command if word.endswith(_SOURCE_FILES))
    identity = {
        "kind": "program",
        "command": words,
        "fingerprint": "".join(plugins.digest(path) for path in sources if path.is_file()),
        "upstreams": sorted(set(map(shown, base_urls(flags.endpoint).values()))),
    }
    endpoint = [f"--endpoint={shown(flags.endpoint)}"] if flags.endpoint else []
    chosen = {key: v for key, v in settings.model_dump(mode="json").items() if key not in _FIXED}
    if settings.judge.endpoint:
        chosen["judge"]["endpoint"] = shown(settings.judge.endpoint)
    repeats = ("test", *endpoint, *setting_flags(chosen), "--", *words)
    return Subject(name, start, identity, command=repeats)


def _possible_shifts(settings: TiersSettings) -> list[Shift]:
    """Those that may apply to a program, but for the clean one."""
    named = named_shifts(settings.shifts, paper=False)
    return [shift for shift in named[1:] if shift.fits_any_world]


def _shifted_runs(settings: TiersSettings, tools: int) -> int:
    targets = tools if "all" in settings.targets else len(settings.targets)
    return sum(targets if shift.targeted else 1 for shift in _possible_shifts(settings))


def _notice(name: str, settings: TiersSettings) -> str:
    without_tools = 2 + _shifted_runs(settings, 0)
    count = f"up to {without_tools} times"
    if each_tool := 2 + _shifted_runs(settings, 1) - without_tools:
        count = f"{without_tools} times, and up to {each_tool} more for each tool that it uses"
    return f"Your tools will really run, so point them at a test system: {name} runs {count}."


def _dry_run(runner: Runner, settings: TiersSettings) -> list[str]:
    """Runs the program against a stand-in for its model, which shows its questions and tools."""
    log(f"{runner.name} runs once against a stand-in for its model, which calls no tool.")
    run = runner.run(unshifted, model=StandIn())
    runner.check_clean(run)
    transcripts = [each.transcript for each in run.relay.dialogues]
    tools = {name for each in transcripts for name in each.tools}
    prompts = (costs.tokens_in([t.messages[: t.opening], t.tools]) for t in transcripts)
    one_run = costs.total(costs.of_conversation(each, _ASSUMED_REQUESTS) for each in prompts)
    used = min(len(tools), _ASSUMED_REQUESTS - 1)
    usage = one_run.times(2 + _shifted_runs(settings, used))
    lines = [
        f"{len(transcripts)} conversations with {len(tools)} tools: "
        f"up to {2 + _shifted_runs(settings, len(tools))} runs",
        f"If each conversation calls {used} tools, that is {usage.in_words(settings.endpoint)}.",
    ]
    if run.ending.exit_status:
        lines.append(f"It exited with {run.ending.exit_status}, so it may have more conversations.")
    return lines


def _evaluate(flags: FlagValues, runner: Runner, settings: TiersSettings) -> None:
    asked = request.Request(
        layers=[],
        require=flags.require,
        baseline=Results.at(flags.baseline) if flags.baseline else None,
    )
    out = Folder.at(output_folder(flags.out, "test"))
    refuse_finished(out)
    evaluation = ProgramEvaluation(_subject(flags, runner.name, settings), runner, settings, out)
    evaluation.check_same()
    if not evaluation.has_run_clean:
        confirm(_notice(runner.name, settings))
    with claim(out, RECORD):
        try:
            evaluation.evaluate(lambda plan: request.check_gate(asked, settings, plan))
        except RunError as error:
            raise RunError(f"{error}. Finished runs are kept; go on with --out={out}") from error
    request.conclude(asked, out, show=lambda results: print(results, flush=True))


def _run(flags: FlagValues) -> None:
    command.check_command(flags.command, "test")
    settings = _settings(flags)
    shifts = ["clean", *(shift.id for shift in _possible_shifts(settings))]
    for text in flags.require:
        gate.read_requirement(text, shifts)
    with contextlib.closing(Runner(flags.command, flags.endpoint, settings)) as runner:
        if flags.dry_run:
            print("\n".join(_dry_run(runner, settings)))
        else:
            _evaluate(flags, runner, settings)


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(_run, __doc__, FLAGS, argv)


if __name__ == "__main__":
    sys.exit(main())
