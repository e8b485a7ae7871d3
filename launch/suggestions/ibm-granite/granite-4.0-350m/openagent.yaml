# Training settings that suit this model, and take 90 minutes on one core.
# A preset, a file or a flag overrides them.
steps: 340
batch_size: 10
group_size: 10
max_length: 5376
lora:
  rank: 16
  layers: 20
optimizer:
  learning_rate: 0.00025
  warmup: 0.02
  decay: 0.5
checkpoint:
  every: 20
eval:
  shifts: transient_error,tool_redirection,error_return,fatal_error
  tasks: 24
  affected_only: true
