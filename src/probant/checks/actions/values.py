"""Claims that a file defines a name, or gives it a value."""

import re
from collections.abc import Iterator, Sequence

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import defines, holds, setting_of, value_of
from probant.checks.actions.files import File, Line
from probant.checks.actions.records import Finding, Place
from probant.checks.actions.tokens import VERBS
from probant.messages import Message
from probant.results import Verdict


def lines_of(file: File, past: bool = False) -> Iterator[tuple[int, Line]]:
    """Its known lines, now or before its first edit. One at an unknown place has the number 0."""
    if past and file.before:
        yield from file.before.items()
    else:
        yield from (*file.lines.items(), *((0, line) for line in file.unplaced))


def check_value(name: str, value: str, clause: Clause, files: Sequence[File], is_plain: bool) -> Finding | None:
    """`is_plain` if the clause says nothing but the name and the value."""
    past = clause.past or clause.has("before", "earlier")
    given = [
        (found, Place(file, number, was))
        for was in ((True, False) if past else (False,))
        for file in files
        for number, line in lines_of(file, was)
        if name in line.text and number and (found := value_of(line.text, name)) is not None and not file.outdated
    ]
    if not given:
        return (
            check_presence(name, files, clause)
            if clause.has("path") and not any(f.holds(name) for f in files)
            else None
        )
    if clause.has("before", "earlier"):
        given = [item for item in given if item[1].past]
    same = [item for item in given if _plain_value(item[0]) == _plain_value(value)]
    found, place = (same or given)[0]
    reason = Message("action.value", name=name, value=found, path=place.file.path)
    if same:
        return Finding(Verdict.SUPPORTED, reason, [place], partial=not is_plain)
    are_numbers = all(re.fullmatch(r"-?[\d.]+", _plain_value(text)) for text in (found, value))
    return Finding(Verdict.CONTRADICTED, reason, [place]) if is_plain and (are_numbers or clause.has("value")) else None


def check_setting_in_words(clause: Clause, value: str, files: Sequence[File]) -> Finding | None:
    """ "The retry limit is 3" speaks of `RETRY_LIMIT`, if only one setting is so named."""
    words = clause.texts("word")
    if not 0 < len(words) < 4 or clause.has("tests", "only", "all", "other", "lines", "files", *VERBS):
        return None
    spelled = re.compile(rf"(?i)\b{'[_-]?'.join(map(re.escape, words))}\b")
    lines = (line.text for file in files for _, line in lines_of(file) if spelled.search(line.text))
    names = {name for name in map(setting_of, lines) if spelled.fullmatch(name)}
    finding = check_value(names.pop(), value, clause, files, True) if len(names) == 1 else None
    return finding if finding and not (finding.verdict.flagged and re.search(r"[%s]$", value)) else None


def _plain_value(text: str) -> str:
    text = re.sub(r"(?<=\d)[_, \u202f\u00a0](?=\d{3}\b)", "", text.strip("'\" ").replace("−", "-"))
    return re.sub(r"(?<=\d)\.0+$|(?<=\d) ?(?:m?s|sec\w*)$", "", text.replace(",", ".")).lower()


def check_presence(name: str, files: Sequence[File], clause: Clause) -> Finding | None:
    """None if the name is there, but is not defined as the clause says."""
    fits = defines if clause.has("defined") else holds
    for file in files:
        for number, line in lines_of(file, clause.past):
            if number and fits(line.text, name):
                return Finding(
                    Verdict.SUPPORTED,
                    Message("action.at_line", name=name, path=file.path, line=number),
                    [Place(file, number, clause.past)],
                )
    if any(file.holds(name) for file in files):
        return None
    return Finding(Verdict.UNSUPPORTED, Message("action.not_in_file", name=name, path=files[0].path))
