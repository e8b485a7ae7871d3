"""Whether a baseline catches regressions, a comparison shows fixes, and reruns raise no alarm.

It tests the versions of the support agent in `examples/support`, on the model at --endpoint.
"""

import contextlib
import sys
from pathlib import Path

from eval import test
from eval.log.eval_log import EvalLog, is_finished
from eval.reports.exports import Comparison
from eval.scoring.gate import Gate
from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.errors import GateError
from openagent_jax.folders import Folder

FLAGS = (
    Flag("endpoint", "the base URL of the model's server", "http://127.0.0.1:8080/v1"),
    Flag("reruns", "of the unchanged agent", 10),
    Flag("out", "the folder, which resumes", "runs/regressions"),
)
SUPPORT = Path(__file__).parents[1] / "examples/support"
REGRESSIONS = ("prices_in_cents", "no_refund_tool", "short_memory", "cut_expert", "stale_cache")
FIXES = ("labelled_expert", "confirmed_refunds")


def _tested(flags: FlagValues, name: str, version: str = "", *more: str) -> EvalLog:
    out = Path(flags.out, name)
    if not is_finished(Folder(out)):
        script = [SUPPORT / "versions.py", version] if version else [SUPPORT / "agent.py"]
        asked = ["--yes", f"--endpoint={flags.endpoint}", "--shifts=clean", f"--out={out}", *more]
        with contextlib.redirect_stdout(sys.stderr):
            test.main([*asked, "--", sys.executable, *map(str, script)])
    return EvalLog.load(str(out))


def _held_to(baseline: EvalLog, log: EvalLog) -> str:
    """What --baseline says of it."""
    try:
        Gate(baseline=baseline).hold(log)
    except GateError as unmet:
        return f"ALARM: {unmet}"
    return "no alarm"


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    base = _tested(flags, "base")
    for name in REGRESSIONS:
        print(f"{name}: {_held_to(base, _tested(flags, name, name))}", flush=True)
    expect = f"--expect={SUPPORT}/expected.yaml"
    unfixed = _tested(flags, "unfixed", "", expect)
    for name in FIXES:
        comparison = Comparison([unfixed, _tested(flags, name, name, expect)], pooled=False)
        print(f"{name}:", *str(comparison).split("\n\n")[1:3], sep="\n", flush=True)
    for number in range(1, flags.reruns + 1):
        print(f"rerun {number}: {_held_to(base, _tested(flags, f'rerun{number}'))}", flush=True)


if __name__ == "__main__":
    raise SystemExit(main())
