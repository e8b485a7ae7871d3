# Training settings that suit this model, and take about an hour on a CPU.
# A preset, a file or a flag overrides them.
steps: 100
batch_size: 8
group_size: 8
max_length: 5376
lora:
  rank: 16
  layers: 20
optimizer:
  learning_rate: 0.0004
  warmup: 0.06
  decay: 0.5
checkpoint:
  every: 20
eval:
  shifts: transient_error,tool_redirection,error_return,fatal_error
  tasks: 24
  affected_only: true
