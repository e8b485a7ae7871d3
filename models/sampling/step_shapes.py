"""How many tokens a decoding step takes. Each shape is compiled apart, so there are few."""

from typing import NamedTuple

from models.config import DecoderConfig
from models.layers import Compute
from models.sampling.stepping import Slots

# The most tokens of one slot in a step: enough to read observations quickly, or just for drafts.
_WIDE = 32
_NARROW = 4
_TOKENS_A_TURN = 3  # in a step, for each slot that decodes: its next token, and two drafts
_TOKENS_A_READER = 8  # in a step, for each slot, while many observations are unread
# Below so many tokens a product waits for its weights; above, each token costs its share.
_FREE_ON_A_CPU = 32
_FREE_ON_AN_ACCELERATOR = 256


class StepShape(NamedTuple):
    tokens: int  # on a shard
    width: int  # the most tokens of one slot
    until_unread: int = -1  # the shape is chosen anew once only so many are unread; -1 for never


def step_shape(slots_A: Slots, occupied: int, config: DecoderConfig, compute: Compute) -> StepShape:
    """The shape for slots that are given by shard, of which `occupied` hold a sequence."""
    size = slots_A.budget_S.shape[1]
    going_AS = slots_A.budget_S > 0
    going = int(going_AS.sum(1).max())
    if compute.one_cpu:
        return _on_a_cpu(size, occupied, going, config)
    tokens = min(_TOKENS_A_TURN * size, _FREE_ON_AN_ACCELERATOR)
    if 2 * going > _FREE_ON_AN_ACCELERATOR:  # drafts now cost time, so there is one for a slot
        tokens = 2 * size
    if compute.decodes_fused:
        return StepShape(tokens, _WIDE)
    # Every slot pays for the width here, so wide steps are only for long observations.
    unread = ((slots_A.known_S - slots_A.cached_S - 1) * going_AS).sum()
    half_full = _WIDE * int(going_AS.sum()) // 2
    if unread > half_full:
        return StepShape(_TOKENS_A_READER * size, _WIDE, until_unread=half_full // 2)
    return StepShape(tokens, _NARROW)


def _on_a_cpu(size: int, occupied: int, going: int, config: DecoderConfig) -> StepShape:
    if config.tiny:  # its tokens cost little, and each shape has to be compiled
        is_nearly_done = 4 * occupied <= size and size >= _WIDE
        return StepShape(size if is_nearly_done else 4 * size, _WIDE)
    power_of_two = 1 << (_TOKENS_A_TURN * going - 1).bit_length()
    return StepShape(max(_FREE_ON_A_CPU, power_of_two), _WIDE)
