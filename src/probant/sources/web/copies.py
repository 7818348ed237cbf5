"""The stored copies of fetched pages: each page's bytes, and a record of where and when they came from."""

import hashlib
import os
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec

from probant.errors import ProbantError
from probant.messages import Message


class Record(msgspec.Struct, kw_only=True):
    """`<hash of the URL>.json`. The copy is `<sha256><suffix>` beside it."""

    format: Literal[1] = 1
    url: str
    final_url: str
    fetched: datetime
    sha256: str
    suffix: str


def store(folder: Path, url: str, final_url: str, suffix: str, data: bytes) -> Path:
    """A copy is named by its content, so a later fetch never replaces what an earlier result rests on."""
    digest = hashlib.sha256(data).hexdigest()
    record = Record(url=url, final_url=final_url, fetched=datetime.now(UTC), sha256=digest, suffix=suffix)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path, content in (
            (folder / f"{digest}{suffix}", data),
            (_record(folder, url), msgspec.json.encode(record)),
        ):
            handle, partial = tempfile.mkstemp(dir=folder, suffix=".partial")
            with os.fdopen(handle, "wb") as file:
                file.write(content)
            Path(partial).replace(path)
    except OSError as error:
        raise ProbantError(Message("fetch.cannot_store", url=url, folder=folder, cause=error.strerror)) from error
    return folder / f"{digest}{suffix}"


def stored(folder: Path, url: str) -> Path | None:
    """The last copy of `url`, if it is there and unchanged."""
    try:
        record = msgspec.json.decode(_record(folder, url).read_bytes(), type=Record)
        path = folder / Path(record.sha256 + record.suffix).name
        return path if hashlib.sha256(path.read_bytes()).hexdigest() == record.sha256 else None
    except (OSError, ValueError, msgspec.DecodeError):
        return None


def _record(folder: Path, url: str) -> Path:
    return folder / f"{hashlib.sha256(url.encode(errors='replace')).hexdigest()[:32]}.json"
