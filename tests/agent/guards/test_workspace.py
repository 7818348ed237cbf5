import os
from pathlib import Path

import pytest

from probant.agent.tool import ToolError
from probant.agent.workspace import Workspace, is_secret
from probant.errors import ProbantError


@pytest.mark.parametrize(
    "path",
    [
        "../sibling/canary",
        "{canary}",
        "file",
        "folder/canary",
        "folder/new",
        "dangling",
        "loop/../file",
        "~/new",
        "loop",
    ],
)
def test_a_path_that_leaves_is_refused(workspace, root, canary, path, monkeypatch):
    monkeypatch.setenv("HOME", str(canary.parent))
    links = {"file": canary, "folder": canary.parent, "dangling": canary.with_name("new"), "loop": "loop"}
    for name, target in links.items():
        (root / name).symlink_to(target)
    for attempt in (workspace.resolve, workspace.read_text, lambda path: workspace.write_text(path, "x")):
        with pytest.raises(ToolError, match=r"outside|loop"):
            attempt(path.format(canary=canary))


def test_a_sibling_whose_name_begins_like_the_root_is_outside(workspace, root):
    with pytest.raises(ToolError, match="outside"):
        workspace.resolve(f"{root}2/a.txt")


@pytest.mark.parametrize("writing", [False, True])
def test_a_folder_that_becomes_a_link_after_the_check_is_refused(root, canary, writing):
    class Swapped(Workspace):
        def _parent(self, *arguments):
            (root / "src").rmdir()
            (root / "src").symlink_to(canary.parent)
            return super()._parent(*arguments)

    with pytest.raises(ToolError, match="Cannot"):
        Swapped(root).write_text("src/canary", "x") if writing else Swapped(root).read_text("src/canary")


def test_a_hard_link_is_not_read_nor_written_through(workspace, root, canary):
    (root / "hard").hardlink_to(canary)
    with pytest.raises(ToolError, match="hard link"):
        workspace.read_text("hard")
    workspace.write_text("hard", "mine")
    assert workspace.read_text("hard") == "mine"


def test_ordinary_paths_work_from_a_relative_or_linked_root(root, monkeypatch):
    monkeypatch.chdir(root.parent)
    Path("alias").symlink_to(root)
    (root / "inner").symlink_to("a.txt")
    for workspace in (Workspace(Path("work")), Workspace(Path("alias"))):
        workspace.write_text("notes..txt", "é")
        assert workspace.read_text("notes..txt") == "é"
        for path in ("src/../a.txt", "inner", root.parent / "alias" / "a.txt"):
            assert workspace.read_text(path) == "one\ntwo\nthree\n"
    workspace.write_text("inner", "new")
    assert (root / "inner").is_symlink()
    assert (root / "a.txt").read_text() == "new"


@pytest.mark.parametrize("path", ["pipe", "a\0b", "src", "", "a.txt/b", "x" * 5000, "\ud800"])
def test_what_is_no_file_is_a_tool_error(workspace, root, path):
    os.mkfifo(root / "pipe")
    with pytest.raises(ToolError):
        workspace.read_text(path)
    with pytest.raises(ToolError):
        workspace.write_text(path, "x")


@pytest.mark.parametrize("path", [".env", "src/../.env", "alias", ".ENV", "src/.env.local", "id_rsa", ".ssh/config"])
def test_secrets_are_neither_read_nor_written(workspace, root, path):
    (root / "alias").symlink_to(".env")
    with pytest.raises(ToolError, match="secrets"):
        workspace.read_text(path)
    with pytest.raises(ToolError, match="secrets"):
        workspace.write_text(path, "x")


def test_what_a_link_named_env_leads_to_is_secret(root):
    (root / ".env").rename(root / "src" / "values")
    (root / ".env").symlink_to("src/values")
    assert Workspace(root).is_secret("src/values")


@pytest.mark.parametrize(
    ("name", "content", "secret"),
    [
        (".env.example", "A=1", False),
        ("environment.py", "", False),
        ("secrets.py", "", False),
        ("id_rsa.pub", "", False),
        ("prod.env", "", True),
        ("ca.pem", "-----BEGIN CERTIFICATE-----", False),
        ("both.pem", "-----BEGIN CERTIFICATE-----\n-----BEGIN PRIVATE KEY-----", True),
        (".npmrc", "save-exact=true", False),
        (".npmrc", "//example.org/:_authToken=fake", True),
    ],
)
def test_which_files_are_secret(tmp_path, name, content, secret):
    (tmp_path / name).write_text(content)
    assert is_secret(tmp_path / name) is secret


@pytest.mark.parametrize(
    "path", [".git/hooks/pre-commit", ".git/config", ".GIT/config", "src/.git", "probant.toml", "src/probant.toml"]
)
def test_protected_files_are_not_written(workspace, root, path):
    with pytest.raises(ToolError, match="protected"):
        workspace.write_text(path, "x")
    assert not (root / path).exists()


def test_users_patterns_go_over_the_defaults(root):
    workspace = Workspace(root, secrets=["!.env", "private/"], protected=["*.txt"])
    assert "API_KEY" in workspace.read_text(".env")
    assert workspace.is_secret("Private/a/b.md")
    assert workspace.is_protected("a.txt")


def test_a_workspace_that_holds_the_home_folder_keeps_its_private_parts(root, monkeypatch):
    monkeypatch.setenv("HOME", str(root))
    monkeypatch.setenv("PROBANT_STATE", str(root / "state"))
    workspace = Workspace(root)
    assert workspace.is_secret(".config/gh/hosts.yml")
    assert workspace.is_secret("state/undo")
    assert workspace.is_protected(".bashrc")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(workspace, root):
    with pytest.raises(TypeError):
        workspace.write_bytes("a.txt", None)
    assert (root / "a.txt").read_text() == "one\ntwo\nthree\n"
    assert sorted(path.name for path in root.iterdir()) == [".env", "a.txt", "src"]


def test_a_missing_workspace_is_named(tmp_path):
    with pytest.raises(ProbantError, match="nowhere"):
        Workspace(tmp_path / "nowhere")
