"""What the other packages share: the agent protocol, settings, flags, errors and folders."""

from openagent_jax.errors import LostError

__all__ = ["LostError"]
