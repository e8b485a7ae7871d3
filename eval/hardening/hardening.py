"""Chooses remedies, confirms them, and writes what was found."""

from typing import Any

from eval.hardening.effects import MEASURES, Effect, Measure, is_right
from eval.hardening.halves import Halves
from eval.hardening.selection import Selection
from eval.hardening.trials import Trials
from eval.plan import Plan
from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.folders import FORMAT, Folder, write_json
from sandbox.remedies.file import Remedies

HARDEN = "harden.json"
REMEDIES = "remedies.json"
BEFORE = "before"
AFTER = "after"
_SCOPE = "These are the tasks that `openagent harden` held out, {} its remedies."


def refuse_finished(out: Folder) -> None:
    if (out.path / HARDEN).exists():
        raise InputError(f"{out} holds finished work; choose another --out")


def harden(whole: Plan, halves: Halves, trials: Trials, budget: int) -> dict[str, Any]:
    """Gives what `harden.json` holds. The same folder resumes, since outcomes decide each step."""
    nothing = Remedies(reads=_reading_tools(whole))
    held_out = halves.held_out
    selection = Selection(trials, halves.choosing, nothing, budget - 2 * len(held_out.episodes))
    selection.run()
    left = selection.outcomes
    found: dict[str, Any] = {
        "format": FORMAT,
        "agent": trials.runner.subject.kind,
        "budget": budget,
        "episodes": selection.spent,
        "choosing_tasks": [task.id for task in halves.choosing.tasks],
        "held_out_tasks": [task.id for task in held_out.tasks],
        "tried": [each._asdict() for each in selection.tried],
        "is_confirmed": False,
    }
    if selection.chosen != nothing:
        log("Confirming on the held-out tasks and wordings")
        before = trials.evaluate(BEFORE, nothing, held_out, _SCOPE.format("without"))
        after = trials.evaluate(AFTER, selection.chosen, held_out, _SCOPE.format("with"))
        found["episodes"] += 2 * len(held_out.episodes)
        found |= _confirmation(Effect.between(before, after), selection.mended)
        left = after if found["is_confirmed"] else before
    found["still_failing"] = list(dict.fromkeys(o.shift for o in left.values() if not is_right(o)))
    if found["is_confirmed"]:
        write_json(trials.out.path / REMEDIES, selection.chosen.to_json())
    write_json(trials.out.path / HARDEN, found)
    return found


def _reading_tools(plan: Plan) -> tuple[str, ...]:
    """Those that no task's world takes to write."""
    tools = [tool for task in plan.tasks for tool in plan.world.clean(task).tools]
    writing = {tool.name for tool in tools if tool.writes or tool.hands_over}
    return tuple(sorted({tool.name for tool in tools} - writing))


def _confirmation(effect: Effect, mended: set[str]) -> dict[str, Any]:
    """A gain is looked for under the `mended` shifts, which were named before it was played."""
    objection = effect.objection or (None if effect.gain > 0 else "no gain")
    shifts = dict.fromkeys(before.shift for before, _ in effect.pairs if before.shift != "clean")
    return {
        "is_confirmed": objection is None,
        "objection": objection,
        "unsure": [
            sum(each.is_unsure for each in side) for side in zip(*effect.pairs, strict=True)
        ],
        "is_sure": effect.within(lambda each: each.shift in mended).is_sure_gain,
        "measures": {name: effect.figures(measure) for name, measure in MEASURES.items()},
        "shifts": {shift: effect.figures(_right_under(shift)) for shift in shifts},
    }


def _right_under(shift: str) -> Measure:
    return Measure(shift, lambda each: each.shift == shift)
