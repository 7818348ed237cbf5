import json
import os
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from probant.cli import COMMANDS
from probant.reports.files import MAX_REPORT_BYTES

pytestmark = pytest.mark.usefixtures("visits")


def process(line, stdin=b"", **environment):
    command = [sys.executable, "-m", "probant", *line.split()]
    return subprocess.run(command, input=stdin, capture_output=True, env=os.environ | environment, timeout=120)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("true.md", 0),
        ("false.md", 1),
        ("open.md", 3),
        ("open.md --allow-uncertain", 3),
        ("chat.md", 3),
        ("chat.md --allow-uncertain", 3),
    ],
)
def test_exit_codes(probant, arguments, code):
    assert probant(f"check {arguments} s1.txt --reviewer none").code == code


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("chek", "chek"),
        ("--reviewer none", "--reviewer"),
        ("check", "REPORT"),
        ("eval", "CASES"),
        ("batch a b", "(b)"),
        ("check true.md --reviwer none", "--reviewer?"),
        ("check true.md --zzz", "--zzz"),
        ("check true.md --format xml", "text, json"),
        ("check true.md --lang de", "en, fr"),
        ("check true.md -o", "--output"),
        ("check true.md -o a -o b", "-o"),
        ("check true.md s1.txt --reviewer locl", "locl"),
        ("check gone.md s1.txt", "gone.md"),
        ("check true.md gone.txt", "gone.txt"),
        ("check . s1.txt", "folder"),
        ("check true.md s1.txt -o gone/out.json", "out.json"),
        ("check true.md s1.txt -o .", "-o"),
        ("batch gone.jsonl", "gone.jsonl"),
        ("batch .", "folder"),
        ("eval gone.jsonl", "gone.jsonl"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(probant, line, named):
    code, out, err = probant(line)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert named in err


@pytest.mark.parametrize(
    "content",
    [b"", b" \r\n", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01", b"a " * MAX_REPORT_BYTES, b'[{"text": "It rained.", '],
    ids=["empty", "blank", "binary", "oversized", "malformed"],
)
def test_an_unusable_report_is_named(probant, content):
    Path("report.json").write_bytes(content)
    code, out, err = probant("check report.json s1.txt --reviewer none")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert "report.json" in err


def test_errors_follow_the_option_then_the_locale(probant, monkeypatch):
    assert "vérifiez" in probant("check gone.md --lang=fr").err
    assert "option : voyez" in probant("check true.md --zzz --lang fr").err
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    assert "vérifiez" in probant("check gone.md").err
    assert "check the path" in probant("check gone.md --lang en").err


def test_a_file_name_cannot_drive_the_terminal(probant):
    assert "<U+001B>[2J[red]x<U+202E>" in probant("check \x1b[2J[red]x\u202e").err


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("lang", ["en", "fr"])
def test_every_command_has_help(probant, command, lang):
    code, out, _ = probant(f"{command} --help --lang {lang}")
    assert code == 0
    assert f"probant {command}" in out
    assert out.startswith("Usage :" if lang == "fr" else "Usage:")


def test_no_command_shows_help_but_does_not_pass(probant):
    code, out, _ = probant("")
    assert code == 2
    assert all(command in out for command in COMMANDS)


@pytest.mark.parametrize("line", ["--version", "--help", "check --help", "batch --help", "eval --help"])
def test_help_loads_no_checker(line):
    done = process(line, PYTHONPROFILEIMPORTTIME="1")
    imported = {row.split("|")[-1].strip() for row in done.stderr.decode().splitlines()}
    assert done.returncode == 0
    assert "cyclopts" in imported
    assert not imported & {"numpy", "onnxruntime", "tokenizers", "huggingface_hub", "probant.pipeline"}


def test_json_follows_the_schema(probant):
    schema = json.loads(probant("schema").out)
    result = json.loads(probant("check false.md s1.txt --reviewer none --format json").out)
    jsonschema.validate(result, schema)
    assert [claim["verdict"] for claim in result["claims"]] == ["supported", "contradicted"]
    result["claims"][0]["verdict"] = "fine"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(result, schema)


def test_a_json_file_gets_json(probant):
    assert probant("check false.md s1.txt --reviewer none -o out.json") == (1, "", "")
    assert json.loads(Path("out.json").read_bytes())["summary"]["contradicted"] == 1


@pytest.mark.parametrize("arguments", ["s1.txt -o true.md", "s1.txt -o ./s1.txt", ". -o s1.txt", "s1.txt -o twin.txt"])
def test_output_never_replaces_an_input(probant, folder, arguments):
    os.link("s1.txt", "twin.txt")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    code, _, err = probant(f"check true.md {arguments} --reviewer none")
    assert code == 2
    assert "overwritten" in err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_failed_check_leaves_the_earlier_output(probant, folder):
    Path("out.json").write_text("earlier")
    Path("empty.md").touch()
    assert probant("check empty.md s1.txt --reviewer none -o out.json").code == 2
    assert [path.read_text() for path in folder.glob("out*")] == ["earlier"]


def test_standard_input_and_a_narrow_encoding():
    report = "The café closes at noon [s1].".encode("utf-16")
    text = process("check - s1.txt --reviewer none --lang fr", report, PYTHONIOENCODING="ascii")
    assert (text.returncode, text.stderr) == (0, b"")
    assert b"The cafe closes at noon" in text.stdout
    data = process("check - s1.txt --reviewer none --format json", report, PYTHONIOENCODING="cp1252")
    assert json.loads(data.stdout)["report"] == "The café closes at noon [s1]."
