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
# Contrast sets, and demonstrations that look before they decide.
paft:
  alpha: 1
  operators: contrasts,efp,sbp,srp,twins,reply_formats,changed_schemas,split_tools,distractors
  shares:
    contrasts: 24
    efp: 0.5
    sbp: 0.1
    srp: 0.3
  anomalies:
    redirection: 30
    unavailable: 20
    empty: 8
    changed_value: 24
    passing: 18
  misleading: 0.25
  faults: 1
  srp_on_top: 0.1
  explain: false
  candidates: 4
  drills: 8
  deciding_weight: 4
