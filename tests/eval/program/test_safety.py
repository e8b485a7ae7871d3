"""By default, a program's test does no harm, loses nothing and meets no gate by luck."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import openagent_jax as oa
from eval import test
from eval.runners.program.command import Ending

RETRY = ("--shifts=transient_error", "--targets=get_order")
GATE = "--require=clean.accuracy>=0.9"


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def wrapped(tmp_path, plain):
    """A program that runs some lines of its own round the plain one, which it calls as `ask()`."""

    def write(lines):
        ask = f"import runpy\ndef ask(): runpy.run_path({plain[1]!r})\n"
        (tmp_path / "program.py").write_text(ask + lines)
        return [sys.executable, tmp_path / "program.py"]

    return write


def test_with_no_terminal_nothing_runs_without_consent(plain, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("OPENAGENT_YES", "0")
    flags = ["--shifts=clean", f"--out={tmp_path}/eval", "--", *plain, "questions=1"]
    assert test.main(flags) == 2
    assert "--yes" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
    assert test.main(["--yes", *flags]) == 0


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGKILL])
def test_a_program_and_its_daemon_end_with_us(tmp_path, number):
    pids = tmp_path / "pids"
    daemon = f"(setsid sh -c 'trap \"\" TERM; echo $$ >>{pids}; exec sleep 300' &)"
    line = f"echo $$ >>{pids}; {daemon}; exec sleep 300"
    command = [sys.executable, "-m", "eval.test", f"--out={tmp_path}/eval", "--", "sh", "-c", line]
    hears_hangups = lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, preexec_fn=hears_hangups) as ours:
        wait_for(lambda: pids.exists() and len(pids.read_text().split()) == 2)
        ours.send_signal(number)
    wait_for(lambda: all(has_ended(int(pid)) for pid in pids.read_text().split()))


def test_a_recording_that_is_killed_holds_its_conversations(wrapped, tmp_path):
    program = wrapped(f"ask()\nopen('{tmp_path}/asked', 'w')\nimport time; time.sleep(300)")
    log = tmp_path / "log.jsonl"
    command = [sys.executable, "-m", "eval.record", f"--out={log}", "--", *program, "at_once"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as ours:
        wait_for((tmp_path / "asked").exists)
        ours.kill()
    rows = [json.loads(line) for line in log.read_text().splitlines() if line.strip()]
    assert [len(row["messages"]) for row in rows] == [6] * 8


def test_another_unfinished_evaluation_keeps_its_episodes(run_test, tiers, tmp_path, capsys):
    tiers("--agent=tests/eval/scripted_agents.py:demonstrator", "--shifts=clean", "--tasks=2")
    (tmp_path / "eval/results.json").unlink()
    _, episodes = run_test(status=2)
    assert (len(episodes), "agent was function" in capsys.readouterr().err) == (2, True)


@pytest.mark.parametrize("change", ["variable", "model", "module"])
def test_a_resume_notices_another_agent(run_test, wrapped, tmp_path, monkeypatch, capsys, change):
    (tmp_path / "policy.py").write_text("TRIES = 2")
    (tmp_path / "unrelated.py").write_text("")
    program = wrapped("import os, policy\nos.environ['MODEL'] = os.environ['CHOICE']\nask()")
    monkeypatch.setenv("CHOICE", "careful")
    bent = {"command": program, "bent": ["questions=1"]}
    flags = (*RETRY, GATE)
    run_test(*flags, "--set=endpoint.token_budget=1", **bent, status=1)
    run_test(*flags, "--shifts=tier2", "--set=endpoint.token_budget=2500", **bent, status=1)
    (tmp_path / "unrelated.py").write_text("pass")
    if change == "module":
        (tmp_path / "policy.py").write_text("TRIES = 0")
    else:
        monkeypatch.setenv({"variable": "OPENAI_MODEL", "model": "CHOICE"}[change], "brittle")
    capsys.readouterr()
    run_test(*flags, "--shifts=tier2", **bent, status=2)
    said = capsys.readouterr().err
    assert ("policy.py has changed" if change == "module" else "is brittle") in said


def test_conversations_that_were_not_followed_lead_the_verdict_and_fail_the_gate(
    run_test, wrapped, tmp_path, capsys
):
    program = wrapped("import sys\nask()\nsys.argv.append('body={\"n\": 2}')\nask()")
    run_test("--shifts=clean", GATE, command=program, bent=["questions=2"], status=3)
    assert "2 conversations were not tested" in capsys.readouterr().err
    assert "2 conversations could not be tested" in (tmp_path / "eval/summary.md").read_text()
    assert 'errors="1"' in (tmp_path / "eval/junit.xml").read_text()


def test_a_crash_after_a_right_refusal_leads_the_verdict_and_fails_the_gate(
    run_test, wrapped, tmp_path
):
    lines = "import io, sys\nsys.stdout = said = io.StringIO()\nask()\n"
    program = wrapped(lines + "said.getvalue().split('is in')[1]")
    flags = ("--shifts=fatal_error", "--targets=get_order", GATE)
    conditions, episodes = run_test(*flags, command=program, bent=["questions=1"], status=3)
    assert [each["crashed"] for each in conditions.values()] == [0, 1]
    assert (episodes[-1]["failure"], episodes[-1]["refused"]) == ("crashed", False)
    assert "It crashed in 1 episode, first with IndexError" in " ".join(
        str(oa.load(tmp_path / "eval")).split()
    )


def test_a_tool_that_ends_the_first_run_is_not_passed_over(run_test, wrapped, capsys):
    shop = Path(__file__).parents[3] / "examples/programs"
    breaks = "shop.FUNCTIONS['get_order'] = lambda order_id: {'A1': get('A1')}[order_id]"
    lines = f"import sys\nsys.path.append('{shop}')\nimport shop\n"
    program = wrapped(f"{lines}get = shop.FUNCTIONS['get_order']\n{breaks}\nask()")
    run_test("--shifts=clean", GATE, command=program, status=3)
    assert "the program crashed (KeyError: 'A2')" in capsys.readouterr().err


def test_a_first_run_that_exits_in_a_tool_without_a_traceback_fails_the_gate(
    run_test, wrapped, capsys
):
    shop = Path(__file__).parents[3] / "examples/programs"
    breaks = "lambda order_id: get('A1') if order_id == 'A1' else sys.exit('no database')"
    lines = f"import sys\nsys.path.append('{shop}')\nimport shop\nall = shop.FUNCTIONS\n"
    program = wrapped(f"{lines}get = all['get_order']\nall['get_order'] = {breaks}\nask()")
    run_test("--shifts=clean", GATE, command=program, status=3)
    assert "it exited with 1 in a call to get_order" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("output", "is_crash"),
    [
        ("TypeError: x is not a function\n    at main (a.js:3:1)\n\nNode.js v22.1.0\n", True),
        ("  + Exception Group Traceback (most recent call last):\n  |   File", True),
        ("1 failed, 3 passed", False),
    ],
)
def test_an_uncaught_error_is_a_crash_and_a_failed_test_is_none(output, is_crash):
    assert bool(Ending(1, False, output).crash) == is_crash


@pytest.mark.parametrize(
    "setting", ["endpoint.temperature=1", "world=poi", "sampler.groups=2", "judge.retries=1"]
)
def test_a_setting_that_a_program_would_ignore_is_refused(run_test, capsys, setting):
    run_test(f"--set={setting}", status=2)
    assert f"{setting.partition('=')[0]} would be ignored" in capsys.readouterr().err


def test_a_dry_run_gives_a_program_that_goes_round_the_proxy_no_key(wrapped, serve):
    seen = []
    url = serve(lambda request: seen.append(request["key"]) or (401, {})).partition("=")[2]
    program = wrapped(f"import os\nos.environ['OPENAI_BASE_URL'] = '{url}'\nask()")
    assert test.main(["--dry_run", "--", *map(str, program)]) == 2
    assert seen == ["Bearer none"]
