import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from made_results import HOSTILE, claim, result

termios = pytest.importorskip("termios", reason="There is no pseudo-terminal on Windows.")

PROMPT = "quit"


class Person:
    """Sits at a real pseudo-terminal."""

    def __init__(self, options, columns):
        self.screen, self.device = os.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "probant", "review", "r.json", *options.split()],
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.device),
            env=os.environ | {"COLUMNS": str(columns), "LINES": "12", "TERM": "xterm", "NO_COLOR": "1"},
        )

    def press(self, keys, until=PROMPT):
        os.write(self.screen, keys.encode())
        seen = b""
        while until.encode() not in seen:
            assert select.select([self.screen], [], [], 60)[0], seen.decode()
            seen += os.read(self.screen, 65536)
        return seen.decode(errors="replace")


@pytest.fixture
def sit():
    people = []

    def sit(options, columns=120):
        people.append(Person(options, columns))
        return people[-1]

    yield sit
    for person in people:
        person.process.kill()
        person.process.wait()
        os.close(person.screen)
        os.close(person.device)


def test_one_key_a_claim(checked, sit, review):
    person = sit("--every 2")
    first = person.press("")
    assert "Saturday had 410 visits." in first
    assert "Saturday had 310 visits." in first
    assert "Library notes" in first
    assert "claim says" not in first
    assert "contradicted" not in first.lower()

    assert "The machine disagrees (program): The claim says 410" in person.press("y")
    assert "1 of 3" in person.press("u")
    person.press("c", "Note:")
    assert "Note: c’est 310" in person.press("c’est 310\n")
    assert "The machine agrees" in person.press("N")
    # An arrow does nothing; neither does a function key whose last letter is S.
    assert "machine" not in person.press("\x1b[A\x1bOSs")
    person.press("y", "undo")
    assert "1 of 2 read not supported" in person.press("\n", "Not supported: claim 1.")
    assert person.process.wait(60) == 0
    assert termios.tcgetattr(person.device)[3] & termios.ECHO
    labels = [(item["claim"], item["label"], item["note"]) for item in review()["labels"]]
    assert labels == [(1, "unsupported", "c’est 310"), (3, "skipped", ""), (5, "supported", "")]


def test_a_kill_loses_no_label_and_the_next_sitting_goes_on(checked, sit):
    person = sit("--sample 6")
    person.press("")
    person.press("n")
    person.process.kill()
    person = sit("", columns=60)
    assert "2 of 6" in person.press("")
    person.process.send_signal(signal.SIGINT)
    person.press("", "Not supported: claim 1.")
    assert termios.tcgetattr(person.device)[3] & termios.ECHO


def test_the_whole_source_is_one_key_away(run, sit):
    lines = [f"Filler line {n}." for n in range(60)]
    Path("s1.txt").write_text("\n".join([*lines[:40], "Saturday had 310 visits.", *lines[40:], "The \x1b[31m end."]))
    Path("report.md").write_text("Saturday had 410 visits [s1].")
    run("check report.md s1.txt --reviewer none -o r.json", 1)
    person = sit("--every 1")
    assert "Filler line 0." not in person.press("")
    assert "Saturday had 310 visits." in person.press("v", "back")
    assert "The <U+001B>[31m end." in person.press("  ", "end.")
    person.press("b" * 8, "Filler line 0.")
    assert "1 of 1" in person.press("q")


def test_other_peoples_text_stays_text(sit):
    made = result(claim(HOSTILE, "uncertain", HOSTILE, source=HOSTILE, reason=HOSTILE), id=HOSTILE)
    Path("r.json").write_text(made.to_json(), encoding="utf-8")
    person = sit("", columns=600)
    shown = person.press("") + person.press("y", "undo")
    assert shown.count("<U+001B>[2J<U+202E>") == 7
    assert "\x1b[2J" not in shown


def test_claims_whose_source_changed_are_passed_over(checked, sit):
    Path("s1.txt").write_text("Something else.")
    person = sit("--every 1")
    assert "The roof leaks." in person.press("")
    person.press("n", "undo")
    person.press("q", "s1.txt has changed since the check")
