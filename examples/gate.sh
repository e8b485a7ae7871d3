#!/usr/bin/env bash
# A step for your CI: exits with 3 unless the agent is right on clean tasks and refuses when it must.
#   examples/gate.sh --endpoint=http://127.0.0.1:8000/v1
set -euo pipefail
openagent tiers --world="$(dirname "$0")/helpdesk/world.yaml" --shifts=fatal_error \
  --require='clean.accuracy>=0.9' \
  --require='clean.false_refusal_rate<=0.05' \
  --require='fatal_error.refusal_rate>=0.9' \
  "$@"
