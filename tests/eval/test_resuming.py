"""A folder takes one evaluation, and keeps what others have put there."""

import json

import pytest

import openagent_jax as oa
from benchmarks.mock_endpoint import completion, serving
from eval import compare, report, search
from eval.runners.function import FunctionAgent
from openagent_jax import sources

AGENT = "--agent=tests/eval/scripted_agents.py:demonstrator"
FEW = ("--shifts=clean", "--tasks=2")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize(
    ("command", "used"),
    [
        ("python agent.py", "agent.py shop/__init__.py shop/rules.py shop/tools.py system.txt"),
        ("python -m shop.rules", "shop/__init__.py shop/rules.py shop/tools.py system.txt"),
        ("sh run.sh", "run.sh web/main.js web/tools.js"),
    ],
)
def test_an_agents_own_files_are_found_and_no_others(tmp_path, monkeypatch, command, used):
    files = {
        "agent.py": "import json\ndef act():\n    from shop import rules\n    open('ledger.txt')",
        "shop/__init__.py": "",
        "shop/rules.py": "from . import tools\nPROMPT = open('system.txt').read()",
        "shop/tools.py": "",
        "shop/unused.py": "",
        "system.txt": "",
        "ledger.txt": "",
        "run.sh": "node web/main.js",
        "web/main.js": "import { refund } from './tools'",
        "web/tools.js": "",
    }
    write(tmp_path, files)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", [])
    assert sorted(sources.of_command(command.split())) == used.split()
    assert "shop/unused.py" in sources.of_command(["pytest"])


def test_prompts_and_settings_are_found_but_no_data_in_a_folder_with_such_a_name(
    tmp_path, monkeypatch
):
    used = {
        "agent.py": "open(HERE / 'prompts' / f'{role}.md'), open('config.json'), open('log.json')",
        "config.json": "",
        "prompts/clerk.md": "",
    }
    write(tmp_path / "ticket-system", {**used, "log.json": ""})
    monkeypatch.chdir(tmp_path / "ticket-system")
    assert list(sources.of_command(["python", "agent.py"])) == list(used)
    assert "agent.py" in sources.of_command(["shop-agent", "--config=config.json"])


def test_a_changed_module_is_noticed_from_another_folder(tiers, tmp_path, monkeypatch):
    agent = "def act(messages):\n    import phrases\n    return phrases.ANSWER"
    write(tmp_path, {"moved.py": agent, "phrases.py": "ANSWER = '1'"})
    flags = (f"--agent={tmp_path}/moved.py:act", *FEW)
    tiers(*flags)
    for folder, answer, status in ((tmp_path, 1, 0), (tmp_path.parent, 22, 2)):
        (tmp_path / "eval/results.json").unlink()
        write(tmp_path, {"phrases.py": f"ANSWER = '{answer}'"})
        monkeypatch.chdir(folder)
        tiers(*flags, status=status)


def test_a_function_whose_module_has_changed_does_not_resume(tiers, tmp_path, capsys):
    agent = "def act(messages):\n    import wording\n    return wording.ANSWER"
    write(tmp_path, {"late.py": agent, "wording.py": "ANSWER = '1'"})
    flags = (f"--agent={tmp_path}/late.py:act", *FEW)
    tiers(*flags)
    (tmp_path / "eval/results.json").unlink()
    write(tmp_path, {"wording.py": "ANSWER = '2'"})
    tiers(*flags, status=2)
    assert "wording.py has changed" in capsys.readouterr().err


def test_a_passed_function_whose_prompt_has_changed_does_not_resume(tmp_path):
    def evaluate(prompt):
        oa.evaluate(agent=lambda messages: prompt, shifts="clean", tasks=2, out=tmp_path)
        (tmp_path / "results.json").unlink()

    evaluate("Be brief.")
    evaluate("Be brief.")
    with pytest.raises(oa.InputError, match="prompt has changed"):
        evaluate("Guess.")


def test_a_server_that_now_has_another_model_does_not_resume(tiers, capsys):
    served = ["small"]

    def respond(request):
        status, response = completion("<answer>1</answer>")
        return status, response | {"model": served[0]}

    with serving(respond) as url:
        flags = (f"--endpoint={url}", "--endpoint_model=any", "--set=endpoint.concurrency=1", *FEW)
        tiers(*flags, "--set=endpoint.token_budget=1", status=1)
        served[0] = "large"
        _, episodes = tiers(*flags, status=2)
    assert (len(episodes), "small, is large" in capsys.readouterr().err) == (1, True)


def test_a_search_leaves_an_unfinished_evaluation_alone(tiers, tmp_path):
    flags = (AGENT, "--shifts=clean", "--tasks=20")
    tiers(*flags)
    (tmp_path / "eval/results.json").unlink()
    assert search.main([*flags, f"--out={tmp_path}/eval"]) == 2
    assert len(tiers(*flags)[1]) == 20


@pytest.mark.parametrize("name", ["report.html", "junit.xml", "summary.md", "compare.csv"])
def test_pages_never_replace_a_users_file(tiers, tmp_path, name):
    tiers(AGENT, *FEW)
    command, times = (compare, 2) if name == "compare.csv" else (report, 1)
    flags = [*[f"{tmp_path}/eval"] * times, f"--out={tmp_path}/pages"]
    assert (command.main(flags), command.main(flags)) == (0, 0)
    write(tmp_path, {f"pages/{name}": "mine", f"eval/{name}": "mine"})
    assert command.main(flags) == 2
    (tmp_path / "eval/results.json").unlink()
    tiers(AGENT, *FEW)
    assert {(tmp_path / each / name).read_text() for each in ("pages", "eval")} == {"mine"}


@pytest.mark.parametrize(
    "setting", ["endpoint.budget=0", "precision=float32", "program.idle_timeout=1", "logs.tools=x"]
)
def test_a_setting_that_a_function_would_ignore_is_refused(tiers, capsys, setting):
    tiers(AGENT, f"--set={setting}", status=2)
    assert f"{setting.partition('=')[0]} would be ignored" in capsys.readouterr().err


def test_a_function_gets_each_message_copied_once_and_may_change_its_copies():
    seen = []

    def act(messages, tools):
        seen.append((json.dumps(messages), messages[1]))
        messages[0]["content"] += " Be brief."
        messages.append({})
        return "Yes."

    agent = FunctionAgent(act)
    messages = [{"role": "system", "content": "Help."}]
    for turn in range(3):
        messages.append({"role": "user", "content": str(turn)})
        agent.submit(0, messages, [])
        assert seen[-1][0] == json.dumps(messages)
    assert seen[0][1] is seen[-1][1] is not messages[1]
    assert messages[0]["content"] == "Help."


def test_a_function_that_trims_old_messages_still_gets_them_whole():
    def act(messages):
        is_whole = all(message["content"] for message in messages)
        for message in messages[1:-250]:
            message["content"] = ""
        return str(is_whole)

    agent = FunctionAgent(act)
    messages = []
    for _ in range(400):
        messages.append({"role": "user", "content": "More."})
        agent.submit(0, messages)
    assert {reply.text for reply in agent.poll()} == {"True"}
