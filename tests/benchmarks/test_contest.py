"""The benchmark's bookkeeping. The peers themselves run only in `python -m benchmarks`."""

import subprocess
import sys

import pytest

from benchmarks import contest, report
from benchmarks.__main__ import main
from benchmarks.work import Episode, Result, Work

EPISODES = [Episode([9], list(range(n)), [False, *[True] * (n - 1)]) for n in range(2, 10)]


def test_an_episodes_turns_and_labels():
    episode = Episode([7], [1, 2, 3, 4, 5, 6, 8], [False, False, True, True, False, True, False])
    assert list(episode.turns()) == [([1, 2], 2), ([5], 1)]
    assert episode.labels() == [-100, -100, -100, 3, 4, -100, 6, -100]
    assert episode.ending_in([0]) == Episode([7], [1, 2, 0], [False, False, True])
    assert episode.ending_in([0, 9, 7]) == Episode([7], [1, 2, 0, 9, 5, 7], [False] * 5 + [True])


class Scripted:
    def __init__(self, **results):
        self.results = results
        self.runs = []

    def run(self, function, work):
        self.runs.append((function, work.round))
        return self.results[function](work)


def writer(seconds, wrong=0):
    def run(work):
        tokens = [[at + wrong for at in episode.ids] for episode in work.episodes]
        return Result([99, seconds[work.round]], tokens=tokens)

    return run


CONTENDERS = tuple(
    contest.Contender(n, n, sample) for n, sample in zip("abc", (None, None, 2), strict=True)
)


def test_the_ratio_is_to_the_fastest_peer_per_episode():
    arena = Scripted(a=writer([1, 2, 8]), b=writer([8]), c=writer([1, 1, 1]))
    figures = contest.hold(arena, CONTENDERS, Work("", EPISODES, 2), 3)
    assert arena.runs[-4:] == [("a", 1), ("c", 1), ("a", 2), ("c", 2)]
    assert [row["episodes_per_second"] for row in figures.values()] == [4, 1, 2]
    assert (contest.ratio(figures), figures["a"]["spread"]) == (2, [1, 8])
    assert max(map(len, report.contest("rollouts", figures, 2).splitlines())) <= 80


def test_each_side_counts_at_its_best_setting():
    def rounding(seconds):
        def run(work):
            narrow = work.precision == "bfloat16"
            return Result([seconds[narrow]], losses=[2 + 0.005 * narrow])

        return run

    arena = Scripted(a=rounding([2, 1]), b=rounding([8, 3]))
    figures = contest.hold(arena, contest.with_bfloat16(CONTENDERS[:2]), Work("", EPISODES, 1), 1)
    assert list(figures) == ["a", "b", "a, bfloat16", "b, bfloat16"]
    assert contest.ratio(figures) == 3


@pytest.mark.parametrize(("peers_second_loss", "ratio"), [(0.544, 1), (0.37, None)])
def test_losses_after_an_update_are_compared_in_the_same_precision(peers_second_loss, ratio):
    def trainer(narrow):
        losses = {"float32": [0.56, 0.37], "bfloat16": [0.561, narrow]}
        return lambda work: Result([1, 1], losses=losses[work.precision])

    arena = Scripted(a=trainer(0.548), b=trainer(peers_second_loss))
    figures = contest.hold(arena, contest.with_bfloat16(CONTENDERS[:2]), Work("", EPISODES, 2), 1)
    assert contest.ratio(figures) == ratio


@pytest.mark.parametrize(("gap", "ratio"), [(0.1, 1), (0.5, None)])
def test_in_16_bits_a_whole_group_may_part_from_ours_only_at_a_near_tie(gap, ratio):
    def losses(work):
        assert [episode.ids for episode in work.episodes] == [[0, 3, 4], [0, 3, 5]]
        return Result([], episode_losses=[1, 1 + gap])

    arena = Scripted(
        a=lambda _: Result([1], tokens=[[3, 4, 6]] * 8),
        b=lambda _: Result([1], tokens=[[3, 5, 7]] * 8),
        **{"ours:episode_losses": losses},
    )
    contenders = (CONTENDERS[0], CONTENDERS[1]._replace(precision="bfloat16"))
    figures = contest.hold(arena, contenders, Work("", [EPISODES[2]] * 8, 1), 1)
    assert contest.ratio(figures) == ratio


def test_bfloat16_leaves_llama_cpp_its_usual_float16():
    first, *chosen = contest.only("bfloat16", contest.with_bfloat16(contest.DECODERS))
    assert first.label == "ours"
    assert {each.precision for each in chosen} == {"float16", "bfloat16"}


@pytest.mark.parametrize(
    ("first_step", "compiling", "later_repeats"), [(10, 0, 1), (10.5, 0, 2), (9, 5, 2)]
)
def test_a_contender_keeps_its_warm_up_if_that_helps_or_it_compiles(
    first_step, compiling, later_repeats
):
    repeats = []

    def peer(work):
        repeats.append(work.repeats)
        return Result([first_step, 10][-work.repeats :], compiling, losses=[2, 1])

    arena = Scripted(a=lambda work: Result([2, 1], losses=[2, 1]), b=peer)
    figures = contest.hold(arena, CONTENDERS[:2], Work("", EPISODES, 2), 3)
    assert repeats == [2, later_repeats, later_repeats]
    assert contest.ratio(figures) == 10


def test_memory_is_the_most_of_any_round():
    def contender(work):
        return Result([1], losses=[2], peak_bytes=[5, 7, 6][work.round])

    arena = Scripted(a=contender, b=contender)
    figures = contest.hold(arena, CONTENDERS[:2], Work("", EPISODES, 1), 3)
    assert [row["peak_bytes"] for row in figures.values()] == [7, 7]


@pytest.mark.parametrize(
    ("ours", "peer"),
    [
        (writer([1]), writer([1], wrong=1)),
        (lambda _: Result([1], losses=[2, 1]), lambda _: Result([1], losses=[2, 1.01])),
    ],
)
def test_a_peer_that_did_other_work_gives_no_ratio(ours, peer):
    figures = contest.hold(Scripted(a=ours, b=peer), CONTENDERS[:2], Work("", EPISODES, 2), 1)
    assert contest.ratio(figures) is None


@pytest.mark.parametrize(
    ("flag", "meant"), [("--jobs=rollout", "rollouts"), ("--model=granit", "granite")]
)
def test_a_mistyped_name_is_refused_before_any_work(tmp_path, capsys, flag, meant):
    assert main([flag, f"--out={tmp_path}/out"]) == 2
    assert meant in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_contenders_peak_memory_leaves_out_its_parents():
    held = b"x" * 300_000_000
    code = "from benchmarks.work import peak_bytes; b'x' * 50_000_000; print(peak_bytes())"
    peak = int(subprocess.check_output([sys.executable, "-c", code]))
    assert 50_000_000 < peak < len(held)
