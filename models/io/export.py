"""A run as a Hugging Face folder: the whole model, or its adapter for PEFT."""

import json
from pathlib import Path

import jax

from models.io import templates
from models.io.adapter_config import write_adapter_config
from models.io.loading import load, load_chat, load_unmerged
from models.io.source import NANO, Source
from models.io.weights import save_adapters, save_weights
from models.layers import Compute
from models.lora import adapted
from models.parallel.mesh import make_mesh
from openagent_jax.folders import write_json
from openagent_jax.settings import TrainSettings


def _on_host() -> Compute:
    return Compute(make_mesh(devices=jax.devices("cpu")[:1]))


def export_model(source: Source, dtype: str, out: Path) -> None:
    """Writes the model, adapters merged in. `config.json` comes last, so a cut-off one has none."""
    chat = load_chat(source)
    save_weights(load(source, _on_host(), dtype), out)
    source.copy_description(out)
    if chat.has_changed_template:
        templates.store(chat.tokenizer.chat_template, out)
    config = json.loads((out / "config.json").read_bytes())
    write_json(out / "config.json", config | {"dtype": dtype, "torch_dtype": dtype})
    # The starting model's sampling settings are left out, since no evaluation of ours used them.
    stops = {"eos_token_id": sorted(chat.end_ids), "pad_token_id": chat.tokenizer.pad_token_id}
    write_json(out / "generation_config.json", stops)


def export_adapter(source: Source, settings: TrainSettings, dtype: str, out: Path) -> None:
    decoder = load_unmerged(source, _on_host(), settings.precision)
    save_adapters(decoder, out, dtype)
    base: object = {"nano": NANO}.get(settings.model, settings.model)
    if source.run and settings.method == "grpo" and settings.grpo.warm_start:
        base = source.run.warm_start()
    paths = [path for path, linear in adapted(decoder) if linear.lora_scale]
    names = decoder.config.family.weight_names
    modules = {names.get(path[-1], path[-1]) for path in paths}
    chat = load_chat(source)
    if settings.chat_template or chat.has_changed_template:
        # The base's own would not give the prompts that it was trained on.
        source.copy_description(out)
        templates.store(chat.tokenizer.chat_template, out)
        (out / "config.json").unlink()  # by which transformers would take it for a whole model
    write_adapter_config(out, str(base), settings.lora, modules, {path[1] for path in paths})
