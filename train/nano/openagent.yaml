# Training settings that suit this model. A preset, a file or a flag overrides them.
steps: 1200
batch_size: 8
group_size: 4
optimizer:
  name: muon
  learning_rate: 0.003
checkpoint:
  every: 300
eval:
  tasks: 60
  sampler:
    max_turn_tokens: 128
