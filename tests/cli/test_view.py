import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from probant.render.differences import differences
from probant.render.plain import json_text
from probant.render.terminal import show_result
from probant.results import CheckedClaim, Evidence, Result, SourceRecord, Verdict, Versions, summarise


def claim(text, verdict, *quotes, by="program", reason="The reason.", source="s1"):
    evidence = [Evidence(source, (0, len(quote)), quote, "line 4") for quote in quotes]
    return CheckedClaim(
        text=text,
        span=(0, len(text)),
        statement=text,
        cites=[source],
        citations=[],
        verdict=Verdict(verdict),
        support=None,
        by=by,
        code="code",
        reason=reason,
        evidence=evidence,
    )


def view(*claims, width=80, lang="en", colour=False, sources=()):
    result = Result(
        report="", sources=list(sources), claims=list(claims), summary=summarise(claims), versions=Versions(probant="0")
    )
    console = Console(file=io.StringIO(), width=width, color_system="standard" if colour else None, no_color=False)
    show_result(result, console, lang)
    return console.file.getvalue()


WRONG = claim("Saturday had 410 visits.", "contradicted", "Saturday had 310 visits")
EVERY_KIND = (
    claim("The shop is open.", "supported", "We are open.", by="local"),
    claim("I found no price.", "not_found"),
    claim("It is cheap.", "uncertain", "It costs a pound.", by="local"),
    claim("It is red.", "unchecked"),
    claim("It is new.", "unsupported", by="local"),
    WRONG,
)


def test_failures_come_first_and_keep_their_numbers():
    numbers = [line[0] for line in view(*EVERY_KIND).splitlines() if line[:1].isdigit() and line[1] == "."]
    assert numbers == ["6", "5", "3", "4", "2", "1"]


def test_totals_keep_programs_apart_from_models():
    assert view(*EVERY_KIND).splitlines()[-3:] == [
        "6 claims: 2 flagged, 1 uncertain, 1 unchecked, 1 supported, 1 not found.",
        "  Settled by a program: 1 flagged.",
        "  Judged by a model (a second opinion, not proof): 1 flagged, 1 supported.",
    ]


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
