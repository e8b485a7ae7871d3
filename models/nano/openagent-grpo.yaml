# GRPO settings that suit this model. A preset, a file or a flag overrides them.
batch_size: 64
optimizer:
  name: muon
  learning_rate: 0.001
  decay: 0.6
grpo:
  min_std: 0.4
  max_turns: 8
  sampler:
    groups: 4
    max_turn_tokens: 128
    max_episode_tokens: 640
steps: 130
checkpoint:
  every: 50
eval:
  shifts: error_return,tool_redirection,fatal_error
  tasks: 200
  sampler:
    max_turn_tokens: 128
    max_episode_tokens: 640
# It knows no English and cannot choose a tool by its description, so it gets garbled errors, and
# neither decoys nor the operators beyond the paper's.
paft:
  vocabulary: garbled
  decoys: 0
  srp_on_top: 0
  anomalies:
    redirection: 30
    unavailable: 30
    empty: 15
    changed_value: 16
    passing: 9
