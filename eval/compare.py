"""Sets evaluations of the same tasks side by side: eval.compare A B ... [--out=FOLDER]"""

import sys
from collections.abc import Sequence

from absl.flags import FlagValues

from eval import exports
from eval.comparison import Stored, compare
from eval.pages import page
from openagent_jax.commands import Flag, run_command
from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.folders import Folder, claim, write_whole

FLAGS = (
    Flag(
        "evaluation", "an evaluation or a run; give two or more, which may be bare", [], bare=True
    ),
    Flag("out", "a folder for compare.html, .md, .csv and .tex"),
)
_MOST = 26


def _run(flags: FlagValues) -> None:
    names = flags.evaluation
    if not 2 <= len(names) <= _MOST:
        raise InputError(f"name 2 to {_MOST} evaluations, as in: openagent compare runs/a runs/b")
    stored = list(map(Stored.at, names))
    rows = list(compare(stored))
    everywhere = {
        key for key, o in stored[0].outcomes.items() if all(key in s.outcomes for s in stored)
    }
    if apart := sum(
        key not in everywhere or o.ending == "error"
        for s in stored
        for key, o in s.outcomes.items()
    ):
        log(f"{apart} episodes were lost, or have no partner, and are left out.")
    print(exports.terminal(names, rows), flush=True)
    if flags.out:
        with claim(out := Folder.at(flags.out), "compare.html"):
            shown = {"names": exports.letters(names), "grid": exports.grid(names, rows)}
            write_whole(
                out.path / "compare.html", page("compare.html", legend=exports.LEGEND, **shown)
            )
            forms = {"md": exports.markdown, "csv": exports.spreadsheet, "tex": exports.latex}
            for suffix, form in forms.items():
                write_whole(out.path / f"compare.{suffix}", form(names, rows))
        log(f"The page is {out}/compare.html")


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(_run, __doc__, FLAGS, argv)


if __name__ == "__main__":
    sys.exit(main())
