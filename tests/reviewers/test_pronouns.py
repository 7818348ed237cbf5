import pytest

import probant
from probant.claims import Claim
from probant.pronouns import readings


@pytest.mark.parametrize(
    ("before", "statement", "expected"),
    [
        ("Alice Martin runs the Lyon site.", "She joined in 2015.", ["Alice Martin joined in 2015."]),
        ("The Harlow Bridge carries four lanes.", "In 2010, it shut.", ["In 2010, The Harlow Bridge shut."]),
        ("In 2019, Acme bought Borel.", "It grew.", ["Acme grew.", "Borel grew."]),
        ("However, the old pumps failed twice.", "They were sold.", ["the old pumps were sold."]),
        ("The report lists faults.", "Its author left.", ["The report's author left."]),
        ("Le musée de Lyon a ouvert en 1902.", "Il est gratuit.", ["Le musée de Lyon est gratuit."]),
        ("L'usine emploie 40 personnes.", "Elle a fermé.", ["L'usine a fermé."]),
        ("Sales rose.", "It is likely that costs fell.", []),
        ("Le musée a ouvert.", "Il y a trois salles.", []),
        ("", "She joined in 2015.", []),
    ],
)
def test_a_pronoun_is_read_as_what_the_sentence_before_names(before, statement, expected):
    assert readings(Claim(statement, (0, len(statement)), statement, context=before)) == expected


def test_what_is_true_of_someone_else_does_not_pass():
    source = (
        "Alice Martin runs the Lyon site. Alice Martin studied chemistry. Alice Martin joined the firm in 2019.\n\n"
        "Berta Kovacs runs the Porto site. Berta Kovacs joined the firm in 2015."
    )
    report = "Alice Martin runs the Lyon site. She studied chemistry. She joined the firm in 2015."
    first, second, third = probant.check(report, {"s1": source}).claims
    assert (first.verdict, second.verdict, third.verdict) == ("supported", "supported", "contradicted")
