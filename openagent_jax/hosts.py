"""The processes of one command, and the flags that bring them together. Usually there is one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from absl.flags import FlagValues

from openagent_jax.commands import Flag, given
from openagent_jax.errors import InputError

HOST_FLAGS = (
    Flag("multihost", "run as one of several hosts of a Slurm job or a TPU pod", False),
    Flag("coordinator", "HOST:PORT of process 0, for several hosts started by hand"),
    Flag("process_count", "with --coordinator: the number of processes", 1),
    Flag("process_id", "with --coordinator: this one's number", 0),
)


@dataclass(frozen=True)
class Hosts:
    index: int = 0
    count: int = 1
    # Waits for all hosts, and gives each one's JSON value. If one has failed, raises its error.
    gather: Callable[[Any], list[Any]] = lambda value: [value]

    @property
    def leads(self) -> bool:
        """Whether this host is the leader, which alone writes the logs and the results."""
        return self.index == 0

    def wait(self) -> None:
        self.gather(None)

    def check_same(self, settings: Any) -> None:
        first, *others = self.gather(settings)
        if any(other != first for other in others):
            raise InputError("the hosts have different settings or models; give each the same")


ALONE = Hosts()


@dataclass(frozen=True)
class ClusterAddress:
    """Where the processes meet. What is None is found from the cluster's environment."""

    coordinator: str | None = None
    process_count: int | None = None
    process_id: int | None = None


def cluster_address(flags: FlagValues) -> ClusterAddress | None:
    """Where the flags say that the hosts meet, or None for a command that runs alone."""
    names = ("coordinator", "process_count", "process_id")
    typed = given(flags, *names)
    if not typed:
        return ClusterAddress() if flags.multihost else None
    if missing := [name for name in names if name not in typed]:
        raise InputError(f"--{next(iter(typed))} also needs --{' and --'.join(missing)}")
    host, _, port = flags.coordinator.rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 2**16):
        raise InputError(f"--coordinator={flags.coordinator} is not of the form HOST:PORT")
    if not 0 <= flags.process_id < flags.process_count:
        raise InputError("--process_id must be at least 0, and less than --process_count")
    return ClusterAddress(**typed)
