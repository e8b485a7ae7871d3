"""What the other packages share: the agent protocol, settings, flags, errors and folders."""
