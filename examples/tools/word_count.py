from pathlib import Path

import probant


@probant.tool(effect="read")
def count_words(path: Path) -> str:
    """Count the words of a text file."""
    return f"The file {path.name} has {len(path.read_text(encoding='utf-8').split())} words."
