"""How calls, answers and refusals are written and read."""
