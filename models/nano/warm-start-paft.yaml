# Before GRPO with PAFT. This model has to learn from scratch what an error is.
grpo:
  warm_start: 2000
steps: 50
optimizer:
  learning_rate: 0.0005
