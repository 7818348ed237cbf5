"""From a model's name to a running model, by way of the cache."""

import hashlib
import re
import threading
import zlib
from functools import cache, partial
from pathlib import Path

from probant.errors import ModelError
from probant.messages import Message
from probant.nli.cache import cached_folder
from probant.nli.download import CHECKPOINT_FILES, REVISION_FILE, download
from probant.nli.model import NliModel, open_session

DEFAULT_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
PINNED_REVISIONS = {DEFAULT_MODEL: "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8"}
ADAPTER = Path(__file__).with_name("adapter.safetensors")
"""Trained on the default model, and merged into it as it is prepared."""

_FORMAT = 2
"""Raise it whenever a prepared folder's content changes."""

_loading = threading.Lock()


def load_model(name: str | None = None) -> NliModel:
    """A DeBERTa-v3 classifier by its hub name or folder, loaded once for the process.

    The first use downloads and prepares it; later ones use no network. Raises ModelError if it cannot be had.
    """
    with _loading:
        return _load(name or DEFAULT_MODEL)


def prepared_folder(name: str, bits: int) -> Path:
    """The model, ready to run with weights of that many bits."""
    local = Path(name).expanduser()
    revision = _fingerprint(local) if local.is_dir() else PINNED_REVISIONS.get(name)
    adapter = ADAPTER if name == DEFAULT_MODEL else None
    tuning = f"+{zlib.crc32(adapter.read_bytes()):08x}" if adapter else ""

    def fill(folder: Path) -> None:
        checkpoint = local if local.is_dir() else downloaded_folder(name)
        from probant.nli.prepare import prepare

        commit = revision or (checkpoint / REVISION_FILE).read_text(encoding="utf-8")
        prepare(checkpoint, adapter, f"{name}@{commit[:12]}{tuning}", bits, folder)

    # Whatever changes the prepared weights belongs in this key.
    return cached_folder(_key(f"int{bits}", name, revision, tuning, _FORMAT), fill)


def downloaded_folder(name: str) -> Path:
    """A hub model's own files. One that is not pinned stays at the revision first downloaded."""
    revision = PINNED_REVISIONS.get(name)
    return cached_folder(_key("download", name, revision), partial(download, name, revision))


def safe_weight_bits() -> int:
    """8, or 7 where the processor adds pairs of products in 16 bits and so saturates (x86 without VNNI).

    It is tried at each start, because one cache may serve several machines.
    """
    import numpy as np

    def fill(folder: Path) -> None:
        from probant.nli.int8 import write_probe

        write_probe(folder / "probe.onnx")

    session = open_session(cached_folder(f"probe-{_FORMAT}", fill) / "probe.onnx")
    return 8 if abs(session.run(None, {"input": np.full((16, 64), 255, np.uint8)})[0] - 1).max() < 1e-3 else 7


@cache
def _load(name: str) -> NliModel:
    return NliModel(prepared_folder(name, safe_weight_bits()))


def _fingerprint(checkpoint: Path) -> str:
    """Stands for a folder's revision: it changes when the model is saved again."""
    try:
        files = [(checkpoint / file).stat() for file in CHECKPOINT_FILES]
    except OSError as error:
        raise ModelError(Message("model.unreadable", name=checkpoint)) from error
    return _digest(str(checkpoint.resolve()), [(file.st_size, file.st_mtime_ns) for file in files])


def _key(kind: str, name: str, *details: object) -> str:
    readable = re.sub(r"[^A-Za-z0-9]+", "-", Path(name).name)[:40]
    return f"{readable}-{kind}-{_digest(name, *details)}"


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]
