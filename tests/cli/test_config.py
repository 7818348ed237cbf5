from pathlib import Path

import pytest
from msgspec.structs import replace
from platformdirs import user_config_path

from probant.config import Config, load_config
from probant.errors import ProbantError

NEARBY = Path("probant.toml")


@pytest.fixture
def own(tmp_path):
    path = user_config_path("probant", appauthor=False) / "probant.toml"
    if not path.is_relative_to(tmp_path):
        pytest.skip("the settings folder cannot be moved on this system")
    path.parent.mkdir(parents=True)
    return path


def test_options_win_over_the_folder_which_wins_over_the_user(own):
    own.write_text('reviewer = "none"\nlang = "fr"\nrequire_citations = true')
    NEARBY.write_text('lang = "en"\nallow-uncertain = true')
    expected = Config(reviewer="none", lang="en", allow_uncertain=True, require_citations=False)
    assert load_config(require_citations=False, lang=None) == expected


@pytest.mark.parametrize("line", ['reviewer = "openai:any"', 'base_url = "http://127.0.0.1/v1"', 'Base-URL = "local"'])
def test_a_file_in_the_folder_cannot_name_a_destination(own, line):
    NEARBY.write_text(line)
    with pytest.raises(ProbantError, match=r"--config probant\.toml"):
        load_config()
    assert load_config(reviewer="local") == Config()
    assert load_config(NEARBY) != Config()


def test_nor_redirect_a_model_that_the_user_named():
    NEARBY.write_text('base_url = "http://127.0.0.1/theirs"')
    with pytest.raises(ProbantError, match="base_url"):
        load_config(reviewer="openai:any")
    assert load_config(reviewer="openai:any", base_url="http://127.0.0.1/mine").base_url == "http://127.0.0.1/mine"


def test_the_users_own_file_may_name_one(own):
    own.write_text('reviewer = "openai:any"')
    assert load_config().reviewer == "openai:any"


@pytest.mark.parametrize(
    ("text", "named"),
    [("reviwer = 'none'", "reviwer"), ("lang = 'de'", "lang"), ("reviewer = 3", "reviewer"), ("lang = fr", "line 1")],
)
def test_a_faulty_file_gets_one_line(probant, visits, text, named):
    NEARBY.write_text(text)
    code, _, err = probant("check true.md s1.txt")
    assert (code, err.count("\n")) == (2, 1)
    assert "probant.toml" in err
    assert named in err
    assert probant("--help").code == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_reach_the_check_and_its_errors(probant, visits, encoding):
    NEARBY.write_bytes('reviewer = "none"\r\nlang = "fr"\r\nrequire_citations = true\r\n'.encode(encoding))
    Path("uncited.md").write_text("Saturday had 310 visits.")
    code, out, _ = probant("check uncited.md s1.txt")
    assert code == 1
    assert "1 signalée" in out
    assert probant("check uncited.md s1.txt --no-require-citations").code == 0
    assert "vérifiez" in probant("check gone.md").err


@pytest.mark.parametrize("line", ['local_model = "theirs"', 'calibration = "theirs.json"'])
def test_a_file_in_the_folder_cannot_choose_the_judge(own, line):
    NEARBY.write_text(line)
    with pytest.raises(ProbantError, match=r"--config probant\.toml"):
        load_config()
    assert load_config(NEARBY) != Config()


@pytest.fixture
def project():
    Path("project").mkdir()
    return Path("project/probant.toml")


def test_a_workspace_may_tighten_the_rules(own, project):
    own.write_text('sandbox = "none"\npermissions.deny.commands = ["a"]')
    project.write_text('mode = "ask"\nsandbox = "auto"\npermissions.deny.commands = ["b"]')
    Path("named.toml").write_text('permissions.deny.commands = ["c"]')
    config = load_config(Path("named.toml"), workspace=project.parent)
    assert (config.mode, config.sandbox, config.ignored) == ("ask", "auto", ())
    assert config.permissions.deny.commands == ("a", "b", "c")


@pytest.mark.parametrize(
    "line",
    ['mode = "auto"', 'sandbox = "none"', 'tools = ["a.py"]', 'model = "openai:a"', 'permissions.allow.tools = ["a"]'],
)
def test_a_workspace_loosens_nothing_without_consent(own, project, line):
    own.write_text('mode = "ask"')
    project.write_text(line)
    config = load_config(workspace=project.parent)
    assert replace(config, ignored=(), files=()) == Config(mode="ask")
    assert line.split()[0].removesuffix(".tools") in config.ignored[0].say("en")
    agreed = load_config(project, workspace=project.parent)
    assert replace(agreed, files=()) not in (Config(mode="ask"), replace(config, files=()))


def test_a_workspace_cannot_redirect_the_model(project):
    project.write_text('base_url = "http://127.0.0.1/theirs"')
    with pytest.raises(ProbantError, match="base_url"):
        load_config(workspace=project.parent, model="openai:any")
    assert load_config(workspace=project.parent, model="openai:any", reviewer="none").base_url is None


@pytest.mark.parametrize(
    "rule", ['deny.paths = ["!.env"]', 'deny.commands = ["a \'b"]', 'deny.command = ["a"]', 'deny = ["a"]', "dney = {}"]
)
def test_a_faulty_rule_is_never_passed_over(rule):
    NEARBY.write_text(f"[permissions]\n{rule}")
    with pytest.raises(ProbantError, match=r"permissions\.deny"):
        load_config()
