"""What the program works out, finds and tells the model."""

import pytest

from probant.checks.findings import Findings
from probant.reviewers.premise import premise
from probant.sources.retrieval import Region
from probant.sources.source import Source

TOURNAMENT = "Le tournoi a réuni 54 juniors et 108 adultes."
RIDERS = "The ferry carried 40,000 riders in 2021 and 50,000 in 2022."
SUITE = "The suite has 250 tests. Last night 225 passed, 20 failed and 5 were skipped."
DIFF = "--- a/x.py\n+++ b/x.py\n@@ -1,2 +1,2 @@\n-A = 1\n+A = 2\n B = 3\n"
WEATHER = "July brought 22 mm of rain and June 95 mm. The mean was 17 °C in June and 21 °C in July."
SALES = "| Town | 2023 | 2024 |\n|---|---|---|\n| Lille | 320 | 290 |\n| Dijon | 150 | 170 |"
FILLER = "\n\n".join(
    f"Committee {n} met in the annex and noted the minutes of its previous sitting." for n in range(60)
)


def findings(claim, source, name="s1"):
    return Findings(claim, [Region(Source.from_text(name, source))])


def shown(claim, source, name="s1"):
    found = findings(claim, source, name)
    return premise(found, found.evidence)


def workings(claim, source):
    return [c.derivation.working for c in findings(claim, source).figures if c.derivation and c.derivation.telling]


@pytest.mark.parametrize(
    ("claim", "source", "working"),
    [
        (
            "Avec le carnet, la leçon revient à 18 €.",
            "Le carnet de dix leçons coûte 180 €. La leçon seule coûte 22 €.",
            "180 € ÷ dix = 18 €",
        ),
        ("Turnout fell by 15 points.", "Turnout went from 60% to 45%.", "60% − 45% = 15"),
        ("Les juniors formaient un tiers des joueurs.", TOURNAMENT, "54 ÷ (54 + 108) = un tiers"),
        ("Ridership rose 25%.", RIDERS, "(50,000 − 40,000) ÷ 40,000 = 25%"),
        ("8% of the tests failed.", SUITE, "20 ÷ 250 = 8%"),
        (
            "Results come 14 days after the exam.",
            "The exam is on 28 June, results on 12 July.",
            "12 July − 28 June = 14 days",
        ),
        ("The outage lasted three hours.", "It began at 22:15 and ended at 01:15.", "01:15 − 22:15 = three hours"),
        ("Le tirage a été divisé par quatre.", "Le tirage est passé de 40 000 à 10 000.", "40 000 ÷ 10 000 = 4 times"),
        ("The grant is €1,500 a month.", "The grant is €18,000 a year.", "€18,000 ÷ 12 = €1,500"),
        ("The mill shut in 1999.", "The mill was sold in 1998. It shut the following year.", "1998 + 1 = 1999"),
    ],
)
def test_what_follows_from_the_source_is_derived(claim, source, working):
    assert workings(claim, source) == [working]
    assert not any(check.rival for check in findings(claim, source).figures)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("Les juniors formaient la moitié des joueurs.", TOURNAMENT),
        ("Ridership fell 25%.", RIDERS),
        ("Ridership fell 20%.", RIDERS),
        ("Rainfall doubled.", "Rainfall went from 62 mm to 31 mm."),
        ("Le tirage a baissé d'un quart.", "Le tirage est passé de 40 000 à 10 000."),
        ("8% of the tests were skipped.", SUITE),
        ("Copies are kept for 28 weeks.", "Copies are kept for 28 days."),
        ("The run took about 3 seconds.", "100% tests passed, 0 tests failed out of 3"),
        ("The run took 4 seconds.", "50% passed, out of 8."),
        ("The loot was worth about £90,000 in all.", "Two men took 90,000 in notes."),
    ],
)
def test_a_result_of_another_direction_or_subject_is_not(claim, source):
    assert workings(claim, source) == []


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        (
            "Headache affected 10% of placebo patients.",
            "Drug and placebo differed. Headache affected 11% and 10% respectively.",
        ),
        ("The treaty was in force by 1880.", "The treaty came into force in 1876."),
        ("The patch is on 57 of the targeted hosts.", "The patch has 60 targeted hosts."),
        ("One in ten of Leith's orders was late.", "Depot,Orders,Late\nDover,8000,16\nLeith,200,20"),
        ("Le club a encaissé 33 buts.", "Le club a marqué 58 buts et en a encaissé 33."),
        ("The file is read as UTF-8.", 'open(path, encoding="utf-8")'),
    ],
)
def test_no_rival_where_both_values_may_hold(claim, source):
    assert not any(check.rival for check in findings(claim, source).figures)


def test_only_an_equal_value_confirms_and_a_small_count_is_not_lacking():
    [loose] = findings("More than 10 came.", "In all, 9,000 came.").figures
    [count] = findings("The text names two films.", "Veeram is a film. So is Ko.").figures
    [price] = findings("The film cost $2m.", "Veeram is a film.").figures
    assert (loose.absent, loose.confirmed, count.lacking, price.lacking) == (False, False, False, True)


@pytest.mark.parametrize(
    ("claim", "source", "expected"),
    [
        ("Le quatuor joue à Varsovie.", "The quartet plays in Warsaw.", "The quartet plays in Varsovie."),
        ("The court sits in The Hague on Monday.", "La cour siège lundi à La Haye.", "siège Monday à The Hague."),
        ("Le quatuor joue à Varsovie.", "The quartet plays in Vienna.", "The quartet plays in Vienna."),
        ("He came on Monday.", "Mon frère est venu.", "Mon frère est venu."),
        ("Le CV est gardé douze mois.", "We keep your CV for a year.", "We keep your CV for douze mois."),
        ("Entry costs 85 pounds.", "Entry costs £85.", "Entry costs 85 pounds."),
        ("Twenty pages came back.", "Each page cost $20.", "Each page cost $20."),
        ("Ama Owusu moved to Oslo.", "Ama Owusu is a cellist. She moved to Oslo.", "Ama Owusu moved to Oslo."),
        ("Ama Owusu moved to Oslo.", "Ama Owusu is a pupil of Eva Lind. She moved to Oslo.", "She moved to Oslo."),
        ("Turnout fell by 15 points.", "Turnout went from 60% to 45%.", "45% (15 less than 60%, lower)"),
        ("July was warmer than June.", WEATHER, "22 mm of rain and June 95 mm. The mean was 17 °C (lower)"),
        ("July had less rain than June.", WEATHER, "95 mm (higher). The mean was 17 °C in"),
        ("July was warmer than June.", "July had 22 mm of rain and June 95 mm.", "22 mm of rain and June 95 mm."),
        ("The patch sets B.", DIFF, "removed by the patch: A = 1 ; added by the patch: A = 2 ; unchanged: B = 3"),
        ("The run of B is done.", f"{DIFF}$ run\n  B done\n", "$ run ; B done"),
        ("More than ten days were wet.", WEATHER, WEATHER),
        ("Lille's sales fell.", SALES, "2023 is 320 (higher), 2024 is 290 (lower)"),
    ],
)
def test_the_model_is_told_only_what_is_sure_and_to_the_point(claim, source, expected):
    assert expected in shown(claim, source)


@pytest.mark.parametrize(
    ("source", "given"),
    [
        ("Odile Marchais painted it.", "Odile Marchais"),
        ("Odile Marchands painted it.", None),
        ("Odile Marchais and her pupil Marchand painted it.", None),
        ("Odile Leroy painted it.", None),
    ],
)
def test_a_surname_that_only_begins_alike_is_another(source, given):
    altered = findings("It was painted by Odile Marchand.", source).altered_name
    assert (altered and altered[1]) == given


@pytest.mark.parametrize(
    ("claim", "source", "given"),
    [
        ("Night trains were shorter than day trains.", "Night trains were longer than day trains, by far.", "longer"),
        ("Les loyers ont baissé à Lille.", "En 2024, les loyers ont augmenté à Lille.", "augmenté"),
        ("The council rejected the budget.", "On Monday the council approved the new budget.", "approved"),
        ("Day trains were shorter than night trains.", "Night trains were longer than day trains.", None),
        ("The council rejected the budget.", "The council did not approve the budget.", None),
        ("The council did not reject the budget.", "The council approved the budget.", None),
        ("Rents fell in Lille.", "Rents rose in Lille in May. In June, rents fell in Lille.", None),
        ("Rents fell in Lille.", "Rents rose in Dijon.", None),
    ],
)
def test_a_word_turned_into_its_opposite_is_noticed(claim, source, given):
    reversed_word = findings(claim, source).reversed_word
    assert (reversed_word and reversed_word[1]) == given


def test_a_name_in_another_language_or_form_is_not_absent():
    claim = "Au XVIIe siècle, Mme Roy quitta Anvers pour les États-Unis, sans Wi-Fi, puis Gand."
    assert findings(claim, "Roy left Antwerp for the US in 1650, with no WiFi.").missing_names == ["Gand"]


@pytest.mark.parametrize(
    ("claim", "sentence"),
    [
        ("Le pont est fermé aux camions en hiver.", "In winter the bridge is closed to lorries."),
        ("The bridge is closed to lorries in winter.", "En hiver, le pont est fermé aux camions."),
    ],
)
def test_evidence_is_found_across_languages(claim, sentence):
    filler = FILLER if sentence.startswith("In") else "La commission se réunit dans la salle du conseil.\n\n" * 60
    assert findings(claim, f"{filler}\n\n{sentence}\n\n{filler}").evidence[0].text == sentence


def test_a_logs_last_word_on_the_matter_is_evidence():
    lines = [f"09:{n:02} INFO deploy of service shop{n} to production succeeded" for n in range(60)]
    lines[20] = "09:20 INFO deploy of service billing to production succeeded"
    lines.append("10:05 WARN billing rolled back")
    assert "rolled back" in shown("The deploy of billing to production succeeded.", "\n".join(lines), "ops.log")


@pytest.mark.parametrize(
    ("true", "false", "source", "working"),
    [
        (
            "Sunday took 60 litres more than Saturday.",
            "Sunday took 70 litres more than Saturday.",
            "We drew 120 litres on Saturday and 180 on Sunday.",
            "180 − 120 litres = 60 litres",
        ),
        (
            "The new boiler uses 25% less oil.",
            "The new boiler uses 35% less oil.",
            "The old boiler burned 2,400 litres of oil; the new one burns 1,800.",
            "(2,400 litres − 1,800) ÷ 2,400 litres = 25%",
        ),
        (
            "Huit salariés travaillent le week-end.",
            "Dix salariés travaillent le week-end.",
            "Sur les 64 salariés, 40 travaillent de jour, 16 de nuit et les autres le week-end.",
            "64 − 40 − 16 = Huit",
        ),
        (
            "The verdict came on 2 May.",
            "The verdict came on 28 April.",
            "The jury retired on 30 April. The verdict came two days later.",
            "30 April + two days = 2 May",
        ),
        (
            "Building began in 1992.",
            "Building began in 2004.",
            "The telescope opened in 1998, six years after building began.",
            "1998 − 6 = 1992",
        ),
        (
            "The plant opened in 1992.",
            "The plant opened in 2004.",
            "The plant closed in 1998, only six years after it opened.",
            "1998 − 6 = 1992",
        ),
        (
            "Le pont a rouvert en 2004.",
            "Le pont a rouvert en 1992.",
            "Le pont a fermé en 1998. Il a rouvert six ans après cette fermeture.",
            "1998 + 6 = 2004",
        ),
    ],
)
def test_a_unit_a_rest_or_a_date_that_is_left_unsaid_is_worked_out(true, false, source, working):
    assert (workings(true, source), workings(false, source)) == ([working], [])


@pytest.mark.parametrize(
    ("source", "rest"),
    [
        ("The kiln held 250 pots. Of these, 20 cracked and the rest were sound.", "the rest (230) were"),
        ("The board has 29 members. 17 voted for and 9 against; the others abstained.", "the others (3) abstained"),
        ("850 started and 790 finished. Of the finishers, 310 were women and the rest men.", "the rest men"),
        ("The kiln held about 250 pots. Of these, 20 cracked and the rest were sound.", "the rest were"),
        ("Results: 90 voted yes, 30 abstained and the rest voted no.", "the rest voted"),
    ],
)
def test_the_rest_is_given_its_size_only_where_the_whole_is_plain(source, rest):
    assert rest in shown("There were 220 of the rest.", source)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("The warranty lasts two years.", '{"model": "Ondo", "warranty_months": 24}'),
        ("The timeout is 30 seconds.", '{"timeout_ms": 30000}'),
        ("Nine tenths of the loaves were sold.", "We sold 90% of the loaves."),
        ("Un patient sur cinquante a eu des nausées.", "2 % des patients ont eu des nausées."),
        ("La production a fléchi en juin.", "| mois | production |\n|---|---|\n| mai | 560 |\n| juin | 540 |"),
    ],
)
def test_a_figure_is_found_in_another_form(claim, source):
    assert all(check.match and not check.rival for check in findings(claim, source).figures)


def test_an_exception_is_no_count_of_the_whole():
    found = findings("Thirty-seven of the plots are rented.", "Of the forty plots, all but three are rented.")
    assert found.certainty() is None


def test_the_passage_that_gives_a_figure_is_shown_though_it_has_none_of_the_claims_words():
    source = f"The migration was applied.\n\n{FILLER}\n\nElapsed: 412.7 ms."
    assert "412.7 ms" in shown("The committee's migration took roughly 413 ms in the annex.", source)


def test_a_line_of_output_comes_with_its_command():
    noise = "".join(f"checking module {n} of the project\n" for n in range(80))
    log = f"$ make lint\n{noise}3 warnings were printed\n$ make docs\n{noise}done\n"
    assert shown("There were 3 warnings.", log).startswith("$ make lint")


def test_code_is_found_by_the_words_of_its_names():
    code = "".join(f"const other{n} = load({n});\n" for n in range(80)) + "const maxRetries = limit;\n"
    assert "maxRetries" in shown("Retries are capped.", code, "a.js")


def test_code_and_settings_are_shown_without_clutter():
    assert (
        shown("Indexing is hourly.", "jobs:\n  indexing:\n    every: hour\n", "a.yml") == "jobs indexing, every: hour ;"
    )
    assert "* 2" in shown("Only two files changed.", "def half(kg):\n    return ceil(kg * 2)\n", "a.py")


def test_a_tie_is_named():
    table = "| Crop | 2021 | 2022 |\n|---|---|---|\n| Oats | 48 | 66 |\n| Rye | 19 | 19 |"
    assert "2021 is 19 (equal), 2022 is 19 (equal)" in shown("The rye harvest rose.", table)
    assert "equal" not in shown("Sales were the same in May.", "We sold over 100 in May and under 100 in June.")


def test_a_delay_beyond_the_calendar_leads_to_no_date():
    assert not workings("It ended on 3 March.", "It began on 1 March. The end came -1000000 days later.")


@pytest.mark.parametrize(
    ("claim", "source", "words"),
    [
        ("Le bail date du premier semestre.", "Le bail a été signé le 28.10.2026.", "28.10.2026 (second semestre)"),
        ("It opened in the first quarter.", "It opened on 2 April 2024.", "2 April 2024 (second quarter)"),
        ("It opened on a Monday.", "It opened on 2 April 2024.", "2 April 2024 (Tuesday)"),
        ("The limit for boats is 11 metres.", "Boats may be up to 1,100 cm long.", "up to 1,100 cm (11 metres)"),
        ("Dole was slower than Gray.", "Dole took 3 min 41 s, and Gray 2 min 52 s.", "3 min 41 s (higher)"),
        ("Two orders are late.", "Two orders of 002_orders.sql are late.", "002_orders.sql"),
    ],
)
def test_what_the_model_could_not_work_out_is_added(claim, source, words):
    assert words in shown(claim, source)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("It opened in the first quarter.", "It opened on 2 April 2024, in fiscal 2025."),
        ("It opened on a Monday.", "It opened on 2 April."),
        ("It opened on a Monday.", "It opened on 31 June 2024."),
        ("It opened on a Monday.", "Opened: 02/04/2024"),
    ],
)
def test_a_period_that_is_in_doubt_is_not_added(claim, source):
    assert "(" not in shown(claim, source)


@pytest.mark.parametrize(
    ("true", "false", "source"),
    [
        ("It held 320,000 cells.", "It held 32,000 cells.", "It held 3.2 × 10^5 cells."),
        ("It held 320,000 cells.", "It held 5 cells.", "It held 3.2×10⁵ cells."),
        ("The gap is 0.004 m.", "The gap is 4,000 m.", "The gap is 4 x 10⁻³ m."),
        (
            "Plums gave 1,400 tonnes.",
            "Plums gave 140 tonnes.",
            "In hundreds of tonnes\n\n| Crop | Yield |\n|-|-|\n| Plums | 14 |",
        ),
    ],
)
def test_powers_of_ten_are_read(true, false, source):
    assert [findings(claim, source).figures[0].confirmed for claim in (true, false)] == [True, False]


@pytest.mark.parametrize(
    ("claim", "log"),
    [
        ("The format test gave « 1:5 ».", "format test: got 1:5, want 1:05"),
        ("The test passed `$1` to basename.", "basename test: 1 failed"),
        ("The running tests gave 3.0.", "running 3 tests"),
    ],
)
def test_a_log_is_not_respelled_into_another_fact(claim, log):
    assert log in shown(claim, log, "run.log")
