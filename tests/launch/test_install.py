import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_installed_command_trains_in_a_folder_with_clashing_names(python, tmp_path):
    source, site, home = (tmp_path / name for name in ("source", "site", "home"))
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "runs", "build", "*.egg-info")
    )
    built = python("-m", "pip", "install", "--no-deps", f"--target={site}", source)
    assert built.returncode == 0, built.stderr
    for name in ("models", "train", "eval"):
        (home / name).mkdir(parents=True)
        (home / name / "__init__.py").write_text("raise SystemExit('the wrong package')")

    environment = {**os.environ, "PYTHONPATH": str(site)}
    found = python("-P", "-c", "import models.source as s; print(s.NANO)", **environment)
    assert Path(found.stdout.strip()) == site / "models" / "nano"
    flags = ["--config=paft", "--steps=1", "--set=eval.tasks=2", "--set=eval.shifts=clean"]
    done = subprocess.run(
        [site / "bin" / "openagent", "train", *flags],
        cwd=home,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert "A sample of 2" in done.stdout
    assert len(list(home.glob("runs/paft-*/eval/results.json"))) == 1
