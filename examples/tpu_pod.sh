#!/usr/bin/env bash
# The paper's PAFT run on a TPU pod that already exists. In a clone, on your own machine:
#
#     examples/tpu_pod.sh TPU_NAME ZONE gs://BUCKET/paft [more flags]
#
# It installs the clone's last commit on every host, and runs while you stay connected. The pod's
# service account must be able to write to the bucket. Run it again to go on.
set -euo pipefail

usage="usage: $0 TPU_NAME ZONE gs://BUCKET/FOLDER [flags]"
tpu=${1:?$usage} zone=${2:?$usage} out=${3:?$usage}
shift 3
everywhere=(--zone="$zone" --worker=all)

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
git archive --output="$scratch/openagent.tar.gz" --prefix=openagent/ HEAD
gcloud compute tpus tpu-vm scp "$scratch/openagent.tar.gz" "$tpu:" "${everywhere[@]}"

# The hosts' own Python may be older than 3.11, so uv brings one.
gcloud compute tpus tpu-vm ssh "$tpu" "${everywhere[@]}" --command='
  python3 -m pip install --quiet --upgrade --target=uv uv &&
  uv/bin/uv venv --quiet --clear --python=3.12 openagent-venv &&
  uv/bin/uv pip install --quiet --python=openagent-venv "./openagent.tar.gz[tpu]"'

flags=$(printf ' %q' --config=paft --multihost --out="$out" "$@")
gcloud compute tpus tpu-vm ssh "$tpu" "${everywhere[@]}" \
  --command="openagent-venv/bin/openagent train$flags"
