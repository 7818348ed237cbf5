import io
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_results import HOSTILE, claim, every_kind, result
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from probant.cli.streams import format_for, write_result
from probant.render.document import open_document
from probant.render.plain import plain
from probant.results import SourceRecord

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def written(checked, output_format, lang="en", encoding="utf-8"):
    stream = io.TextIOWrapper(io.BytesIO(), encoding)
    write_result(checked, stream, output_format, lang)
    stream.flush()
    return stream.buffer.getvalue().decode()


def everywhere(text):
    return result(
        claim(text, "contradicted", text, reason=text, source=text), sources=[SourceRecord(text, text, "", text)]
    )


def shown(document, output_format):
    """The text that a reader of that format sees, and the elements that hold it."""
    if output_format == "junit":
        root = ElementTree.fromstring(document)
        return "".join(root.itertext()), {element.tag for element in root.iter()}
    page = LexborHTMLParser(MARKDOWN.render(document) if output_format == "markdown" else document)
    return page.body.text(), [node.tag for node in page.css("*") if node.tag not in ("code", "mark")]


@pytest.mark.parametrize("output_format", ["html", "markdown", "junit"])
def test_other_peoples_text_stays_text(output_format):
    document = written(everywhere(HOSTILE), output_format)
    text, elements = shown(document, output_format)
    assert text.count(plain(HOSTILE)) >= 4
    assert elements == shown(written(everywhere("Harmless words."), output_format), output_format)[1]
    assert not set(document) & set("\x1b\u202e\uffff")


PIECES = [
    "*",
    "_",
    "`",
    "[",
    "](",
    ")",
    "<",
    ">",
    "!",
    "#",
    "-",
    "+",
    "1.",
    " ",
    "\n",
    "\\",
    "~",
    "|",
    "&lt;",
    "=",
    "@a",
]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from([*PIECES, "a", "http://a.b", ":"]), min_size=1).map("".join).filter(str.strip))
def test_markdown_shows_any_text_as_it_is(text):
    seen, elements = shown(written(everywhere(text), "markdown"), "markdown")
    assert f"\n{plain(text)}\n" in seen
    assert elements == shown(written(everywhere("Harmless."), "markdown"), "markdown")[1]


def test_markdown_mentions_nobody():
    assert "`@octocat`" in written(everywhere("Ask @octocat now."), "markdown")


@pytest.mark.parametrize("output_format", ["html", "markdown", "junit"])
def test_a_pipe_in_another_encoding_loses_no_letter(output_format):
    document = written(everywhere("L’été à 東京."), output_format, "fr", encoding="cp1252")
    assert "L’été à 東京." in shown(document, output_format)[0]


def test_junit_fails_flagged_claims_and_skips_open_ones():
    root = ElementTree.fromstring(written(result(*every_kind()), "junit"))
    outcomes = [case[0].tag for case in root.iter("testcase")]
    assert outcomes == ["system-out", "system-out", "skipped", "skipped", "failure", "failure"]
    assert [root.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["6", "2", "0", "2"]


def batch(output_format):
    stream = io.StringIO()
    with open_document(stream, output_format, "en") as document:
        document.add(result(*every_kind()), "Case a")
        document.add_error("Case <b>", "Not JSON.")
        document.add(result(), "Case c")
        document.add(result(*every_kind()), "Case d")
    return stream.getvalue()


def test_a_batch_is_one_page_numbered_throughout():
    page = LexborHTMLParser(batch("html"))
    assert sorted(card.id for card in page.css(".claim")) == sorted(f"claim-{n}" for n in range(1, 13))
    assert page.css_first("h1").text().startswith("12\xa0claims: 4\xa0flagged")
    assert "1 case could not be checked." in page.css_first("header").text()
    assert [title.text() for title in page.css(".case")] == ["Case a", "Case <b>", "Case c", "Case d"]


def test_junit_keeps_the_notes_as_comments():
    stream = io.StringIO()
    with open_document(stream, "junit", "en") as document:
        document.notes.append("Recorded run ---> <a/>")
    assert "Recorded run" in stream.getvalue()
    assert len(ElementTree.fromstring(stream.getvalue())) == 0


def test_in_junit_a_bad_or_empty_case_is_an_error():
    root = ElementTree.fromstring(batch("junit"))
    assert (root.get("tests"), root.get("errors")) == ("14", "2")
    assert [suite.get("errors") for suite in root] == ["0", "1", "1", "0"]


def test_the_page_holds_the_whole_report_even_where_claims_overlap():
    checked = result(claim("A rose and B fell.", "supported"), claim("More.", "unchecked"))
    checked.claims[1].span = (11, 18)
    page = LexborHTMLParser(written(checked, "html"))
    for tag in page.css(".tag"):
        tag.decompose()
    assert page.css_first(".report .text").text() == "A rose and B fell.\nMore."


def test_a_result_that_nobody_reviewed_has_no_second_verdict():
    assert "machine" not in json.loads(written(result(*every_kind()), "json"))["claims"][0]


def test_a_name_gives_its_format():
    names = ["a.HTML", "a.md", "a.xml", "a.jsonl", "a.txt"]
    assert [format_for(Path(name)) for name in names] == ["html", "markdown", "junit", "json", None]
