import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", README, re.DOTALL)[1]


def test_the_example_prints_what_the_readme_shows(probant, monkeypatch):
    monkeypatch.chdir(ROOT)
    code, out, _ = probant(block("sh").split("bin/probant")[1])
    assert (code, out) == (1, block("text"))


def test_the_python_example_flags_the_wrong_figure(capsys):
    exec(block("python"), {})
    assert re.fullmatch(r"contradicted .*410.*310.*\n", capsys.readouterr().out)
