"""Adding the pages that a report cites to its sources."""

import re
from collections.abc import Sequence

from probant.checks.citations import unmatched
from probant.reports import ListedClaim, listed_claims, read_report
from probant.sources.library import Library
from probant.sources.web import WEB_ADDRESS, Fetch

__all__ = ["Fetch", "with_cited_pages"]

_LOCAL = re.compile(r"https?://(?:localhost|127\.)", re.I)


def with_cited_pages(
    library: Library, report: str | Sequence[ListedClaim], fetch: Fetch, name: str = "report"
) -> Library:
    """Only a URL that a claim cites, and that names no supplied file, is fetched."""
    local: set[str] = set()

    def find(cited: str) -> list[str]:
        """A bare local address is taken for a citation only if it is a source, as here it may become."""
        ids = library.ids(cited)
        if not ids and fetch.allow_private and _LOCAL.match(cited) and not re.search(r"[\s,;]", cited):
            local.add(cited)
            return [cited]
        return ids

    claims = (read_report(report, find, name) if isinstance(report, str) else listed_claims(report, find)).claims
    cited = [*unmatched(claims), *(c.source for claim in claims for c in claim.citations if c.source in local)]
    return library.extended(fetch.sources(url for url in cited if WEB_ADDRESS.match(url) and not library.find(url)))
