"""Made-up pairs of the kinds that reports bring. They show a model's usual activations, and verify its scores."""

SAMPLES = [
    ("The library had 310 visits on Saturday and 120 on Monday.", "Monday was busier than Saturday."),
    (
        "Marta Okonkwo (born 4 March 1961) is a Nigerian-Canadian engineer, best known for the Harlow Bridge, which "
        'opened in 1998. "We never expected it to last," she told a newspaper. After leaving the firm, she taught at '
        "the University of Toronto until her retirement; her daughter, however, did not follow her into the trade.",
        "Okonkwo, who designed a bridge in the 1990s, later became a teacher.",
    ),
    (
        "Le musée est fermé le mardi, et l'entrée coûte 12,50 €. D'après la mairie, sa fréquentation a baissé de 8 % "
        "depuis les travaux, mais les écoles de la région continuent d'y venir chaque semaine.",
        "Le musée, construit en 1902, n'accueille plus aucun élève.",
    ),
    (
        "In a randomised trial of 1,204 adults with type 2 diabetes, the drug lowered HbA1c by 0.9 points (95% CI "
        "0.7-1.1; p < 0.001) compared with placebo [3]. Nausea was more common in the treated group. These results "
        "suggest that early treatment may reduce the risk of complications, although longer studies are needed.",
        "The treatment improved blood sugar control and had no side effects.",
    ),
    (
        "| Model | Precision | Recall | F1 |\n| Baseline | 71.2 | 64.0 | 67.4 |\n| Ours (large) | 78.5 | 80.1 | 79.3 |",
        "Our model outperforms the baseline on all three metrics.",
    ),
    (
        '{"name": "Blue Fig Cafe", "city": "Portland", "stars": 4.5, "hours": {"Sunday": "9:00-14:00"}, "WiFi": null, '
        '"review": "Great coffee, friendly staff! Would I come back? Yes, if it isn\'t so crowded."}',
        "Customers praise the cafe's service, and it offers free parking.",
    ),
    (
        "$ pytest -q\nFAILED tests/test_cart.py::test_total - AssertionError: assert 41 == 42\n1 failed, 17 passed in "
        "2.31s\ndef total(items):\n    return sum(item.price for item in items)  # see https://example.org/docs",
        "All the tests pass.",
    ),
    (
        "Police said on Thursday that two men had been arrested after a fire destroyed a warehouse near the port. "
        "Nobody was hurt. The company, which employs about 300 people, expects losses of $4 million and has asked the "
        "government for help. How to apply: 1. Fill in the form. 2. Send it before June 30, 2024.",
        "According to the article, there were arrests following the blaze, but no injuries.",
    ),
]
