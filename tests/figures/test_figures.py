import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probant.figures import Fit, figures

SEEDED = settings(derandomize=True, deadline=None, max_examples=200)


def fit(claim, source):
    [claimed] = [figure for figure in figures(claim) if not figure.weak]
    return max((claimed.fit(given) for given in figures(source)), default=Fit.UNRELATED)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("1,200", "1 200"),
        ("1200.0", "1\u202f200"),
        ("twelve hundred", "1,200"),
        ("mille deux cents", "1200"),
        ("a hundred and five", "105"),
        ("quatre-vingt-dix-sept", "97"),
        ("1 234,5", "1,234.5"),
        ("1.234.567", "1234567"),
        ("1.2M", "1,200,000"),
        ("400k", "400 000"),
        ("3 milliards d'euros", "€3bn"),
        ("2,5 Md€", "2 500 millions d'euros"),
        ("$5m", "5 million dollars"),
        ("two dozen", "24"),
        ("−4 °C", "-4°C"),
        ("0.5 mg", "500 micrograms"),
        ("1,5 km", "1 500 m"),
        ("two and a half hours", "150 minutes"),
        ("26.2 miles", "42.195 km"),
        ("68 °F", "20 °C"),
        ("53%", "52.8 per cent"),
        ("a quarter of them", "25 %"),
        ("un élève sur cinq", "20 %"),
        ("about 5,000", "4,987"),
        ("une quarantaine", "38"),
        ("more than 600", "615"),
        ("moins de 48 heures", "47 heures"),
        ("2:30 pm", "14 h 30"),
        ("9 AM", "9:0"),
        ("March 3rd, 2024", "le 3 mars 2024"),
        ("2024-03-03", "3 Mar. 2024"),
        ("le 1er février 2025", "le 01/02/2025"),
        ("in 1987", "3 October 1987"),
        ("the late 1980s", "in 1987"),
        ("au XIXe siècle", "en 1856"),
        ("v2.11.0", "2.11.0"),
        ("9f3c2ab", "9f3c2ab71d04"),
        ("2000 visitors", "2,000 visitors"),
        ("douze mois", "un an"),
        ("twelve months", "for a year"),
        ("half an hour", "1,800 seconds"),
        ("un quart d'heure", "15 minutes"),
        ("an hour and a half", "90 min"),
        ("a fortnight", "two weeks"),
        ("un million et demi", "1 500 000"),
        ("85 pounds", "£85"),
        ("45 kg", "99 pounds"),
        ("95 km/h", "59 mph"),
        ("approche les 70 %", "68,7 %"),
        ("a dépassé les 200 000", "210 000"),
        ("plus de la moitié", "60 %"),
        ("achevé aux trois quarts", "75 %"),
        ("four in five", "80%"),
        ("neuf habitants sur dix", "90 %"),
        ("ten o'clock", "10:00"),
        ("150 minutes", "2 heures 30"),
        ("le 3 mai", "du 3 au 5 mai"),
        ("in 1918", "the war of 1914-18"),
        ("a quarter to six", "5:45"),
        ("les années cinquante", "en 1952"),
        ("7700", "http://search:7700/v2"),
        ("404", "GET /orders/77 404"),
    ],
)
def test_the_same_value_in_another_spelling(claim, source):
    assert fit(claim, source) is Fit.SAME


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("410", "310"),
        ("1.2 billion", "1.2M"),
        ("860.5 tonnes", "860 tonnes"),
        ("the box of it is 1.2 kg", "the box of it is 1,200 kg"),
        ("500 mg", "500 µg"),
        ("240 dollars", "240 €"),
        ("2%", "2 percentage points"),
        ("more than 5,000", "4,987"),
        ("at most 30", "at least 30"),
        ("moins de 47 heures", "47 heures"),
        ("environ 10 500", "8 140"),
        ("3 November 1987", "3 October 1987"),
        ("le 7 septembre 2024", "le 09/07/2024"),
        ("au XVIIe siècle", "en 1742"),
        ("Python 3.1", "Python 3.10"),
        ("v2.10.0", "v2.11.0"),
        ("CVE-2031-10475", "CVE-2031-10457"),
        ("9 am", "9 pm"),
    ],
)
def test_another_value(claim, source):
    assert fit(claim, source) is Fit.DIFFERENT


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("5,000", "4,987"),
        ("200", "over 200"),
        ("3%", "-3%"),
        ("No file may exceed two gigabytes", "2 GB"),
        ("53%", "0.53"),
        ("more than 10", "9,000"),
        ("3 May 2020", "May 2020"),
        ("4 March 2024", "03/04/2024"),
    ],
)
def test_what_a_program_cannot_settle(claim, source):
    assert fit(claim, source) is Fit.CLOSE


@pytest.mark.parametrize(
    "text",
    [
        "We may march on.",
        "un logement neuf",
        "No one knew.",
        "The two agreed.",
        "See https://a.example/2020/5",
        "Passage 2 says so.",
        "3. Stir well.",
        "over the two years",
        "le quart de finale",
    ],
)
def test_plain_words_never_count_against_a_claim(text):
    assert [figure.text for figure in figures(text) if not figure.weak] == []


def test_a_range_shares_its_scale_and_unit():
    assert [figure.value for figure in figures("between 5 and 10 million euros")] == [5e6, 1e7]


@SEEDED
@given(st.integers(2200, 10**12), st.sampled_from([",", " ", "\u202f", "'"]))
def test_any_grouping_reads_as_the_number(number, separator):
    assert fit(f"{number:,}".replace(",", separator), str(number)) is Fit.SAME


PIECES = [
    "0",
    "1",
    "20",
    "1,5",
    "1.000",
    "2024",
    "31/12/2020",
    "May",
    "ſept",
    "un",
    "one",
    "third",
    "K",
    "İ",
    "k",
    "M",
    "%",
    "$",
    "€",
    "-",
    "–",
    "to",
    "over",
    "h",
    ":",
    ".",
    "e",
    "9e99",
    "²",
    "٣",
    "v1.2",
    "sur",
]


@SEEDED
@given(st.lists(st.sampled_from([*PIECES, " ", " ", " "]) | st.text(max_size=2), max_size=14).map("".join))
def test_figures_slice_back_and_compare(text):
    found = figures(text)
    assert all(text[slice(*figure.span)].startswith(figure.text) for figure in found)
    assert all(a.fit(b) in Fit for a in found for b in found)
