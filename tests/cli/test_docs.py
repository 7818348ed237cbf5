"""The README and the docs, held to the code: their links, command lines, options and Python examples."""

import re
import shlex
from pathlib import Path

import pytest
from cyclopts import CycloptsError

from probant import Result, Verdict
from probant.cli import COMMANDS, _app
from probant.config import _Keys

ROOT = Path(__file__).parents[2]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
# These need a chat model, or a transcript of the reader's own.
NOT_ALONE = re.compile(r'ollama:|"run\.jsonl"')


def blocks(page, *languages):
    return [body for language, body in FENCE.findall(PAGES[page]) if language in languages]


def prose(page):
    return FENCE.sub("", PAGES[page])


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    titles = (re.sub(r"\]\(.*?\)", "", heading) for heading in headings)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def typed_lines(page):
    """The arguments of each `probant` command in a shell block."""
    for block in blocks(page, "sh", "console"):
        for line in re.findall(r"(?:^|^\$ |bin/|[|&] )probant (.*)", block.replace("\\\n", " "), re.MULTILINE):
            yield shlex.split(re.split(r" (?:[|&<>]|2>)", line)[0], comments=True)


@pytest.fixture(scope="module")
def app():
    return _app("en")


def options_of(app, command):
    return {name for argument in app[command].assemble_argument_collection() for name in argument.names}


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_lead_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        name, _, anchor = link.partition("#")
        target = ((ROOT / page).parent / name).resolve() if name else ROOT / page
        if not target.exists() or (anchor and anchor not in anchors(target.relative_to(ROOT.resolve()).as_posix())):
            broken.append(link)
    assert not broken


def test_the_command_lines_parse(app):
    lines = [(page, arguments) for page in PAGES for arguments in typed_lines(page)]
    refused = []
    for page, arguments in lines:
        try:
            app.parse_args(arguments)
        except CycloptsError as error:
            refused.append((page, arguments, str(error)))
    assert lines
    assert not refused


def test_commands_named_in_prose_exist_with_their_options(app):
    named = [(page, line) for page in PAGES for line in re.findall(r"`probant ([a-z][^`]*)`", prose(page))]
    wrong = [
        (page, line)
        for page, line in named
        if (command := line.split()[0]) not in COMMANDS
        or set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", line)) - options_of(app, command) - {"--help"}
    ]
    assert named
    assert not wrong


def test_usage_names_every_command_option_of_check_setting_and_field(app):
    options = {name for name in options_of(app, "check") if re.match("--(?!no-|empty-)", name)}
    names = [*(f"probant {command}" for command in COMMANDS), *options, *_Keys.__struct_fields__]
    names += [*Verdict, *Result.__struct_fields__]
    assert [name for name in names if not re.search(rf"`{name}\b", PAGES["docs/usage.md"])] == []


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        pytest.param(code, shown, id=page)
        for page, text in PAGES.items()
        for code, shown in re.findall(r"```python\n([^`]*(?:`[^`]+)*)```\n(?:\n```text\n(.*?)```)?", text, re.DOTALL)
        if not NOT_ALONE.search(code)
    ],
)
def test_python_examples_run_and_print_what_is_shown(code, shown, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    try:
        exec(code, {})
    except AssertionError as error:
        assert f"AssertionError: {error}".split() == shown.split()
    else:
        assert not shown or capsys.readouterr().out == shown
