"""The docs' examples run as they are written."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from launch import cli
from openagent_jax import folders

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def test_the_tutorial_finds_a_weakness_mends_it_and_guards_it(tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    printed = ""
    for language, text in blocks("test-my-agent.md"):
        if language == "python":
            (tmp_path / text.splitlines()[0].removeprefix("# ")).write_text(text)
            continue
        options = {"cwd": tmp_path, "env": {**os.environ, "PATH": path}, "text": True}
        done = subprocess.run(["sh", "-ec", text], capture_output=True, check=False, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        printed += done.stdout
    assert re.search(r"transient_error +4 +0.0 .* 100.0 .*\+100.0", printed)
    assert "act = openagent_jax.hardened(act, 'cure/remedies.json')" in printed
    assert "1 passed" in printed


def test_the_apis_example(capsys):
    ((_, program),) = blocks("python.md")
    exec(program, {})
    assert "('clean', None, 1.0)" in capsys.readouterr().out


@pytest.mark.slow
def test_the_training_tutorial_with_fewer_steps_and_tasks(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for _, text in blocks("train-a-robust-agent.md"):
        for line in re.sub(r"(--steps|--tasks)=\d+", r"\1=1", text).splitlines():
            monkeypatch.setattr(sys, "argv", line.split())
            assert cli.main() == 0, line
    assert "It fits in memory" in capsys.readouterr().out
    assert (tmp_path / "runs/paft/export/model.safetensors").exists()


def test_the_shift_and_the_world_on_the_page_about_extending(python, tmp_path):
    for package in ("openagent_jax", "sandbox", "eval"):
        shutil.copytree(DOCS.parent / package, tmp_path / package)
    for _, module in blocks("extending.md"):
        (tmp_path / module.splitlines()[0].removeprefix("# ")).write_text(module)
    for file, start, line in (
        ("shifts/catalogue.py", "MODULES = (", '"notices", '),
        (
            "worlds/registry.py",
            "BUILT_IN = {",
            '"capitals": _BuiltIn("sandbox.worlds.capitals", TAGS),',
        ),
    ):
        path = tmp_path / "sandbox" / file
        path.write_text(path.read_text().replace(start, start + line))
    (tmp_path / "agent.py").write_text("def act(messages): return '<answer>Lima</answer>'")
    flags = ["--world=capitals", "--agent=agent.py:act", "--shifts=notice", "--out=out"]
    done = python("-m", "eval.tiers", *flags, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    conditions = json.loads((tmp_path / "out/results.json").read_text())["conditions"]
    assert [(c["shift"], c["accuracy"]) for c in conditions] == [("clean", 0.5), ("notice", 0.5)]
    assert "May be slow." in (tmp_path / "out/receipt.json").read_text()
    flags = [f"--world={DOCS.parent}/examples/helpdesk/world.yaml", "--operators=notices"]
    rows = python("-m", "sandbox.data", *flags, cwd=tmp_path).stdout
    assert "In beta." in rows and "May be slow." not in rows


def test_links_and_paths_lead_somewhere():
    root = DOCS.parent
    for page in [*DOCS.glob("*.md"), *root.glob("*.md"), root / "models/nano/README.md"]:
        text = page.read_text()
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                assert anchor in slugs, (page.name, file, anchor)
        for path in re.findall(r"`((?:sandbox|models|train|eval|launch|tests)/\S+\.py)`", text):
            assert (root / path).exists() or f"# {path}" in text, (page.name, path)


def test_commands_in_one_second_get_a_folder_each(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(folders.time, "strftime", lambda form: "noon")
    for _ in range(3):
        Path(folders.output_folder(None, "eval")).mkdir(parents=True)
    names = {path.name for path in folders.RUNS.iterdir()}
    assert names == {"eval-noon", "eval-noon-2", "eval-noon-3"}


def test_the_readme_shows_real_output(tmp_path, monkeypatch, capsys):
    (_, commands), (_, output) = blocks("../README.md")
    monkeypatch.chdir(tmp_path)
    for line in commands.splitlines()[1:]:
        monkeypatch.setattr(sys, "argv", shlex.split(line))
        assert cli.main() == 0
    assert output in capsys.readouterr().out
