"""The options that commands share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from msgspec.structs import replace

from probant.cli.streams import Format, format_for
from probant.config import ON_THIS_MACHINE, Config, load_config
from probant.messages import Language, locale_language
from probant.settings import LlmClaims, Settings


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class CheckerOptions:
    """What was typed. None leaves a setting to `probant.toml`, then to its default."""

    reviewer: Annotated[str | None, Parameter(help="help.reviewer", metavar="local|none|SPEC")] = None
    base_url: Annotated[str | None, Parameter(help="help.base_url", metavar="URL")] = None
    llm_claims: Annotated[LlmClaims | None, Parameter(help="help.llm_claims")] = None
    timeout: Annotated[float | None, Parameter(help="help.timeout", metavar="SECONDS")] = None
    record: Annotated[str | None, Parameter(help="help.record", metavar="FILE")] = None
    local_model: Annotated[str | None, Parameter(help="help.local_model", metavar="NAME|DIR")] = None
    calibration: Annotated[str | None, Parameter(help="help.calibration", metavar="FILE")] = None
    require_citations: Annotated[bool | None, Parameter(help="help.require_citations")] = None
    lang: Annotated[Language | None, Parameter(help="help.lang")] = None
    config: Annotated[Path | None, Parameter(help="help.config", metavar="FILE")] = None

    @property
    def in_force(self) -> Config:
        """The options laid over the settings files."""
        return load_config(
            self.config,
            reviewer=self.reviewer,
            base_url=self.base_url,
            llm_claims=self.llm_claims,
            timeout=self.timeout,
            local_model=self.local_model,
            calibration=self.calibration,
            require_citations=self.require_citations,
            lang=self.lang,
        )

    def settings(self) -> Settings:
        """What the checker needs to know."""
        config = self.in_force
        if config.reviewer not in ON_THIS_MACHINE:
            from probant.llm.deferring import defer_sdk_packages

            defer_sdk_packages()
        return Settings(
            reviewer=config.reviewer,
            base_url=config.base_url,
            llm_claims=config.llm_claims,
            timeout=config.timeout,
            record=self.record,
            local_model=config.local_model,
            calibration=config.calibration,
            require_citations=config.require_citations,
            lang=config.lang or locale_language(),
        )


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Options(CheckerOptions):
    """Those of a command that prints a result."""

    allow_uncertain: Annotated[bool | None, Parameter(help="help.allow_uncertain")] = None
    format: Annotated[Format | None, Parameter(help="help.format")] = None
    output: Annotated[Path | None, Parameter(alias="-o", help="help.output", metavar="FILE")] = None

    @property
    def in_force(self) -> Config:
        config = super().in_force
        return config if self.allow_uncertain is None else replace(config, allow_uncertain=self.allow_uncertain)

    def output_format(self) -> Format:
        """The format that was named, else the one that the output file's name tells, else text."""
        return self.format or format_for(self.output) or "text"


CHECKER_DEFAULTS = CheckerOptions()
DEFAULTS = Options()
