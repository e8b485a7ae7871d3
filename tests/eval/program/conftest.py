import contextlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.mock_endpoint import serving
from eval import test

PROGRAMS = Path(__file__).parents[3] / "examples/programs"
KEY = "sk-very-secret-key"


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path, mock_url):
    """Whatever a test leaves out, no request goes anywhere but to the mock."""
    monkeypatch.setenv("OPENAI_BASE_URL", mock_url)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", mock_url.removesuffix("/v1"))
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", mock_url.removesuffix("/v1"))
    for name in ("AZURE_OPENAI_ENDPOINT", "AZURE_API_BASE", "GOOGLE_GENAI_USE_VERTEXAI"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    monkeypatch.setenv("OPENAGENT_YES", "1")
    monkeypatch.setenv("TOOL_LOG", str(tmp_path / "tools.log"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


@pytest.fixture(scope="session")
def mock_url():
    command = [sys.executable, "-B", PROGRAMS / "mock_server.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()
        server.terminate()


@pytest.fixture
def serve():
    """Gives the flag for a model that a function of the test's plays."""
    with contextlib.ExitStack() as held:
        yield lambda respond: f"--endpoint={held.enter_context(serving(respond))}"


@pytest.fixture
def plain():
    return [sys.executable, str(Path(__file__).with_name("plain_program.py"))]


@pytest.fixture
def run_test(tmp_path, plain):
    """Tests a program, and gives its conditions by shift and target, and its episodes."""

    def run(*flags, bent=(), command=plain, status=0, out="eval", repeats=0):
        folder = tmp_path / out
        flags = [*flags, f"--set=program.repeats={repeats}"]
        assert test.main([*flags, f"--out={folder}", "--", *map(str, command), *bent]) == status
        results, episodes = folder / "results.json", folder / "episodes.jsonl"
        conditions = json.loads(results.read_text())["conditions"] if results.exists() else []
        lines = episodes.read_text().splitlines() if episodes.exists() else []
        named = {" ".join(filter(None, (c["shift"], c["target"]))): c for c in conditions}
        return named, list(map(json.loads, lines))

    return run
