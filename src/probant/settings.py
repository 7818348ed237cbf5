"""The choices that shape a check."""

from typing import Literal

from msgspec import Struct, field

from probant.messages import Language, locale_language

LlmClaims = Literal["uncertain", "all"]


class Settings(Struct, frozen=True, kw_only=True):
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
