"""The rows that `openagent data` writes list their tools once, and are read back."""

import json
from pathlib import Path

import pytest

from openagent_jax.settings import LogSettings
from sandbox import augment, data
from sandbox.formats.log_files import Log

DESK = f"--world={Path(__file__).parents[2]}/examples/helpdesk/world.yaml"


@pytest.mark.parametrize("protocol", ["tags", "native"])
def test_a_row_lists_its_tools_once_also_after_augment(protocol, tmp_path):
    clean, changed = tmp_path / "clean.jsonl", tmp_path / "changed.jsonl"
    assert data.main([DESK, f"--protocol={protocol}", "--alpha=0", f"--out={clean}"]) == 0
    assert augment.main([str(clean), "--alpha=0.5", "--operators=sbp", f"--out={changed}"]) == 0
    assert {line.count("Close a ticket.") for line in clean.read_text().splitlines()} == {1}
    read = list(Log(clean, LogSettings(reads="get_*")))
    assert {(len(each.tools), *each.reads) for each in read} == {(5, "get_ticket")}
    rows = list(map(json.loads, changed.read_text().splitlines()))
    assert {"tools" in row for row in rows} == {protocol == "native"}
    assert {row["perturbation"] for row in rows} == {None, "sbp"}
