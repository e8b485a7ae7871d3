"""Models by id, against a Hub of our own on loopback."""

import http.server
import json
import threading

import pytest

REFUSALS = {
    "gated": (403, "GatedRepo"),
    "missing": (401, "RepoNotFound"),  # the Hub does not tell a stranger which are private
    "broken": (500, None),
}
COMMIT = "a" * 40
WANTED = ["config.json", "model-1.safetensors", "model-2.safetensors", "tokenizer.json"]
FILES = [*WANTED, "model.onnx", "model_old/model.safetensors"]


class Hub(http.server.BaseHTTPRequestHandler):
    """Its one model has a list of files but, as on some mirrors, no tree."""

    def do_GET(self):
        name = self.path.removeprefix(f"/someone/mirrored/resolve/{COMMIT}/")
        if self.path == "/api/models/someone/mirrored":
            files = [{"rfilename": name} for name in FILES]
            info = {"id": "someone/mirrored", "sha": COMMIT, "siblings": files}
            self.reply(200, {}, json.dumps(info))
        elif name in FILES:
            self.reply(200, {"X-Repo-Commit": COMMIT, "ETag": name.encode().hex()}, name)
        else:
            status, code = next((a for n, a in REFUSALS.items() if n in self.path), (404, None))
            self.reply(status, {"X-Error-Code": code} if code else {})

    def reply(self, status, headers, body=""):
        self.send_response(status)
        for header in {**headers, "Content-Length": len(body)}.items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body.encode())

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def endpoint():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("name", "status", "cure"),
    [("gated", 2, "accept its terms"), ("missing", 2, "spelling"), ("broken", 1, "try again")],
)
def test_a_refusal_gets_its_cure_and_leaves_nothing(python, endpoint, tmp_path, name, status, cure):
    home = {"HF_ENDPOINT": endpoint, "HF_HOME": str(tmp_path / "hub"), "HF_TOKEN": ""}
    done = python("-m", "launch.train", f"--model=someone/{name}", f"--out={tmp_path}/run", **home)
    assert done.returncode == status, done.stderr
    assert cure in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "run").exists()


def test_a_model_comes_whole_from_a_mirror_and_then_opens_offline(python, endpoint, tmp_path):
    home = {"HF_ENDPOINT": endpoint, "HF_HOME": str(tmp_path), "HF_TOKEN": ""}
    program = (
        "from models.io.hub import fetch_weights\n"
        "print(*sorted(f.read_text() for f in fetch_weights('someone/mirrored').iterdir()))"
    )
    for offline in "01":
        done = python("-c", program, HF_HUB_OFFLINE=offline, **home)
        assert done.stdout.split() == WANTED, done.stderr
