import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probant.sentences import sentence_spans


@pytest.mark.parametrize(
    "sentences",
    [
        ["Le 3 févr. 2024, env. 40 élèves sont venus.", "Voir l'art. L. 123-4 et p. 4."],
        ["Le 3 fe\u0301vr. 2024, il a plu."],
        ["M. Le Goff et J.-P. Martin ont signé.", "Mme. Roy a refusé."],
        ["La séance dure 5 min.", "Le mur mesure 3 m.", "Cela a du sens.", "Paul apporte du pain, etc.", "Fin."],
        ["J. K. Rowling wrote it.", "See Fig. 3 and Smith et al. (2020)."],
        ["The backup is OK.", "It uses Node.JS and os.Path."],
        ["I edited notes.c.", "All tests pass in x.h.", "3 fail in lib.rs.", "Voir README.md.", "Je n’ai rien vu."],
        ["The answer is no.", "Use plan B.", "Sales rose by 9 a.m. on Monday."],
        ["1. Heat the oven.", "2. Wait."],
        ['He said "One. Two."', "Then he left."],
        ["Un 😀 de plus !", "Vraiment ?", "Oui."],
        ["A line that is\nwrapped.", "Half a pair: \ud83d."],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_a_blank_line_ends_a_sentence_even_after_an_abbreviation():
    assert sentence_spans("Merci M.\r\n\r\nDupont") == [(0, 8), (12, 18)]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["M.", " ", "\n", "\r\n", "é", "😀", ".", "5 m", "Le", '"', "(", "?", "1."])).map("".join)
)
def test_spans_are_trimmed_and_hold_everything_in_order(text):
    pieces = [text[start:end] for start, end in sentence_spans(text)]
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())
