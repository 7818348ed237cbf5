"""What a start loads, and what the package declares. The direction of imports is `lint-imports`' job."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from probant.cli import COMMANDS

ROOT = Path(__file__).parents[1]
HEAVY = {
    *("huggingface_hub", "numpy", "onnx", "onnxruntime", "safetensors", "tokenizers", "torch"),
    *("anthropic", "distributed", "fastapi", "httpx2", "mcp", "openai", "pydantic", "uvicorn"),
    *("docx", "lxml", "openpyxl", "pptx", "pyarrow", "pypdfium2", "selectolax"),
}
POSIX_ONLY = {"curses", "fcntl", "grp", "posix", "pty", "pwd", "resource", "syslog", "termios", "tty"}
# The agent's sandbox and undo need Linux or macOS.
POSIX_COMMANDS = {"doctor", "run", "tools", "undo"}


def printed_last(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.splitlines()[-1].split())


def imported(node):
    """The top-level names that `node` imports, leaving out what stands under a test of `sys.platform`."""
    if isinstance(node, ast.Import):
        yield from (alias.name.partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield node.module.partition(".")[0]
    elif not (isinstance(node, ast.If) and "sys.platform" in ast.unparse(node.test)):
        for child in ast.iter_child_nodes(node):
            yield from imported(child)


@pytest.fixture(scope="module")
def imports():
    """For each file of the package, all that it may import, however late."""
    package = ROOT / "src/probant"
    return {path.relative_to(package): set(imported(ast.parse(path.read_bytes()))) for path in package.rglob("*.py")}


def test_importing_probant_loads_nothing_else():
    code = "import sys; before = set(sys.modules); import probant; print(*sys.modules.keys() - before)"
    loaded = {name for name in printed_last(code) if name.partition(".")[0] not in sys.stdlib_module_names}
    assert loaded == {"probant", "probant.version"}


def test_help_loads_no_model_sdk_or_document_library():
    lines = [["--help"], ["--version"], *([command, "--help"] for command in COMMANDS)]
    code = f"import sys; from probant.cli import main; assert not any(map(main, {lines})); print(*sys.modules)"
    assert not printed_last(code) & HEAVY


def test_only_the_agent_imports_posix_modules_unguarded(imports):
    assert {path.parts[0] for path, names in imports.items() if names & POSIX_ONLY} <= {"agent"}


def test_checking_never_loads_the_agent():
    lines = [[command, "--help"] for command in COMMANDS if command not in POSIX_COMMANDS]
    lines += [
        ["--help"],
        ["check", str(ROOT / "examples/report.md"), str(ROOT / "examples/sources"), "--reviewer=none"],
    ]
    code = f"import sys; from probant.cli import main; assert max(map(main, {lines})) == 1; print(*sys.modules)"
    assert "probant.agent" not in printed_last(code)


def test_the_dependencies_are_exactly_what_the_package_imports(imports):
    def normal(requirement):
        return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    from_extras = {"distributed", "pyarrow"}
    outside = set().union(*imports.values()) - sys.stdlib_module_names - from_extras - {"probant"}
    providers = packages_distributions()
    everywhere = {normal(requirement) for requirement in project["dependencies"] if ";" not in requirement}
    assert {normal(providers[name][0]) for name in outside} == everywhere
