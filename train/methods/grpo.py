"""GRPO's steps: each host plays its share of the groups, and all learn from all of them."""

import json
from collections.abc import Iterator, Sequence
from statistics import fmean

from models.sampling import serving
from openagent_jax.errors import RunError
from openagent_jax.folders import write_whole
from openagent_jax.runs import Run
from openagent_jax.settings import GrpoSettings, TrainSettings
from train import loop
from train.data.packing import Batch
from train.job import TrainingJob
from train.methods import policy
from train.methods.rollouts import Player, Rollout
from train.planning.layout import Layout
from train.planning.plan import sampling_settings
from train.update import Learner, Objective

_ENDINGS = (
    *("answered", "refused", "reported", "unfounded", "no_action"),
    *("turn_limit", "token_limit", "context_full"),
)
_Groups = Sequence[Sequence[Rollout]]


def objective(settings: TrainSettings) -> Objective:
    return policy.objective(settings.grpo)


def empty_batch(layout: Layout) -> Batch:
    return policy.pack_rollouts([()] * layout.rows, layout.tokens)


def train(job: TrainingJob) -> None:
    """Trains up to the last step, from the run's newest checkpoint if it has one."""
    plan = job.plan
    hosts = job.hosts
    done = job.steps_done()
    chat = job.chat()
    settings = plan.settings
    grpo = plan.settings.grpo
    player = Player(settings, job.world, chat, job.mixed)
    learner = loop.make_learner(job, policy.objective(grpo, len(chat.tokenizer)), done)
    compute = serving.rollout_compute(plan.config, sampling_settings(settings, plan.layout))
    frozen = serving.for_rollouts(learner.state.frozen, compute)
    count = settings.batch_size // grpo.rollouts

    def play(numbers: range) -> _Groups:
        decoder = learner.for_rollouts(compute, frozen)
        shares = hosts.gather(player.play(decoder, numbers[hosts.index :: hosts.count]))
        groups = [shares[at % hosts.count][at // hosts.count] for at in range(count)]
        if not any(groups):
            raise RunError("every rollout of a step was lost to the tools; see the warnings above")
        return list(filter(None, groups))

    def steps() -> Iterator[loop.Metrics]:
        for step in range(done + 1, settings.steps + 1):
            groups = play(range((step - 1) * count, step * count))
            if hosts.leads and (step == 1 or step % grpo.sample_every == 0):
                _write_sample(groups, step, job.run)
            rollouts = [rollout for group in groups for rollout in group]
            tokens = [
                policy.Sampled(**{name: tuple(values) for name, values in r["tokens"].items()})
                for r in rollouts
            ]
            rewards = ([rollout["reward"] for rollout in group] for group in groups)
            gains = [gain for own in rewards for gain in policy.advantages(own, grpo.min_std)]
            yield learn(learner, tokens, gains, grpo, plan.layout) | _summary(groups)

    loop.take_steps(job, learner, steps(), done)


def learn(
    learner: Learner,
    rollouts: Sequence[policy.Sampled],
    gains: Sequence[float],
    settings: GrpoSettings,
    layout: Layout,
) -> loop.Metrics:
    """Takes a step's updates. The figures are the first one's, but for the clipped share."""
    kept = policy.weigh(rollouts, gains, keep_all=settings.kl > 0)
    skipped = sum(len(r.written) for r in rollouts) - sum(len(r.written) * r.weight for r in kept)
    # For a tiny model, compiling another length costs more than padding does.
    batches = policy.make_batches(kept, layout, 2048 if learner.config.tiny else 512)
    updates = [learner.step(batches, float(skipped)) for _ in range(settings.updates)]
    kl = updates[0]["kl"] if settings.kl else None
    computed = settings.updates * sum(batch.computed_tokens for batch in batches)
    clipped = updates[-1]["clipped_share"]
    return {**updates[0], "kl": kl, "clipped_share": clipped, "computed_tokens": computed}


def _is_equal(group: Sequence[Rollout]) -> bool:
    return len({rollout["reward"] for rollout in group}) == 1


def _summary(groups: _Groups) -> loop.Metrics:
    """The step's figures, of what the agent did itself. Guided refusals are only counted."""
    own = [rollout for group in groups for rollout in group if not rollout["guided"]]
    parts = dict.fromkeys(name for rollout in own for name in rollout["parts"])
    log_probs = [value for rollout in own for value in rollout["tokens"]["log_probs"]]
    return {
        "reward": fmean(rollout["reward"] for rollout in own),
        **{f"reward_{name}": fmean(r["parts"].get(name, 0) for r in own) for name in parts},
        "entropy": -fmean(log_probs) if log_probs else None,
        "episodes": sum(map(len, groups)),
        "episode_tokens": fmean(len(rollout["tokens"]["ids"]) for rollout in own),
        "episode_calls": fmean(rollout["calls"] for rollout in own),
        **{f"ending_{name}": fmean(r["ending"] == name for r in own) for name in _ENDINGS},
        "equal_reward_groups": fmean(map(_is_equal, groups)),
        "guided_groups": fmean(any(rollout["guided"] for rollout in group) for group in groups),
    }


def _write_sample(groups: _Groups, step: int, run: Run) -> None:
    """Writes the first two groups that teach something."""
    run.rollouts.mkdir(exist_ok=True)
    rollouts = [rollout for group in sorted(groups, key=_is_equal)[:2] for rollout in group]
    rows = ({key: value for key, value in r.items() if key != "tokens"} for r in rollouts)
    write_whole(run.rollouts / f"{step}.jsonl", (json.dumps(row) + "\n" for row in rows))
