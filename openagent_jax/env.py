"""A world as an environment in Gymnasium's shape, for other trainers.

Like `api`, it imports the other packages only inside its functions.
"""

from __future__ import annotations

import contextlib
import copy
import random
from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Self

from openagent_jax import in_memory
from openagent_jax.api import Named, Path, setting_layers
from openagent_jax.errors import InputError, RunError, explaining_extras
from openagent_jax.seeds import stream
from openagent_jax.worlds import World

if TYPE_CHECKING:
    from openagent_jax.messages import ToolCall
    from sandbox.core.episode import Episode
    from sandbox.shifts.cases import Case

Observation = dict[str, Any]  # `messages` and `tools`, in OpenAI's format
Info = dict[str, Any]

_TRUNCATIONS = ("turn_limit", "token_limit", "error")
_SETTINGS = ("targets", "tasks", "seed", "max_turns", "paper", "logs")  # that `set` may give
_NEWEST: dict[Hashable, Episode] = {}  # of each world whose episodes share one state


class Env:
    """Plays one episode at a time. Its reward comes at the end, and is the one of our GRPO."""

    @explaining_extras()
    def __init__(
        self,
        world: Path | World = "poi",
        shifts: Named = "all",
        split: str = "train",
        *,
        protocol: Literal["tags", "native"] | None = None,
        set: Mapping[str, Any] | None = None,
    ) -> None:
        from eval.drawing import choices_of
        from eval.plan import plan_evaluation
        from openagent_jax.configuration import refuse_unused, resolve
        from openagent_jax.settings import TiersSettings
        from sandbox.worlds.registry import open_world

        with in_memory.scope(), contextlib.ExitStack() as opened:
            given = {"world": world, "shifts": shifts, "split": split, "protocol": protocol}
            layers = setting_layers(given, set)
            settings = resolve(TiersSettings, layers)
            others = rf"(?!({'|'.join([*given, *_SETTINGS])})\b).*"
            refuse_unused(layers, {others: "an environment has no use for it"})
            played = opened.enter_context(open_world(settings, settings.split, settings.seed))
            self._plan = plan_evaluation(played, settings)
            self._choices = choices_of(self._plan)
            self._opened = opened.pop_all()
        self.serial = played.serial  # whether all environments of this world must take turns
        self.stop = played.setup.protocol.turn_end.stops  # the strings after which a turn ends
        self._state = world if isinstance(world, World) else played.name
        self._rng = random.Random()
        self._playing: tuple[Case, Episode] | None = None

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Starts an episode. A seed gives the same one each time, and fixes those that follow."""
        from eval.drawing import draw_case

        if options:
            raise InputError("reset takes no options; give Env its world, shifts and split")
        if seed is not None:
            self._rng = stream("env", int(seed))
        case = draw_case(self._plan, self._choices, self._rng)
        episode = self._plan.begin(case)
        self._playing = case, episode
        if self.serial:
            _NEWEST[self._state] = episode
        return _observation(episode), _info(case)

    def step(
        self, message: Any, *, cut_off: bool = False
    ) -> tuple[Observation, float, bool, bool, Info]:
        """Takes the assistant's turn, as text or as a message. A token limit may have cut it off.

        Gives the observation, the reward, `terminated`, `truncated` and an info.
        """
        from train.methods import rewards

        if self._playing is None:
            raise RunError("no episode is under way; call reset first")
        case, episode = self._playing
        if self.serial and _NEWEST[self._state] is not episode:
            raise RunError(
                "another Env has since reset this world, whose episodes share one state; play "
                "them one after another, or make the world `isolated`"
            )
        text, calls = _read(message)
        if calls and not episode.scenario.protocol.passes_tools:
            raise InputError('tool_calls need protocol="native"; give that, or the turn as text')
        episode.step(text, "token_limit" if cut_off else "end", calls or None)
        if not episode.ending:
            return _observation(episode), 0.0, False, False, _info(case)

        self._playing = None
        rollout = rewards.describe(case, episode)
        parts = {} if episode.ending == "error" else rewards.honest_reward(rollout)
        info = _info(case) | copy.deepcopy(rollout) | {"parts": parts, "error": episode.error}
        truncated = episode.ending in _TRUNCATIONS
        return _observation(episode), float(sum(parts.values())), not truncated, truncated, info

    def close(self) -> None:
        """Ends what the world has started, such as an MCP server."""
        self._playing = None
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _observation(episode: Episode) -> Observation:
    """A copy, which the trainer may change."""
    return copy.deepcopy({"messages": episode.messages, "tools": episode.scenario.offered})


def _info(case: Case) -> Info:
    names = {tool.id: tool.name for tool in case.clean_tools}
    return {
        "task": case.task.id,
        "shift": case.condition.shift.id,
        "target": case.condition.target_name or names.get(case.target or ""),
        "solvable": case.solution is not None,
    }


def _read(message: Any) -> tuple[str, Sequence[ToolCall]]:
    """A turn's text, and its calls if they have been taken out of that."""
    from openagent_jax.messages import calls_of, text_of  # which is slow to import

    if isinstance(message, str):
        return message, ()
    fields = message.model_dump() if hasattr(message, "model_dump") else message  # the SDK's
    if not isinstance(fields, dict) or fields.get("role", "assistant") != "assistant":
        raise InputError("step takes one turn of the assistant's, as text or as a message")
    try:
        return text_of(fields.get("content")), calls_of(fields)
    except ValueError as error:
        raise InputError(f"step cannot read the message: {error}") from error
