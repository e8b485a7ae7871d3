"""transformers' `generate` as TRL uses it: a batch of whole histories for each turn."""

from typing import Any

import torch
from transformers import AutoModelForCausalLM, GenerationConfig

from benchmarks.work import Episode, Result, Work, timed


def play(model: Any, episodes: list[Episode]) -> list[list[int]]:
    model.generation_config = GenerationConfig(do_sample=False, pad_token_id=0)  # never stops
    turns = [list(episode.turns()) for episode in episodes]
    histories = [list(episode.prompt) for episode in episodes]
    written: list[list[int]] = [[] for _ in episodes]
    for number in range(max(map(len, turns))):
        going = {at: own[number] for at, own in enumerate(turns) if number < len(own)}
        for at, (read, _) in going.items():
            histories[at] += read
        width = max(len(histories[at]) for at in going)
        padded = [[-1] * (width - len(histories[at])) + histories[at] for at in going]
        tokens = torch.tensor(padded, device=model.device)
        most = max(count for _, count in going.values())
        out = model.generate(tokens.clip(0), attention_mask=tokens >= 0, max_new_tokens=most)
        for (at, (_, count)), row in zip(going.items(), out[:, width:].tolist(), strict=True):
            histories[at] += row[:count]
            written[at] += row[:count]
    return written


def run(work: Work) -> Result:
    model = AutoModelForCausalLM.from_pretrained(work.folder, dtype=work.precision)
    seconds, written = timed(lambda: play(model, work.episodes), work.repeats)
    return Result(seconds, tokens=written[0])
