import pytest

from probant.pipeline import Checker
from probant.settings import Settings


@pytest.fixture(scope="module")
def checker():
    with Checker(Settings(reviewer="none", lang="en")) as checker:
        yield checker
