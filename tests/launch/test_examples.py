"""The launch scripts, with stand-ins for srun, gcloud and the installed command."""

import json
import os
import subprocess
import sys
import urllib.parse
from pathlib import Path

import pytest

from benchmarks.mock_endpoint import serving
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


def test_the_live_check_against_an_imitation_of_amap(tiers, tmp_path, monkeypatch):
    asked = []

    def amap(request):
        path, _, query = request["path"].partition("?")
        asked.append((path, dict(urllib.parse.parse_qsl(query))))
        return 200, {"status": "1", "info": "OK", "route": {"paths": [{"distance": "12345"}]}}

    (tmp_path / "agent.py").write_text("def act(messages, tools):\n    return '12,300 m'\n")
    flags = [
        "--world=examples/amap/world.yaml",
        f"--agent={tmp_path}/agent.py:act",
        "--shifts=clean",
    ]
    with serving(amap) as url:
        monkeypatch.setenv("AMAP_URL", url.removesuffix("/v1"))
        monkeypatch.setenv("AMAP_KEY", "k")
        assert tiers(*flags)[0]["clean"]["accuracy"] == 1
    trip = {"origin": "116.397499,39.908722", "destination": "116.481028,39.989643", "key": "k"}
    assert asked.count(("/v3/direction/driving", trip)) == 4  # the replay's call, and three checks
