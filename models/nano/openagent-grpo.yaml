# GRPO settings that suit this model. A preset, a file or a flag overrides them.
steps: 150
batch_size: 64
optimizer:
  name: muon
  learning_rate: 0.0003
  decay: 0.8
grpo:
  max_turns: 9
  sampler:
    groups: 4
    max_turn_tokens: 128
    max_episode_tokens: 640
checkpoint:
  every: 50
eval:
  tasks: 24
  sampler:
    max_turn_tokens: 128
    max_episode_tokens: 640
