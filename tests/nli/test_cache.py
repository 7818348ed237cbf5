import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from probant.errors import ModelError
from probant.nli.cache import cached_folder


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PROBANT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def fill(folder):
    (folder / "weights").write_text("whole")


def test_an_interrupted_build_leaves_nothing_to_be_taken_for_a_model(cache):
    def interrupted(folder):
        (folder / "weights").write_text("ha")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached_folder("model", interrupted)
    assert not (cache / "model").exists()
    assert (cached_folder("model", fill) / "weights").read_text() == "whole"


def test_first_runs_at_the_same_time_build_once():
    builds = []

    def slow(folder):
        builds.append(folder)
        time.sleep(0.1)
        fill(folder)

    with ThreadPoolExecutor(4) as pool:
        texts = list(pool.map(lambda _: (cached_folder("model", slow) / "weights").read_text(), range(4)))
    assert (len(builds), set(texts)) == (1, {"whole"})


@pytest.mark.parametrize("damage", [lambda file: file.unlink(), lambda file: file.write_text("wh")])
def test_a_damaged_folder_is_built_again(damage):
    damage(cached_folder("model", fill) / "weights")
    assert (cached_folder("model", fill) / "weights").read_text() == "whole"


def test_a_cache_that_cannot_be_written_names_the_remedy(cache):
    cache.write_text("a file")
    with pytest.raises(ModelError, match="PROBANT_CACHE"):
        cached_folder("model", fill)
