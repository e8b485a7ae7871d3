"""Models on the Hugging Face Hub. The download, its cache and its token are `huggingface_hub`'s."""

import functools
from fnmatch import fnmatchcase
from pathlib import Path

from openagent_jax.errors import InputError, RunError
from openagent_jax.excerpts import start_of

# All that a model has besides its weights.
DESCRIPTION_FILES = (
    "config.json",
    "generation_config.json",
    "chat_template.jinja",
    "tokenizer.json",
    "tokenizer_config.json",
    "tokenizer.model",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.json",
    "merges.txt",
)


@functools.cache
def fetch_description(model_id: str) -> Path:
    """Fetches the small files, so that an unusable model is refused before the long download."""
    return _download(model_id, list(DESCRIPTION_FILES), None)


def fetch_weights(model_id: str) -> Path:
    commit = fetch_description(model_id).name  # the cache names a folder after its commit
    return _download(model_id, ["model*.safetensors"], commit)


@functools.cache
def _files(model_id: str) -> tuple[str, ...]:
    """The model's files. Without a list, `snapshot_download` uses the cache or says why not."""
    import httpx2
    from huggingface_hub import model_info

    try:
        names = (file.rfilename for file in model_info(model_id).siblings or ())
    except (OSError, httpx2.HTTPError):
        return ()
    return tuple(name for name in names if "/" not in name)


def _download(model_id: str, patterns: list[str], revision: str | None) -> Path:
    import httpx2
    from huggingface_hub import errors, hf_hub_download, resolve_revision, snapshot_download

    try:
        names = [n for n in _files(model_id) if any(fnmatchcase(n, each) for each in patterns)]
        if not names:
            return Path(snapshot_download(model_id, revision=revision, allow_patterns=patterns))
        # By name, since a snapshot needs the repository's tree, which a mirror may not serve.
        # Resolving also records the commit in the cache, where an offline run looks for it.
        commit = revision or resolve_revision(model_id).resolved
        files = [hf_hub_download(model_id, name, revision=commit) for name in names]
        return Path(files[0]).parent
    except errors.GatedRepoError as error:
        raise InputError(
            f"{model_id} is gated; accept its terms on its Hub page, then run `hf auth login` or "
            "set HF_TOKEN"
        ) from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise InputError(
            f"{model_id} is neither a folder nor a model on the Hub; check its spelling or, if it "
            "is private, set HF_TOKEN"
        ) from error
    except (OSError, httpx2.HTTPError) as error:
        cause = start_of(str(error.__cause__ or error).strip().splitlines()[0], 200)
        raise RunError(
            f"{model_id} could not be downloaded ({cause}); try again, or give --model a folder"
        ) from error
