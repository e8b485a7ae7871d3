import gc
import json
import os
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from absl import flags
from hypothesis import settings

from models.io.source import NANO
from openagent_jax import masking
from openagent_jax.memory import reuse_freed_memory
from openagent_jax.signals import ABANDONED
from sandbox.protocols import TAGS

ROOT = Path(__file__).parents[1]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150
)
settings.load_profile("seeded")
flags.FLAGS.mark_as_parsed()
reuse_freed_memory()  # as the commands do, for speed
gc.set_threshold(100_000)  # tracing makes many objects, and each collection visits all the imports
# Each worker has one core, so a library's idle threads would only spin on the other's.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
# Tests, their child processes and later runs share all compiled programs, however small.
os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", str(ROOT / ".pytest_cache/compiled"))
os.environ.setdefault("JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS", "0")
os.environ.setdefault("JAX_PLATFORMS", "cpu")  # `benchmarks.gpu` has the checks for a GPU
# Most tests spend longer compiling than computing, and these cut compiling to a third.
os.environ.setdefault("JAX_DISABLE_MOST_OPTIMIZATIONS", "1")
if metadata.version("jax").startswith("0.10."):  # XLA aborts on a flag that it lacks
    QUICK = "--xla_cpu_use_fusion_emitters=false --xla_cpu_parallel_codegen_split_count=1"
    os.environ.setdefault("XLA_FLAGS", QUICK)

CHATML = (
    "{% for m in messages %}{{ '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>\n' }}"
    "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}"
)


@pytest.fixture(scope="session")
def child_environment():
    """Gives the environment for one of our commands in another process."""

    def make(**changes):
        folders = filter(None, [ROOT / "tests/child_processes", os.environ.get("PYTHONPATH")])
        return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))} | changes

    return make


@pytest.fixture
def optimised():
    """For a test that computes much: programs compile three times slower, and run twice as fast."""
    import jax

    before = jax.config.read("jax_disable_most_optimizations")
    jax.config.update("jax_disable_most_optimizations", False)
    yield
    jax.config.update("jax_disable_most_optimizations", before)


@pytest.fixture(autouse=True)
def no_abandoned_tool():
    """Or a later test that runs a command as its own process would end this one."""
    ABANDONED.clear()


@pytest.fixture(autouse=True, scope="module")
def no_remembered_secret():
    """Or one test's password would be masked in another module's text."""
    masking._remembered.clear()


@pytest.fixture(scope="session")
def python(child_environment):
    """Runs Python in another process."""

    def run(*arguments, cwd=None, **environment):
        return subprocess.run(
            [sys.executable, *map(str, arguments)],
            capture_output=True,
            text=True,
            cwd=cwd,
            env=child_environment(**environment),
            timeout=600,
            check=False,
        )

    return run


@pytest.fixture(scope="session")
def published():
    """Real files that others have published, which are no part of this project."""
    folder = Path(os.environ.get("OPENAGENT_DATA", ROOT.parent / "shared/data"))
    if not folder.is_dir():
        pytest.skip(f"the published tool-calling files are not in {folder}; set OPENAGENT_DATA")
    return folder


@pytest.fixture
def helpdesk(tmp_path):
    """A copy of the example, to change at will."""
    return shutil.copytree(ROOT / "examples/helpdesk", tmp_path / "helpdesk")


@pytest.fixture
def tiers(tmp_path):
    """Runs an evaluation, and gives its conditions by shift and target, and its episodes."""
    from eval.tiers import main

    def run(*flags, status=0, out="eval"):
        assert main([*map(str, flags), f"--out={tmp_path / out}"]) == status
        results, episodes = (tmp_path / out / name for name in ("results.json", "episodes.jsonl"))
        conditions = json.loads(results.read_text())["conditions"] if results.exists() else []
        lines = episodes.read_text().splitlines() if episodes.exists() else []
        named = {" ".join(filter(None, (c["shift"], c["target"]))): c for c in conditions}
        return named, list(map(json.loads, lines))

    return run


@pytest.fixture(scope="session")
def compute():
    from models.layers import Compute
    from models.parallel.mesh import make_mesh

    return Compute(make_mesh())


@pytest.fixture(scope="session")
def nano_chat():
    from models.io.chat import Chat

    return Chat(NANO)


@pytest.fixture(scope="session")
def random_decoder(compute):
    """Makes a small decoder whose weights are large enough for every input to matter."""
    import jax
    import numpy as np
    from flax import nnx

    from models.config import DecoderConfig
    from models.decoder import abstract_decoder

    def make(vocab_size=64, layers=2, heads=4, **sizes):
        config = DecoderConfig(vocab_size, 32, 48, layers, heads, 2, 8, **sizes)
        graph, shapes = nnx.split(abstract_decoder(config, compute))
        rng = np.random.default_rng(0)

        def draw(shape):
            values = rng.normal(float(shape.ndim == 1) / 2, 0.3, shape.shape)
            return jax.numpy.asarray(values, "float32")

        return nnx.merge(graph, jax.tree.map(draw, shapes))

    return make


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory, random_decoder):
    """A Hugging Face folder with nano's tokenizer and a smaller, random decoder."""
    from models.io.weights import save_decoder

    folder = tmp_path_factory.mktemp("tiny")
    for name in ("tokenizer.json", "tokenizer_config.json", "chat_template.jinja"):
        shutil.copy(NANO / name, folder)
    rows = json.loads((NANO / "config.json").read_text())["vocab_size"]
    save_decoder(random_decoder(rows, layers=1, heads=2, tie_word_embeddings=True), folder)
    return folder


@pytest.fixture(scope="session")
def chatml_folder(tmp_path_factory):
    """A tokenizer built like Qwen2.5's: BPE merges, ChatML, and tags that are not special."""
    from transformers import Qwen2Tokenizer

    from sandbox.worlds.poi.demonstrations import clean_demonstrations

    texts = [
        m["content"] for row in clean_demonstrations("dev", 0)[:40] for m in TAGS.messages(row)
    ]
    tokenizer = Qwen2Tokenizer().train_new_from_iterator(texts, 600, show_progress=False)
    tokenizer.add_tokens(["<|im_start|>", "<|im_end|>"], special_tokens=True)
    tokenizer.add_tokens(["<tool_call>", "</tool_call>"])
    tokenizer.eos_token = tokenizer.pad_token = "<|im_end|>"
    tokenizer.chat_template = CHATML
    folder = tmp_path_factory.mktemp("chatml")
    tokenizer.save_pretrained(folder)
    return folder
