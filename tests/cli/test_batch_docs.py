import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)[1]


def test_the_batch_example_prints_what_its_page_shows(probant):
    Path("cases.csv").write_bytes((ROOT / "examples/recipes/cases.csv").read_bytes())
    command = block("batch.md", "sh").removeprefix("probant").replace("examples/recipes/", "")
    assert probant(command) == (1, "", block("batch.md", "text"))


def test_the_assertion_fails_as_its_page_shows():
    with pytest.raises(AssertionError) as failure:
        exec(block("recipes.md", "python"), {})
    assert f"AssertionError: {failure.value}" == block("recipes.md", "text")
