#!/usr/bin/env bash
# From logs to a hardened model that is ready to serve. Further flags go to the training.
#   examples/harden.sh LOGS.jsonl HuggingFaceTB/SmolLM2-135M-Instruct runs/hardened --steps=100
set -euo pipefail
logs=$1 model=$2 run=$3
shift 3
# add_tools is for a template that drops tools, as SmolLM2's does. Leave it out for Qwen.
openagent train --config=paft --data="$logs" --model="$model" --out="$run" \
  --set=chat_template=add_tools --set='logs.reads=get_*,list_*,find_*,search_*' "$@"
openagent export "$run"
