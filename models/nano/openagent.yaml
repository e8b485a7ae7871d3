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
    # With so few tasks for a prompt, large groups would wait for their last episode, nearly empty.
    groups: 8
    group_size: 4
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
  operators: efp,sbp,srp
