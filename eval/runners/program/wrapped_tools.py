"""`boundaries.json`: the wrapped functions that each tool called in a program's first run."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from openagent_jax.folders import FORMAT, read_versioned, write_json

BOUNDARIES = "boundaries.json"


@dataclass(frozen=True, order=True)
class Use:
    """One way in which a tool has called a wrapped function."""

    tool: str
    function: str
    only_reads: bool
    form: str  # of its result, if a reply of ours can be given in that
    names_record: bool  # whether its result held the id that the tool was asked for


class WrappedTools:
    def __init__(self, uses: Iterable[Use] = (), writing: Collection[str] = ()) -> None:
        """A tool that is `writing` counts as wrapped only if a write of it is."""
        self.writing = writing
        self.uses: dict[str, list[Use]] = {}  # by tool, those in which its faults may happen
        for use in uses:
            if not (use.only_reads and use.tool in writing):
                self.uses.setdefault(use.tool, []).append(use)

    def forms(self, tool: str) -> Mapping[str, str]:
        """By the function."""
        return {use.function: use.form for use in self.uses.get(tool, ())}

    def notes(self) -> list[str]:
        listed = [f"{tool} ({', '.join(self.forms(tool))})" for tool in self.uses]
        if not listed:
            return []
        return [f"Faults happen, and writes are counted, at the boundary of: {', '.join(listed)}."]


def write(uses: Collection[Use], folder: Path) -> None:
    (folder / BOUNDARIES).unlink(missing_ok=True)  # of a first run that was set aside
    if uses:
        write_json(folder / BOUNDARIES, {"format": FORMAT, "uses": list(map(asdict, sorted(uses)))})


def read(folder: Path, writing: Collection[str]) -> WrappedTools:
    stored = read_versioned(folder / BOUNDARIES)["uses"] if (folder / BOUNDARIES).exists() else []
    return WrappedTools((Use(**each) for each in stored), writing)
