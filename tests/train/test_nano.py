import json

from launch import nano
from models.io.loading import load, load_chat
from models.io.source import NANO, locate


def test_the_embedded_folder_is_small_and_has_a_card():
    assert sum(file.stat().st_size for file in NANO.iterdir()) < 8_000_000
    assert json.loads((NANO / "config.json").read_text())["model_type"] == "qwen2"
    assert (NANO / "README.md").exists()


def test_the_rebuild_gives_the_embedded_tokenizer_sizes_and_settings(tmp_path, compute, nano_chat):
    assert nano.main(["--steps=1", f"--out={tmp_path}"]) == 0
    rebuilt = locate(str(tmp_path))
    assert load(rebuilt, compute).config == locate("nano").config
    assert load_chat(rebuilt).token_texts() == nano_chat.token_texts()
    assert (tmp_path / "openagent.yaml").read_text() == (NANO / "openagent.yaml").read_text()
    assert nano.main(["--steps=2", f"--out={tmp_path}"]) == 2
