"""Fetching a checkpoint from the Hugging Face hub: the only use of the network."""

import os
import sys
from pathlib import Path

from probant.errors import ModelError
from probant.messages import Message, locale_language

CHECKPOINT_FILES = ("config.json", "tokenizer.json", "model.safetensors")
REVISION_FILE = "revision.txt"


def download(name: str, revision: str | None, folder: Path) -> None:
    """Write the checkpoint's files, and the revision that they come from, into `folder`."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import errors, get_hf_file_metadata, hf_hub_download, hf_hub_url

    from probant.nli.checkpoint import Architecture

    config, *large_files = CHECKPOINT_FILES
    try:
        # Unlike a download, this request is not retried, so a missing network is reported at once.
        commit = get_hf_file_metadata(hf_hub_url(name, config, revision=revision), timeout=10).commit_hash
        Architecture.read(Path(hf_hub_download(name, config, revision=commit, local_dir=folder)), name)
        print(Message("model.downloading", name=name).say(locale_language()), file=sys.stderr)
        for file in large_files:
            hf_hub_download(name, file, revision=commit, local_dir=folder)
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        raise ModelError(Message("model.unknown", name=name)) from error
    except errors.RemoteEntryNotFoundError as error:
        raise ModelError(Message("model.unreadable", name=name)) from error
    except ModelError:
        raise
    except Exception as error:  # the hub's transports share no base class
        if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError | TimeoutError):
            raise  # a full disk is the cache's to report
        raise ModelError(Message("model.download", name=name, cause=type(error).__name__)) from error
    (folder / REVISION_FILE).write_text(commit or "", encoding="utf-8")
