"""The `openagent` command, whose verbs are the modules that `python -m` runs."""

import importlib
import sys
from importlib import metadata

from openagent_jax.commands import as_own_process
from openagent_jax.console import log
from openagent_jax.errors import unknown

VERBS = {
    "init": ("launch.init", "write a small world and agent to edit"),
    "test": ("eval.test", "run your agent program, unmodified, under the shifts"),
    "harden": ("eval.harden", "find remedies that need no change of model, and confirm them"),
    "record": ("eval.record", "write your agent program's conversations as a log"),
    "train": ("launch.train", "train an agent, then evaluate it"),
    "tiers": ("eval.tiers", "run an agent under the shifts"),
    "search": ("eval.search", "find where an agent is weakest, within a budget"),
    "report": ("eval.report", "print a stored evaluation's verdict, and write its pages anew"),
    "compare": ("eval.compare", "say which agent is better, and where"),
    "export": ("launch.export", "write a run as a Hugging Face folder"),
    "study": ("launch.study", "run the paper's whole table"),
    "data": ("sandbox.data", "write demonstrations as JSON Lines"),
    "augment": ("sandbox.augment", "apply PAFT to your own conversations"),
    "serve": ("eval.serve", "offer a shifted world as an MCP server"),
    "nano": ("launch.nano", "rebuild the embedded model"),
}


def main() -> int:
    verb, *argv = sys.argv[1:] or ["--help"]
    if verb in ("-h", "--help"):
        print("usage: openagent VERB [--help] [--flag=value ...], or openagent --version\n")
        print("\n".join(f"  {name:<9}{job}" for name, (_, job) in VERBS.items()))
        return 0
    if verb == "--version":
        print(f"openagent {metadata.version('openagent-jax')}")
        return 0
    if verb not in VERBS:
        log(f"error: {unknown('command', verb, VERBS)}")
        return 2
    module, _ = VERBS[verb]
    return as_own_process(lambda: importlib.import_module(module).main(argv))
