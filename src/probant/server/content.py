"""The body of a request: a case as `batch` reads it, with documents. No name in it is opened or fetched."""

import base64
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from probant.cases import BadCase, case_from
from probant.cases.json_rows import parse_object
from probant.errors import ProbantError
from probant.messages import Message
from probant.pipeline import Checker
from probant.questions import read_answer
from probant.reports import ListedClaim
from probant.results import Result
from probant.server.guard import Refusal
from probant.sources.files import source_from_bytes
from probant.sources.library import Library
from probant.sources.source import Source

# About four minutes of one core with the local model, during which other requests wait.
MOST_CLAIMS = 2000
# Without it, a few endless sentences would take as long as any number of claims.
MOST_CHARACTERS = 500_000
MOST_DOCUMENTS = 100
# Ignoring these as unknown keys would let a client believe that they had been applied.
_SETTINGS = ("reviewer", "base_url", "local_model", "calibration", "require_citations")


class CheckRequest(Struct, kw_only=True):
    """A report or a list of claims, and what to check it against."""

    id: Annotated[str | int | None, Meta(description="Returned as it is.")] = None
    report: Annotated[str | None, Meta(description="Markdown or plain text, citing sources as in [s1].")] = None
    claims: Annotated[list[ListedClaim | str] | None, Meta(description="In place of report: one verdict each.")] = None
    sources: Annotated[
        dict[str, str] | list[str] | None, Meta(description="Texts by id, or a list of texts numbered from 1.")
    ] = None
    documents: Annotated[
        dict[str, bytes] | None, Meta(description="Further sources, such as PDF files: base64 by file name.")
    ] = None
    question: Annotated[str | None, Meta(description="Gives sense to a short answer.")] = None


def check_content(body: bytes, checker: Checker) -> Result:
    """Raises ProbantError for a body that is no usable case."""
    record = parse_object(body.decode(errors="surrogateescape"))
    if setting := next((key for key in _SETTINGS if record.get(key) is not None), None):
        raise ProbantError(Message("server.setting", key=setting))
    documents = _documents(record.get("documents"))
    case = case_from(record)
    if isinstance(case, BadCase):
        raise ProbantError(case.problem)
    length = len(case.report) if isinstance(case.report, str) else sum(len(claim.text) for claim in case.report)
    if length > MOST_CHARACTERS:
        raise _too_many()
    if twice := next((name for name in documents if name in case.sources), None):
        raise ProbantError(Message("server.name_twice", name=twice))
    texts = (Source.from_text(id, text) for id, text in case.sources.items())
    library = Library([*texts, *(source_from_bytes(name, data) for name, data in documents.items())])
    answer = read_answer(case.report, library, case.question, '"report"')
    if len(answer.report.claims) > MOST_CLAIMS:
        raise _too_many()
    return answer.check(checker, case.id)


def _too_many() -> Refusal:
    limits = {"claims": MOST_CLAIMS, "characters": MOST_CHARACTERS, "documents": MOST_DOCUMENTS}
    return Refusal(413, Message("server.too_many", **limits))


def _documents(given: object) -> dict[str, bytes]:
    try:
        encoded = msgspec.convert(given, dict[str, str] | None) or {}
        if len(encoded) > MOST_DOCUMENTS:
            raise _too_many()
        # The base64 command breaks its lines.
        return {name: base64.b64decode("".join(text.split()), validate=True) for name, text in encoded.items()}
    except (ValueError, msgspec.ValidationError) as error:
        raise ProbantError(Message("server.bad_documents")) from error
