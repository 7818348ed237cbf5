import json
from pathlib import Path

import pytest

from probant.cli import main

SOURCE = "Library notes\n\nSaturday had 310 visits.\nThe café closes at noon.\nLoans last three weeks.\n"
REPORT = """Saturday had 410 visits [s1].
The café closes at noon [s1].
At noon, the café closes [s1].
The roof leaks [s9].
Loans last three weeks [s1].
I could not find any figures on theft.
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    work = tmp_path / "work"
    work.mkdir()
    monkeypatch.chdir(work)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    return work


@pytest.fixture
def run(capsys):
    """Runs a command line that must end with one of `codes`, and gives what it printed."""

    def run(line, *codes):
        code, printed = main(line.split()), capsys.readouterr()
        assert code in (codes or (0,)), printed.err
        return printed

    return run


@pytest.fixture
def review(run):
    """Runs `probant review r.json`, and gives its JSON."""
    return lambda options="": json.loads(run(f"review r.json --format json {options}").out)


@pytest.fixture
def label(review):
    """Labels claims through a sheet."""

    def label(labels):
        Path("labels.csv").write_text("claim,label\n" + "".join(f"{n},{label}\n" for n, label in labels.items()))
        return review("--labels labels.csv")

    return label


@pytest.fixture
def checked(run):
    """A real result of six claims, in r.json."""
    Path("s1.txt").write_text(SOURCE, encoding="utf-8")
    Path("report.md").write_text(REPORT, encoding="utf-8")
    run("check report.md s1.txt --reviewer none -o r.json", 1)
