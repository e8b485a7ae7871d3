"""Data pipelines, the update step, the loss and checkpoints."""
