#!/usr/bin/env bash
# The paper's PAFT run on a Slurm cluster. In a clone on shared storage:
#
#     make install EXTRAS=cuda
#     sbatch --partition=PARTITION examples/slurm.sbatch runs/paft [more flags]
#
# Submit it again with the same folder to go on, on any number of nodes.
#
# JAX gives each task the GPU with the task's number on its node. So there are as many tasks as
# GPUs, and each must see them all: do not add --gpus-per-task.
#SBATCH --job-name=openagent
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8
#SBATCH --cpus-per-task=4
#SBATCH --mem=0
#SBATCH --time=04:00:00
# Ten minutes before the limit, the tasks are told to save and stop.
#SBATCH --signal=TERM@600
#SBATCH --requeue
set -euo pipefail

out=${1:?give the run folder, on storage that all nodes share}
shift
srun .venv/bin/openagent train --config=paft --multihost --out="$out" "$@"
