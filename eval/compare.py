"""Says which agent is better, and where: eval.compare A B ... [--out=FOLDER]"""

from eval.log.eval_log import EvalLog
from eval.reports.exports import Comparison
from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.console import log
from openagent_jax.errors import InputError
from openagent_jax.folders import Folder, claim, refuse_foreign, write_whole

FLAGS = (
    Flag(
        "evaluation", "an evaluation or a run; give two or more, which may be bare", [], bare=True
    ),
    Flag("pooled", "one row a shift, over the tasks that it affects under all its targets", False),
    Flag("out", "a folder for compare.html, .md, .csv and .tex"),
)
_MOST = 26


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
    names = flags.evaluation
    if not 2 <= len(names) <= _MOST:
        raise InputError(f"name 2 to {_MOST} evaluations, as in: openagent compare runs/a runs/b")
    comparison = Comparison(list(map(EvalLog.load, names)), flags.pooled)
    if flags.out:
        files = comparison.files()
        with claim(out := Folder.at(flags.out), "compare.html"):
            refuse_foreign(out.path / name for name in files)
            for name, text in files.items():
                write_whole(out.path / name, text)
        log(f"The page is {out}/compare.html")
    print(comparison, flush=True)


if __name__ == "__main__":
    raise SystemExit(main())
