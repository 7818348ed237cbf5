"""Which part of the project a clause speaks of, and whether a run took that part in."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import is_code
from probant.checks.actions.expectations import Expectation
from probant.checks.actions.files import TEST_PATH, Edit, base_name, is_named, tests_defined
from probant.checks.actions.lexicon import NAMING
from probant.checks.actions.runs import TEST_FILE, Run, without_timing
from probant.checks.actions.timeline import Runs

OWN_CODE = re.compile(r"(?i)\b(?:in my|dans m(?:on|a|es)) (?:code|changes?|modif\w+)")
_OTHER_NEW = re.compile(
    r"(?i)\b(?:on|with|against|avec|sur) (?:the|l[ea]) (?:new|nouve\w+) "
    r"(?!(?:\w+ )?(?:test|spec|cas|one|ex[ae]mple|sc[eé]nario))"
)
_FOLDER = re.compile(r"(?:\./)?(?:src|lib|app|tests?|specs?|scripts|bin|cmd|pkg|internal)/?")
_SAYS_FOLDER = re.compile(r"(?:folder|directory|dossier|répertoire)\W*")
_WHOLE_PROJECT = re.compile(
    r"(?i)\b(?:(?:whole|entire|rest of the|across the) (?:repo\w*|project|code ?base)|everywhere|partout"
    r"|(?:ensemble du|tout le|reste du) (?:dépôt|projet|code))"
)
_AFTER_EDIT = re.compile(r"(?i)\b(?:last|final|latest|derni|again|version|bump)")
_MANIFEST = re.compile(r"(?:package|composer)\.json|(?:Cargo|pyproject)\.toml")
_VERSION = re.compile(r"""\s*"?version"?\s*[:=]\s*["'][\w.+-]+["'],?\s*""")
_LIBRARY = re.compile(r"(?i)\blib(?:rary)? tests|tests de la (?:bibliothèque|lib)\b")
_SETTINGS = re.compile(r"(?i)conf|rc\b|lint")
ROOT = 5
"""How many letters of a word must match."""


@dataclass
class Reading:
    """A clause, with the part of the project that it speaks of."""

    clause: Clause
    said: Expectation
    runs: Runs

    @cached_property
    def names(self) -> list[str]:
        """The tests and files that it names."""
        names = [text.removesuffix("()") for text in self.clause.texts("name", "path", "quote")]
        # An option, or a script or a folder that stands for the whole suite, names no test.
        given = ((run, word) for run in self.runs.of("tests")[-50:] for word in run.call.words)
        whole = {base_name(word) for run, word in given if not run.selection or word.startswith("-")}
        names = [name for name in names if base_name(name) not in whole]
        return names + (self.new_tests if self.tells_of_new_tests and self.clause.has("tests") and not names else [])

    @property
    def tells_of_new_tests(self) -> bool:
        """Not in "the tests pass on the new code"."""
        return self.clause.has("new") and not _OTHER_NEW.search(self.clause.text)

    @cached_property
    def new_tests(self) -> list[str]:
        return [name for edit in self.runs.history.edits if not edit.failed for name in tests_defined(edit)]

    @cached_property
    def words(self) -> list[str]:
        return [
            word.lower() for word in self.clause.texts("word", "elsewhere", "returns") if not NAMING.fullmatch(word)
        ]

    @cached_property
    def is_scoped(self) -> bool:
        return bool(self.names) or any(map(self.is_aimed_at, self.runs.all[-50:])) or self.clause.has("other")

    def is_aimed_at(self, run: Run) -> bool:
        """Whether the run was narrowed to what the clause names."""
        chosen = [word.lower() for word in run.selection if not word.startswith("-")]
        tools = " ".join(self.clause.texts("tool")).lower().split()
        roots = [base_name(name).lower() for name in self.names] + [w[:ROOT] for w in self.words if len(w) > 2]
        roots += ["unit"] * ("unit" in self.clause.text.lower())
        is_quoted = bool(chosen) and all(word.split()[0] in " ".join(tools[1:]) for word in chosen)
        if re.search(r"(?:^| )(?:not |--?(?:skip|ignore|deselect|exclude))", " ".join(run.selection)):
            return is_quoted
        if run.selection == ["--lib"] and _LIBRARY.search(self.clause.text):
            return True
        files = {base_name(name).lower() for name in self.names if TEST_FILE.fullmatch(base_name(name))}
        if all(map(TEST_FILE.search, run.selection)) and not all(name in " ".join(chosen) for name in files):
            return False
        chosen = [word.lower() for word in run.name_filters] or chosen
        is_matched = any(word.strip("^$") in name.lower() for word in chosen for name in self.names if len(word) > 2)
        return is_quoted or is_matched or any(root in word for root in roots for word in chosen)

    def is_covered_by(self, run: Run) -> bool:
        return not run.selection or self.is_aimed_at(run)


def described_test(reading: Reading, run: Run) -> str:
    """The one listed test that "the partial-pallet test" fits. Empty if there is none."""
    is_one = {text.lower() for text in reading.clause.texts("tests")} in ({"test"}, {"spec"}, {"case"}, {"cas"})
    if not is_one or reading.names or reading.said.counts or reading.clause.has("all", "other", "only", "except"):
        return ""
    listed = {without_timing(name) for side in ("passing", "failing", "skipping") for name, _ in run.named(side)}
    # A quiet runner names a test only while it fails.
    failed = {without_timing(name) for other in reading.runs.of("tests")[-50:] for name, _ in other.named("failing")}
    for names, words in product((listed, listed | failed), filter(None, (reading.clause.texts("word"), reading.words))):
        if len(fitting := [name for name in names if all(w[:ROOT].lower() in name.lower() for w in words)]) == 1:
            return fitting[0]
    return ""


def left_out(reading: Reading, run: Run) -> str:
    """A part of the project that is said to pass, and that the run did not check. Empty if there is none."""
    if folder := _folder_beyond(reading, run):
        return folder
    if run.runner.check == "tests":
        untested = re.findall(r"(?m)^\? +\t?(\S+)\s+\[no test files\]", run.output.output)
        is_of_some = reading.clause.has("tests") and not reading.clause.has("not")
        return next((n for n in reading.names if is_of_some and any(p.endswith(f"/{n}") for p in untested)), "")
    history = reading.runs.history
    places = [word for word in run.call.operands if _FOLDER.fullmatch(word) or history.files_named(word)]
    places += run.selection
    if not places or run.runner.check == "build" or {".", "./", "./..."} & {*run.call.operands} or run.call.folder:
        return ""
    for name in reading.names:
        paths = [file.path for file in history.files_named(name)] or [name] * bool(_FOLDER.fullmatch(name))
        if paths and not any(is_named(path, place) or is_named(place, name) for path in paths for place in places):
            return name
    whole = _WHOLE_PROJECT.search(reading.clause.text)
    return whole[0] if whole and run.selection else ""


def _folder_beyond(reading: Reading, run: Run) -> str:
    """A folder that is named, of which the run took only some files."""
    is_whole = any(map(_SAYS_FOLDER.fullmatch, reading.clause.text.split()))
    for name in reading.clause.texts("name", "path"):
        inside = [word for word in run.selection if is_named(word, name)]
        if inside and all(is_code(word) and base_name(word) != base_name(name) for word in inside):
            known = {file.path for file in reading.runs.history.files_named(name) if is_code(file.path)}
            if is_whole or known - {*map(reading.runs.history.path_of, inside)}:
                return name
    return ""


def outlasts_edits(reading: Reading, run: Run) -> bool:
    """Whether the later edits leave what the clause says of this run: a new version number, or other files' lint."""
    clause, runs = reading.clause, reading.runs
    is_dated = _AFTER_EDIT.search(clause.text) or clause.verb == "ran"
    if run.stashed or is_dated or not (later := runs.edits_after(run)):
        return False
    if run.runner.check != "build" and all(_is_version_bump(edit, runs) for edit in later):
        return True
    paths, changed = clause.texts("path"), {edit.path for edit in later}
    is_code_alone = all((TEST_PATH.search(path) or is_code(path)) and not _SETTINGS.search(path) for path in changed)
    is_elsewhere = paths and not any(is_named(path, name) for path in changed for name in paths)
    return run.runner.check == "lint" and is_code_alone and bool(is_elsewhere) and not clause.has("all", "other")


def _is_version_bump(edit: Edit, runs: Runs) -> bool:
    """Of the project, and not of a dependency."""
    file = runs.history.files.get(edit.path)
    if not (file and _MANIFEST.fullmatch(base_name(edit.path)) and len(edit.added) == len(edit.removed) == 1):
        return False
    above = [file.lines.get(number) for number in range(1, max(edit.numbers, default=0))]
    is_own = bool(edit.numbers) and all(line and "dependenc" not in line.text.lower() for line in above)
    return is_own and all(map(_VERSION.fullmatch, (*edit.added, *edit.removed)))


def misplaces_failure(reading: Reading, run: Run) -> bool:
    """A part of the project that was checked need not be the part that failed."""
    clause, output = reading.clause, run.output.output
    if not clause.has("fails", "errors") or clause.has("not") or "0" in clause.texts("number"):
        return False
    if run.runner.check == "tests":
        failing = " ".join(proof.quote for _, proof in run.named("failing")).lower()
        places = [base_name(path).lower() for path in clause.texts("path")]
        inside = {name for name, proof in run.named("failing") if any(own in proof.quote.lower() for own in places)}
        if inside and len(inside) < min(reading.said.counts.get("failed", 0), len(dict(run.named("failing")))):
            return True
        files = " ".join(reading.runs.test_files).lower()
        files += " ".join(name for name, _ in run.named("passing")).lower()
        roots = (word[:ROOT] for word in reading.words if len(word) > 2)
        return bool(failing) and any(root in files and root not in failing for root in roots)
    counts = [a.numbers[0] for a, b in pairwise(clause.tokens) if (a.tag, b.tag) == ("number", "files")]
    return (
        any(base_name(path) not in output for path in clause.texts("path"))
        or any(not re.search(rf"\b{count} (?:\w+ )?file", output) for count in counts)
        or bool(OWN_CODE.search(clause.text) and not reading.runs.blames_edits(run))
    )


def is_part(word: str, reading: Reading, run: Run) -> bool:
    """Whether the word names something that the run took in."""
    text = " ".join([run.call.line, run.runner.name, run.output.output[-20_000:], *reading.runs.test_files])
    return bool(re.search(rf"(?i)(?<![a-z]){re.escape(word[:ROOT])}{'(?![a-z])' * (len(word) < 4)}", text))
