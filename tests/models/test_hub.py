"""Models by id, against a Hub of our own on loopback."""

import http.server
import threading

import pytest

REFUSALS = {
    "gated": (403, "GatedRepo"),
    "missing": (401, "RepoNotFound"),  # the Hub does not tell a stranger which are private
    "broken": (500, None),
}


class Hub(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        status, code = next(answer for name, answer in REFUSALS.items() if name in self.path)
        self.send_response(status)
        if code:
            self.send_header("X-Error-Code", code)
        self.send_header("Content-Length", "0")
        self.end_headers()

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
