"""Several hosts on `jax.distributed`: joining them, passing small values, and failing together."""

import contextlib
import itertools
import json
import os
import sys
from collections.abc import Iterator
from typing import Any

import jax
from jax._src.distributed import global_state  # JAX offers its key-value store nowhere else

from openagent_jax import console
from openagent_jax.errors import InputError, RunError
from openagent_jax.hosts import ClusterAddress, Hosts

_HEARTBEAT_SECONDS = 30  # of silence, after which a host counts as dead and JAX ends the others
_FAILURE_SECONDS = 60  # for which a failed host waits to tell the others why
_PATIENCE_SECONDS = 7 * 24 * 3600  # for a living host, whose share of the work may be far longer


class _Exchange:
    """Passes values through the coordinator. A device collective would time out on a long wait."""

    def __init__(self) -> None:
        self._client: Any = global_state.client
        self._rounds = itertools.count()
        self.failure_known = False

    def gather(self, value: Any) -> list[Any]:
        entries = self.swap({"value": value}, _PATIENCE_SECONDS)
        for host, entry in enumerate(entries):
            if "error" in entry:
                self.failure_known = True
                kind = InputError if entry["bad_input"] else RunError
                raise kind(f"host {host}: {entry['error']}")
        return [entry["value"] for entry in entries]

    def swap(self, entry: dict[str, Any], seconds: int) -> list[dict[str, Any]]:
        number = next(self._rounds)
        me = jax.process_index()
        self._client.key_value_set(f"openagent/{number}/{me:06}", json.dumps(entry))
        self._client.wait_at_barrier(f"openagent-{number}", 1000 * seconds)
        found = sorted(self._client.key_value_dir_get(f"openagent/{number}/"))
        if number:  # all have read the last round, or they would not have reached this one
            self._client.key_value_delete(f"openagent/{number - 1}/{me:06}")
        return [json.loads(text) for _, text in found]


def _initialize(cluster: ClusterAddress) -> None:
    jax.config.update("jax_enable_preemption_service", False)  # it would take SIGTERM from us
    address = cluster.coordinator or ""
    try:
        jax.distributed.initialize(
            cluster.coordinator,
            cluster.process_count,
            cluster.process_id,
            cluster_detection_method="deactivate" if address else None,
            # Left alone, it listens on every interface, even for processes on one machine.
            coordinator_bind_address=address if address.startswith(("127.", "localhost")) else None,
            heartbeat_timeout_seconds=_HEARTBEAT_SECONDS,
        )
    except ValueError as error:
        raise InputError(
            "--multihost found no Slurm step or TPU pod; start it with srun, or give "
            "--coordinator, --process_count and --process_id"
        ) from error


@contextlib.contextmanager
def join(cluster: ClusterAddress) -> Iterator[Hosts]:
    """Joins the other hosts, before anything else uses JAX. Then only the leader logs."""
    # gloo greets on standard output, which is for results alone.
    sys.stdout = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    os.dup2(2, 1)
    _initialize(cluster)
    exchange = _Exchange()
    hosts = Hosts(jax.process_index(), jax.process_count(), exchange.gather)
    if not hosts.leads:
        console.mute()
    try:
        yield hosts
        hosts.wait()
    except BaseException as error:
        cause = str(error) or "interrupted"
        try:
            if not exchange.failure_known:
                failure = {"error": cause, "bad_input": isinstance(error, InputError)}
                exchange.swap(failure, _FAILURE_SECONDS)
        except jax.errors.JaxRuntimeError:
            # The others are stuck or dead. An orderly exit would wait for them.
            console.report(f"error: {cause}")
            os._exit(1)
        raise
