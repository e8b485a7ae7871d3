"""Whether a baseline catches regressions, a comparison shows fixes, and reruns raise no alarm.

It tests the versions of the support agent in `examples/support`, on the model at --endpoint.
"""

import contextlib
import io
import sys
from pathlib import Path

import openagent_jax as oa
from eval import test
from eval.log.eval_log import is_finished
from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.folders import Folder

FLAGS = (
    Flag("endpoint", "the base URL of the model's server", "http://127.0.0.1:8080/v1"),
    Flag("reruns", "of the unchanged agent", 10),
    Flag("out", "the folder, which resumes", "runs/regressions"),
)
SUPPORT = Path(__file__).parents[1] / "examples/support"
REGRESSIONS = ("prices_in_cents", "no_refund_tool", "short_memory", "cut_expert", "stale_cache")
FIXES = ("labelled_expert", "confirmed_refunds")


def _test(flags: FlagValues, name: str, version: str, *more: str) -> str:
    """Gives the exit status and the last line, which it also keeps for a resume."""
    out = Path(flags.out, name)
    said = out.with_suffix(".txt")
    if not (said.exists() and is_finished(Folder(out))):
        script = [SUPPORT / "versions.py", version] if version else [SUPPORT / "agent.py"]
        asked = ["--yes", f"--endpoint={flags.endpoint}", "--shifts=clean", f"--out={out}", *more]
        printed = io.StringIO()
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            status = test.main([*asked, "--", sys.executable, *map(str, script)])
        said.write_text(f"{printed.getvalue().rstrip()} [exit status {status}]\n")
    return said.read_text().splitlines()[-1]


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    _test(flags, "base", "")
    baseline = f"--baseline={flags.out}/base"
    for name in REGRESSIONS:
        print(f"{name}: {_test(flags, name, name, baseline)}", flush=True)
    expect = f"--expect={SUPPORT}/expected.yaml"
    _test(flags, "unfixed", "", expect)
    for name in FIXES:
        _test(flags, name, name, expect)
        comparison = str(oa.compare(f"{flags.out}/unfixed", f"{flags.out}/{name}"))
        print(f"{name}:", *comparison.split("\n\n")[1:3], sep="\n", flush=True)
    for number in range(1, flags.reruns + 1):
        print(f"rerun {number}: {_test(flags, f'rerun{number}', '', baseline)}", flush=True)


if __name__ == "__main__":
    raise SystemExit(main())
