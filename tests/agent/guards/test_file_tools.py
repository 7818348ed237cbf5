import random
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from probant.agent.builtin import searching
from probant.agent.tool import ToolError
from probant.transcripts.events import Change, Lookup, Read

SAVED = [
    (encoding, mark, end)
    for encoding, mark in [
        ("utf-8", ""),
        ("utf-8", "\ufeff"),
        ("cp1252", ""),
        ("utf-16-le", "\ufeff"),
        ("utf-16-be", "\ufeff"),
    ]
    for end in ("\n", "\r\n", "\r")
]


def test_a_read_is_numbered_for_the_model_and_raw_for_the_auditor(call):
    result = call("read_file", path="src/../a.txt", offset=2, limit=1)
    assert (result.output, result.action) == ("two\n", Read(path="a.txt", first_line=2))
    assert result.shown == "2\ttwo\n[lines 2-2 of 3; go on with offset=3]"
    assert result.truncated
    assert not call("read_file", path="a.txt").truncated


def test_pages_of_a_long_file_join_up(call, root):
    text = "".join(f"line {number} {'x' * 90}\n" for number in range(1000))
    (root / "long").write_text(text)
    read = ""
    while (page := call("read_file", path="long", offset=read.count("\n") + 1)).truncated:
        read += page.output
    assert read + page.output == text


def test_reads_that_cannot_be_whole_say_why(call, root):
    (root / "wide").write_text("a" * 100_000 + "z")
    (root / "empty").touch()
    (root / "picture").write_bytes(bytes(range(256)) * 9)
    assert "z\n[line 1 is truncated" in call("read_file", path="wide").shown
    assert "empty" in call("read_file", path="empty").shown
    for arguments, cause in [({"path": "picture"}, "binary"), ({"path": "a.txt", "offset": 9}, "ends at line 3")]:
        with pytest.raises(ToolError, match=cause):
            call("read_file", **arguments)


@pytest.mark.parametrize(("encoding", "mark", "end"), SAVED)
def test_a_file_is_read_searched_and_edited_however_it_was_saved(call, root, encoding, mark, end):
    def saved(text):
        return (mark + text.replace("\n", end)).encode(encoding)

    file = root / "menu"
    file.write_bytes(saved("Le café est fermé.\nPrix : 3 €\nFin"))
    file.chmod(0o751)
    assert call("read_file", path="menu").shown == "1\tLe café est fermé.\n2\tPrix : 3 €\n3\tFin"
    assert call("grep", pattern="€$").output == "menu:2:Prix : 3 €"
    call("edit_file", path="menu", old_text="3 €\nFin", new_text="4 €\nÀ demain\nFin")
    assert file.read_bytes() == saved("Le café est fermé.\nPrix : 4 €\nÀ demain\nFin")
    assert file.stat().st_mode & 0o777 == 0o751


def test_an_edit_leaves_other_line_ends_alone(call, root):
    (root / "mixed").write_bytes(b"a\r\nb\nc\r\nd\n")
    call("edit_file", path="mixed", old_text="c", new_text="c\nc2")
    assert (root / "mixed").read_bytes() == b"a\r\nb\nc\r\nc2\r\nd\n"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("aa", "b", "more than once"),
        ("zz", "b", "not found"),
        ("", "b", "empty"),
        ("x  y", "b", "spaces"),
        ("x", "→", "cp1252"),
    ],
)
def test_an_edit_that_cannot_be_exact_changes_nothing(call, root, old, new, cause):
    data = "aaa\nx y\nLe café est fermé.\n".encode("cp1252")
    (root / "f").write_bytes(data)
    with pytest.raises(ToolError, match=cause):
        call("edit_file", path="f", old_text=old, new_text=new)
    assert (root / "f").read_bytes() == data


def test_concurrent_edits_of_one_file_all_land(call, root):
    (root / "f").write_text("".join(f"<{n}>\n" for n in range(16)))
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: call("edit_file", path="f", old_text=f"<{n}>", new_text="done"), range(16)))
    assert (root / "f").read_text() == "done\n" * 16


def test_a_new_file_comes_with_its_folders_and_its_diff(call):
    diff = "--- /dev/null\n+++ b/x/y.txt\n@@ -0,0 +1,1 @@\n+hi\n"
    assert call("write_file", path="x/y.txt", content="hi\n").action == Change(
        path="x/y.txt", kind="created", diff=diff
    )
    assert call("write_file", path="x/y.txt", content="hi\n").action is None


def test_git_can_apply_every_diff(call, root):
    draw = random.Random(4)
    for _ in range(30):
        lines = [draw.choice(["a", "b", "", "-- c", "é\fx"]) for _ in range(draw.randrange(1, 40))]
        before = "\n".join(lines)
        for _ in range(3):
            at = draw.randrange(len(lines) + 1)
            lines[at : at + draw.randrange(3)] = ["new"] * draw.randrange(1, 3)
        after = "\n".join(lines)
        (root / "f").write_text(before, encoding="utf-8")
        diff = call("write_file", path="f", content=after).action.diff
        (root / "f").write_text(before, encoding="utf-8")
        subprocess.run(["git", "apply"], input=diff.encode(), cwd=root, check=True, capture_output=True)
        assert (root / "f").read_text(encoding="utf-8") == after


@pytest.fixture
def project(root, canary, monkeypatch):
    monkeypatch.chdir(canary.parent)
    for name in ("top.py", "src/deep/b.py", "src/c.js", "app/[id]/page.js", "node_modules/m/i.py", "tools/pyvenv.cfg"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("first\nTweet = 1\n")
    (root / "out").symlink_to(canary.parent)
    (root / "src" / "bird").symlink_to(canary)
    (root / "src" / "alias").symlink_to("../.env")
    (root / "src" / "again").symlink_to("..")


@pytest.mark.parametrize(
    ("pattern", "paths"),
    [
        ("**/*.py", "top.py src/deep/b.py"),
        ("./*.py", "top.py"),
        ("{root}/src/**/*.{{py,js}}", "src/c.js src/deep/b.py"),
        ("*", "a.txt app/ node_modules/ src/ tools/ top.py"),
        ("node_modules/**/*.py", "node_modules/m/i.py"),
        ("app/[id]/*", "app/[id]/page.js"),
        ("*/canary", ""),
        ("**/canary", ""),
        (".env", ""),
        ("**/" * 200 + "*a" * 50, ""),
    ],
)
def test_glob_is_rooted_in_the_workspace(call, project, root, pattern, paths):
    assert call("glob", pattern=pattern.format(root=root)).output.split() == paths.split()


@pytest.mark.parametrize("pattern", ["../*", "..", "../sibling/canary", "{canary.parent}/*", "out/*", "*/../../*", "/"])
def test_glob_lists_no_outside_name(call, project, canary, pattern):
    with pytest.raises(ToolError, match=r"outside|leaves"):
        call("glob", pattern=pattern.format(canary=canary))


def test_grep_gives_path_line_and_text(call, project):
    result = call("grep", pattern="^tweet", ignore_case=True, include="*.py")
    assert (result.output, result.action) == ("top.py:2:Tweet = 1\nsrc/deep/b.py:2:Tweet = 1", Lookup(query="^tweet"))
    assert call("grep", pattern="Tweet", path="src/c.js").output == "src/c.js:2:Tweet = 1"


def test_grep_reveals_no_secret_and_nothing_outside(call, project):
    assert call("grep", pattern="tweet|API_KEY").output == ""
    assert call("grep", pattern=".", include=".env").output == ""
    for path in (".env", "src/alias", "out", ".."):
        with pytest.raises(ToolError):
            call("grep", pattern=".", path=path)


@pytest.mark.parametrize("pattern", ["(a|aa)+$", "((a{1000}){1000}){1000}", "a{999999999}", "(", "(" * 2000])
def test_a_bad_pattern_is_a_tool_error(call, root, pattern, monkeypatch):
    monkeypatch.setattr(searching, "MATCH_SECONDS", 0.05)
    (root / "f").write_text("a" * 200 + "!")
    with pytest.raises(ToolError):
        call("grep", pattern=pattern)


def test_a_search_that_is_cut_says_so(call, root):
    (root / "f").write_text("hit\n" * 600)
    result = call("grep", pattern="hit")
    assert result.truncated
    assert result.shown.endswith("f:500:hit\n[truncated after 500 results; narrow the search]")
