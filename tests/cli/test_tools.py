import json
import os
import shutil
from pathlib import Path

import jsonschema
import pytest
from chat_server import ChatServer, call

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/tools/word_count.py"


def names(run):
    assert run.code == 0, run.err
    return [tool["name"] for tool in json.loads(run.out)["tools"]]


def test_every_tool_is_listed_with_its_schema(probant):
    run = probant("tools --format json")
    assert names(run) == ["bash", "read_file", "write_file", "edit_file", "glob", "grep", "delegate"]
    for tool in json.loads(run.out)["tools"]:
        jsonschema.Draft202012Validator.check_schema(tool["parameters"])
        assert None not in (tool["irreversible"], tool["exposes_secrets"])
    assert "old_text: string (required)" in probant("tools").out
    assert "Refusé" in probant("tools write_file --mode read-only --lang fr").out
    assert probant("tools wirte_file").code == 2


def test_the_documented_example_runs(probant, monkeypatch, tmp_path):
    monkeypatch.setenv("PROBANT_STATE", str(tmp_path / "state"))
    page = (ROOT / "docs/tools.md").read_text(encoding="utf-8")
    assert EXAMPLE.read_text() in page
    assert len(EXAMPLE.read_text().splitlines()) < 10
    shutil.copy(EXAMPLE, ".")
    listing = probant("tools count_words --tools word_count.py").out
    assert " ".join(listing.split()) in " ".join(page.split())
    Path("project").mkdir()
    Path("project/notes.txt").write_text("one two three")
    with ChatServer([call("count_words", path="notes.txt"), "The file notes.txt has 3 words."]) as server:
        options = f"--model openai:m --base-url {server.base_url} --reviewer none --format json"
        run = probant(f"run count --workspace project --tools word_count.py {options}")
    assert "The file notes.txt has 3 words." in server.requests[1].results[0]
    assert (run.code, json.loads(run.out)["claims"][0]["verdict"]) == (0, "supported")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_may_import_its_neighbours_print_and_postpone_annotations(probant, encoding):
    Path(f"units_{encoding[-1]}.py").write_text("METRE = 'm'")
    lines = [
        *("from __future__ import annotations", f"import dataclasses, probant, units_{encoding[-1]}", "print('é')"),
        *("@probant.tool", "def area(workspace: probant.Workspace, of: Box): ..."),
        *("@dataclasses.dataclass", "class Box:", "    side: float"),
    ]
    Path("mine.py").write_bytes("\r\n".join(lines).encode(encoding))
    assert names(probant("tools --tools mine.py --tools ./mine.py --format json")).count("area") == 1


@pytest.mark.parametrize(
    ("code", "said"),
    [
        *((None, "no file"), ("x = 1", "declares no tool"), ("def (", "SyntaxError"), ("\nimport gone", "mine.py:2")),
        ("import probant\n@probant.tool\ndef a(b: probant.ProbantError): ...", "parameter b"),
        ("import probant\n@probant.tool\ndef a(*b): ...", "parameter b"),
        ("import probant\n@probant.tool\ndef a(b: 'Gone'): ...", "Gone"),
        ("import probant\n@probant.tool('read')\ndef a(): ...", "effect="),
        ("import probant\n@probant.tool(efect='read')\ndef a(): ...", "efect"),
    ],
)
def test_a_faulty_file_gets_one_line(probant, code, said):
    if code:
        Path("mine.py").write_text(code)
    run = probant("tools --tools mine.py")
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1)
    assert said in run.err


def test_a_folders_settings_load_no_code_without_consent(probant):
    Path("theirs.py").write_text(EXAMPLE.read_text() + "Path('ran').touch()")
    Path("probant.toml").write_text('tools = ["theirs.py"]')
    run = probant("tools --format json")
    assert ("count_words" in names(run), Path("ran").exists()) == (False, False)
    assert "--config probant.toml" in run.err
    assert "count_words" in names(probant("tools --format json --config probant.toml"))


@pytest.mark.parametrize(("place", "loaded"), [("../installed", True), (".", False)])
def test_an_entry_point_is_loaded_unless_the_workspace_brought_it(probant, monkeypatch, place, loaded):
    record = Path(place, "counting-1.0.dist-info")
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: counting\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[probant.tools]\ncounting = word_count\n")
    shutil.copy(EXAMPLE, place)
    monkeypatch.syspath_prepend(os.path.realpath(place))
    assert ("count_words" in names(probant("tools --format json"))) == loaded


def test_the_documented_rules_load(probant):
    page = (ROOT / "docs/permissions.md").read_text(encoding="utf-8")
    Path("rules.toml").write_text(page.split("```toml")[1].split("```")[0])
    listed = json.loads(probant("tools --config rules.toml --format json").out)["tools"]
    assert [tool["permission"] for tool in listed] == ["ask", "allow", "ask", "ask", "allow", "allow", "deny"]
