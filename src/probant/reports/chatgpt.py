"""The citations that ChatGPT and OpenAI's tools leave in an answer."""

import re

from probant.claims import Citation
from probant.reports.names import PATH, Names, at_place

TURN = r"turn\d{1,4}[a-z]{1,12}\d{1,4}"
"""The id of a search result or a file, such as `turn0search3`."""


def lenticular_citations(inside: str, names: Names) -> list[Citation]:
    """What stands in `【】`: `4:0†handbook.txt`, `1†source`, `3†L10-L14`, `F:app.py†L2`."""
    index, dagger, title = inside.partition("†")
    if not dagger:
        return names.cite_all(index)
    if re.fullmatch(r"L\d+(?:-L?\d+)?", title):
        # The lines of a numbered result are those of the browser's rendering, not of the source.
        return [placed for c in names.cite(index) for placed in at_place(c, "" if index.isdigit() else f"#{title}")]
    if title != "source" and (names.knows(title) or re.fullmatch(PATH, title.replace(" ", "_"))):
        return names.cite(title)
    # `4:3†source` numbers a search result, which tells nothing of the file.
    return [] if ":" in index else names.cite(index)


def widget_citations(ids: list[str], names: Names) -> list[Citation]:
    """Such an id means something only inside the chat, unless a source was given under it."""
    return [names.cite(name)[0] if names.find(name) else Citation(name, external=True) for name in ids]
