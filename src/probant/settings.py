"""The choices that shape a check."""

from msgspec import Struct, field

from probant.messages import Language, locale_language


class Settings(Struct, frozen=True, kw_only=True):
    """What every entry point passes to the pipeline."""

    reviewer: str = "local"
    """`local`, or `none` for the program's checks alone."""
    base_url: str | None = None
    require_citations: bool = False
    """Flag a claim that cites nothing, where it would be checked against all sources."""
    lang: Language = field(default_factory=locale_language)
    """The language of reasons and locations."""
