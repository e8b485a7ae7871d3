"""transformers with random weights in bfloat16, on a GPU if any. Gives episodes a second."""

import statistics
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoConfig, AutoModelForCausalLM

from benchmarks.peers.generate import play
from benchmarks.work import LEARNING_RATE, Episode, timed

_DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_MICRO_BATCH = 4  # without gradient checkpointing, the 7B has no room for twice that


def _model(config: dict[str, Any], dtype: Any) -> Any:
    with torch.device(_DEVICE):
        return AutoModelForCausalLM.from_config(AutoConfig.for_model(**config), dtype=dtype)


def training(config: dict[str, Any], episodes: list[Episode], rank: int) -> float:
    """As we do, it keeps trained weights in float32, and computes logits only after the prompt."""
    model = _model(config, torch.bfloat16 if rank else torch.float32)
    if rank:
        model = get_peft_model(model, LoraConfig(r=rank, target_modules="all-linear"))
    trained = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(trained, LEARNING_RATE, fused=True)
    tokens = torch.tensor([e.prompt + e.ids for e in episodes], device=_DEVICE)
    labels = torch.tensor([e.labels()[len(e.prompt) :] for e in episodes], device=_DEVICE)

    def step() -> float:
        for some, own in zip(tokens.split(_MICRO_BATCH), labels.split(_MICRO_BATCH), strict=True):
            with torch.autocast(_DEVICE, torch.bfloat16):
                loss = model(some, labels=own, logits_to_keep=own.shape[1], use_cache=False).loss
            loss.backward()
        norm = torch.nn.utils.clip_grad_norm_(trained, 1)
        optimizer.step()
        optimizer.zero_grad()
        return norm.item()  # waits for the GPU

    return len(episodes) / statistics.median(timed(step, 6)[0][1:])


def rollouts(config: dict[str, Any], episodes: list[Episode]) -> float:
    model = _model(config, torch.bfloat16).eval()
    return len(episodes) / min(timed(lambda: play(model, episodes), 2)[0])
