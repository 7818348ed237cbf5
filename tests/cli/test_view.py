import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from made_results import claim, every_kind, result
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from probant.render.differences import differences
from probant.render.plain import json_text
from probant.render.terminal import show_result
from probant.results import SourceRecord, Verdict


def view(*claims, width=80, lang="en", colour=False, sources=()):
    console = Console(file=io.StringIO(), width=width, color_system="standard" if colour else None, no_color=False)
    show_result(result(*claims, sources=sources), console, lang)
    return console.file.getvalue()


EVERY_KIND = every_kind()
WRONG = every_kind()[-1]


def test_failures_come_first_and_keep_their_numbers():
    numbers = [line[0] for line in view(*EVERY_KIND).splitlines() if line[:1].isdigit() and line[1] == "."]
    assert numbers == ["6", "5", "3", "4", "2", "1"]


def test_totals_keep_programs_apart_from_models():
    assert view(*EVERY_KIND).splitlines()[-4:-1] == [
        "6 claims: 2 flagged, 1 uncertain, 1 unchecked, 1 supported, 1 not found.",
        "  Settled by a program: 1 flagged.",
        "  Judged by a model (a second opinion, not proof): 1 flagged, 1 supported.",
    ]


def test_the_summary_names_the_claims_to_read_first():
    assert view(*EVERY_KIND).splitlines()[-1] == "Read first: claims 3, 5, 6, 4, 1."
    passes = [claim("It is so.", "supported", by="local", support=support) for support in (0.9, 0.6, 0.8)]
    assert view(*passes).splitlines()[-1] == "Read first: claims 2, 3, 1."
    assert "Read first" not in view(claim("It is so.", "supported"), claim("It is not.", "unsupported", by="person"))


def test_a_supported_claim_keeps_its_reason_and_located_evidence():
    assert 'The reason. s1, line 4: "We are open."' in view(*EVERY_KIND)


def test_differing_words_are_marked_without_colour():
    assert view(WRONG).splitlines()[2:7] == [
        "   Claim   Saturday had 410 visits. [s1]",
        "                        ^^^",
        "   Source  Saturday had 310 visits",
        "                        ^^^",
        "           (s1, line 4)",
    ]


def test_a_wide_colour_terminal_has_them_side_by_side_and_underlined():
    (line,) = (Text.from_ansi(line) for line in view(WRONG, width=140, colour=True).splitlines() if "410" in line)
    assert [line.plain[span.start : span.end] for span in line.spans if span.style.underline] == ["410", "310"]


@pytest.mark.parametrize(
    ("claimed", "quote", "marked"),
    [
        ("Costs rose in May.", "The review says that costs fell in May, as planned.", ["rose", "fell"]),
        ("The lift is working today.", "The lift is not working today.", ["not"]),
        ("Le trajet dure 40 minutes.", "Le trajet dure environ 25 minutes.", ["40", "25"]),
        ("Readers want longer loans.", "Parking is free.", []),
    ],
)
def test_which_words_differ(claimed, quote, marked):
    marks, (quote_marks,) = differences(claimed, [quote])
    assert [claimed[a:b] for a, b in marks] + [quote[a:b] for a, b in quote_marks] == marked


@pytest.mark.parametrize("verdict", ["supported", "contradicted"])
def test_other_peoples_text_stays_text(verdict):
    text = "[red]:smile:\x1b[2J\x9b\u202e\r\nend"
    shown = view(
        claim(text, verdict, text, reason=text, source=text), width=400, sources=[SourceRecord(text, None, None, text)]
    )
    assert "[red]:smile:<U+001B>[2J<U+009B><U+202E> end" in shown
    assert not set(shown) & set("\x1b\x9b\u202e\r")
    assert json_text(text).isascii()
    assert json.loads(json_text(text)) == text


def test_many_unreadable_files_take_few_lines():
    shown = view(WRONG, sources=[SourceRecord(f"{n}.png", None, None, "Not text.") for n in range(40)])
    assert "40 sources could not be read" in shown
    assert shown.count(".png") == 5
    assert "and 35 more" in shown


TEXTS = st.lists(st.sampled_from(["visits", "410", "été", "x" * 90, "東京都の図書館", "\n", "\x1b", "a\xa0b"])).map(
    " ".join
)


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(TEXTS, TEXTS, st.sampled_from([60, 80, 100, 140]), st.sampled_from(Verdict), st.sampled_from(["en", "fr"]))
def test_no_line_is_wider_than_the_terminal(text, quote, width, verdict, lang):
    shown = view(claim(text, verdict, *[quote] * 4, reason=text), width=width, lang=lang)
    assert max(map(cell_len, shown.splitlines())) <= width
