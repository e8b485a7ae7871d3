import json

from launch import nano
from models.loading import load
from models.source import NANO, locate


def test_the_embedded_folder_is_small_and_has_a_card():
    assert sum(file.stat().st_size for file in NANO.iterdir()) < 8_000_000
    assert json.loads((NANO / "config.json").read_text())["model_type"] == "qwen2"
    assert (NANO / "README.md").exists()


def test_the_rebuild_gives_the_embedded_tokenizer_sizes_and_settings(tmp_path, mesh):
    assert nano.main(["--steps=1", f"--out={tmp_path}"]) == 0
    (decoder, chat), (ours, our_chat) = (load(locate(m), mesh) for m in (str(tmp_path), "nano"))
    assert decoder.config == ours.config
    assert chat.token_texts() == our_chat.token_texts()
    assert (tmp_path / "openagent.yaml").read_text() == (NANO / "openagent.yaml").read_text()
    assert nano.main(["--steps=2", f"--out={tmp_path}"]) == 2
