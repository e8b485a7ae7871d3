world: poi
protocol: auto
chat_template: ''
logs:
  tools: ''
  reads: []
  handover: []
  ignore_arguments: []
  skip_bad_rows: false
format: 1
model: tiny
method: sft
data: ''
seed: 0
paper: false
steps: 5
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
  alpha: 0.3
  operators:
  - efp
  - sbp
  - srp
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
    groups: 8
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
  seed: 0
  max_turns: 15
  precision: auto
  mesh:
    fsdp: auto
    tensor: auto
  sampler:
    groups: 2
    group_size: 16
    max_turn_tokens: 512
    max_episode_tokens: 2048
  judge:
    concurrency: 8
    retries: 5
    timeout: 120.0
    token_budget: 0
    max_tokens: 1024
    max_tokens_name: max_tokens
    temperature: 0.0
    stop: true
    model: ''
    endpoint: ''
    key_variable: OPENAI_API_KEY
