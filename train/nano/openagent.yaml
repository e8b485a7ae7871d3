# Training settings that suit this model. A preset, a file or a flag overrides them.
steps: 1000
batch_size: 8
group_size: 4
optimizer:
  name: muon
  learning_rate: 0.002
checkpoint:
  every: 250
eval:
  tasks: 24
  sampler:
    max_turn_tokens: 128
    max_episode_tokens: 640
