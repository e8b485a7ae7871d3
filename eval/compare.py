"""Says which agent is better, and where: eval.compare A B ... [--out=FOLDER]"""

import sys
from collections.abc import Sequence

from absl.flags import FlagValues

from eval.reports import contrast, exports
from eval.scoring.comparison import Stored, compare
from openagent_jax.commands import Flag, run_command
from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.folders import Folder, claim, write_whole

FLAGS = (
    Flag(
        "evaluation", "an evaluation or a run; give two or more, which may be bare", [], bare=True
    ),
    Flag("pooled", "one row a shift, over the tasks that it affects under all its targets", False),
    Flag("out", "a folder for compare.html, .md, .csv and .tex"),
)
_MOST = 26


def _run(flags: FlagValues) -> None:
    names = flags.evaluation
    if not 2 <= len(names) <= _MOST:
        raise InputError(f"name 2 to {_MOST} evaluations, as in: openagent compare runs/a runs/b")
    stored = list(map(Stored.at, names))
    rows = list(compare(stored, flags.pooled))
    legend = exports.legend(stored, flags.pooled)
    contrasts = contrast.contrasts(stored)
    if flags.out:
        forms = {
            "html": contrast.as_page(stored, contrasts, exports.left_out(stored)),
            "md": exports.markdown(names, contrast.in_words(contrasts), rows, legend),
            "csv": exports.spreadsheet(names, rows),
            "tex": exports.latex(names, rows, legend),
        }
        with claim(out := Folder.at(flags.out), "compare.html"):
            for suffix, text in forms.items():
                write_whole(out.path / f"compare.{suffix}", text)
        log(f"The page is {out}/compare.html")
    print(exports.terminal(names, contrast.render(contrasts), rows, legend), flush=True)


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(_run, __doc__, FLAGS, argv)


if __name__ == "__main__":
    sys.exit(main())
