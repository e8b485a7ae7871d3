"""`models.json`: the models that an evaluation has asked for, and those that have answered."""

import threading
from pathlib import Path

from openagent_jax.errors import InputError
from openagent_jax.folders import FORMAT, read_versioned, write_json

MODELS = "models.json"


class ModelsSeen:
    """The command that begins an evaluation may use any models, and one that resumes it no other.

    Make it once the folder is claimed. Any thread may use it.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / MODELS
        self._is_resumed = self._path.exists()
        self._names = set(read_versioned(self._path)["models"] if self._is_resumed else ())
        self._change: str | None = None
        self._lock = threading.Lock()

    @property
    def names(self) -> list[str]:
        return sorted(self._names)

    def check(self, *names: str) -> str | None:
        """Notes these models, and gives a reason to stop if one has changed."""
        with self._lock:
            new = sorted(set(filter(None, names)) - self._names)
            if new and self._is_resumed:
                self._change = self._change or (
                    f"{self._path.parent} holds another evaluation (the model was "
                    f"{', '.join(sorted(self._names))}, is {new[0]}); change --out"
                )
            elif new:
                self._names.update(new)
                write_json(self._path, {"format": FORMAT, "models": sorted(self._names)})
            return self._change

    def refuse_change(self, *names: str) -> None:
        if change := self.check(*names):
            raise InputError(change)
