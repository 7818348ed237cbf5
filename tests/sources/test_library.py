import hashlib
import os
from pathlib import Path

import pytest

from probant.errors import ProbantError
from probant.sources.files import MAX_FILE_BYTES
from probant.sources.library import Library
from probant.sources.source import Source

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(*names, text="Text."):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def ids(sources):
    return [source.id for source in sources]


KEYS = ["s3", "4", "s4", "other/budget.md", "a/x.py", "b/x.py", "Été 1.txt", "README", "readme", "https://e.org/a/?q=1"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("3", ["s3"]),
        ("S3", ["s3"]),
        ("4", ["4"]),
        ("5", []),
        ("", []),
        ("budget", ["other/budget.md"]),
        ("budget.md", ["other/budget.md"]),
        (".\\other\\budget.md", ["other/budget.md"]),
        ("../other/budget.md", ["other/budget.md"]),
        ("notes/budget.md", []),
        ("../budget.md", []),
        ("/other/budget.md", []),
        ("budget.csv", []),
        ("x.py", ["a/x.py", "b/x.py"]),
        ("./a/x.py", ["a/x.py"]),
        ("e\u0301te\u0301%201.txt", ["Été 1.txt"]),
        ("readme", ["readme"]),
        ("Readme", ["README", "readme"]),
        ("https://E.org/a?q=1#top", ["https://e.org/a/?q=1"]),
        ("https://e.org/a?q=2", []),
        ("https://e.org/budget.md", ["other/budget.md"]),
        ("https://e.org/budget", []),
    ],
)
def test_names(name, expected):
    assert ids(Library.load(dict.fromkeys(KEYS, "")).find(name)) == expected


@pytest.mark.parametrize("given", ["sources", ["sources/s3.txt"], [Path("sources"), "sources/s3.txt"]])
def test_a_file_answers_to_all_its_names(given):
    write("sources/s3.txt", "secret.txt")
    library = Library.load(given)
    (source,) = library
    assert (source.id, Path(source.origin)) == ("s3", Path("sources/s3.txt"))
    assert source.sha256 == hashlib.sha256(b"Text.").hexdigest()
    absolute = Path("sources/s3.txt").absolute()
    for name in ("3", "s3.txt", "sources/s3.txt", str(absolute), absolute.as_uri()):
        assert library.find(name) == [source]
    assert library.find(str(Path("secret.txt").absolute())) == library.find("../secret.txt") == []


def test_ids_stay_unique():
    write("a/s1.txt", "a/s1.md", "a/notes.md", "a/src/app.py", "b/notes.md")
    library = Library.load(["a", "b"])
    assert ids(library) == ["a/notes.md", "s1.md", "s1.txt", "src/app.py", "b/notes.md"]
    assert len(library.find("notes.md")) == len(library.find("s1")) == 2


def test_the_report_is_never_its_own_source():
    write("report.md", "s1.txt")
    os.link("report.md", "alias.md")
    assert ids(Library.load([".", "report.md"], exclude=Path("report.md"))) == ["s1"]


def test_folders_are_listed_as_git_would():
    write(".git/config", "app/a.log", "app/keep.log", "app/b.txt", "app/build/c.txt", "app/sub/b.txt", "logs/run.log")
    write("app/node_modules/m.js", "app/env/pyvenv.cfg", "app/env/lib/x.py")
    write(".gitignore", text="*.log\nbuild/\nlogs/\n!\n")
    write("app/.gitignore", text="!keep.log\n/b.txt\n")
    assert ids(Library.load("app")) == [".gitignore", "keep.log", "sub/b.txt"]
    assert ids(Library.load("logs")) == ["run.log"]
    assert ids(Library.load("app/a.log")) == ["a.log"]


@posix_only
def test_what_cannot_be_read_is_kept_with_its_problem():
    write("outside.txt", "in/good.txt", "in/paper.pdf")
    Path("in/image.png").write_bytes(bytes(50))
    with Path("in/huge.log").open("wb") as huge:
        huge.truncate(MAX_FILE_BYTES + 1)
    os.mkfifo("in/pipe")
    for name, target in {"out": "../outside.txt", "loop": ".", "self": "self", "same.txt": "good.txt"}.items():
        Path("in", name).symlink_to(target)
    library = Library.load("in")
    assert {source.id: source.problem.code if source.problem else source.text for source in library} == {
        "good.txt": "Text.",
        "huge.log": "source.oversized",
        "image.png": "source.binary",
        "out": "source.link_outside",
        "paper.pdf": "document.mislabelled",
        "pipe": "source.special",
        "self": "source.special",
    }
    assert ids(library.find("same.txt")) == ["good.txt"]


@pytest.mark.parametrize("sources", ["absent.txt", [""], "A text, given by mistake. " * 50, {"s1": None}])
def test_mistakes_are_errors(sources):
    with pytest.raises(ProbantError):
        Library.load(sources)


def test_lines_are_counted_as_editors_do():
    source = Source.from_text("s", "a\x0cb\u2028\r\n\nc\rd\n")
    assert source.line_count == 4
    assert source.text[slice(*source.line_span(1, 1))] == "a\x0cb\u2028"
    assert source.text[slice(*source.line_span(2, 4))] == "\nc\rd"
    assert [source.line_span(*lines) for lines in [(0, 1), (4, 5), (3, 2)]] == [None] * 3
    assert source.locate((0, 6)).say("en") == "line 1"
    assert source.locate(source.line_span(3, 4)).say("fr") == "lignes 3-4"
    assert Source.from_text("s", "").line_count == 0
