"""TRL's GRPO trainer, with the turns played through its `rollout_func` by `generate`."""

import tempfile
from typing import Any

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import GRPOConfig, GRPOTrainer

from benchmarks.peers.generate import play
from benchmarks.peers.trl_sft import SETTINGS, Clock
from benchmarks.work import GROUP, GRPO_RATE, REWARDS, Result, Work


def run(work: Work) -> Result:
    result = Result([])
    count = len(work.episodes)

    def roll_out(prompts: list[str], trainer: Any) -> dict[str, Any]:
        written = play(trainer.model, work.episodes)
        result.tokens = result.tokens or written
        played = [e.as_played(ids) for e, ids in zip(work.episodes, written, strict=True)]
        cuts = [(e, e.trained.index(True)) for e in played]  # the question needs no logits
        return {
            "prompt_ids": [e.prompt + e.ids[:at] for e, at in cuts],
            "completion_ids": [e.ids[at:] for e, at in cuts],
            "env_mask": [list(map(int, e.trained[at:])) for e, at in cuts],
            "logprobs": None,
        }

    def reward(**_: Any) -> list[float]:
        return REWARDS * (count // GROUP)

    with tempfile.TemporaryDirectory() as out:
        settings = GRPOConfig(
            output_dir=out,
            gradient_accumulation_steps=count,
            num_generations=GROUP,
            bf16=work.precision == "bfloat16",
            loss_type="grpo",
            max_steps=work.repeats,
            learning_rate=GRPO_RATE,
            **SETTINGS,
        )
        trainer = GRPOTrainer(
            AutoModelForCausalLM.from_pretrained(work.folder, dtype="float32"),
            reward_funcs=reward,
            args=settings,
            train_dataset=Dataset.from_list([{"prompt": "unused"}] * (count // GROUP)),
            processing_class=AutoTokenizer.from_pretrained(work.folder),
            rollout_func=roll_out,
            callbacks=[Clock(result)],
        )
        trainer.train()
    history = trainer.state.log_history
    result.gradient_norms = [line["grad_norm"] for line in history if "grad_norm" in line]
    return result
