"""TRL's SFT trainer. One episode at a time needs no padding and no mask, and least memory."""

import tempfile
import time
from typing import Any

from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, TrainerCallback
from trl import SFTConfig, SFTTrainer

from benchmarks.work import LEARNING_RATE, Result, Work

SETTINGS = {
    "use_cpu": True,
    "gradient_checkpointing": False,
    "per_device_train_batch_size": 1,
    "optim": "adamw_torch_fused",
    "lr_scheduler_type": "constant",
    "logging_steps": 1,
    "save_strategy": "no",
    "report_to": [],
}


class Clock(TrainerCallback):
    def __init__(self, result: Result) -> None:
        self._seconds = result.seconds

    def on_step_begin(self, *_: Any, **__: Any) -> None:
        self._started = time.perf_counter()

    def on_step_end(self, *_: Any, **__: Any) -> None:
        self._seconds.append(time.perf_counter() - self._started)


def run(work: Work) -> Result:
    result = Result([])
    rows = [{"input_ids": e.prompt + e.ids, "labels": e.labels()} for e in work.episodes]
    with tempfile.TemporaryDirectory() as out:
        settings = SFTConfig(
            output_dir=out,
            bf16=work.precision == "bfloat16",
            max_length=None,
            gradient_accumulation_steps=len(rows),
            max_steps=work.repeats,
            learning_rate=LEARNING_RATE,
            **SETTINGS,
        )
        trainer = SFTTrainer(
            AutoModelForCausalLM.from_pretrained(work.folder, dtype="float32"),
            settings,
            train_dataset=Dataset.from_list(rows),
            processing_class=AutoTokenizer.from_pretrained(work.folder),
            callbacks=[Clock(result)],
        )
        trainer.train()
    result.losses = [line["loss"] for line in trainer.state.log_history if "loss" in line]
    return result
