"""An evaluation's folder takes one agent, world and set of settings, named in `evaluation.json`."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from eval.log import journal
from eval.log.eval_log import is_finished
from eval.log.first_run import REFERENCE
from eval.log.models_seen import MODELS
from eval.runners.runner import Subject
from eval.setting_flags import used_settings
from openagent_jax import plugins, sources
from openagent_jax.configuration import Layer, flatten, refuse_changes
from openagent_jax.errors import InputError, RunError
from openagent_jax.folders import FORMAT, Folder, claim, is_foreign, read_versioned, write_json
from openagent_jax.hosts import ALONE, Hosts
from openagent_jax.settings import TiersSettings
from sandbox.core.world import World

RECORD = "evaluation.json"
EXPLORED = "explored"  # the folder that marks a search
_TURN_LIMIT = "sampler.max_turn_tokens"


def record_of(subject: Subject, world: World, settings: TiersSettings) -> dict[str, Any]:
    """All that must be the same for an evaluation to go on."""
    content = {"world": world.fingerprint}
    for shift in settings.shifts:
        if ".py:" in shift:
            content[shift] = plugins.fingerprint(shift, "shift")
    record = {"format": FORMAT, "agent": subject.identity, "content_of": content}
    if subject.kind in ("function", "program"):
        record.update(sources=subject.sources, environment=sources.models_in_environment())
    return record | used_settings(settings, world)


def turn_limit_of(stored: Layer) -> Layer:
    """It holds on a resume, since the release that stored it may have had another default."""
    return {key: value for key, value in flatten(stored).items() if key == _TURN_LIMIT}


def limit_begun_with(out: str | None) -> Layer:
    record = Folder.at(out).path / RECORD if out else None
    if not (record and record.is_file()) or is_foreign(record):
        return {}
    return turn_limit_of(read_versioned(record))


def refuse_finished(out: Folder) -> None:
    if is_finished(out):
        raise InputError(f"{out} holds a finished evaluation; choose another --out")


@contextlib.contextmanager
def resuming(
    out: Folder, record: Mapping[str, Any], hosts: Hosts = ALONE, is_search: bool = False
) -> Iterator[None]:
    """Claims a folder that is new, or in which this very evaluation has begun."""
    hosts.check_same(record)
    with claim(out, RECORD, hosts):
        has_begun = journal.has_scores(out.path) or any(out.path.rglob(REFERENCE))
        if has_begun:  # until then, a mistake in the agent or in a setting can be mended
            _check_same(out, record, is_search)
        hosts.wait()
        if hosts.leads:
            if not has_begun:
                (out.path / MODELS).unlink(missing_ok=True)
            write_json(out.path / RECORD, record)
        try:
            yield
        except RunError as error:
            if out.is_temporary:
                raise
            cause = str(error).removesuffix(".")
            raise RunError(
                f"{cause}. Finished episodes are kept; go on with --out={out}"
            ) from error


def _changed_files(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """One that is gone may be there under another path, as when the command is run elsewhere."""
    moved = {digest for path, digest in now.items() if path not in before}
    return [path for path, digest in before.items() if digest not in {now.get(path), *moved}]


def _check_same(out: Folder, record: Mapping[str, Any], is_search: bool) -> None:
    """What an earlier release did not store is not compared."""
    if (out.path / EXPLORED).exists() != is_search:
        other = "an evaluation" if is_search else "a search"
        raise InputError(f"{out} holds {other}; choose another --out")
    stored = read_versioned(out.path / RECORD)
    what = f"{out} holds another evaluation"
    if stored["agent"]["kind"] != record["agent"]["kind"]:
        refuse_changes(what, {"agent": stored["agent"]["kind"]}, {"agent": record["agent"]["kind"]})
    now = dict(record)
    hashes = now.pop("sources", {})
    if changed := _changed_files(stored.pop("sources", {}), hashes):
        raise InputError(f"{what} (the agent's {', '.join(changed)} has changed); change --out")
    if set(stored["agent"].get("upstreams", ())) < set(now["agent"].get("upstreams", ())):
        stored["agent"]["upstreams"] = now["agent"]["upstreams"]  # we speak more APIs now
    defaults = flatten(TiersSettings(protocol="tags").model_dump(mode="json"))
    stored.setdefault("environment", now.get("environment", {}))
    if record["agent"]["kind"] != "model":  # for which alone it has an effect
        stored["sampler"] = now["sampler"]
    refuse_changes(what, defaults | flatten(stored), now)
