"""What `--model` names: the embedded model, a Hugging Face folder or a run. Loads no JAX."""

from dataclasses import dataclass
from pathlib import Path

from openagent_jax.errors import InputError, missing_path
from openagent_jax.runs import Run

NANO = Path(__file__).parent / "nano"
SUGGESTED_SETTINGS = "openagent.yaml"  # in a model's folder: training settings that suit it


@dataclass(frozen=True)
class Source:
    name: str  # `nano`, or an absolute path
    folder: Path  # with the configuration and the tokenizer
    run: Run | None = None  # whose newest checkpoint has the weights

    @property
    def trained_on(self) -> tuple[str, ...] | None:
        """The kinds of change in its training data, such as PAFT's operators, if we know them."""
        if self.run:
            return self.run.trained_on()
        return ("invented_worlds",) if self.name == "nano" else None


def locate(name: str) -> Source:
    if name == "nano":
        return Source(name, NANO)
    path = Path(name).expanduser()
    if not path.exists():
        raise missing_path("the model folder", path, ["nano"])
    run = Run(path.resolve())
    if run.exists():
        if run.latest_step() is None:
            raise InputError(f"the run {name} has no checkpoint yet; train it further")
        return Source(str(run.path), run.model, run)
    if not (path / "config.json").is_file():
        raise InputError(
            f"{name} is neither a run nor a Hugging Face folder: it has no config.json"
        )
    return Source(str(path.resolve()), path)
