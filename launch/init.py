"""Writes a small working world and agent to edit: launch.init [FOLDER]"""

import os
import shlex
import shutil
from pathlib import Path

from openagent_jax.commands import Flag, FlagValues, as_command
from openagent_jax.errors import InputError

FLAGS = (Flag("folder", "where to write them; it may also be given bare", ".", bare=True),)
_STARTER = Path(__file__).parent / "starter"
_FILES = ("world.yaml", "tools.py", "tasks.jsonl", "agent.py")


@as_command(__doc__, FLAGS)
def main(flags: FlagValues) -> None:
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


if __name__ == "__main__":
    raise SystemExit(main())
