from pathlib import Path

import pytest

FILES = Path(__file__).with_name("files")


@pytest.fixture
def saved():
    """The folder of documents that LibreOffice saved from one text."""
    return FILES
