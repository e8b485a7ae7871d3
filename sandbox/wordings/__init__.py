"""All of the sandbox's language. `training` and `held_out` share no name or sentence."""
