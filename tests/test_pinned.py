"""A seed always gives the same prompts, demonstrations, episodes and first losses.

Stored results and resumed runs depend on that. These tests go through the commands alone, so that
they hold while the code behind them changes.
"""

import hashlib
import json
from pathlib import Path

import pytest

from eval import tiers
from launch import train
from sandbox import augment, data

TESTS = Path(__file__).parent
AGENTS = TESTS / "eval/scripted_agents.py"
HELPDESK = TESTS.parent / "examples/helpdesk"
OWN_WORLD = f"--world={HELPDESK}/world.yaml"
OWN_AGENT = f"--agent={HELPDESK}/agent.py:act"
EVERY_OPERATOR = [
    "--alpha=0.9",
    "--operators=efp,sbp,srp,twins,reply_formats,changed_schemas,split_tools,distractors,tgp",
    "--set=paft.faults=3",
    "--set=paft.explain=true",
]


def digest(*texts):
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:12]


def evaluated(folder, *flags):
    """A hash of every episode, every score, and every change that the receipt lists."""
    assert tiers.main([*flags, "--set=unaffected=play", f"--out={folder}"]) == 0
    conditions = json.loads((folder / "receipt.json").read_text())["conditions"]
    for condition in conditions:
        for later_key in ("copied", "not_reached", "exit_status"):
            del condition[later_key]
    rounded = json.loads(json.dumps(conditions), parse_float=lambda text: round(float(text), 6))
    return digest((folder / "episodes.jsonl").read_text(), json.dumps(rounded, sort_keys=True))


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--split=dev", *EVERY_OPERATOR], "afd446c52be6"),
        (["--split=dev", "--protocol=native", *EVERY_OPERATOR], "51b46b8c3743"),
        (["--split=dev", "--set=paft.vocabulary=garbled", "--set=paft.decoys=0"], "c48a6a24d0fe"),
        (["--split=unseen", "--alpha=0"], "fc85db251a55"),
        ([OWN_WORLD, *EVERY_OPERATOR], "afaca6f24aa6"),
        ([OWN_WORLD, "--protocol=tags", *EVERY_OPERATOR], "2842d0aa371f"),
    ],
)
def test_demonstrations(tmp_path, flags, expected):
    assert data.main([*flags, f"--out={tmp_path}/rows"]) == 0
    assert digest((tmp_path / "rows").read_text()) == expected


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([f"--agent={AGENTS}:demonstrator", "--tasks=8"], "2a195e8b4b1d"),
        ([f"--agent={AGENTS}:replays_blindly", "--tasks=8", "--split=dev"], "3f3082d1995f"),
        (
            [f"--agent={AGENTS}:refuses_at_errors", "--tasks=4", "--split=unseen", "--paper"],
            "4efdc910b0bc",
        ),
        ([OWN_AGENT, "--tasks=2", "--protocol=native"], "b6aaa8ba38d3"),
        ([OWN_WORLD, OWN_AGENT, "--tasks=6"], "fe1182bb4e01"),
        (
            [OWN_WORLD, f"--agent={AGENTS}:never_calls", "--tasks=2", "--protocol=tags"],
            "88d9e5e3c0f9",
        ),
    ],
)
def test_episodes(tmp_path, flags, expected):
    assert evaluated(tmp_path / "eval", *flags) == expected


def test_a_log_augmented_and_played(tmp_path):
    log, augmented = tmp_path / "log.jsonl", tmp_path / "augmented.jsonl"
    assert data.main([OWN_WORLD, "--alpha=0", f"--out={log}"]) == 0
    assert augment.main([str(log), "--reads=get_*", *EVERY_OPERATOR, f"--out={augmented}"]) == 0
    played = evaluated(tmp_path / "eval", f"--world={log}", OWN_AGENT, "--split=all", "--tasks=8")
    assert digest(augmented.read_text(), played) == "6beb290669b7"


@pytest.mark.slow
def test_first_losses(tmp_path):
    flags = ["--config=paft", "--model=nano", "--steps=2", "--noeval", "--set=paft.alpha=1"]
    assert train.main([*flags, f"--out={tmp_path}"]) == 0
    steps = list(map(json.loads, (tmp_path / "metrics.jsonl").read_text().splitlines()))
    assert [step["tokens"] for step in steps] == [742, 509]
    assert [step["loss"] for step in steps] == pytest.approx([0.5001, 5.3049], rel=1e-3)
