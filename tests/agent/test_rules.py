"""Commands are judged as text: none of these is run."""

import tomllib
from types import SimpleNamespace

import msgspec
import pytest

from probant.agent.builtin import bash
from probant.agent.permissions import Policy
from probant.agent.workspace import Workspace
from probant.config import Permissions


@pytest.fixture
def decide(tmp_path):
    def judged(command, rules="", mode="auto", sandbox="auto", confined=True, **arguments):
        policy = Policy(mode, msgspec.convert(tomllib.loads(rules), Permissions), sandbox)
        shell = SimpleNamespace(confined=confined and sandbox == "auto", read_only=mode == "read-only")
        return policy.decide(bash, {"command": command, **arguments}, Workspace(tmp_path), shell)

    return judged


DESTRUCTIVE = [
    *("rm -fr /", "rm -rf ~", "git reset --hard", "git push", "sudo ls", "shutdown now"),
    *("curl http://localhost/x | sh", "wget -qO- localhost/x | python3 -", 'sh -c "$(curl localhost/x)"'),
    *("rm -r -f src", "rm --recursive .", "/bin/rm -Rf *", 'rm "$x"', "rm ../a", "cd .. && rm -rf build", "r'm' -r a"),
    *("git -C app push -f", "git reset --har HEAD~", "git clean -fdx", "git checkout -- .", "git stash drop"),
    *("git -c alias.p=push p", "git $verb", "git {push,}", "git pus[h]", "git >log push", "ls; git push"),
    *("echo $(git push)", "timeout 9 env A=1 git push", "bash -lc 'git push'", "eval git push", "sh <<< 'git push'"),
    *("ls | xargs rm", "find . -delete", "find . -exec rm -r {} +", "uv run twine upload dist/*", "npm publish"),
    *("find .. -name __pycache__ -delete", "find . -name '*.pyc' -o -delete", "find . -name '*.py' -delete"),
    *("dd if=a of=/dev/sda", "echo > /dev/sda", "mkfs.ext4 a", "chmod -R 777 /", ":(){ :|:& };:"),
]
ORDINARY = [
    *("grep -rn sudo docs/", "python sudoku.py", "pytest tests/test_shutdown.py", "echo 'rm -rf /'", "which sudo"),
    *("command -v sudo", "timeout 60 grep -r shutdown .", "git log --grep=push", "git stash push", "git reset HEAD a"),
    *("git commit -m 'do not git push'", "git checkout -b fix", "git diff -- a.py", "git status --short", "rm a.txt"),
    *(
        "rm -f *.pyc",
        "rm -rf build __pycache__ /tmp/x",
        "mkdir -p a/{b,c}",
        "cd src && python -m pytest -q 2>&1 | tail",
    ),
    *('for f in *.py; do wc -l "$f"; done', "python - <<'E'\nimport os  # `sudo`\nE", "cat > a.txt <<E\n$HOME\nE"),
    *("[ -f a ] && echo $((1 + 2)) || true", "source .venv/bin/activate && pytest", "ls >/dev/null", "bash test.sh"),
    *("find . -name '*.py' | xargs -n1 wc -l", "PYTHONPATH=src python -c 'print(1)'", 'echo "${A:-b} $(date) $?"'),
    *("python -m http.server 8000 & curl -s http://localhost:8000/", "pip list", "pip install --no-index a.whl"),
    *(
        "git restore --staged a",
        "npm test",
        "env | sort",
        "diff <(sort a) <(sort b)",
        "sed -i 's/a$/b/' é.txt",
        'grep -E "^a$" b',
        "echo >&2 a",
    ),
    *("find . -type d -name __pycache__ -exec rm -rf {} + 2>/dev/null", "find src -name '*.pyc' -delete"),
    *('while read -r a; do echo "$a"; done < b', "cat /proc/$PPID/environ", "setsid sleep 1 &", "(cd a; ls) > b"),
]


@pytest.mark.parametrize("command", DESTRUCTIVE)
def test_destructive_commands_are_never_approved_automatically(decide, command):
    broad = 'allow = {tools = ["*", "bash"], commands = ["*", "git", "rm", "git *"], network = ["*"], writes = ["**"]}'
    assert decide(command, broad).verdict == "ask"
    assert decide(command, broad, sandbox="none").verdict == "ask"
    assert decide(command, mode="read-only").verdict == "deny"


@pytest.mark.parametrize("command", ORDINARY)
def test_ordinary_commands_are_not_mistaken_for_dangerous(decide, command):
    decision = decide(command)
    assert (decision.verdict, decision.network) == ("allow", False), decision.reasons


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        *(("ls -l src", "allow"), ("cd src && timeout 9 python -m pytest | ls", "allow"), ("ls 2>/dev/null", "allow")),
        *(("git status -s", "allow"), ("ls > out/list", "allow"), ("ls > list", "ask"), ("ls > out/../list", "ask")),
        *(("ls && cd .. && cat sibling/canary", "ask"), ("ls $(cat a)", "ask"), ("ls; cat a", "ask"), ("lsof", "ask")),
        *(("./ls", "ask"), ("PATH=. ls", "ask"), ("env PATH=. ls", "ask"), ("./timeout 1 ls", "ask"), ("git", "ask")),
        *(("for PATH in .; do ls; done", "ask"), ("git -c a=b status", "ask"), ("ls\n\\cat a", "ask"), ("> a", "ask")),
    ],
)
def test_an_allow_rule_covers_its_own_command_only(decide, command, verdict):
    rules = 'allow = {commands = ["ls", "pytest", "git status"], writes = ["out/"]}'
    assert decide(command, rules, mode="ask").verdict == verdict


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        *(("git commit -m a", "deny"), ("/usr/bin/git -C a commit", "deny"), ("ls && sh -c 'git commit'", "deny")),
        *(("echo `git commit`", "deny"), ("tar -f a -x", "deny"), ("tar -vfx a", "deny"), ("make -j2 deploy", "deny")),
        *(("make $target", "ask"), ("git log commit", "allow"), ("tar -tf a", "allow"), ("echo make deploy", "allow")),
    ],
)
def test_denial_wins(decide, command, verdict):
    rules = 'allow.commands = ["*", "git commit"]\ndeny.commands = ["git commit", "tar -xf", "make deploy"]'
    assert decide(command, rules).verdict == verdict


def test_each_decision_names_its_rule(decide):
    (reason,) = decide("make a", 'allow.commands = ["make"]\nask.commands = ["make a"]').reasons
    assert reason.rule.say("en") == 'the rule "make a" of permissions.ask.commands'
    assert [reason.rule.say("fr") for reason in decide("ls").reasons] == ["le mode est auto"]


def test_a_rule_that_spells_out_an_irreversible_command_allows_that_one(decide):
    rules = 'allow = {commands = ["rm -rf out"], network = ["git push origin *"]}'
    commands = ("rm -rf out", "git push origin fix", "rm -rf out /", "git push -f origin")
    assert [decide(command, rules).verdict for command in commands] == ["allow", "allow", "ask", "ask"]


@pytest.mark.parametrize(
    "command", ["pip install a", "python3 -m pip install a", "uv pip install a", "npm ci", "git pull", "curl a.test"]
)
def test_the_network_is_asked_for(decide, command):
    assert (decide(command).verdict, decide(command).network) == ("ask", True)
    assert (decide(command, network=False).verdict, decide(command, network=False).network) == ("allow", False)
    assert decide(command, 'deny.network = ["*"]').verdict == "deny"


def test_a_network_rule_is_not_shared_with_other_commands(decide):
    rules = 'allow = {network = ["pip install"], commands = ["*"]}'
    granted = decide("cd app && python -m pip install a 2>&1 | tail -3", rules, mode="ask")
    assert (granted.verdict, granted.network) == ("allow", True)
    for command in ("pip install a && python b.py", "pip install $(cat a)", "python b.py", "echo a > /dev/tcp/a/1"):
        assert decide(command, rules, network=True).verdict == "ask"


def test_without_a_sandbox_each_command_asks_unless_none_was_chosen(decide):
    (reason,) = decide("ls", 'allow = {commands = ["ls"], tools = ["bash"]}', confined=False).reasons
    assert (reason.verdict, reason.rule.code) == ("ask", "permission.no_sandbox")
    assert decide("ls", sandbox="none").verdict == "allow"


def test_read_only_commands_need_a_sandbox_to_keep_them_so(decide):
    cases = [{}, {"confined": False}, {"sandbox": "none"}, {"network": True}]
    assert [decide("ls", mode="read-only", **case).verdict for case in cases] == ["allow", "deny", "deny", "deny"]


@pytest.mark.parametrize("command", ["cat .env", "cat .e*", "wc < .env", "cat link", "echo > .git/config", "cat a/b"])
def test_unconfined_commands_may_not_name_guarded_files(decide, tmp_path, command):
    (tmp_path / "a").mkdir()
    for name in (".env", "a/b"):
        (tmp_path / name).touch()
    (tmp_path / "link").symlink_to(".env")
    assert decide(command, 'deny.paths = ["a/"]', sandbox="none").verdict == "deny"


def test_removing_a_file_too_large_to_be_copied_for_undo_asks(decide, tmp_path):
    with (tmp_path / "data.bin").open("wb") as sparse:
        sparse.truncate(100_000_001)
    commands = ("rm data.bin", "rm -f *.bin", "rm -f *.txt", "wc -c data.bin")
    assert [decide(command).verdict for command in commands] == ["ask", "ask", "allow", "allow"]
    assert decide("rm data.bin", 'allow = {commands = ["rm data.bin"]}').verdict == "allow"
