import shutil
import subprocess
import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


def test_the_installed_command_trains_in_a_folder_with_clashing_names(
    python, child_environment, tmp_path
):
    source, site, home = (tmp_path / name for name in ("source", "site", "home"))
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "runs", "build", "*.egg-info")
    )
    built = python("-m", "pip", "install", "--no-deps", f"--target={site}", source)
    assert built.returncode == 0, built.stderr
    for name in ("models", "train", "eval"):
        (home / name).mkdir(parents=True)
        (home / name / "__init__.py").write_text("raise SystemExit('the wrong package')")

    environment = child_environment(PYTHONPATH=f"{site}:{ROOT / 'tests/child_processes'}")
    found = python("-P", "-c", "import models.io.source as s; print(s.NANO)", **environment)
    assert Path(found.stdout.strip()) == site / "models" / "nano"
    flags = ["--config=paft", "--steps=1", "--set=batch_size=1", "--set=eval.sampler.groups=1"]
    flags += ["--set=eval.tasks=2", "--set=eval.shifts=clean"]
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


def test_evaluation_needs_neither_the_sandbox_nor_the_packages_for_models(python, tmp_path):
    """Runs a copy that lacks the POI world, and can import only what `pip install .` gives."""
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    installed = {"openagent-jax", "bfcl-eval", "mpmath"}
    waiting = list(map(Requirement, listed))
    for requirement in waiting:
        installed.add(canonicalize_name(requirement.name))
        for needed in map(Requirement, metadata.requires(requirement.name) or ()):
            extras = ({"extra": extra} for extra in ("", *requirement.extras))
            is_needed = not needed.marker or any(map(needed.marker.evaluate, extras))
            if is_needed and needed not in waiting:
                waiting.append(needed)
    owners = metadata.packages_distributions().items()
    absent = [name for name, own in owners if installed.isdisjoint(map(canonicalize_name, own))]
    for package in ("openagent_jax", "sandbox", "eval", "launch", "train", "models", "examples"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("poi"))
    (tmp_path / "check.py").write_text(
        f"import sys\nsys.modules.update(dict.fromkeys({absent} - sys.modules.keys()))\n"
        "import openagent_jax as oa\n"
        "from launch import train\n"
        "from sandbox import data\n"
        "desk, agent = 'examples/helpdesk/world.yaml', 'examples/helpdesk/agent.py:act'\n"
        "data.main([f'--world={desk}', '--alpha=0', '--split=all', '--out=log.jsonl'])\n"
        "for at, world in enumerate([desk, 'log.jsonl', 'bfcl:parallel,multi_turn_base']):\n"
        "    found = oa.evaluate(agent=agent, world=world, split='all', tasks=2, out=str(at))\n"
        "    print(len(found.conditions) > 15 and 'fatal_error' in str(found))\n"
        "import eval.runners.endpoint, eval.test, sandbox.worlds.live.http_service\n"
        "try:\n    oa.train(world=desk)\n"
        "except oa.InputError as error:\n    print('[train]' in str(error))\n"
        "print(train.main([f'--world={desk}', '--model=nano']))\n"
    )
    done = python("check.py", cwd=tmp_path)
    assert done.stdout.split() == ["True", "True", "True", "True", "2"], done.stderr
    assert "error: this needs jax; in the clone, run: pip install '.[train]'\n" in done.stderr
