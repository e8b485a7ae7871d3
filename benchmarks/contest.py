"""Runs contenders in turn, each in a process of its own, and checks that they did the same work."""

import collections
import dataclasses
import hashlib
import itertools
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.work import Episode, Result, Work
from benchmarks.workloads import sample
from openagent_jax.console import log
from openagent_jax.errors import RunError

ROOT = Path(__file__).parents[1]
PRECISIONS = ("float32", "bfloat16")
_LOSS_GAP = 1e-3  # rounding can flip a near tie, and the rest of that episode
_SAME_TOKENS = 0.85
# For 16 bits, in which an episode soon meets a near tie, and goes its own way from there.
_NARROW_LOSS_GAP = 0.02
_NARROW_TOKENS = 8  # the first of an episode, which are compared
_NEAR_TIE = 0.25  # in logits: two steps of bfloat16, between 16 and 32
_OTHER_GRADIENT = 0.2  # by which its norm may differ, once an episode does
_COLD = 1.02  # a first step that takes so many times as long as the last needs its warm-up
# What our commands set for themselves: every contender keeps freed memory, and gets huge pages.
_MALLOC = {
    "MALLOC_TRIM_THRESHOLD_": str(2**30),
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_ARENA_MAX": "1",
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}


class Contender(NamedTuple):
    name: str
    function: str  # under `benchmarks`
    sample: int | None = None  # the episodes that it gets, if it is too slow for all
    precision: str = "float32"

    @property
    def label(self) -> str:
        return self.name if self.precision == "float32" else f"{self.name}, {self.precision}"


TUNIX = Contender("Tunix", "peers.tunix_sft:run", sample=1)
TRAINERS: tuple[Contender, ...] = (
    Contender("ours", "ours:train"),
    Contender("TRL", "peers.trl_sft:run"),
    TUNIX,
)
DECODERS = (
    Contender("ours", "ours:roll_out"),
    Contender("llama.cpp", "peers.llama_batches:run"),
    Contender("llama.cpp", "peers.llama_batches:run", precision="float16"),  # its usual setting
    Contender("transformers", "peers.generate:run", sample=4),
)
GRPO = (Contender("ours", "ours:grpo_step"), Contender("TRL", "peers.trl_grpo:run"))


def has_bfloat16_units() -> bool:
    described = Path("/proc/cpuinfo")
    flags = described.read_text().split() if described.exists() else []
    return bool({"avx512_bf16", "amx_bf16", "bf16"}.intersection(flags))


def with_bfloat16(contenders: tuple[Contender, ...]) -> tuple[Contender, ...]:
    """Adds each in that precision, but for Tunix, which is far behind in any."""
    plain = [each for each in contenders if each.precision == "float32" and each != TUNIX]
    return (*contenders, *(each._replace(precision="bfloat16") for each in plain))


def only(precision: str, contenders: tuple[Contender, ...]) -> tuple[Contender, ...]:
    """Those with as many bits. The first stays, since the others' work is compared with its own."""
    first, *others = contenders
    is_wide = precision == "float32"
    return (first, *(each for each in others if (each.precision == "float32") == is_wide))


@dataclasses.dataclass(frozen=True)
class Arena:
    """Keeps each result in `out`, so that a benchmark that was stopped goes on."""

    out: Path
    peers: Path  # their environment

    def install_peers(self) -> None:
        needs = ROOT / "benchmarks/peers/requirements.txt"
        if not self.peers.exists():
            log(f"Installing the peers in {self.peers}; compiling llama.cpp takes some minutes")
            self._call([sys.executable, "-m", "venv", self.peers], "install")
        self._call([self.peers / "bin/python", "-m", "pip", "install", "-r", needs], "install")

    def run(self, function: str, work: Work) -> Result:
        given = json.dumps(dataclasses.asdict(work))
        name = f"{function.replace(':', '.')}-{hashlib.sha256(given.encode()).hexdigest()[:8]}"
        asked, found = (self.out / f"{name}.{kind}.json" for kind in ("work", "result"))
        if not found.exists():
            log(f"Running {function}")
            asked.write_text(given)
            python = self.peers / "bin/python" if function.startswith("peers.") else sys.executable
            self._call(
                [python, "-m", "benchmarks.work", f"benchmarks.{function}", asked, found], name
            )
        return Result(**json.loads(found.read_text()))

    def _call(self, command: list[Any], name: str) -> None:
        path = self.out / f"{name}.log"
        environment = {**os.environ, **_MALLOC, "JAX_ENABLE_COMPILATION_CACHE": "false"}
        with path.open("w") as lines:
            done = subprocess.run(command, cwd=ROOT, env=environment, stdout=lines, stderr=lines)
        if done.returncode:
            raise RunError(f"{name} failed with status {done.returncode}; see {path}")


def _near_ties(arena: Arena, work: Work, both: list[tuple[list[int], list[int]]]) -> int:
    """How many episodes soon part from ours where, in float32, both tokens are about as likely.

    A group's episodes share their first turn, so one such tie turns them all.
    """
    forks = dict[str, tuple[Episode, Episode]]()
    counts = collections.Counter[str]()
    for episode, (ours, theirs) in zip(work.episodes, both, strict=True):
        pairs = zip(ours[:_NARROW_TOKENS], theirs[:_NARROW_TOKENS], strict=True)
        if end := next((at for at, (a, b) in enumerate(pairs, 1) if a != b), None):
            fork = (episode.ending_in(ours[:end]), episode.ending_in(theirs[:end]))
            forks[repr(fork)] = fork
            counts[repr(fork)] += 1
    asked = Work(work.folder, list(itertools.chain(*forks.values())), 1)
    losses = arena.run("ours:episode_losses", asked).episode_losses
    gaps = (abs(a - b) for a, b in zip(losses[::2], losses[1::2], strict=True))
    return sum(count for count, gap in zip(counts.values(), gaps, strict=True) if gap < _NEAR_TIE)


def _agreement(
    arena: Arena, work: Work, chosen: list[int], by_precision: dict[str, Result], theirs: Result
) -> Any:
    """Whether a peer did our work, and the evidence. `work` has the chosen episodes."""
    ours = by_precision["float32"]
    is_narrow = work.precision != "float32"
    if theirs.tokens:
        both = [(ours.tokens[at], ids) for at, ids in zip(chosen, theirs.tokens, strict=True)]
        same = sum(a == b for a, b in both)
        start_alike = sum(a[:_NARROW_TOKENS] == b[:_NARROW_TOKENS] for a, b in both)
        needed = int(_SAME_TOKENS * len(chosen))
        if is_narrow and start_alike < needed:
            start_alike += _near_ties(arena, work, both)
        enough = (start_alike if is_narrow else same) >= needed
        if not theirs.gradient_norms:
            return enough, f"same in {same} of {len(chosen)}"
        gap = abs(ours.gradient_norms[0] / theirs.gradient_norms[0] - 1)
        close = gap < (_LOSS_GAP if same == len(chosen) and not is_narrow else _OTHER_GRADIENT)
        return enough and close, f"{same} same; gradient {gap:.0e}"
    if alike := by_precision.get(work.precision):
        pairs = zip(alike.losses[: work.repeats], theirs.losses, strict=True)
    else:  # rounding hides the first small updates from 16 bits, so later losses differ
        pairs = zip(ours.losses[:1], theirs.losses[:1], strict=True)
    if theirs.episode_losses:
        expected = arena.run("ours:episode_losses", work).episode_losses
        pairs = zip(expected, theirs.episode_losses, strict=True)
    gap = max(abs(a - b) for a, b in pairs)
    return gap < (_NARROW_LOSS_GAP if is_narrow else _LOSS_GAP), f"losses within {gap:.0e}"


def hold(
    arena: Arena, contenders: tuple[Contender, ...], work: Work, rounds: int
) -> dict[str, dict[str, Any]]:
    """Each contender's figures. The first is ours in float32, with which all are compared.

    A machine's speed drifts. So after a round for all, the fastest of each side take turns.
    """
    figures = dict[str, dict[str, Any]]()
    works = dict[Contender, Work]()
    rates = dict[Contender, list[float]]()
    ours = dict[str, Result]()
    for contender in contenders:
        chosen = sample(work.episodes, contender.sample or len(work.episodes))
        episodes = [work.episodes[at] for at in chosen]
        own = Work(work.folder, episodes, work.repeats, precision=contender.precision)
        result = arena.run(contender.function, own)
        same, evidence = _agreement(arena, own, chosen, ours, result) if ours else (True, "")
        is_ours = contender.name == contenders[0].name
        if is_ours:
            ours[contender.precision] = result
        works[contender] = own if _needs_warming(result) else dataclasses.replace(own, repeats=1)
        rates[contender] = [_rate(own, result)]
        figures[contender.label] = {
            "is_ours": is_ours,
            "episodes": len(chosen),
            "compile_seconds": result.compile_seconds,
            "peak_bytes": result.peak_bytes,
            "same_work": same,
            "evidence": evidence,
        }

    own_side = [each for each in contenders if figures[each.label]["is_ours"]]
    peers = [each for each in contenders if each not in own_side]
    fastest = [max(side, key=rates.__getitem__) for side in (own_side, peers)]
    for number, contender in itertools.product(range(1, rounds), fastest):
        own = dataclasses.replace(works[contender], round=number)
        result = arena.run(contender.function, own)
        rates[contender].append(_rate(own, result))
        row = figures[contender.label]
        row["peak_bytes"] = max(row["peak_bytes"], result.peak_bytes)
    for contender, found in rates.items():
        figures[contender.label]["episodes_per_second"] = statistics.median(found)
        figures[contender.label]["spread"] = [min(found), max(found)]
    return figures


def _needs_warming(result: Result) -> bool:
    """One that compiles also traces in its first step, even where noise hides that."""
    return result.compile_seconds > 0 or result.seconds[0] > _COLD * result.seconds[-1]


def _rate(work: Work, result: Result) -> float:
    """Episodes a second in the last repeat. Those before it warm the process up."""
    return len(work.episodes) / result.seconds[-1]


def ratio(figures: dict[str, dict[str, Any]]) -> float | None:
    """Of our best setting to the fastest peer's. There is none if any did other work."""
    rows = figures.values()
    if not all(row["same_work"] for row in rows):
        return None
    ours = max(row["episodes_per_second"] for row in rows if row["is_ours"])
    return ours / max(row["episodes_per_second"] for row in rows if not row["is_ours"])
