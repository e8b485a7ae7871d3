"""Trains a model in one of our worlds with TRL's GRPO. Needs `pip install trl`, and no JAX.

    python examples/train_with_trl.py --model=Qwen/Qwen2.5-0.5B-Instruct --out=runs/trl

TRL's `environment_factory` takes its tools from the methods of a class, whereas a shift gives each
episode its own. So the episodes are played in its `rollout_func`.
"""

import argparse
import functools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer
from trl.models import unwrap_model_for_generation

import openagent_jax as oa
from models.io import templates
from models.io.chat import Chat


@dataclass
class Rollout:
    """An episode as the very tokens that the model read and wrote."""

    env: oa.Env
    prompt: list[int]
    heard: int  # how many messages the tokens hold
    ids: list[int] = field(default_factory=list)
    mask: list[int] = field(default_factory=list)  # 1 where the model wrote the token
    ended: bool = False
    reward: float | None = None  # TRL leaves None out, so that a lost episode is nobody's fault


def begin(env: oa.Env, seed: int, chat: Chat) -> Rollout:
    observation, _ = env.reset(seed=seed)
    opening = chat.history(observation["messages"], observation["tools"])
    return Rollout(env, [*opening.prompt, *opening.ids], len(observation["messages"]))


def take_turn(rollout: Rollout, turn: list[int], chat: Chat) -> None:
    said = list(chat.without_end(tuple(turn)))
    message: Any = chat.text(said)
    if chat.syntax.read:  # the environment itself reads only `<tool_call>` tags
        words, calls = chat.syntax.read(message)
        message = {"content": words, "tool_calls": [call._asdict() for call in calls]}
    observation, reward, terminated, truncated, info = rollout.env.step(
        message, cut_off=said == turn
    )
    rollout.ended = terminated or truncated
    if rollout.ended:
        rollout.ids += turn
        rollout.mask += [1] * len(turn)
        rollout.reward = None if info["error"] else reward
        return
    # These start with the template's end of turn, which stands for the one that was sampled.
    replies = chat.between_turns(observation["messages"][rollout.heard + 1 :])
    rollout.ids += said + replies
    rollout.mask += [1] * len(turn) + [0] * (len(said + replies) - len(turn))
    rollout.heard = len(observation["messages"])


def generate(trainer: GRPOTrainer, histories: list[list[int]], chat: Chat) -> list[list[int]]:
    """The next turn of each, with its end token unless it reached the limit."""
    batch = trainer.processing_class.pad({"input_ids": histories}, padding_side="left")
    inputs = batch.convert_to_tensors("pt").to(trainer.accelerator.device)
    unwrapped = unwrap_model_for_generation(
        trainer.model_wrapped, trainer.accelerator, generation_kwargs=trainer.generation_kwargs
    )
    with unwrapped as model, torch.no_grad():
        rows = model.generate(**inputs, generation_config=trainer.generation_config)
    turns = []
    for row in rows[:, inputs["input_ids"].shape[1] :].tolist():
        ends = (at + 1 for at, token in enumerate(row) if token in chat.end_ids)
        turns.append(row[: next(ends, len(row))])
    return turns


def roll_out(
    envs: list[oa.Env], chat: Chat, seeds: list[str], trainer: GRPOTrainer
) -> dict[str, Any]:
    """Plays an episode for each seed. TRL repeats a seed for all the rollouts of its group."""
    rollouts: list[Rollout] = []
    for start in range(0, len(seeds), len(envs)):
        batch = [
            begin(env, int(seed), chat) for env, seed in zip(envs, seeds[start:], strict=False)
        ]
        while going := [rollout for rollout in batch if not rollout.ended]:
            turns = generate(trainer, [rollout.prompt + rollout.ids for rollout in going], chat)
            for rollout, turn in zip(going, turns, strict=True):
                take_turn(rollout, turn, chat)
        rollouts += batch
    return {
        "prompt_ids": [rollout.prompt for rollout in rollouts],
        "completion_ids": [rollout.ids for rollout in rollouts],
        "env_mask": [rollout.mask for rollout in rollouts],
        "logprobs": None,
        "rewards": [rollout.reward for rollout in rollouts],
    }


def env_reward(rewards: list[float | None], **_: Any) -> list[float | None]:
    return rewards


def main(arguments: list[str] | None = None) -> GRPOTrainer:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", required=True)
    parser.add_argument("--out", required=True)
    parser.add_argument("--world", default="domains")
    parser.add_argument("--shifts", default="all")
    parser.add_argument("--chat_template", default="", help="a file, or add_tools")
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--groups", type=int, default=4, help="in a step")
    parser.add_argument("--rollouts", type=int, default=8, help="in a group")
    parser.add_argument("--max_turn_tokens", type=int, default=256)
    flags = parser.parse_args(arguments)

    chat = Chat(Path(flags.model), flags.chat_template)
    templates.require_tools(chat.tokenizer)
    make_env = functools.partial(oa.Env, flags.world, flags.shifts, protocol="native")
    envs = [make_env()]
    if not envs[0].serial:
        envs += [make_env() for _ in range(flags.rollouts - 1)]
    config = GRPOConfig(
        output_dir=flags.out,
        max_steps=flags.steps,
        num_generations=flags.rollouts,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=flags.groups * flags.rollouts,
        max_completion_length=flags.max_turn_tokens,
        generation_kwargs={"eos_token_id": sorted(chat.end_ids)},
        use_cpu=not torch.cuda.is_available(),
        bf16=torch.cuda.is_available(),
        logging_steps=1,
    )
    seeds = [{"prompt": str(seed)} for seed in range(flags.steps * flags.groups)]
    trainer = GRPOTrainer(
        flags.model,
        reward_funcs=env_reward,
        args=config,
        train_dataset=Dataset.from_list(seeds),
        processing_class=chat.tokenizer,
        rollout_func=functools.partial(roll_out, envs, chat),
    )
    trainer.train()
    trainer.save_model()
    for env in envs:
        env.close()
    return trainer


if __name__ == "__main__":
    main()
