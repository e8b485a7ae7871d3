world: poi
protocol: auto
chat_template: ''
logs:
  tools: ''
  reads: []
  handover: []
  ignore_arguments: []
  skip_bad_rows: false
  join_requests: true
format: 1
model: tiny
method: sft
data: ''
evaluate_on: auto
mix: []
seed: 0
paper: false
steps: 6
batch_size: 4
group_size: 2
max_length: 4096
precision: float32
micro_batch_size: auto
remat: auto
attention: auto
mesh:
  fsdp: auto
  tensor: auto
lora:
  rank: 0
  alpha: 32
optimizer:
  name: adamw
  learning_rate: 0.01
  warmup: 0.03
  decay: 0.8
  weight_decay: 0.0
  clip: 1.0
paft:
  version: 2
  alpha: 0.05
  operators:
  - efp
  - sbp
  - tgp
  shares:
    efp: 4.0
    sbp: 1.0
    srp: 0.15
    twins: 0.15
    reply_formats: 0.15
    changed_schemas: 0.15
    split_tools: 0.15
    distractors: 0.15
    tgp: 1.0
    own: 1.0
  anomalies:
    redirection: 32.0
    unavailable: 30.0
    empty: 2.0
    changed_value: 24.0
    passing: 12.0
  misleading: 0.1
  faults: 3
  decoys: 3
  srp_on_top: 0.15
  explain: true
  deciding_weight: 10.0
  vocabulary: natural
grpo:
  rollouts: 8
  temperature: 1.0
  clip: 0.2
  min_std: 0.0
  kl: 0.0
  updates: 1
  reward: ''
  warm_start: 0
  max_turns: 15
  sample_every: 10
  sampler:
    groups: auto
    group_size: 8
    max_turn_tokens: 512
    max_episode_tokens: 2048
checkpoint:
  every: 200
eval:
  split: test
  shifts:
  - all
  targets:
  - all
  tasks: all
  affected_only: false
  unaffected: auto
  seed: 0
  max_turns: 15
  precision: auto
  attention: auto
  mesh:
    fsdp: auto
    tensor: auto
  sampler:
    groups: auto
    group_size: 16
    max_turn_tokens: 512
    max_episode_tokens: 2048
  judge:
    concurrency: 8
    retries: 5
    timeout: 120.0
    token_budget: 0
    budget: 0.0
    input_price: 0.0
    output_price: 0.0
    max_tokens: 1024
    max_tokens_name: max_tokens
    temperature: 0.0
    stop: true
    body: {}
    headers: {}
    model: ''
    endpoint: ''
    key_variable: OPENAI_API_KEY
monitor:
  every: 0
  split: dev
  shifts:
  - tool_redirection
  - error_return
  - fatal_error
  tasks: 32
  chat: auto
wandb:
  project: ''
