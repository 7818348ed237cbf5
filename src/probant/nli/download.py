"""Fetching a checkpoint from the Hugging Face hub, whose `HF_*` variables apply."""

import errno
import os
import re
import shutil
import sys
from pathlib import Path

from probant.errors import ModelError
from probant.messages import Message, locale_language

CHECKPOINT_FILES = ("config.json", "tokenizer.json", "model.safetensors")
REVISION_FILE = "revision.txt"

_NETWORK_SETTING = re.compile(r"proxy|certificate|SSLError|UnsupportedProtocol", re.IGNORECASE)


def download(name: str, revision: str | None, folder: Path) -> None:
    """Write the checkpoint's files, and the revision that they come from, into `folder`."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    try:
        commit = _copy_from_hub_cache(name, revision, folder) or _fetch(name, revision, folder)
    except ModelError:
        raise
    except Exception as error:  # the hub's transports share no base class
        if isinstance(error, OSError) and (error.filename or error.errno in (errno.ENOSPC, errno.EDQUOT)):
            raise  # a full disk is the cache's to report
        raise ModelError(_explain(error, name)) from error
    (folder / REVISION_FILE).write_text(commit, encoding="utf-8")


def _copy_from_hub_cache(name: str, revision: str | None, folder: Path) -> str | None:
    """The commit, if `hf download` or transformers has left all its files. They need no network."""
    from huggingface_hub import try_to_load_from_cache

    found = [try_to_load_from_cache(name, file, revision=revision) for file in CHECKPOINT_FILES]
    paths = [Path(path) for path in found if isinstance(path, str)]
    if len(paths) < len(CHECKPOINT_FILES):
        return None
    for path in paths:
        shutil.copyfile(path, folder / path.name)
    return paths[0].parent.name


def _fetch(name: str, revision: str | None, folder: Path, token: bool | None = None) -> str:
    from huggingface_hub import constants, errors, get_hf_file_metadata, hf_hub_download, hf_hub_url

    from probant.nli.checkpoint import Architecture

    config, *large_files = CHECKPOINT_FILES
    try:
        # Unlike a download, this request is not retried, so a missing network is reported at once.
        url = hf_hub_url(name, config, revision=revision)
        commit = get_hf_file_metadata(url, token=token, timeout=constants.HF_HUB_ETAG_TIMEOUT).commit_hash
    except errors.HfHubHTTPError as error:
        # The hub refuses an expired token even for a public model.
        if error.response.status_code == 401 and "authorization" in error.response.request.headers and token is None:
            return _fetch(name, revision, folder, token=False)
        raise
    if not commit:
        raise errors.FileMetadataError(url)
    commit = revision or commit
    Architecture.read(Path(hf_hub_download(name, config, revision=commit, local_dir=folder, token=token)), name)
    print(Message("model.downloading", name=name).say(locale_language()), file=sys.stderr)
    for file in large_files:
        hf_hub_download(name, file, revision=commit, local_dir=folder, token=token)
    return commit


def _explain(error: BaseException, name: str) -> Message:
    from huggingface_hub import errors

    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__
    status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None
    cause = f"HTTP {status}" if status else type(error).__name__
    match error:
        case errors.OfflineModeIsEnabled():
            code = "offline"
        case errors.GatedRepoError():
            code = "gated"
        case errors.HFValidationError() | errors.RepositoryNotFoundError() | errors.RevisionNotFoundError():
            code = "unknown"
        case errors.RemoteEntryNotFoundError():
            code = "unreadable"
        case _ if status and (status == 429 or status >= 500):
            code = "hub_busy"
        case errors.HfHubHTTPError() | errors.FileMetadataError() | FileNotFoundError():
            code = "intercepted"
        case _:
            code = "intercepted" if _NETWORK_SETTING.search(f"{cause} {error}") else "download"
    return Message(f"model.{code}", name=name, cause=cause)
