import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from probant.agent.undo import Checkpoint, store, undo_last_run
from probant.agent.undo.checkpoint import is_running
from probant.cli import main
from probant.errors import ProbantError
from probant.state import state_root


def picture(root):
    def content(path):
        return path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes()

    return {path: (path.lstat().st_mode, content(path)) for path in root.rglob("*")}


@pytest.fixture
def run(workspace, shell):
    def one(command):
        checkpoint = Checkpoint(workspace)
        checkpoint.begin()
        assert shell.run(command).exit_code == 0
        checkpoint.begin()
        return checkpoint.finish()

    return one


@pytest.mark.parametrize(
    "command",
    [
        "echo four >> a.txt; mkdir -p x/y; touch x/y/z; rm src/b.py",
        "chmod +x a.txt; chmod 500 src",
        "mv src lib; mv a.txt src",
        "rm a.txt; mkdir a.txt; touch a.txt/inner",
        "ln -sf src link; rm a.txt; ln -s ../sibling/canary a.txt",
        "rm -r src; ln -s ../sibling src",
        "cp -p a.txt $TMPDIR/date; sed -i.bak s/one/uno/ a.txt; touch -r $TMPDIR/date a.txt",
        "mkdir -p new/__pycache__; touch new/__pycache__/m.pyc src/pyvenv.cfg; echo x > src/b.py",
        r"touch $'caf\xe9\n'" if sys.platform == "linux" else "touch café",
    ],
)
def test_undo_restores_what_a_command_changed(workspace, root, canary, run, command):
    (root / "src" / "b.py").write_bytes(b"\0\xff")
    (root / "link").symlink_to("a.txt")
    before = picture(root)
    assert run(command)
    assert undo_last_run(workspace).unrestored == 0
    assert picture(root) == before
    assert undo_last_run(workspace) is None


def test_git_is_left_alone_and_ignored_files_are_restored(workspace, root, git, run):
    (root / ".gitignore").write_text("*.log\n")
    (root / "x.log").write_text("kept")
    git("add", "a.txt")
    before = picture(root)
    run("rm x.log a.txt")
    undo_last_run(workspace)
    assert picture(root) == before


def test_later_edits_are_kept_unless_forced(workspace, root, run):
    run("echo agent > a.txt; mkdir new; echo agent > new/b; echo agent > c")
    (root / "a.txt").write_text("user")
    (root / "new" / "mine").write_text("user")
    fates = {"a.txt": "kept", "c": "removed", "new": "left", "new/b": "removed"}
    assert undo_last_run(workspace).paths == fates
    assert (root / "a.txt").read_text() == (root / "new" / "mine").read_text() == "user"
    forced = undo_last_run(workspace, force=True)
    assert (root / "a.txt").read_text() == "one\ntwo\nthree\n"
    assert (forced.displaced / "a.txt").read_text() == "user"


def test_runs_are_undone_latest_first_and_an_idle_one_does_not_count(workspace, root, run):
    assert [run(command) for command in ("echo 1 > a.txt", "echo 2 > a.txt", "ls")] == [1, 1, 0]
    for expected in ("1\n", "one\ntwo\nthree\n"):
        undo_last_run(workspace)
        assert (root / "a.txt").read_text() == expected


def test_undo_after_a_crash_tells_the_runs_changes_from_the_users(workspace, root):
    code = """import os, pathlib
from probant.agent.undo import Checkpoint
from probant.agent.workspace import Workspace
checkpoint = Checkpoint(Workspace("."))
checkpoint.begin()
for name in ("a.txt", "both"):
    pathlib.Path(name).write_text("agent")
os.kill(os.getpid(), 9)"""
    assert subprocess.run([sys.executable, "-c", code], cwd=root, check=False).returncode == -9
    while any(map(is_running, store.Store(workspace).runs())):
        time.sleep(0.01)
    time.sleep(0.03)  # The file clock ticks every few milliseconds.
    for name in ("both", "mine"):
        (root / name).write_text("user")
    assert undo_last_run(workspace).paths == {"a.txt": "restored", "both": "kept", "mine": "kept"}
    assert [(root / name).read_text() for name in ("a.txt", "both", "mine")] == ["one\ntwo\nthree\n", "user", "user"]


def test_a_run_in_progress_is_not_undone(workspace):
    checkpoint = Checkpoint(workspace)
    checkpoint.begin()
    with pytest.raises(ProbantError, match="still going on"):
        undo_last_run(workspace)
    checkpoint.finish()


def test_what_has_no_copy_is_reported(workspace, root, run, monkeypatch):
    monkeypatch.setattr(store, "LARGEST_FILE", 100)
    (root / "big").write_text("x" * 200)
    run("rm big; mkdir -p node_modules/m")
    assert not any(b"fake-secret" in path.read_bytes() for path in state_root().rglob("*") if path.is_file())
    undone = undo_last_run(workspace)
    assert (undone.paths, undone.unrestored) == ({"big": "lost", "node_modules": "left"}, 1)


@pytest.mark.parametrize(
    ("command", "fates"),
    [
        ("echo changed > node_modules/m/index.js", {"node_modules": "lost"}),
        ("rm node_modules/m/index.js", {"node_modules": "lost"}),
        ("git commit -qam Second", {".git": "history"}),
        ("git status; mkdir node_modules/.cache; touch node_modules/.cache/x target/app", {"a.txt": "restored"}),
    ],
)
def test_a_change_in_what_is_not_copied_is_named_and_no_earlier_run_is_undone(
    workspace, root, git, run, command, fates
):
    git("add", "a.txt")
    git("commit", "-qm", "First")
    for name in ("node_modules/m/index.js", "target/CACHEDIR.TAG"):
        (root / name).parent.mkdir(parents=True)
        (root / name).write_text("1")
    run("echo 1 > a.txt")
    run(command)
    assert undo_last_run(workspace).paths == fates


def test_a_damaged_copy_or_record_changes_nothing(workspace, root, run):
    run("echo 1 > a.txt")
    for copy in state_root().glob("undo/*/contents/*"):
        copy.write_text("damaged")
    assert undo_last_run(workspace).paths == {"a.txt": "lost"}
    run("echo 2 > a.txt")
    store.Store(workspace).runs()[-1].write_text("damaged")
    with pytest.raises(ProbantError, match="damaged"):
        undo_last_run(workspace)
    assert (root / "a.txt").read_text() == "2\n"


def test_the_undo_command(root, run, capsys):
    run("echo 1 > a.txt; touch b")
    assert main(["undo", "--workspace", str(root), "--dry-run"]) == 0
    assert "  restored  a.txt\n  removed   b\n" in capsys.readouterr().out
    (root / "b").write_text("user")
    assert main(["undo", "--workspace", str(root), "--lang", "fr"]) == 1
    said = capsys.readouterr().out
    assert "restauré  a.txt" in said and said.endswith("1 chemin n’a pas été restauré.\n")
    assert main(["undo", "--workspace", str(root / "src")]) == 0
    assert "Nothing to undo" in capsys.readouterr().out
    assert main(["undo", "--workspace", str(root / "nowhere")]) == 2


def test_doctor_says_what_is_in_force(root, shell, monkeypatch, capsys):
    monkeypatch.chdir(root)
    monkeypatch.setenv("PROBANT_CACHE", str(root / "cache"))
    Path("probant.toml").write_text('mode = "ask"\nsandbox = "none"\n')
    assert main(["doctor", "--format", "json"]) == 0
    codes = [finding["code"] for finding in json.loads(capsys.readouterr().out)["findings"]]
    expected = "doctor.confined doctor.offline doctor.settings config.ignored doctor.model_missing doctor.state"
    assert codes == expected.split()


def test_doctor_gives_every_remedy_at_once(root, monkeypatch, capsys):
    monkeypatch.chdir(root)
    monkeypatch.setenv("PATH", os.devnull)
    monkeypatch.setenv("PROBANT_STATE", str(root / "a.txt" / "state"))
    Path("probant.toml").write_text("mode = ")
    assert main(["doctor"]) == 1
    problems = [line for line in capsys.readouterr().out.splitlines() if line.startswith("problem")]
    for line, named in zip(problems, ["No sandbox", "probant.toml", "PROBANT_STATE"], strict=True):
        assert named in line
