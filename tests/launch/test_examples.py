"""The launch scripts, with stand-ins for srun, gcloud and the installed command."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from launch import train

EXAMPLES = Path(__file__).parents[2] / "examples"
AWKWARD = "runs/it's $HOME; `here`"
ECHO = f"#!{sys.executable}\nimport json, sys\nprint(json.dumps(sys.argv[1:]))"
# Runs the training command as a host's shell would, and skips the installation.
GCLOUD = '#!/bin/bash\nlast=${!#}\n[[ $last != *"openagent train"* ]] || exec bash -c "${last#*=}"'


@pytest.fixture
def received(tmp_path):
    """Runs a script, and gives the arguments that reach `openagent`."""
    programs = {
        "bin/srun": '#!/bin/sh\nexec "$@"',
        "bin/gcloud": GCLOUD,
        "bin/git": "#!/bin/sh",
        ".venv/bin/openagent": ECHO,
        "openagent-venv/bin/openagent": ECHO,
    }
    for name, text in programs.items():
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)

    def run(script, *arguments):
        environment = {**os.environ, "PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
        command = ["bash", EXAMPLES / script, *arguments]
        return json.loads(subprocess.check_output(command, cwd=tmp_path, env=environment))

    return run


@pytest.mark.parametrize("script", [["slurm.sbatch"], ["tpu_pod.sh", "pod", "zone"]])
def test_flags_arrive_whole_and_are_the_commands_own(received, script):
    verb, *flags = received(*script, AWKWARD, "--seed=2")
    assert verb == "train"
    assert flags == ["--config=paft", "--multihost", f"--out={AWKWARD}", "--seed=2"]
    assert {flag[2:].partition("=")[0] for flag in flags} <= {flag.name for flag in train.FLAGS}
