"""Which sentences are claims, and the words in which each is checked."""

import pytest
from report_reading import read


@pytest.mark.parametrize(
    ("report", "statements"),
    [
        ("Sure, the pool closed. Note that the gym is free.", ["The pool closed.", "The gym is free."]),
        ("It closed in May. Note that the gym is free.", ["It closed in May.", "The gym is free."]),
        ("Here is what I found: the pool closed.", ["The pool closed."]),
        ("Here is what I found:\n- **The pool** is shut", ["The pool is shut"]),
        (
            "The pool lacks:\n- a slide\n- rooms for:\n  - yoga",
            ["The pool lacks: a slide", "The pool lacks: rooms for: yoga"],
        ),
        ("Closed on:\nSundays\nMondays", ["Closed on: Sundays", "Closed on: Mondays"]),
        ("It rejected two plans:\n1. a sauna", ["It rejected two plans", "It rejected two plans: a sauna"]),
        ("### Ardent\n- Lead time: 12 days", ["Ardent: Lead time: 12 days"]),
        ("**Files changed:**\n- `a.py`", ["Files changed: `a.py`"]),
        ("- **Cost.** It is free.", ["It is free."]),
        ("- [x] Added a test\n- ❌ Sauna", ["Added a test", "❌ Sauna"]),
        (
            "## Visits fell 12%\n## Top 5 risks\n## What changed\n## Bees beat the odds",
            ["Visits fell 12%", "Bees beat the odds"],
        ),
        ("1. How many visits? 310 [s3]", ["How many visits? 310"]),
        ("| Item | Price |\n|-|-|\n| Pool | £5 |", ["Item: Pool, Price: £5"]),
        ("| Item | A | B |\n|-|-|-|\n| Pool | 1 [s1] | 2 [s2] |", ["Item: Pool, A: 1", "Item: Pool, B: 2"]),
        ("| Source | Share |\n|-|-|\n| Wind | 40% |", ["Source: Wind, Share: 40%"]),
        ("> The pool is\n> shut.", ["The pool is shut."]),
        ("<div><h2>Summary</h2><p>R&amp;D <b>rose</b>.</p><script>x = 1</script></div>", ["R&D rose."]),
        ("It is taxed.[^a]\n\n[^a]: Prices rose by 40%.", ["It is taxed.", "Prices rose by 40%."]),
        ("## Sources\n\nThe river has three sources.\n\n- Snow: 40%", ["The river has three sources.", "Snow: 40%"]),
        ("```markdown\nThe pool is shut.\n```", ["The pool is shut."]),
        ("```\nThe pool is shut.", ["The pool is shut."]),
        ("It rained.\n\n```text\nThe pool is shut [s1].\n```", ["It rained.", "The pool is shut."]),
        ("It rained.\n\n```\nFAILED test_pool\nThe pool is shut [s1].\n```", ["It rained."]),
        ("<think>It may be open.</think>\nThe pool is shut.", ["The pool is shut."]),
        (
            "<table><tr><th>Item</th><th>Price</th></tr>\n<tr><td>Pool</td><td>£5</td></tr></table>",
            ["Item: Pool, Price: £5"],
        ),
        ("Sorry about that, the pool is shut. Please note it leaks.", ["The pool is shut.", "It leaks."]),
        ("It is shut. citeturn0file0\n\n---\nAnswer from Perplexity: pplx.ai/share", ["It is shut."]),
        (
            "## Vaccine cuts mortality\n## Running costs by site\n## Les ventes explosent",
            ["Vaccine cuts mortality", "Les ventes explosent"],
        ),
        ("    The pool is shut.", ["The pool is shut."]),
        ("\ufeff---\ntitle: Pool\n---\nThe pool is shut.", ["The pool is shut."]),
        ("Key points\n• Sauna shut\n• Gym open on\n  Sundays", ["Sauna shut", "Gym open on Sundays"]),
        ("Pool reopens 4 May\nSaturday had 410 visits", ["Pool reopens 4 May", "Saturday had 410 visits"]),
        (
            "The pool reopens after a long period of retiling by Leeds\nCouncil, whose members voted for it.",
            ["The pool reopens after a long period of retiling by Leeds Council, whose members voted for it."],
        ),
        ("I fixed `a.py`. All 12 tests pass.", ["I fixed `a.py`.", "All 12 tests pass."]),
        ("Next steps:\n- Run the migration\n- The cache is stale", ["The cache is stale"]),
        ("Selon s2, le tarif est de 5 €.", ["Le tarif est de 5 €."]),
        ("It was made by [Acme](https://acme.example).", ["It was made by Acme."]),
    ],
)
def test_statements(report, statements):
    assert [claim.statement for claim in read(report)] == statements


@pytest.mark.parametrize(
    "report",
    [
        "Great question!",
        "Sorry about that. You're absolutely right! My apologies for the confusion.",
        "Désolé pour l’erreur. Vous avez raison.",
        "Let me know if you need more, I'm happy to help.",
        "I can also add a chart, a table, or whatever is useful.",
        "To reproduce the bug, run:\n```\nmake\n```",
        "Done! Here's a summary of the changes:",
        "Here are the 3 main points:",
        "Would you like me to draft an email?",
        "If you'd like, I can also add a test.",
        "I recommend calling ahead.",
        "Si vous le souhaitez, je peux rédiger une note. J'espère que cela vous aide !",
        "N’hésitez pas à me contacter.",
    ],
)
def test_chatter(report):
    assert read(report) == []


@pytest.mark.parametrize(
    "report",
    [
        "I recommend the £5 ticket.",
        "Happy to report that revenue doubled.",
        "Happy to say all tests pass.",
        "Thank you for your patience, revenue doubled.",
        "Let me know if you want the fix, I already deployed it.",
        "Here's the thing - the vaccine failed.",
        "I recommend Ardent, the cheapest supplier.",
        "You should avoid Ardent as they went bankrupt.",
        "Je vous conseille Ardent, qui livre en France.",
        "Voici pourquoi le maire a démissionné.",
        "You should book ahead [s1].",
        "You should go early because the car park is small.",
        "Please call ahead, the pool is shut.",
        "Let me know if it helps; all tests pass.",
        "No nickel was found in the coating.",
        "No traces of nickel were found.",
        "Lead was not found in the source water.",
        "We did not find nickel in the coating.",
        "Aucune trace de nickel n'a été trouvée.",
        "I found no bugs.",
        "We do not see over-fitting in either model.",
        "The function returns an empty list:\n```\n[]\n```",
        "I did not find any other callers.",
        "I couldn't run the tests.",
        "The police searched but could not find the painting.",
        "The file was not found by the loader.",
        "The contract does not mention a penalty [s1].",
        'He said "I could not find it".',
        "Le tableau reste introuvable.",
    ],
)
def test_claim_that_looks_like_none(report):
    assert [claim.not_found for claim in read(report)] == [False]


@pytest.mark.parametrize(
    "report",
    [
        "I could not find the price, the date, and the place.",
        "I'm sorry, but I couldn’t find that.",
        "I searched all the files but could not find the price.",
        "Unfortunately, the sources do not say when it opens.",
        "There is no information about parking in the documents provided.",
        "The opening date is not mentioned in the sources.",
        "It is unclear from the sources whether it opens.",
        "None of the documents mention parking.",
        "**What is the group rate?** Not found.",
        "Visits in 2019: not found.",
        "Price not found.",
        "- **Price:** not found",
        "I could not find:\n- the price",
        "Le tarif de groupe est introuvable.",
        "Aucune information n'a été trouvée sur le parking.",
        "Les documents ne précisent pas le tarif.",
        "Le tarif n'est pas mentionné dans les sources.",
    ],
)
def test_admission(report):
    assert [claim.not_found for claim in read(report)] == [True]


@pytest.mark.parametrize(
    ("report", "checked"),
    [
        ("I found no log, but all tests pass.", "all tests pass."),
        ("I found no log and the build succeeds.", "the build succeeds."),
        ("Although I could not find the price, the pool opens late.", "the pool opens late."),
        ("The pool floods, and I could not find why.", "The pool floods"),
        ("The pool closed: I could not find why.", "The pool closed"),
        ("The sources do not mention parking; entry costs £5.", "entry costs £5."),
        ("I couldn't find the file, so I created one.", "I created one."),
        ("Je n'ai pas trouvé le prix, mais le musée ouvre le lundi.", "le musée ouvre le lundi."),
        ("| Item | Price | Hours |\n|-|-|-|\n| Gym | £3 | not found |", "Item: Gym, Price: £3"),
    ],
)
def test_admission_covers_only_itself(report, checked):
    claims = read(report)
    assert len(claims) == 2
    assert [claim.statement for claim in claims if not claim.not_found] == [checked]


def test_context_is_the_statement_before():
    assert [claim.context for claim in read("The **pool** is shut [s1]. It leaks.")] == ["", "The pool is shut."]
