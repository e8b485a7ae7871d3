# Contrast sets, and demonstrations that look before they decide. See docs/results.md.
#   openagent train --config=examples/contrasts.yaml --model=ibm-granite/granite-4.0-350m
world: domains
steps: 268
batch_size: 14
group_size: 14
optimizer:
  learning_rate: 0.0003
  warmup: 0.02
  decay: 0.5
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
  candidates: 12
  drills: 0.45
  deciding_weight: 4
eval:
  sampler:
    max_turn_tokens: 1024
