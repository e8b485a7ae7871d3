"""Users' endpoints and logs: what concurrency gains, and what a large log costs."""

import json
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.mock_endpoint import completion, serving
from benchmarks.work import Result, Work, timed
from eval.plan import plan_evaluation
from eval.request import evaluate_into
from eval.runners.agents import endpoint_runner
from openagent_jax.folders import Folder
from openagent_jax.settings import EndpointSettings, TiersSettings
from sandbox import augment
from sandbox.core.world import Setup
from sandbox.formats.chat_rows import write_conversation
from sandbox.protocols import TAGS
from sandbox.worlds.poi.demonstrations import clean_demonstrations
from sandbox.worlds.poi.demonstrator import demonstrator
from sandbox.worlds.poi.world import PoiWorld

_REPLY_SECONDS = 0.1
_TASKS_A_SLOT = 27


def endpoint(work: Work) -> Result:
    """`size` episodes at once. The server shares this process, and so its interpreter's lock."""
    replies = []

    def respond(request: dict[str, Any]) -> tuple[int, Any]:
        due = time.perf_counter() + _REPLY_SECONDS
        text = demonstrator(request["messages"])
        time.sleep(max(0, due - time.perf_counter()))
        replies.append(text)
        return completion(text)

    limits = EndpointSettings(concurrency=work.size)
    settings = TiersSettings(shifts=("clean",), tasks=_TASKS_A_SLOT * work.size, endpoint=limits)
    with serving(respond) as url, tempfile.TemporaryDirectory() as out:
        runner = endpoint_runner(url, "mock", limits, Path(out))
        plan = plan_evaluation(PoiWorld(Setup(TAGS)), settings)
        seconds, _ = timed(lambda: evaluate_into(Folder.at(out), plan, runner), 1)
    return Result(seconds, details={"replies_per_second": len(replies) / seconds[0]})


def augmenting(work: Work) -> Result:
    """A log of `size` megabytes, in OpenAI's format."""
    rows = (json.dumps(write_conversation(row)) + "\n" for row in clean_demonstrations("dev", 0))
    block = "".join(rows)
    with tempfile.TemporaryDirectory() as folder:
        with (log := Path(folder, "log.jsonl")).open("w") as file:
            file.writelines(block for _ in range(-(-work.size * 10**6 // len(block))))
        seconds, (status,) = timed(lambda: augment.main([str(log), f"--out={folder}/out"]), 1)
    if status:
        raise SystemExit(status)
    return Result(seconds)
