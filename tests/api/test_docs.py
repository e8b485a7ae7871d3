"""The docs' examples run as they are written."""

import os
import re
import subprocess
import sys
from pathlib import Path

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
    assert re.search(r"transient_error +0.0 .* 100.0 .*\+100.0\*", printed)
    assert "1 passed" in printed


def test_the_apis_example(capsys):
    ((_, program),) = blocks("python.md")
    exec(program, {})
    assert "('clean', None, 1.0)" in capsys.readouterr().out
