"""What `--model` names: the embedded model, a Hub id, a folder, an adapter or a run.

This loads no JAX.
"""

import hashlib
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from models.config import QWEN, DecoderConfig, read_config
from models.io import hub
from models.io.adapter_config import ADAPTER_CONFIG, read_adapter_config
from openagent_jax.errors import InputError, missing_path
from openagent_jax.folders import BUCKET, RUNS
from openagent_jax.runs import Run

NANO = Path(__file__).parents[1] / "nano"
MODEL_FILES = "model*.safetensors"
ADAPTER_FILES = "adapter_model.safetensors"
SUGGESTED_SETTINGS = "openagent*.yaml"  # in a model's folder: what suits it, a file for each method


@dataclass(frozen=True)
class Source:
    name: str  # `nano`, a Hub id, an absolute path or a URL
    local: Path | None  # None on the Hub
    run: Run | None = None  # whose checkpoint at `step` has the weights
    step: int | None = None
    base: "Source | None" = None  # the model that it changes, if it is a PEFT adapter

    @property
    def folder(self) -> Path:
        """Where its tokenizer is. An adapter need not have one of its own."""
        if self.base and not (self.weights_folder() / "tokenizer_config.json").exists():
            return self.base.folder
        return self.local or hub.fetch_description(self.name)

    @property
    def config(self) -> DecoderConfig:
        """The model's sizes. Qwen2.5's need no download, so a run can be planned anywhere."""
        if self.base:
            return self.base.config
        return QWEN.get(self.name) or read_config(self.folder)

    @property
    def trained_on(self) -> tuple[str, ...] | None:
        """The kinds of change in its training data, such as PAFT's operators, if we know them."""
        if self.run:
            return tuple(self.run.read_record()["trained_on"])
        return ("invented_worlds",) if self.name == "nano" else None

    def weights_folder(self) -> Path:
        return self.local or hub.fetch_weights(self.name)

    def fingerprint(self) -> str:
        """Tells this model from another under the same name, without reading all its weights."""
        if self.run:
            return self.run.read_record()["id"]
        folder = self.weights_folder()
        if self.base:
            base = f"{self.base.fingerprint()} {self.base.step}"
            digest = hashlib.sha256(base.encode() + (folder / ADAPTER_CONFIG).read_bytes())
        else:
            digest = hashlib.sha256((folder / "config.json").read_bytes())
        for path in sorted(folder.glob(ADAPTER_FILES if self.base else MODEL_FILES)):
            with path.open("rb") as file:
                for part in range(16):
                    file.seek(path.stat().st_size * part // 16)
                    digest.update(file.read(2**16))
        return digest.hexdigest()[:16]

    def copy_description(self, target: Path) -> None:
        """Copies all but the weights, byte for byte, so that older libraries still read it."""
        if self.base:
            self.base.copy_description(target)
            if self.folder == self.base.folder:
                return
            # Or the base's template would win over one in the adapter's `tokenizer_config.json`.
            (target / "chat_template.jinja").unlink(missing_ok=True)
        target.mkdir(exist_ok=True)
        suggestions = (path.name for path in self.folder.glob(SUGGESTED_SETTINGS))
        for name in (*hub.DESCRIPTION_FILES, *suggestions):
            if (self.folder / name).exists():
                shutil.copyfile(self.folder / name, target / name)


def of_run(run: Run, step: int | None = None) -> Source:
    """A run as a model, at its newest checkpoint unless another is asked for."""
    steps = run.steps()
    if not steps:
        raise InputError(f"the run {run} has no checkpoint yet; train it further")
    if step is not None and step not in steps:
        raise InputError(f"the run {run} has checkpoints only at {', '.join(map(str, steps))}")
    if run.mirror:
        run.mirror.pull(run.model.name)
    name = str(run if run.mirror else run.path.resolve())
    return Source(f"{name}/checkpoints/{step}" if step else name, run.model, run, step or steps[-1])


def _of_adapter(folder: Path, adapters: tuple[Path, ...]) -> Source:
    name = read_adapter_config(folder).base
    if any(folder.glob(MODEL_FILES)):  # as in transformers, a model beside it is its base
        return Source(str(folder), folder, base=Source(str(folder), folder))
    if folder in adapters:
        raise InputError("an adapter cannot be its own base")
    try:
        return Source(str(folder), folder, base=locate(name, (*adapters, folder)))
    except InputError as error:
        where = f"base_model_name_or_path in {folder / ADAPTER_CONFIG}"
        raise InputError(f"{where}: {error}") from error


def locate(name: str, adapters: tuple[Path, ...] = ()) -> Source:
    """`adapters` are those whose base is being looked for."""
    if name == "nano":
        return Source(name, NANO)
    older = re.fullmatch(r"(.+)/checkpoints/([0-9]{1,9})/?", name)
    if (run := Run.at(older[1] if older else name)).exists():
        return of_run(run, int(older[2]) if older else None)
    if name.startswith(BUCKET):
        raise InputError(f"{name} holds no run; copy a Hugging Face folder to a disk first")
    path = Path(name).expanduser()
    if not path.exists():
        is_id = re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name)
        if is_id and path.parent != RUNS and not path.parent.exists():
            return Source(name, None)
        raise missing_path("the model folder", path, ["nano", *QWEN])
    if (path / ADAPTER_CONFIG).is_file():
        return _of_adapter(path.resolve(), adapters)
    if not (path / "config.json").is_file():
        raise InputError(
            f"{name} is neither a run nor a Hugging Face folder: it has no config.json"
        )
    return Source(str(path.resolve()), path)
