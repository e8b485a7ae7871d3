"""Training stores no secret, overwrites no file of the user's, and a dry run changes nothing."""

import json

import pytest
import yaml

from launch import export, study, train
from openagent_jax.configuration import refuse_changes, resolve
from openagent_jax.settings import TrainSettings
from sandbox.core.conversation import Conversation, Exchange, Said
from sandbox.core.world import Setup
from sandbox.protocols import TAGS
from train.data.pipeline import Encoder


def test_stored_settings_hide_secrets_and_still_resume():
    body = {"auth": {"api_key": "abc"}, "client_secret": "$MINE", "max_tokens": 5, "user": "me"}
    url = "https://me:hunter2@example.com/v1?api-version=3&api-key=xyz"
    settings = resolve(TrainSettings, [("", {"eval.judge": {"body": body, "endpoint": url}})])
    stored = yaml.safe_load(yaml.safe_dump(settings.model_dump(mode="json")))
    assert stored["eval"]["judge"]["body"] == {**body, "auth": {"api_key": "[hidden]"}}
    assert stored["eval"]["judge"]["endpoint"] == "https://example.com/v1?api-version=3"
    assert settings.evaluation().judge.body == body
    before = resolve(TrainSettings, [("", stored)])
    refuse_changes("another run", before.model_dump(), settings.model_dump())


def test_no_secret_is_tokenized(nano_chat, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", "s3cr3t-0f-the-shop")
    call = Exchange("look", {"url": "db://me:hunter22@host/x"}, "denied for s3cr3t-0f-the-shop")
    tools = ({"name": "look", "description": "Uses s3cr3t-0f-the-shop.", "parameters": {}},)
    row = Conversation(tools, (Said("user", "Go."), call, Said("assistant", "No.")))
    example = Encoder(TrainSettings(), Setup(TAGS), nano_chat, 4096)._example(row)
    text = nano_chat.tokenizer.decode([*example.prompt, *example.ids])
    assert text.count("[key]") == 3 and "s3cr3t" not in text and "hunter22" not in text


@pytest.mark.parametrize("command", [train, study])
def test_a_dry_run_resets_nothing(command, helpdesk, tmp_path):
    mark = tmp_path / "was reset"
    with (helpdesk / "helpdesk.py").open("a") as file:
        file.write(f"\n\ndef reset(*task):\n    open({str(mark)!r}, 'w').close()\n")
    flags = ["--dry_run", "--model=nano", f"--set=world={helpdesk}/world.yaml"]
    own = (
        ["--rows=sft"]
        if command is study
        else ["--set=monitor.every=5", "--set=monitor.split=test"]
    )
    assert command.main([*flags, *own]) == 0
    assert not mark.exists()


@pytest.mark.parametrize("name", ["mine.yaml", "sft.yaml", "table.json", "study.html"])
def test_a_study_overwrites_no_file_of_the_users(name, tmp_path, capsys):
    (tmp_path / "study.json").write_text(json.dumps({"format": 1, "evaluation": {}}))
    (tmp_path / name).write_text("steps: 2  # my notes")
    row = tmp_path / name if name == "mine.yaml" else "sft"
    assert study.main([f"--rows={row}", "--shifts=clean", f"--out={tmp_path}"]) == 2
    assert f"would overwrite {tmp_path / name}" in capsys.readouterr().err
    assert (tmp_path / name).read_text() == "steps: 2  # my notes"


def test_an_export_overwrites_no_file_of_the_users(finished, tmp_path):
    (tmp_path / "config.json").write_text("mine")
    assert export.main([str(finished), f"--out={tmp_path}"]) == 2
    assert (tmp_path / "config.json").read_text() == "mine"
