"""The strict reading of scripts, against bash itself. No program is on the path, so nothing can run."""

import random
import shutil
import subprocess

import pytest

from probant.agent.permissions.script import read_script

BASH = shutil.which("bash")
LOGGER = "command_not_found_handle() { local IFS=$'\\1'; printf '%s\\2' \"$*\" >&9; }; exec 9>&1 >/dev/null; PATH=/none"
PIECES = [
    *("qa", "qb", "qc", "-x", "'q d'", '"q e"', "q\\ f", "\\qg", "''", "7", "v=", "$v", '"$v"', "${v:-qh}", "$'qi'"),
    *(" ", " ", " ", " ", " qj ", " qk ", "\t", "\n", ";", " && ", " || ", " | ", "\\\n", "\\", "#", "'", '"', "`"),
    *("$(ql)", '"$(qm)"', "`qn`", "(", ")", "{ ", "; }", "{q,r}", "$", "! ", " >o ", " 2>&1 ", " <<<qo ", "\r", "é"),
    *(" <<E\n", " <<'E'\n", "\nE\n", "\nE", " E", " -", "[", "]", "=", " <(qp)", "if qq; then ", "; fi"),
]


def lines(text):
    return [" ".join(word.text for word in part.spellings[-1]) for part in read_script(text).parts]


def started_by_bash(script, folder):
    command = [BASH, "--norc", "-c", f'{LOGGER}; eval "$1"', "bash", script]
    log = subprocess.run(command, cwd=folder, env={}, stdin=subprocess.DEVNULL, capture_output=True, timeout=20).stdout
    return [entry.split("\1") for entry in log.decode(errors="replace").split("\2")[:-1]]


def fits(words, started):
    for place, word in enumerate(words):
        if word.kind != "exact":
            return True
        if started[place : place + 1] != [word.text]:
            return False
    return len(words) == len(started)


def missed(seed, count, folder):
    generator = random.Random(seed)
    while count:
        text = "qa " + "".join(generator.choices(PIECES, k=generator.randint(2, 9)))
        script = read_script(text)
        if not script.doubts:
            count -= 1
            for started in started_by_bash(text, folder):
                if not any(fits(words, started) for words in script.commands):
                    yield text, started


def test_what_is_read_without_doubt_is_what_bash_starts(tmp_path):
    if not BASH or started_by_bash("qa 'b c'", tmp_path) != [["qa", "b c"]]:
        pytest.skip("needs bash 4 or later")
    assert list(missed(1, 400, tmp_path)) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('a \'b c\' "d\\"" e\\ f && g | h; i &', ['a b c d" e f', "g", "h", "i"]),
        ("git >log push origin", ["git push origin"]),
        ("a && git 2>&1 push", ["a", "git push"]),
        ("a \\\n  b", ["a b"]),
        ("timeout -s KILL 5 nice -n 3 env A=1 python -u -m pip list", ["pip list"]),
        ("bash -euo pipefail -c 'a; b'", ["bash -euo pipefail -c a; b", "a", "b"]),
        ("sh <<'E'\na\nE", ["sh", "a"]),
        ("cat > f <<'E'\n`a` $(b)\nE\nc", ["cat", "c"]),
        ("find . -exec a {} \\; -exec b {} +", ["find . -exec a {} ; -exec b {} +", "a {}", "b {}"]),
        ("a # b; c", ["a"]),
        ("python - <<E\na\nE", ["python -"]),
    ],
)
def test_commands_are_found(text, expected):
    assert (lines(text), read_script(text).doubts) == (expected, [])


@pytest.mark.parametrize(
    "text",
    [
        *("cat <<E\n`a`\nE", "a ${x:-`b`}", "a ${x@P}", "ls\n\\rm x", "git pu\\\nsh", "a `b` `c`", "a\rb", "a 'b"),
        *("$a b", "{a,b}", "/bin/r? x", "f() { a; }", 'eval "$a"', "a | sh", "bash <(a)", "env -S 'a b'", "a\0b"),
        *(
            "xargs -I% sh -c 'a %'",
            "eval " * 20 + "a",
            "env " * 20 + "a",
            "{a,b}\nc; }",
            "alias a=b",
            "a\\\n#; b",
            "coproc a",
        ),
        pytest.param("a; " * 100_000, id="too long"),
    ],
)
def test_what_cannot_be_known_is_a_doubt(text):
    assert read_script(text).doubts


def test_deep_nesting_is_read():
    assert lines("( " * 3000 + "a" + " )" * 3000) == ["a"]
