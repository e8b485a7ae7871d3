"""Runs `benchmarks.gpu` with the wheels that `make gpu-wheels` has gathered, and with its flags.

This needs no library but pip, and changes nothing that is installed.
"""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

_ROOT = Path(__file__).parents[1]
_INSTALL = (
    "install",
    "--quiet",
    "--no-index",
    "--no-deps",
    "--no-compile",
    "--root-user-action=ignore",
)


def _register_project(site: Path) -> None:
    """Runs record the project's version, and here it runs from its folder without an install."""
    project = tomllib.loads((_ROOT / "pyproject.toml").read_text())["project"]
    folder = site / f"openagent_jax-{project['version']}.dist-info"
    folder.mkdir()
    (folder / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")


def main(flags: list[str]) -> int:
    wheels = sorted((_ROOT / ".wheels").glob("*.whl"))
    if not wheels:
        print("error: .wheels is empty; run `make gpu-wheels` with a network", file=sys.stderr)
        return 2
    with tempfile.TemporaryDirectory() as site:
        pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--isolated"]
        if subprocess.call([*pip, *_INSTALL, f"--target={site}", *wheels]):
            return 1
        _register_project(Path(site))
        folders = filter(None, [site, str(_ROOT), os.environ.get("PYTHONPATH")])
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(folders)}
        return subprocess.call([sys.executable, "-m", "benchmarks.gpu", *flags], env=environment)


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
