"""Claims that a file defines a name, or gives it a value."""

import math
import re
from collections.abc import Callable, Iterator, Sequence

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import bare_name, defines, holds, is_code, value_among_others, value_of
from probant.checks.actions.files import File, Line
from probant.checks.actions.lexicon import NAMING, in_english
from probant.checks.actions.records import Finding, Place
from probant.checks.actions.runs import TEST_FILE
from probant.checks.actions.tokens import VERBS
from probant.messages import Message
from probant.results import Verdict

_DEFAULT = re.compile(r"(?i)d[eé]faul?t")
_OVERRIDES = re.compile(r"(?i)\.env$|\b(?:prod|production|staging)\b.*\.(?:ya?ml|toml|json|ini|conf)$")
_MILLISECONDS = re.compile(r"(?i:milli|(?<![a-z])ms\b)|[a-z]Ms\b")


def lines_of(file: File, past: bool = False) -> Iterator[tuple[int, Line]]:
    """Its known lines, now or before its first edit. One at an unknown place has the number 0."""
    if past and file.before:
        yield from file.before.items()
    else:
        yield from (*file.lines.items(), *((0, line) for line in file.unplaced))


def check_value(name: str, value: str, clause: Clause, files: Sequence[File], is_plain: bool) -> Finding | None:
    """`is_plain` if the clause says nothing but the name and the value."""
    past = clause.past or clause.has("before", "earlier")
    bare = bare_name(name)
    places = [
        Place(file, number, was)
        for was in ((True, False) if past else (False,))
        for file in files
        for number, line in lines_of(file, was)
        if bare in line.text and number and not file.outdated
    ]
    in_code = [place for place in places if not TEST_FILE.search(place.file.path)]
    given = _given(name, places, value_of) or _given(name, in_code, value_among_others)
    if not given:
        return (
            check_presence(name, files, clause)
            if clause.has("path") and not any(f.holds(name) for f in files)
            else None
        )
    if clause.has("before", "earlier"):
        given = [item for item in given if item[1].past]
    if _DEFAULT.search(clause.text) and any(is_code(p.file.path) for p in in_code) and not clause.has("path"):
        # A deployment's own settings override the default, which the code gives.
        given = [item for item in given if item[1] in in_code and not _OVERRIDES.search(item[1].file.path)]
    if not given:
        return None
    is_only = len({found for found, _ in given}) == 1 and len({place.file for _, place in given}) == 1
    same = [item for item in given if _plain_value(item[0]) == _plain_value(value)]
    found, place = (same or given)[0]
    reason = Message("action.value", name=name, value=found, path=place.file.path)
    if value.endswith(("s", "sec", "second", "seconde")):
        # The code gives only the number: milliseconds must be named on both sides, or on neither.
        is_plain = is_plain and (not same or value.endswith("ms") == bool(_MILLISECONDS.search(place.quote)))
    if same:
        return Finding(Verdict.SUPPORTED, reason, [place], partial=not is_plain)
    is_fallback = re.search(rf"(?:, *|:-)['\"]?{re.escape(value)}['\"]?[)}}\"]+$", found)
    if is_fallback and _DEFAULT.search(clause.text):
        return Finding(Verdict.SUPPORTED, reason, [place], partial=not is_plain)
    are_numbers = all(re.fullmatch(r"-?\d+(?:\.\d+)?", _plain_value(text)) for text in (found, value))
    is_literal = re.fullmatch(r"""-?[\d.]+|(["']).*\1|(?i:true|false)""", found)
    is_same_kind = is_literal and (clause.has("value", "quote") or _plain_value(value) in ("true", "false"))
    # "30 s" may be written 30000.
    is_scaled = (
        are_numbers and value[-1].isalpha() and _plain_value(found).strip("0.") == _plain_value(value).strip("0.")
    )
    if (
        not is_plain
        or is_scaled
        or not (are_numbers or is_same_kind or (clause.has("value") and not is_code(place.file.path)))
    ):
        return None
    # A variable may be given another value later.
    is_fixed = bare.isupper() or (clause.has("path", "value") and not is_code(place.file.path))
    is_sure = is_only and is_fixed and value[-1].isdigit() and are_numbers and not (past or clause.has("elsewhere"))
    return Finding(Verdict.CONTRADICTED, reason, [place], is_sure and bool(clause.has("name")))


def _given(name: str, places: Sequence[Place], read: Callable[[str, str], str | None]) -> list[tuple[str, Place]]:
    """`this.limit = limit` gives no value."""
    return [(found, place) for place in places if (found := read(place.quote, name)) and found != bare_name(name)]


def check_setting_in_words(clause: Clause, value: str, files: Sequence[File]) -> Finding | None:
    """ "The retry limit is 3" speaks of `RETRY_LIMIT`, if only one setting is so named."""
    words = [word for word in clause.texts("word") if not NAMING.fullmatch(word)]
    if not 0 < len(words) < 4 or clause.has("tests", "only", "all", "other", "lines", "files", *VERBS):
        return None
    wanted = _parts(" ".join(map(in_english, words)))
    lines = (line.text for file in files for _, line in lines_of(file) if min(wanted, default="") in line.text.lower())
    names = {name for line in lines for name in re.findall(r"([A-Za-z][\w.-]*)[\"']? ?[:=> ]", line[:300])}
    names = {name for name in names if _parts(name) == wanted}
    finding = check_value(names.pop(), value, clause, files, True) if len(names) == 1 else None
    finding = finding if finding and finding.reason.code == "action.value" else None
    return finding if finding and not (finding.verdict.flagged and re.search(r"[%s]$", value)) else None


def _parts(name: str) -> set[str]:
    """The same for `maxRetries`, `MAX_RETRIES` and "maximum retry"."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    return {re.sub(r"(?<=^m(?:ax|in))im\w+|(?:ies|y|s)$", "", word.lower()) for word in words}


def _plain_value(text: str) -> str:
    text = re.sub(r"(?<=\d)[_, \u202f\u00a0](?=\d{3}\b)", "", text.strip("'\" ").replace("−", "-"))
    text = re.sub(r"^([\d.]+)(?:[LfF]|[uU]L?|_?[iuf](?:8|16|32|64|size))$", r"\1", text)
    if re.fullmatch(r"\d{1,9}(?: ?\* ?\d{1,9}){1,4}", text):
        return str(math.prod(map(int, text.split("*"))))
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
