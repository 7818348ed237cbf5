import pytest
from batch_cases import REPORTS, SOURCES

from probant.batch import check_cases
from probant.batch.workers import worker_check
from probant.cases import Case
from probant.cli.progress import followed
from probant.errors import ModelError
from probant.pipeline import Checker
from probant.results import Versions
from probant.settings import Settings

SETTINGS = Settings(reviewer="none")
CASE = Case(2, "fine", REPORTS["t"], SOURCES)


def test_a_bug_met_in_one_case_keeps_its_traceback_and_spares_the_rest(caplog):
    with Checker(SETTINGS) as checker:
        failed, (_, result) = check_cases([Case(1, "broken", [None], SOURCES), CASE], checker)
    assert (failed.id, failed.problem.code, result.exit_code()) == ("broken", "cases.failed", 0)
    assert "Traceback" in caplog.text


def test_a_worker_with_another_version_gives_no_result():
    with pytest.raises(ModelError, match="same probant"):
        worker_check(SETTINGS, Versions(probant="0.0"), CASE)


def test_a_log_is_told_the_time_left(monkeypatch, capsys):
    monkeypatch.setattr("probant.cli.progress.LOG_EVERY_SECONDS", -1)
    list(followed([(CASE, None)], "cases", "en", total=8, done=7, counter=True))
    assert capsys.readouterr().err == "8 of 8 cases, 0:00:00 left\n"
