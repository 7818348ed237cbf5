"""Why a request failed: whether to try again, and what to tell the user."""

import re
from dataclasses import dataclass
from typing import Literal

from probant.llm.chat import ChatError, ContextFull, Unavailable
from probant.llm.endpoint import Endpoint
from probant.messages import Message

_LONGEST_DETAIL = 240
_CONTEXT_FULL = re.compile(
    r"context[ _](?:length|size|window|limit)|prompt is too long|input is too long|request_too_large"
    r"|maximum (?:model|prompt) length|exceeds the maximum number of tokens|reduce the length|max[-_]model[-_]len"
    r"|\b(?:prompt|inputs?)\b.{0,40}\btokens\b.{0,40}(?:at most|must be <|exceed)|must have less than \d+ tokens",
    re.IGNORECASE,
)
_NO_MODEL = re.compile(
    r"model_not_found|(?:unknown|invalid) model|\bmodel\b.{0,200}(?:not found|not exist)", re.IGNORECASE
)
_NO_CREDIT = re.compile(
    r"insufficient_quota|credit[ _]balance|(?:spend|usage)_limit_(?:exceeded|reached)|API usage limits", re.IGNORECASE
)


@dataclass
class Failure(Exception):
    """One attempt that failed, in the same terms for every SDK."""

    kind: Literal["status", "unreachable", "dropped", "garbled", "timeout"]
    detail: str = ""
    """The server's own words."""
    status: int = 0
    """0 for an error that came inside a stream."""
    code: str = ""
    retry_after: float = 0
    is_final: bool = False
    """The server says that trying again is useless."""

    @property
    def transient(self) -> bool:
        if self.kind != "status":
            return True
        passing = self.status in (0, 408, 409, 429) or self.status >= 500
        return passing and not (self.is_final or self._context_full or self._says(_NO_CREDIT))

    def explain(self, endpoint: Endpoint) -> ChatError:
        model, url = endpoint.name, endpoint.address
        detail = _one_line(endpoint.redact(self.detail)) or f"HTTP {self.status}"
        if self.kind == "unreachable" and endpoint.provider == "ollama":
            return Unavailable(Message("llm.no_ollama", url=url))
        if self.kind == "unreachable":
            return Unavailable(Message("llm.unreachable", url=url, detail=detail))
        if self.kind == "garbled":
            return ChatError(Message("llm.garbled", url=url))
        if self.kind != "status":
            return ChatError(Message("llm.dropped", model=model))
        if self._context_full:
            return ContextFull(Message("llm.context_full", model=model, detail=detail))
        if self.status == 401:
            return Unavailable(Message("llm.key_refused", url=url, variable=endpoint.key_variable))
        if self.status == 402 or self._says(_NO_CREDIT):
            return Unavailable(Message("llm.no_credit", model=model))
        if self.status == 403:
            return Unavailable(Message("llm.forbidden", model=model, variable=endpoint.key_variable, detail=detail))
        if endpoint.provider == "ollama" and self._says(_NO_MODEL):
            return Unavailable(Message("llm.not_pulled", model=endpoint.model))
        if self.status == 404 and "v1/responses" in self.detail:
            return Unavailable(Message("llm.rejected", model=model, detail=detail))
        if self.status == 404 or self._says(_NO_MODEL):
            return Unavailable(Message("llm.no_model", model=endpoint.model, url=url))
        if 300 <= self.status < 400:
            return Unavailable(Message("llm.redirected", url=url))
        if self.status == 429:
            return ChatError(Message("llm.rate_limited", model=model, detail=detail))
        if self.transient or self.status >= 500:
            return ChatError(Message("llm.server_failed", model=model, detail=detail))
        return ChatError(Message("llm.rejected", model=model, detail=detail))

    @property
    def _context_full(self) -> bool:
        return self.status == 413 or (self.status != 429 and self._says(_CONTEXT_FULL))

    def _says(self, pattern: re.Pattern[str]) -> bool:
        return pattern.search(f"{self.code} {self.detail[:2000]}") is not None


def _one_line(text: str) -> str:
    """A server's words end up in a terminal, so they lose their control characters."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text[: 10 * _LONGEST_DETAIL]).split()).rstrip(".")
    return line if len(line) <= _LONGEST_DETAIL else line[:_LONGEST_DETAIL] + "…"
