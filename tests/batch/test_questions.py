import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probant.judgement import Judgement
from probant.messages import Message
from probant.pipeline import Checker
from probant.questions import read_answer
from probant.reports import ListedClaim
from probant.results import Verdict
from probant.settings import Settings
from probant.sources.library import Library

ENGLISH = "Items may be returned within 14 days. Shipping takes 5 days. The museum is closed on Mondays."
FRENCH = "Les articles peuvent être retournés sous 14 jours. Le musée est fermé le lundi et ouvert le dimanche."
WORDS = ["Is", "Can", "Est-ce que", "a-t-il", "the", "you", "not", "Yes", "Non", "?", ",", ".", "(", "**", "14 days"]


def statements(question, answer):
    return [claim.statement for claim in read_answer(answer, Library.load({"1": ""}), question).report.claims]


@pytest.mark.parametrize(
    ("question", "answer", "statement"),
    [
        ("Can I return an item?", "Yes, 14 days [1].", "You can return an item within 14 days."),
        ("Can I keep my car here?", "Yes, two hours", "You can keep your car here for two hours."),
        ("can I return an item", "Of course, within 14 days.", "You can return an item within 14 days."),
        ("Can I return an item?", "**No.**", "You cannot return an item."),
        (
            "Hello. I plan a visit. Is the city museum open on Mondays?",
            "No, it isn't.",
            "The city museum is not open on Mondays.",
        ),
        ("Does the warranty cover water damage?", "No", "The warranty does not cover water damage."),
        ("Do you ship to Canada?", "Yes, we do.", "We ship to Canada."),
        ("Is there a lift?", "No.", "There is no lift."),
        ("Is Lyon the capital of France?", "Yes.", "Lyon is the capital of France."),
        ("Can you tell me if dogs are allowed?", "No.", "Dogs are not allowed."),
        ("Are dogs allowed?", "Yes, dogs are allowed outside.", "Dogs are allowed outside."),
        ("Are dogs allowed?", "Yes, cats are allowed.", "Dogs are allowed: cats are allowed."),
        ("Can I return an item?", "Yes (14 days)", "You can return an item within 14 days."),
        ("Are dogs allowed??", "yes they are", "Dogs are allowed."),
        ("Which room is it?", "No. 4", "Which room is it? No. 4"),
        ("Will my plan renew automatically?", "Yes, each year.", "Your plan will renew automatically each year."),
        ("Puis-je amener mon chien ?", "Non.", "Vous ne pouvez pas amener votre chien."),
        ("Who founded it?", "Ada Lorne.", "Who founded it? Ada Lorne."),
        ("Puis-je retourner un article ?", "Oui, 14 jours.", "Vous pouvez retourner un article sous 14 jours."),
        ("Le musée est-il ouvert le lundi ?", "Non.", "Le musée n'est pas ouvert le lundi."),
        ("Est-ce que les chiens sont admis ?", "Non.", "Les chiens ne sont pas admis."),
        ("Y a-t-il un parking ?", "Non", "Il n'y a pas de parking."),
        ("Livrez-vous au Canada ?", "Oui !", "Nous livrons au Canada."),
        ("Le musée est ouvert le dimanche ?", "Oui.", "Le musée est ouvert le dimanche."),
        ("Are dogs allowed?", "No dogs are allowed inside.", "No dogs are allowed inside."),
        ("When?", "The museum opened in 1921.", "The museum opened in 1921."),
    ],
)
def test_a_short_answer_becomes_a_statement(question, answer, statement):
    assert statements(question, answer) == [statement]


@pytest.mark.parametrize(
    "opening",
    ["**Yes**\n\n", "**Yes.** ", "## Yes\n", "Absolutely! ", "Yes [1]. ", "Answer: yes. ", "The answer is yes. "],
)
def test_a_yes_is_a_claim_however_it_is_set(opening):
    assert statements("Are dogs allowed?", f"{opening}The park opens at nine [1].") == [
        "Dogs are allowed.",
        "The park opens at nine.",
    ]


def test_agreeing_to_a_request_claims_nothing():
    assert statements("Can you tell me when it opens?", "Of course! It opens at nine.") == ["It opens at nine."]


@settings(derandomize=True, deadline=None)
@given(*[st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)] * 2)
def test_any_words_give_claims_that_slice_back(question, answer):
    report = read_answer(answer, Library(), question).report
    assert [report.text[slice(*claim.span)] for claim in report.claims] == [claim.text for claim in report.claims]


def test_each_listed_claim_answers_the_question_and_keeps_its_text():
    answer = read_answer([ListedClaim("Yes."), ListedClaim("No.")], Library(), "Are dogs allowed?")
    assert [(claim.text, claim.statement) for claim in answer.report.claims] == [
        ("Yes.", "Dogs are allowed."),
        ("No.", "Dogs are not allowed."),
    ]


class CredulousTiers:
    def judge(self, claim):
        return Judgement(Verdict.SUPPORTED, Message("reason.entailed"), by="local", probability=0.99)


@pytest.mark.parametrize(
    "question", ["Are dogs allowed?", "Dogs OK?", "Are they not allowed?", "Is it free? Is it open?"]
)
def test_a_reviewer_that_would_accept_no_as_well_passes_no_yes(question):
    answer = read_answer("Yes.", Library(), question)
    judgement = answer._judge(CredulousTiers(), answer.report.claims[0])
    assert judgement.verdict is Verdict.UNCERTAIN
    assert judgement.support < 0.5


@pytest.fixture(scope="module")
def checker():
    with Checker(Settings()) as checker:
        yield checker


@pytest.mark.parametrize(
    ("source", "question", "true", "false"),
    [
        (ENGLISH, "Can I return an item?", "Yes, 14 days.", ["Yes, 30 days.", "Yes, 5 days.", "No."]),
        (ENGLISH, "Is the museum open on Mondays?", "No.", ["Yes.", "Yes, shipping takes 5 days."]),
        (FRENCH, "Puis-je retourner un article ?", "Oui, 14 jours.", ["Oui, 30 jours.", "Non."]),
        (FRENCH, "Le musée est-il ouvert le lundi ?", "Non.", ["Oui.", "Oui, le dimanche."]),
    ],
)
def test_the_local_model_tells_a_true_answer_from_a_false_one(checker, source, question, true, false):
    right, *wrong = (read_answer(a, Library.load({"1": source}), question).check(checker) for a in (true, *false))
    assert right.claims[0].support >= 0.5
    assert Verdict.SUPPORTED not in [result.claims[0].verdict for result in wrong]
