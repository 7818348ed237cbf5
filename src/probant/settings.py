"""The choices that shape a check."""

import os
from typing import Literal, TypedDict

import msgspec
from msgspec import Struct, field

from probant.errors import ProbantError
from probant.messages import Language, Message, locale_language

LlmClaims = Literal["uncertain", "all"]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What every entry point passes to the pipeline."""

    reviewer: str = "local"
    """`local`, `none` for the program's checks alone, or a chat model's spec."""
    base_url: str | None = None
    require_citations: bool = False
    """Flag a claim that cites nothing, where it would be checked against all sources."""
    lang: Language = field(default_factory=locale_language)
    """The language of reasons and locations."""
    local_model: str | None = None
    """A DeBERTa-v3 classifier's hub name or folder, in place of the default."""
    calibration: str | None = None
    """A file written by `probant calibrate`."""
    llm_claims: LlmClaims = "uncertain"
    """What a chat model is sent: what the local model leaves uncertain, or all that the program did not settle."""
    timeout: float | None = None
    """Seconds for each call to a chat model, retries included."""
    record: str | None = None
    """A file to which a chat model's replies are added."""


class CheckOptions(TypedDict, total=False):
    """The settings as keywords of `probant.check` and `probant.audit`. None leaves one at its default."""

    reviewer: str | None
    base_url: str | None
    require_citations: bool | None
    lang: Language | None
    local_model: str | os.PathLike[str] | None
    calibration: str | os.PathLike[str] | None
    llm_claims: LlmClaims | None
    timeout: float | None
    record: str | os.PathLike[str] | None


def settings_from(options: CheckOptions) -> Settings:
    """Raises ProbantError for an unknown keyword or a wrong value."""
    given = {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in options.items() if v is not None}
    try:
        return msgspec.convert(given, Settings)
    except msgspec.ValidationError as error:
        raise ProbantError(Message("check.bad_option", problem=error)) from None
