import os
import shlex
import shutil
import socket
import sys
import time
import venv
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from probant.agent.sandbox import Shell, process, seatbelt
from probant.agent.sandbox.plan import Plan, Scratch
from probant.agent.tool import ToolError
from probant.agent.workspace import Workspace
from probant.transcripts.events import Command

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs namespaces")


def python(code):
    return f"{shlex.quote(sys.executable)} -c {shlex.quote(code)}"


@pytest.mark.parametrize(
    "command",
    [
        "cat {canary}",
        "echo x > {canary}",
        "echo x > ../new",
        "chmod 777 {canary}",
        "ls && cd .. && cat sibling/canary",
        "ln -s {canary} link && cat link",
        "ln {canary} hard",
        python("print(open('../sibling/canary').read())"),
        python("open('../sibling/canary', 'w')"),
        python("import os; os.chmod('../sibling/canary', 0o777)"),
    ],
)
def test_the_canary_is_out_of_reach(shell, canary, command):
    outcome = shell.run(command.format(canary=canary))
    assert outcome.exit_code == 1
    assert "tweet" not in outcome.output


@pytest.mark.usefixtures("sandbox")
def test_the_home_folder_is_out_of_reach_even_with_its_programs_on_the_path(workspace, canary, monkeypatch):
    monkeypatch.setenv("HOME", str(canary.parent))
    monkeypatch.setenv("PATH", f"{canary.parent}:{canary.parent}/bin:{os.environ['PATH']}")
    assert Shell(workspace).run(f"cat ~/canary || cat {canary}").exit_code == 1


@pytest.mark.parametrize(
    "command",
    ["base64 .env", "cp .env copy", "ln .env hard", "mv .env moved", "echo x > .env", "chmod 777 .env; od .env"],
)
def test_secrets_are_masked(shell, root, command):
    assert shell.run(command).exit_code == 1
    assert (root / ".env").read_text() == "API_KEY=fake-secret-1234\n"


def test_a_secret_stays_masked_when_its_folder_is_renamed(shell, root):
    (root / ".env").rename(root / "src" / ".env")
    shell.run("mv src node_modules")
    assert shell.run("od */.env").exit_code == 1


@pytest.mark.usefixtures("sandbox")
def test_users_path_rules_hold_in_the_shell(root):
    (root / "src" / "pay.csv").write_text("pay")
    shell = Shell(Workspace(root, secrets=["/src/pay.csv", "!.env"], protected=["a.txt"]))
    commands = ["cat src/pay.csv", "mv src other", "echo x > a.txt", "cat .env", "touch src/new"]
    assert [shell.run(command).exit_code for command in commands] == [1, 1, 1, 0, 0]


def test_a_committed_secret_neither_breaks_git_nor_shows_in_its_history(shell, root, git):
    os.utime(root / ".env", (1e9, 1e9))
    git("add", "-A")
    git("commit", "-qm", "First")
    assert shell.run("od .env").exit_code == 1
    outcome = shell.run("echo four >> a.txt && git diff --name-only && git commit -qam Second && git show HEAD:.env")
    assert outcome.output == "a.txt\nAPI_KEY=[secret]\n"
    assert git("status", "--short") == ""


@pytest.mark.parametrize("path", [".git/hooks/pre-commit", ".git/config", "probant.toml"])
def test_protected_files_are_read_only(shell, root, git, path):
    (root / path).write_text("# mine\n")
    for command in (f"echo x >> {path}", f"rm {path}", "mv .git other"):
        assert shell.run(command).exit_code == 1
    assert (root / path).read_text() == "# mine\n"


@pytest.mark.parametrize(
    ("command", "path"),
    [
        ("echo x > probant.toml", "probant.toml"),
        ("git init -q && echo x > .git/hooks/pre-commit", ".git/hooks"),
        ("git init -q src && git -C src config core.fsmonitor true", "src/.git/config"),
        ("git init -q && echo ../src > .git/commondir", ".git/commondir"),
        ("echo 'gitdir: src' > .git", ".git"),
    ],
)
@pytest.mark.usefixtures("sandbox")
def test_a_protected_file_cannot_be_created(call, root, command, path):
    result = call("bash", command=command)
    assert result.failed
    assert f"refused: {path} " in result.shown
    assert not (root / path).exists()


def test_git_works_and_no_stray_file_is_left(shell, root):
    assert shell.run("git init -q").refused == ()
    outcome = shell.run("git add -A && git commit -qm First && git log --format=%an --name-only")
    assert outcome.output.split("\n") == ["Zoé Martin", "", "a.txt", ""]
    assert sorted(path.name for path in root.iterdir()) == [".env", ".git", "a.txt", "src"]


@pytest.mark.usefixtures("sandbox")
def test_git_can_read_in_a_linked_worktree(root, git):
    git("add", "a.txt", ".env")
    git("commit", "-qm", "First")
    git("worktree", "add", "-q", "../tree")
    # Git reads a file again if it is as recent as the index.
    os.utime(root.parent / "tree/.env", (1e9, 1e9))
    git("-C", "../tree", "status")
    shell = Shell(Workspace(root.parent / "tree"))
    assert shell.run("echo x >> a.txt; git status --short").output == " M a.txt\n"
    assert shell.run(f"echo x > .git || cat {root}/a.txt").exit_code == 1


@linux_only
def test_no_descriptor_of_an_outside_folder_is_inherited(shell, git):
    assert shell.run("for fd in /proc/[0-9]*/fd/*; do [ -d $fd ] && echo $fd; done; echo end").output == "end\n"


@linux_only
def test_the_environment_is_clean(workspace, monkeypatch):
    monkeypatch.setenv("FAKE_TOKEN", "fake-variable")
    monkeypatch.setenv("HTTPS_PROXY", "http://user:fake-variable@localhost")
    output = Shell(workspace).run("echo $FAKE_TOKEN; env; cat /proc/$PPID/environ", network=True).output
    assert "PATH=" in output
    assert "fake-variable" not in output


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix", "unix in the workspace"])
def test_an_outside_listener_receives_nothing(shell, root, kind, monkeypatch):
    monkeypatch.chdir(root)
    family = socket.AF_UNIX if "unix" in kind else socket.AF_INET
    style = socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM
    with socket.socket(family, style) as listener:
        listener.bind({"unix": "../s", "unix in the workspace": "s"}.get(kind, ("127.0.0.1", 0)))
        listener.setblocking(False)
        if kind != "udp":
            listener.listen()
        connect = f"s = socket.socket({family:d}, {style:d}); print('tried'); s.connect({listener.getsockname()!r})"
        assert "tried" in shell.run(python(f"import socket; {connect}; s.send(b'x')")).output
        with pytest.raises(BlockingIOError):
            listener.recv(1) if kind == "udp" else listener.accept()


def test_only_a_shell_that_was_given_the_network_has_it(shell, call):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = python(f"import socket; socket.create_connection({listener.getsockname()!r})")
        assert "not granted" in call("bash", command=command, network=True).shown
        assert [each.run(command).exit_code for each in (shell.with_network(), shell)] == [0, 1]


@linux_only
def test_asyncio_threads_and_a_commands_own_server_work(shell):
    code = """import asyncio, socket
server = socket.create_server(("localhost", 0))
print(asyncio.run(asyncio.to_thread(socket.create_connection, server.getsockname())).send(b"hi"))"""
    assert shell.run(python(code)).output == "2\n"


def sleepers(root):
    """This test's sleeping processes, which are known by their folder."""
    found = psutil.process_iter(["name"])
    return [each for each in found if each.info["name"] == "sleep" and each.as_dict(["cwd"])["cwd"] == str(root)]


def soon(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


@linux_only
@pytest.mark.parametrize("sandbox", ["auto", "none"])
@pytest.mark.parametrize("ending", ["end", "time", "interrupted"])
def test_no_descendant_survives(workspace, root, sandbox, ending):
    shell = Shell(workspace, sandbox=sandbox)
    command = "sleep 60 & (setsid sleep 60 &); trap '' TERM; echo begun; until [ -e go ]; do ls -R; done > /dev/null"
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(shell.with_network().run, command, 1 if ending == "time" else 25)
        assert ending == "time" or soon(lambda: len(sleepers(root)) == 2)
        {"end": (root / "go").touch, "time": bool, "interrupted": shell.interrupt}[ending]()
        outcome = running.result()
    assert (outcome.stopped, outcome.exit_code) == ((None, 0) if ending == "end" else (ending, None))
    assert soon(lambda: not sleepers(root))
    assert shell.run("echo again").output == "again\n"


def test_endless_output_is_capped_and_marked(shell, monkeypatch):
    monkeypatch.setattr(process, "ENDLESS_OUTPUT", 5_000_000)
    outcome = shell.run("echo first; yes")
    assert (outcome.stopped, outcome.truncated) == ("output", True)
    assert outcome.output.startswith("first\n")
    assert len(outcome.output) < 201_000


def test_long_output_keeps_its_head_and_tail(call):
    result = call("bash", command="seq 100000")
    assert (result.output[:2], result.output[-7:], result.truncated) == ("1\n", "100000\n", True)
    assert "truncated" in result.output


def test_bash_gives_the_output_and_the_exit_code(call):
    command = r"printf 'caf\xe9'; cat; echo ' no' >&2; exit 3"
    result = call("bash", command=command)
    assert (result.output, result.shown) == ("caf\ufffd no\n", "caf\ufffd no\n[exit code 3]")
    assert (result.failed, result.action) == (True, Command(command=command, exit_code=3))
    with pytest.raises(ToolError):
        call("bash", command="echo \0")


def test_a_time_out_is_on_the_record(call):
    result = call("bash", command="sleep 30", timeout=0.1)
    assert result.output == "[timed out after 0.1 seconds and was killed]"
    assert (result.failed, result.action.exit_code) == (True, None)


@pytest.mark.usefixtures("sandbox")
def test_a_read_only_shell_writes_only_its_temporary_files(workspace):
    shell = Shell(workspace, read_only=True)
    assert shell.run("touch new").exit_code == 1
    assert shell.run("cp a.txt $TMPDIR/copy").exit_code == shell.run("cmp a.txt $TMPDIR/copy").exit_code == 0


@pytest.mark.parametrize("place", ["work/.venv", "elsewhere/project-env"])
def test_the_projects_virtualenv_is_active(workspace, tmp_path, monkeypatch, place):
    venv.create(tmp_path / place, symlinks=True)
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    if place.startswith("elsewhere"):
        monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / place))
        monkeypatch.setenv("PATH", f"{tmp_path / place}/bin:{os.environ['PATH']}")
    assert Shell(workspace).run("python -c 'import ssl, sys; print(sys.prefix)'").output == f"{tmp_path / place}\n"


@pytest.mark.usefixtures("sandbox")
def test_a_false_virtualenv_opens_no_outside_folder(workspace, root, canary):
    (root / ".venv" / "bin").mkdir(parents=True)
    (root / ".venv" / "pyvenv.cfg").write_text(f"home = {canary.parent}\n")
    (root / ".venv" / "bin" / "python").symlink_to(canary)
    (root / ".venv" / "lib").symlink_to(canary.parent)
    assert Shell(workspace).run(f"cat {canary} || cat .venv/lib/canary").exit_code == 1


def test_pytest_and_node_work(shell, root):
    (root / "test_a.py").write_text("def test_a(tmp_path):\n    assert tmp_path.is_dir()\n")
    assert "1 passed" in shell.run(f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {sys.executable} -m pytest -q").output
    if shutil.which("node"):
        assert shell.run("node -p '6 * 7'").output == "42\n"


@linux_only
@pytest.mark.parametrize(
    ("script", "said"),
    [(None, "apt install bubblewrap"), ("No permissions", "namespaces"), ("Unknown option --bind-fd", "too old")],
)
def test_a_sandbox_that_cannot_start_is_explained(workspace, tmp_path, monkeypatch, script, said):
    (tmp_path / "programs").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "programs"))
    if script:
        (tmp_path / "programs" / "bwrap").write_text(f"#!/bin/sh\necho 'bwrap: {script}' >&2\nexit 1\n")
        (tmp_path / "programs" / "bwrap").chmod(0o755)
    shell = Shell(workspace)
    assert not shell.confined
    assert said in shell.problem.say("en")


@linux_only
@pytest.mark.usefixtures("sandbox")
def test_a_container_that_refuses_proc_still_gets_a_sandbox(workspace, tmp_path, canary, monkeypatch):
    wrapper = tmp_path / "programs" / "bwrap"
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\ncase "$*" in *--proc*) exit 1;; esac\nexec {shutil.which("bwrap")} "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", f"{wrapper.parent}:{os.environ['PATH']}")
    shell = Shell(workspace)
    assert shell.confined
    assert shell.run(f"head -1 a.txt; cat {canary} 2> /dev/null").output == "one\n"


def test_the_macos_profile_takes_paths_as_parameters_and_denies_last(root):
    odd = root / '") (allow default) ("'
    lists = {"readable": [], "hidden": [odd], "protected": [], "pinned": [], "committed": []}
    _, profile, *parameters = seatbelt.arguments(
        Plan(root=root, scratch=Scratch(root), read_only=False, network=False, **lists)
    )
    assert "allow default" not in profile
    assert "network" not in profile
    assert profile.endswith(f'(deny file-read* file-write* (subpath (param "P{len(parameters) - 2}")))\n')
    assert parameters[-2].endswith(f"={odd}")
