"""The search for an agent's worst case, within a budget of episodes."""
