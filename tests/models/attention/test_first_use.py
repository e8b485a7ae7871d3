"""A fused kernel is taken only if it agrees with plain attention. On a CPU it is interpreted."""

import json
import sys
from dataclasses import replace

import jax
import pytest

from models.attention import comparison, first_use, gpu
from models.attention.comparison import Heads
from models.config import QWEN
from models.parallel import machines
from models.sampling import caches
from models.sampling.serving import rollout_compute
from openagent_jax.hosts import ALONE, Hosts
from openagent_jax.settings import EvalSettings, TrainSettings
from train.planning.plan import make_plan, with_checked_kernel

HEADS = Heads(1, 2, 16)
SEVEN = QWEN["Qwen/Qwen2.5-7B-Instruct"]


@pytest.fixture(autouse=True)
def records(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(first_use.metadata, "distributions", list)  # reading them all is slow
    first_use._passes.cache_clear()
    yield tmp_path / "openagent/kernels"
    first_use._passes.cache_clear()


@pytest.fixture
def errors(monkeypatch):
    """What the comparisons to come will give, raise or do. One too many fails its kernel."""
    waiting = []

    def error(*_):
        found = waiting.pop(0)
        if isinstance(found, BaseException):
            raise found
        return found() if callable(found) else found

    monkeypatch.setattr(comparison, "error", error)
    return waiting


def new_run(kernel="triton", use="training", dtype="bfloat16", heads=HEADS, hosts=ALONE):
    first_use._passes.cache_clear()
    return first_use.checked(kernel, use, dtype, heads, hosts)


@pytest.mark.parametrize("use", ["training", "rollouts"])
@pytest.mark.parametrize("kernel", ["triton", "splash"])
def test_our_kernels_pass_in_bfloat16(kernel, use, capsys):
    assert new_run(kernel, use) == kernel
    assert "Taking plain" not in capsys.readouterr().err


def test_a_right_result_with_a_wrong_gradient_is_caught(monkeypatch, capsys):
    right = gpu._weights_and_gradient
    monkeypatch.setattr(gpu, "_weights_and_gradient", lambda by, *rest: right(0.9 * by, *rest))
    assert new_run() == "xla"
    assert "the triton kernel differs from it by" in capsys.readouterr().err


def test_decoding_that_misses_one_key_is_caught(monkeypatch, capsys):
    right = caches.make_lanes

    def one_less(group, row, offset, seen, *rest):
        return right(group, row, offset, seen - (seen > 1), *rest)

    monkeypatch.setattr(caches, "make_lanes", one_less)
    assert new_run(use="rollouts") == "xla"
    assert "differs from it by" in capsys.readouterr().err


def test_a_kernel_that_cannot_be_imported_or_compiled_is_not_taken(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "models.attention.gpu", None)
    assert (new_run("triton"), new_run("cudnn")) == ("xla", "xla")
    said = capsys.readouterr().err
    assert "the triton kernel failed (ModuleNotFoundError" in said
    assert "the cudnn kernel failed (RuntimeError" in said


def test_a_result_is_remembered_and_a_failure_is_told_in_every_run(errors, records, capsys):
    errors += [0.01, float("nan")]
    assert [new_run(), new_run()] == ["triton", "triton"]
    assert [new_run(use="rollouts"), new_run(use="rollouts")] == ["xla", "xla"]
    said = capsys.readouterr().err
    assert (said.count("Checking"), said.count(f"delete {records}")) == (2, 2)


def test_whatever_a_result_depends_on_has_it_checked_anew(errors, monkeypatch, tmp_path):
    errors += [0.0] * 8
    new_run()
    new_run(kernel="cudnn")
    new_run(dtype="float32")
    new_run(heads=HEADS._replace(size=256))
    monkeypatch.setenv("LIBTPU_INIT_ARGS", "--other")
    new_run()
    (tmp_path / "METADATA").write_text("Name: jaxlib\nVersion: 99\n")
    upgraded = [first_use.metadata.PathDistribution(tmp_path)]
    monkeypatch.setattr(first_use.metadata, "distributions", lambda: upgraded)
    new_run()
    monkeypatch.setattr(caches, "__file__", __file__)
    new_run()
    monkeypatch.setattr(type(jax.devices()[0]), "device_kind", "another card")
    new_run()
    assert not errors


def test_an_interruption_a_full_card_and_a_damaged_record_are_not_remembered(errors, records):
    errors += [KeyboardInterrupt(), RuntimeError("RESOURCE_EXHAUSTED: Out of memory"), 0.0, 0.0]
    with pytest.raises(KeyboardInterrupt):
        new_run()
    assert [new_run(), new_run()] == ["xla", "triton"]
    next(records.iterdir()).write_text("[")
    assert (new_run(), errors) == ("triton", [])


def test_a_check_that_ended_its_process_is_not_tried_again(errors, records, monkeypatch, capsys):
    left = {}
    errors += [lambda: left.update({path: path.read_text() for path in records.iterdir()}) or 0, 0]
    new_run()
    ((record, begun),) = left.items()
    record.write_text(begun)
    assert (new_run(), errors) == ("triton", [])  # the other process is alive, and still checks
    record.write_text(begun)
    monkeypatch.setattr(first_use.psutil, "pid_exists", lambda _: False)
    assert new_run() == "xla"
    assert "an earlier run died" in capsys.readouterr().err
    assert json.loads(begun)["kernel"] == "triton"


def test_without_a_folder_to_write_to_it_still_checks(errors, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", "/dev/null")
    errors += [0.0, 1.0]
    assert [new_run(), new_run()] == ["triton", "xla"]


@pytest.mark.parametrize("other", ["xla", "cudnn"])
def test_all_hosts_take_the_plain_one_if_any_differs(errors, other, capsys):
    errors += [0.0]
    assert new_run(hosts=Hosts(0, 2, lambda own: [own, other])) == "xla"
    assert "host 1 cannot take triton" in capsys.readouterr().err
    assert new_run(hosts=Hosts(0, 2, lambda own: [own, own])) == "triton"


def test_training_is_planned_anew_and_rollouts_have_their_own_check(errors, monkeypatch):
    card = machines.named("h100")
    monkeypatch.setattr(machines, "present", lambda: card)
    errors += [1.0, 0.0, 1.0]
    small = replace(SEVEN, num_hidden_layers=1)
    fused = make_plan(small, TrainSettings(), card)
    plain = with_checked_kernel(fused)
    assert (fused.layout.kernel, plain.layout.kernel) == ("triton", "xla")
    assert plain.memory > fused.memory
    assert make_plan(small, TrainSettings(), plain.machine).layout.kernel == "xla"  # a warm start
    assert rollout_compute(small, EvalSettings()).kernel == "triton"
    assert rollout_compute(small, EvalSettings(attention="cudnn")).kernel == "xla"


def test_a_jax_without_triton_takes_cudnn():
    assert machines.has_triton() == (jax.__version_info__ < (0, 12, 2))
    assert replace(machines.named("h100"), triton=False).kernel("auto", "bfloat16") == "cudnn"
