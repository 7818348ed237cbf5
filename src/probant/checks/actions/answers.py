"""Whether the tools did find what an agent says that it could not."""

import re

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import defines, holds, setting_of
from probant.checks.actions.files import base_name
from probant.checks.actions.history import History
from probant.checks.actions.lexicon import NAMING
from probant.checks.actions.records import Finding, Place
from probant.checks.actions.values import lines_of
from probant.messages import Message
from probant.results import Verdict
from probant.words import stems

_SEEKING = re.compile(
    r"(?i)unable|able|failed|locate|determine|see|tell|know|identify|anywhere|information|details?|about|what|sources?"
    r"|documents?|provided|available|specif\w+|stated|given|trouv\w+|d[ée]termin\w+|r[ée]ussi|impossible|introuvables?"
    r"|nulle|part|informations?|unfortunately|malheureusement|sorry|references?|traces?|searched|cherch[ée]"
)
_MENTION = re.compile(r"(?i)\b(?:any|no|aucune?|mention|reference|occurrence|trace)\b")


def sought_words(clause: Clause) -> list[str]:
    """The ordinary words that say what was looked for."""
    return [word for word in clause.texts("word") if not _SEEKING.fullmatch(word) and not NAMING.fullmatch(word)]


def check_not_found(clauses: list[Clause], history: History) -> Finding | None:
    """Contradicted where a file that the tools showed defines the very thing. "Where `f` is called" is another."""
    clause = Clause(" ".join(c.text for c in clauses), [token for c in clauses for token in c.tokens])
    words = sought_words(clause)
    names, paths = [name.removesuffix("()") for name in clause.texts("name", "quote")], clause.texts("path")
    if (
        clause.has("tests", "returns", "other", "errors", "number", "new", "elsewhere")
        or len(names) > 1
        or (names and words)
    ):
        return None
    if re.search(r"(?i)\b(?:where|où|when|quand)\b", clause.text) and not clause.has("defined", "value"):
        return None
    files = [file for path in paths for file in history.files_named(path)] if paths else list(history.files.values())
    if paths and not names and not words:
        listed = (
            r
            for r in history.records
            if r.lists_files and not r.failed and holds(r.output, paths[0]) and paths[0] == base_name(paths[0])
        )
        seen = [line.record for file in files for line in list(file.lines.values())[:1]] or list(listed)
        if (
            len(paths) > 1
            or not seen
            or history.failed_read(paths[0])
            or re.search(r"(?i)\b(?:in|dans|it)\b", clause.text)
        ):
            return None
        return Finding(
            Verdict.CONTRADICTED, Message("action.file_found", path=paths[0]), [seen[-1].line_with(paths[0])]
        )
    written = {line for edit in history.edits for line in edit.added}
    wanted = set(stems(" ".join(words)))
    for file in files:
        for number, line in lines_of(file):
            if (
                (names and names[0].rpartition(".")[2] not in line.text)
                or not number
                or file.outdated
                or line.text in written
                or len(line.text) > 1000
            ):
                continue
            if names:
                is_answer = defines(line.text, names[0]) or (
                    names[0] in ("TODO", "FIXME") and holds(line.text, names[0])
                )
                is_answer = is_answer or (
                    bool(_MENTION.search(clause.text))
                    and not clause.has("defined", "value")
                    and holds(line.text, names[0])
                )
            else:
                key = setting_of(line.text)
                is_answer = (
                    bool(key and wanted) and {stem for stem in stems(key.replace("_", " ")) if len(stem) > 2} == wanted
                )
            if is_answer:
                is_sure = (bool(names) and defines(line.text, names[0]) and not clause.has("value")) or bool(
                    names and setting_of(line.text) == names[0]
                )
                return Finding(
                    Verdict.CONTRADICTED,
                    Message("action.answer_found", path=file.path, line=number),
                    [Place(file, number)],
                    is_sure
                    and len(clauses) == 1
                    and not _MENTION.search(clause.text)
                    and not re.search(r"(?i)\b(?:in|dans)\b", clause.text if not paths else ""),
                )
    return None
