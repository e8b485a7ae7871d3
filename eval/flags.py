"""The flags that several commands have, and what they ask for."""

from collections.abc import Mapping, Sequence

from absl.flags import FlagValues

from eval.log.eval_log import EvalLog
from eval.request import Request, settings_for
from eval.scoring.gate import Gate
from openagent_jax.commands import Flag, given
from openagent_jax.configuration import Layer, parse_assignments, refuse_unused
from openagent_jax.settings import TiersSettings
from sandbox.worlds import registry

SHIFTS = Flag(
    "shifts",
    "ids, tiers (tier2), all, pairs (a+b) or file.py:function, with commas; clean always runs",
    "all",
)
READS = Flag("reads", "for a program or a log: the tools that only read, as in 'get_*,weather'")
AGENT_AND_WORLD = (
    Flag("model", "nano, a Hugging Face id or folder, or a run; the newest run if left out"),
    Flag("agent", "path/to/file.py:function, from the messages so far to the next turn"),
    Flag("endpoint", "the base URL of an OpenAI-compatible server; the key is OPENAI_API_KEY"),
    Flag("endpoint_model", "its model; may be left out if it has only one"),
    Flag("world", "poi, domains, a world file (YAML), or a file of recorded conversations", "poi"),
    Flag("protocol", "tags or native; if left out, tags for poi and native for other worlds"),
    Flag("tools", "for recorded conversations: a file of the schemas that they lack"),
    READS,
    SHIFTS,
    Flag("targets", "tool names, poi's labels (T1 to T4, S1 to S3) or all, with commas", "all"),
    Flag("split", "test, dev or train; for poi also unseen, and for other worlds all", "test"),
    Flag("tasks", "the number of tasks in each condition, or all", "all"),
    Flag("seed", "of the tasks and the shifts' wordings", 0),
    Flag("paper", "undo our departures from the paper's set-up", False),
)
PROGRAM = (
    Flag("command", "the program and its arguments, which are given bare after --", [], bare=True),
    Flag("endpoint", "the base URL of the model's server; what the program would use if left out"),
    Flag("yes", "run its real tools without asking; OPENAGENT_YES=1 does the same", False),
)
EXPECT = Flag("expect", "for a program: a tasks file that says what is right, matched by question")
GATE = (
    Flag(
        "require", "exit with 3 unless this holds, as in 'clean.accuracy>=0.9'; may be repeated", []
    ),
    Flag("baseline", "exit with 3 on a significant drop from this evaluation of the same tasks"),
)
OUT_AND_SET = (
    Flag("out", "the folder, which resumes if unfinished; a new one under runs/ if left out"),
    Flag("set", "KEY=VALUE, such as endpoint.token_budget=1000000; may be repeated", []),
)
# A program brings its own tools and tasks, so these settings are not the user's to give.
_FIXED = {"world": registry.PROGRAM, "protocol": "native", "split": "all", "affected_only": True}


def program_settings(
    flags: FlagValues, more: Sequence[str] = (), unused: Mapping[str, str] = {}
) -> TiersSettings:
    """`more` are further flags that are settings, and `unused` is as for `refuse_unused`."""
    named = given(flags, "shifts", "targets", "seed", *more)
    layers = [
        ("flags", {**named, "logs": given(flags, "reads")}),
        ("--set", parse_assignments(flags.set)),
    ]
    refuse_unused(layers, unused)
    return settings_for("program", [*layers, ("", _FIXED)], flags.endpoint)


def request_of(flags: FlagValues, defaults: Layer | None = None) -> Request:
    """What `AGENT_AND_WORLD` and `OUT_AND_SET` ask for. A command may lack some of those."""
    names = ("world", "protocol", "shifts", "targets", "split", "tasks", "seed", "paper")
    return Request(
        layers=[
            ("", defaults or {}),
            ("flags", {**given(flags, *names), "logs": given(flags, "tools", "reads")}),
            ("--set", parse_assignments(flags.set)),
        ],
        model=getattr(flags, "model", None),
        agent=flags.agent,
        endpoint=flags.endpoint,
        endpoint_model=flags.endpoint_model,
        out=flags.out,
    )


def gate_of(flags: FlagValues) -> Gate:
    return Gate(flags.require, EvalLog.load(flags.baseline) if flags.baseline else None)
