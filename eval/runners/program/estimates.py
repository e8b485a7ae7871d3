"""How often a program will run, and what that will cost, before it has met its model."""

from eval import costs
from eval.runners.program.runner import Program
from eval.runners.program.stand_in import StandIn
from eval.runners.program.task_matcher import unshifted
from openagent_jax.console import log
from openagent_jax.settings import TiersSettings
from sandbox.core.shift import Shift
from sandbox.shifts.conditions import named_shifts

_ASSUMED_REQUESTS = 3  # in a conversation


def possible_shifts(settings: TiersSettings) -> list[Shift]:
    """Those that may apply to a program, but for the clean one."""
    named = named_shifts(settings.shifts)
    return [shift for shift in named[1:] if shift.fits_any_world]


def _shifted_runs(settings: TiersSettings, tools: int) -> int:
    targets = tools if "all" in settings.targets else len(settings.targets)
    return sum(targets if shift.targeted else 1 for shift in possible_shifts(settings))


def _repeats(settings: TiersSettings) -> int:
    shifts = len(possible_shifts(settings))
    return settings.program.repeats * (shifts + 1) if shifts else 0


def _runs(settings: TiersSettings, tools: int, passes: int) -> int:
    """With `passes`, all conditions are played so often, in place of once with repeats."""
    shifted = _shifted_runs(settings, tools)
    return 2 + (passes * (1 + shifted) if passes else shifted)


def notice(name: str, settings: TiersSettings, passes: int = 0) -> str:
    without_tools = _runs(settings, 0, passes)
    count = f"up to {without_tools} times"
    if each_tool := _runs(settings, 1, passes) - without_tools:
        count = f"{without_tools} times, and up to {each_tool} more for each tool that it uses"
    if not passes and (repeats := _repeats(settings)):
        count += f", and up to {repeats} more where a shift's answer stays open"
    return f"Your tools will really run, so point them at a test system: {name} runs {count}."


def dry_run(program: Program, settings: TiersSettings, passes: int = 0) -> list[str]:
    """Runs the program against a stand-in for its model, which shows its questions and tools."""
    log(f"{program.name} runs once against a stand-in for its model, which calls no tool.")
    run = program.run(unshifted, model=StandIn())
    program.check_clean(run)
    dialogues = run.relay.dialogues
    tools = {name for each in dialogues for name in each.tools}
    prompts = (
        costs.tokens_in([d.episode.messages[: d.episode.opening], d.tools]) for d in dialogues
    )
    one_run = costs.total(costs.of_conversation(each, _ASSUMED_REQUESTS) for each in prompts)
    used = min(len(tools), _ASSUMED_REQUESTS - 1)
    usage = one_run.times(_runs(settings, used, passes))
    lines = [
        f"{len(dialogues)} conversations with {len(tools)} tools: "
        f"up to {_runs(settings, len(tools), passes)} runs",
        f"If each conversation calls {used} tools, that is {usage.in_words(settings.endpoint)}.",
    ]
    if not passes and (repeats := _repeats(settings)):
        more = one_run.times(repeats).in_words(settings.endpoint)
        lines.append(f"Shifts whose answer stays open get up to {repeats} more runs: {more}.")
    if run.ending.exit_status:
        lines.append(f"It exited with {run.ending.exit_status}, so it may have more conversations.")
    return lines
