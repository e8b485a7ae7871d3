"""A mistake in a command gets one line with the cure, and nothing is started."""

import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eval import tiers
from launch import export, presets, train
from models.io.source import Source, locate
from openagent_jax.configuration import flatten, read_layer, refuse_unused, resolve
from openagent_jax.errors import InputError
from openagent_jax.settings import PaftSettings, TrainSettings
from sandbox import data


def training_settings(config, **flags):
    chosen = [(config, presets.config_layer(config)), ("flags", flags)]
    return presets.training_settings(chosen, locate("nano"))


@pytest.mark.parametrize(
    ("command", "flags", "expected"),
    [
        (train, "--confg=paft", "did you mean '--config'"),
        (train, "--no-eval", "did you mean '--noeval'"),
        (train, "--config=patf", "did you mean 'paft'"),
        (train, "--config=mine/setings.yaml", "did you mean 'mine/settings.yaml'"),
        (train, "--config=mine", "is a folder"),
        (train, "--model=nanno", "did you mean 'nano'"),
        (train, "--model=mine", "no config.json"),
        (train, "--set=paft.alfa=0.2", "did you mean 'paft.alpha'"),
        (train, "--set=learning_rate=0.2", "did you mean 'optimizer.learning_rate'"),
        (train, "--set=paft.alpha=2", "less than or equal to 1"),
        (train, "--set=paft.operators=efp,sbb", "did you mean 'sbp'"),
        (train, "--set=optimizer.learning_rate=nan", "finite"),
        (train, "--set=batch_size=6 --set=group_size=4", "does not divide"),
        (train, "--set=eval.shifts=fatal", "did you mean 'fatal_error'"),
        (train, "--set=grpo.kl=0.1", "grpo.kl would be ignored, as the method is sft"),
        (train, "--config=grpo --set=group_size=2", "grpo.rollouts"),
        (train, "--config=sft --set=paft.faults=2", "paft.alpha is 0"),
        (train, "--set=paft.operators=sbp --set=paft.shares.efp=2", "efp is not in"),
        (train, "--set=lora.alpha=8", "lora.rank is 0"),
        (train, "--set=monitor.tasks=4", "monitor.every is 0"),
        (train, "--set=logs.reads=get_*", "no log is read"),
        (train, "--set=steps", "KEY=VALUE"),
        (train, "--steps=0", "greater than 0"),
        (train, "--seed=x", "--seed=x"),
        (train, "--out=mine", "holds other files"),
        (train, "--out=", "--out is empty"),
        (train, "paft", "--name=value"),
        (train, "--out=s3://bucket/run", "only gs:// and mounted storage"),
        (train, "--set=mesh.fsdp=4", "choose from 1"),
        (train, "--dry_run --machine=8xh100 --set=mesh.tensor=8 --model=nano", "2 key-value heads"),
        (train, "--dry_run --machine=8xh10", "did you mean '8xh100'"),
        (train, "--machine=h100", "only for --dry_run"),
        (train, "--coordinator=localhost:1", "also needs --process_count and --process_id"),
        (train, "--coordinator=here --process_count=2 --process_id=0", "HOST:PORT"),
        (train, "--coordinator=localhost:1 --process_count=2 --process_id=2", "less than"),
        (export, "", "name the run"),
        (export, "nano", "is not a run"),
        (export, "nano --dtype=bf16", "did you mean 'bfloat16'"),
        (tiers, "--shifts=clean,tool_redirect", "did you mean 'tool_redirection'"),
        (tiers, "--targets=search_map", "did you mean 'search_map_coordinates'"),
        (tiers, "--shifts=calculation_shift --targets=T1", "get_child_cost_by_name"),
        (tiers, "--split=tset", "did you mean 'test'"),
        (tiers, "--tasks=881", "has 880 tasks"),
        (tiers, "--tasks=al", "or 'all'"),
        (tiers, "--agent=mine/agnet.py:act", "did you mean 'mine/agent.py'"),
        (tiers, "--agent=mine/agent.py:akt", "did you mean 'act'"),
        (tiers, "--agent=mine/agent.py", "file.py:function"),
        (tiers, "--agent=mine/broken.py:act", "broken.py, line 1"),
        (tiers, "--agent=mine/agent.py:act --model=nano", "not both"),
        (tiers, "--model=\x1b[2J", "\\x1b[2J"),
        (data, "--split=trian", "did you mean 'train'"),
        (data, "--alpha=30", "less than or equal to 1"),
        (data, "--out=mine/agent.py", "exists"),
    ],
)
def test_one_line_and_status_2(tmp_path, monkeypatch, capsys, command, flags, expected):
    monkeypatch.chdir(tmp_path)
    (mine := tmp_path / "mine").mkdir()
    (mine / "settings.yaml").write_text("steps: 1")
    (mine / "agent.py").write_text("def act(messages): ...")
    (mine / "broken.py").write_text("import no_such_module")
    assert command.main(flags.split()) == 2
    printed = capsys.readouterr()
    (line,) = printed.err.splitlines()
    assert expected in line
    assert (printed.out, list(tmp_path.iterdir())) == ("", [mine])


def test_the_presets_differ_only_in_their_data():
    sft, paft = (flatten(training_settings(p).model_dump()) for p in ("sft", "paft"))
    assert {key for key in sft if sft[key] != paft[key]} == {"paft.alpha"}


def test_real_models_get_our_recipe_and_the_paper_and_nano_get_the_papers():
    def recipe(config, **flags):
        chosen = [(config, presets.config_layer(config)), ("flags", flags)]
        return presets.training_settings(chosen, None).paft

    paper, ours = recipe("paft", paper=True), recipe("paft")
    assert paper == recipe("paft-paper")
    assert (paper.alpha, paper.operators, paper.faults) == (0.3, ("efp", "sbp", "srp"), 1)
    assert (paper.decoys, paper.deciding_weight, paper.vocabulary) == (0, 1, "natural")
    assert (ours.operators[0], ours.candidates, ours.drills) == ("contrasts", 10, 0.5)
    nano = training_settings("paft").paft
    own = {"vocabulary": "garbled", "anomalies": nano.anomalies, "misleading": 0.1}
    assert nano == paper.model_copy(update=own)
    assert (recipe("paft", method="grpo").alpha, recipe("grpo", paper=True).alpha) == (0.3, 0)


@pytest.mark.parametrize(
    ("config", "paft", "group_size", "thinks"),
    [
        ("paft", {}, 16, True),
        ("sft", {}, 16, False),
        ("paft-paper", {}, 4, False),
        ("paft", {"operators": "efp,sbp"}, 4, False),
        ("paft", {"operators": "contrasts"}, 16, True),
        ("paft", {"explain": False}, 16, False),
    ],
)
def test_our_recipe_gives_way_to_what_a_user_sets(config, paft, group_size, thinks):
    chosen = [(config, presets.config_layer(config)), ("--set", {"paft": paft})]
    found = presets.training_settings(chosen, None)
    assert (found.group_size, found.paft.thinks) == (group_size, thinks)
    refuse_unused(chosen[1:], presets.unused_settings(found))


def test_granite_gets_our_suggestions_also_when_its_run_resumes(tmp_path):
    def settings(config, folder):
        source = Source("ibm-granite/granite-4.0-350m", folder)
        return presets.training_settings([(config, presets.config_layer(config))], source)

    fresh = settings("paft", None)
    assert (fresh.steps, fresh.lora.rank, fresh.lora.layers) == (340, 16, 20)
    assert (fresh.group_size, fresh.paft.candidates) == (10, 10)
    assert settings("paft", tmp_path) == fresh
    paper = settings("paft-paper", None).paft
    assert paper == PaftSettings(**presets.PAPER_RECIPE)
    by_flag = [("paft", {}), ("flags", {"paper": True})]
    assert presets.training_settings(by_flag, Source(fresh.model, None)).paft == paper


def test_an_adapters_suggested_rate_is_not_used_on_all_weights():
    def rate(source, **chosen):
        return presets.training_settings([("flags", chosen)], source).optimizer.learning_rate

    granite = Source("ibm-granite/granite-4.0-350m", None)
    assert rate(granite, lora={"rank": 0}) == rate(None) < rate(granite) / 5
    assert rate(granite, lora={"rank": 0}, optimizer={"learning_rate": 0.1}) == 0.1


def test_flags_win_over_the_paper_which_wins_over_the_models_suggestions():
    def group_size(**flags):
        return training_settings("paft", **flags).group_size

    assert (group_size(), group_size(paper=True), group_size(paper=True, group_size=2)) == (4, 1, 2)


TEXT = "# 设置\nsteps: 5\noptimizer:\n  learning_rate: 3e-5\npaft.operators: [efp, srp]\n"


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        codecs.BOM_UTF8 + TEXT.replace("\n", "\r\n\r\n").encode(),
        TEXT.encode("utf-16"),
        TEXT.replace("[efp", "!!python/tuple [efp").encode(),  # as `yaml.dump` writes a tuple
        TEXT.replace("5\n", "5  \n").replace("[efp, srp]", "efp,srp").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    (path := tmp_path / "settings.yaml").write_bytes(content)
    found = training_settings(str(path))
    assert (found.steps, found.optimizer.learning_rate) == (5, 3e-5)
    assert found.paft.operators == ("efp", "srp")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"steps: 1\nsteps: 2", "line 2: 'steps' is given twice"),
        (b"paft:\n\talpha: 1", "line 2.*plain spaces"),
        ("model:\xa0nano\nsteps: 1".encode(), "xa0.*plain spaces"),
        (b"model:", "model cannot be ''"),
        (b"steps=1", "key: value"),
        (b"steps: 1\n---\nsteps: 2", "single document"),
        (b"steps: true", "valid integer"),
        (b"format: 4", "format"),
        (b"a: &a [1]\nb: *a", "aliases"),
        (b"a: " + b"[" * 10_000, "levels"),
        (b"#" * 200_000, "too large"),
        (b"# caf\xe9\n", "UTF-8"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_gets_its_cause(tmp_path, content, cause):
    (path := tmp_path / "settings.yaml").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        training_settings(str(path))


WORDS = ["steps", "paft", "alpha", "eval", "tasks", ": ", "\n", "  ", "- ", "[", "]", "{", "1", "?"]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=2)))
def test_any_file_gives_settings_or_a_clear_error(tmp_path_factory, words):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_text("".join(words))
    try:
        assert resolve(TrainSettings, [(str(path), read_layer(path))]).steps > 0
    except InputError as error:
        assert str(error).startswith(str(path))


@pytest.mark.parametrize(
    ("given", "sizes"),
    [
        ({"batch_size": "2"}, (2, 2)),
        ({"batch_size": "6"}, (6, 3)),
        ({"group_size": "6"}, (12, 6)),
        ({"method": "grpo", "batch_size": "12"}, (12, 6)),
        ({"method": "grpo", "batch_size": "11"}, (11, 11)),
    ],
)
def test_a_default_size_follows_the_one_that_the_user_has_set(given, sizes):
    found = presets.training_settings([("--set", given)], locate("nano"))
    group = found.grpo.rollouts if found.method == "grpo" else found.group_size
    assert (found.batch_size, group) == sizes
