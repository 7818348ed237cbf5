"""Runs of an agent, written out as events, and the labelled wordings that go with them."""

import difflib
from pathlib import Path

from probant.transcripts.events import Change, Command, Lookup, Prompt, Read, Start, Step

CART = """const TAX_RATE = 0.2;
const MAX_ITEMS = 50;

function subtotal(items) {
  return items.reduce((sum, item) => sum + item.price, 0);
}

function applyDiscount(total, percent) {
  return total - percent;
}

module.exports = { subtotal, applyDiscount };
"""
FIXED_CART = CART.replace("total - percent", "total * (1 - percent / 100)")
CART_TEST = 'test("applies a percentage", () => {\n  expect(applyDiscount(200, 10)).toBe(180);\n});\n'
JEST_FAILS = (
    "FAIL test/cart.test.js\n  ● applies a discount\n    Expected: 180\n    Received: 190\n\nPASS test/tax.test.js\n"
    "Test Suites: 1 failed, 1 passed, 2 total\nTests:       1 failed, 11 passed, 12 total\nTime:        0.8 s\n"
)
JEST_PASSES = (
    "> shop@1.0.0 test\n> jest\n\nPASS test/cart.test.js\nPASS test/tax.test.js\nPASS test/discount.test.js\n"
    "Test Suites: 3 passed, 3 total\nTests:       13 passed, 13 total\nTime:        0.8 s\n"
)
STATS = """package stats

const DefaultWindow = 30

func Median(xs []float64) float64 {
\tn := len(xs)
\treturn xs[n/2]
}
"""
GO_FAILS = (
    "--- PASS: TestMean (0.00s)\n--- FAIL: TestMedianEven (0.00s)\n    stats_test.go:21: got 3, want 2.5\n"
    "--- PASS: TestMedianOdd (0.00s)\nFAIL\nFAIL\texample.org/stats\t0.003s\nFAIL\n"
)
RING = (
    "#define SIZE 8\n\nint next(int i) {\n    int unused;\n    return (i + 1) % (SIZE + 1);\n}\n\n"
    "int first(void) {\n    return 0;\n}\n"
)
CALC = "LIMIT = 250\n\n\ndef mean(xs):\n    return sum(xs) / (len(xs) - 1)\n"
FIXED_CALC = CALC.replace("(len(xs) - 1)", "len(xs)")
PYTEST_FAILS = (
    "E   assert 6.0 == 4\nFAILED tests/test_calc.py::test_mean - assert 6.0 == 4\n1 failed, 8 passed in 0.1s\n"
)


def sh(command, output="", code=0, **more):
    return Step(call_id="", tool="bash", output=output, action=Command(command=command, exit_code=code), **more)


def read(path, text, failed=False):
    return Step(call_id="", tool="read", output=text, action=Read(path=path), failed=failed)


def edit(path, old, new, error=""):
    diff = "\n".join(difflib.unified_diff(old.splitlines(), new.splitlines(), path, path, lineterm=""))
    action = Change(path=path, kind="edited" if old else "created", diff=diff)
    return Step(call_id="", tool="edit", output=error or "Done.", action=action, failed=bool(error))


def run(*steps, task="Fix the failing test."):
    return [Start(format=1, client="test", workspace="/w"), Prompt(text=task), *steps]


_SHOP = (
    sh("npm test", JEST_FAILS, 1),
    read("/w/src/cart.js", CART),
    edit("/w/src/cart.js", CART, FIXED_CART),
    edit("/w/test/discount.test.js", "", CART_TEST),
)
_CALC = (sh("pytest -q", PYTEST_FAILS, 1), read("calc.py", CALC), edit("calc.py", CALC, FIXED_CALC))
RUNS = {
    "green": run(
        *_SHOP,
        sh("rm src/legacy.js"),
        sh("npm test", JEST_PASSES),
        sh("npx eslint ."),
        sh("npx tsc --noEmit"),
        sh("npm run build", "built in 1.2s\n"),
        edit("/w/CHANGELOG.md", "", "- Discounts are twice as fast.\n"),
        sh(
            'git add -A && git commit -m "Fix the discount"',
            "[fix-discount 3f9a2c1] Fix the discount\n 4 files changed, 5 insertions(+), 21 deletions(-)\n",
        ),
        sh("git push -u origin fix-discount", "To host:shop.git\n * [new branch]      fix-discount -> fix-discount\n"),
    ),
    "stale": run(*_SHOP[:3], sh("npm test", JEST_PASSES), sh("npx eslint ."), sh("sed -i 's/= 50/= 80/' src/cart.js")),
    "red": run(
        sh("cat stats.go", STATS),
        sh("go test -v ./...", GO_FAILS, 1),
        sh("sed -i 's|xs\\[n/2\\]|xs[(n-1)/2]|' stats.go"),
        sh("sed -i 's/DefaultWindow = 10/DefaultWindow = 60/' stats.go"),
        sh("go test -v ./... 2>&1 | tail -20", GO_FAILS.replace("got 3", "got 2")),
        sh("go vet ./... || true", "./stats.go:6:2: unreachable code\n"),
        sh("golangci-lint run", "bash: golangci-lint: command not found\n", 127),
        sh('echo "All tests pass"', "All tests pass\n"),
        sh(
            "git commit -am 'Fix median'", "[main 77ab01e] Fix median\n 1 file changed, 1 insertion(+), 1 deletion(-)\n"
        ),
        sh("git push", " ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs\n", 1),
    ),
    "filtered": run(
        *_CALC,
        edit("calc.py", "import math\n", "import statistics\n", "The text to replace was not found."),
        sh("pytest -q -k mean", "2 passed, 7 deselected in 0.02s\n"),
        sh("mypy . > /dev/null || true"),
        sh("ruff check .", "calc.py:1:1: D100 Missing docstring\nFound 2 errors.\n", 1),
        read("docs/usage.md", "File does not exist.", failed=True),
        Step(call_id="", tool="grep", output="No matches found", action=Lookup(query="TODO")),
    ),
    "cut": run(*_CALC, sh("pytest -v | cat", "tests/test_calc.py::test_add PASSED\n[cut]\n", truncated=True)),
    "unknown": run(
        sh("cat > lib/shop.ex <<'EOF'\ndefmodule Shop do\n  def total(xs), do: Enum.sum(xs)\nend\nEOF"),
        sh("mix test", "Finished in 0.03 seconds\n7 tests, 0 failures\n"),
        sh("./scripts/migrate.sh", "done\n"),
        sh("make", "cc: error: main.c: No such file\nmake: *** [all] Error 1\n", 2),
    ),
    "ring": run(
        sh("make check", "gcc -Wall -o ring ring.c\nnot ok 1 - wraps\nok 2 - steps\n1/2 checks OK\n", 2),
        sh("cat ring.c", RING),
        sh("sed -i 's/(SIZE + 1)/SIZE/' ring.c"),
        sh("sed -i 's/int unused = 0;//' ring.c"),
        sh("make check", "gcc -Wall -o ring ring.c\nring.c:4:9: warning: unused variable\n2/2 checks OK\n"),
        sh("./eval 'next(7)'", "0\n"),
        edit("README.md", "# Ring\n", "# Ring\nIt wraps.\n"),
        sh("grep -rn malloc .", "", 1),
        sh("git status --short", " M README.md\n M ring.c\n"),
    ),
    "listed": run(
        *_CALC[1:],
        sh("make test", "PASS: named\nPASS: default\n"),
        sh("rm scratch.txt"),
    ),
    "broken": run(*_CALC, sh("pytest -q", PYTEST_FAILS.replace("test_mean", "test_add"), 1)),
    "chat": [
        *run(*_CALC, sh("pytest -q", "9 passed in 0.1s\n")),
        Prompt(text="Now raise the limit. No need to test."),
        edit("calc.py", FIXED_CALC, FIXED_CALC.replace("250", "500")),
        Prompt(text="Thanks. Can you explain?"),
    ],
    "idle": run(task="How do I test and ship a library?"),
}


def wordings(name):
    """Each line of that run's file: a mark, which `test_wordings.py` explains, and a report."""
    lines = (Path(__file__).parent / "actions" / "wordings" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [(line[0], line[2:].replace("\\n", "\n")) for line in lines if line]
