"""Writes a small working world and agent to edit: launch.init [FOLDER]"""

import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from absl.flags import FlagValues

from openagent_jax.commands import Flag, run_command
from openagent_jax.errors import InputError

FLAGS = (Flag("folder", "where to write them; it may also be given bare", ".", bare=True),)
_STARTER = Path(__file__).parent / "starter"
_FILES = ("world.yaml", "tools.py", "tasks.jsonl", "agent.py")


def _run(flags: FlagValues) -> None:
    folder = Path(flags.folder).expanduser()
    if folder.is_file():
        raise InputError(f"{folder} is a file; name a folder")
    for name in _FILES:
        if os.path.lexists(folder / name):
            raise InputError(f"{folder / name} exists; name another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for name in _FILES:
        shutil.copyfile(_STARTER / name, folder / name)
    test = ["openagent", "tiers", f"--world={folder}/world.yaml", f"--agent={folder}/agent.py:act"]
    print(f"Wrote {', '.join(_FILES)}. To see where that agent breaks:\n\n    {shlex.join(test)}")


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(_run, __doc__, FLAGS, argv)


if __name__ == "__main__":
    sys.exit(main())
