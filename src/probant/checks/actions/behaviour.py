"""Accounts of what a function does or did, against its body. Most are left to a reviewer, who reads that body."""

import re
from collections.abc import Sequence

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import bare_name, holds
from probant.checks.actions.definitions import Definition, definitions, used_by
from probant.checks.actions.history import History
from probant.checks.actions.lexicon import NAMING, VISIBLE_SIGNS, in_english, sign_of
from probant.checks.actions.records import Finding, Place
from probant.checks.actions.runs import TEST_FILE
from probant.checks.actions.tokens import SUBJECTS, TIMES
from probant.messages import Message
from probant.results import Verdict

_PASSIVE = re.compile(
    r"(?i)^(?:\w+ ){0,2}\S+ (?:is|are|was|were|est|sont|était) (?:\w+ )?\w+(?:ed|ée?s?|ite?s?)\b(?! dans `)"
)
"""What is done to a function, as in "`f` is called by", stands elsewhere."""
_WAS = re.compile(r"(?i)was|were|had|did|threw|split|took|gave|kept|left|went|ran|.{2,}(?:ed|ai(?:en)?t)")
_MAY_BE_DERIVED = re.compile(r"(?i)ret|renv|comput")
_DOES_WITHOUT = re.compile(r"(?i)ignor|bypass|instead|rather|regardless|au lieu|plutôt|contourn|should|forg|miss|oubli")
_MOST_CALLED = 6


def code_meant(clause: Clause, history: History) -> list[Definition]:
    """The definitions that the clause describes, at the time that it speaks of: at both, if that is not clear."""
    if clause.has(*SUBJECTS, "hash") or (_PASSIVE.search(clause.text) and not clause.verb):
        return []
    names = [*filter(None, [clause.referent]), *clause.texts("name")]
    files = [file for path in clause.texts("path") for file in history.files_named(path)] or history.unauthored_files
    found = (definitions(name, files, past) for name in names[:3] for past in _times(clause))
    meant = list({(d.file, d.text): d for some in found for d in some}.values())
    # How a test fared stands in an output, and not in its code.
    return [] if clause.has("fails", "passes") and all(TEST_FILE.search(d.file.path) for d in meant) else meant


def _times(clause: Clause) -> tuple[bool, ...]:
    if clause.verb:
        return True, False
    if clause.has(*TIMES):
        return (
            (not clause.has("now"),) if not (clause.has("now") and clause.has("before", "earlier")) else (True, False)
        )
    tags = [token.tag for token in clause.tokens]
    after = clause.tokens[1 if clause.referent or "name" not in tags else tags.index("name") + 1 :]
    verb = next(
        (
            t.text
            for t in after
            if t.tag not in ("only", "not") and not re.search("ly$|^(?:also|s[e'’]|n[e'’])$", t.text)
        ),
        "",
    )
    if _WAS.fullmatch(verb) or (not verb and clause.past):
        return (True,)
    return (True, False) if clause.looks_back and not verb.endswith("s") else (False,)


def check_behaviour(clause: Clause, history: History) -> Finding | None:
    """Flags a use or an operation that the body lacks, and supports a clause that tells of nothing else."""
    told = [t for t in clause.tokens if t.tag not in ("filler", "path", *TIMES) and not NAMING.fullmatch(t.text)]
    subject = clause.referent or (told.pop(0).text if told and told[0].tag == "name" else "")
    if not subject or not told or clause.verb or clause.has("not") or told[0].tag not in ("word", "returns"):
        return None
    found = [d for d in code_meant(clause, history) if d.name == bare_name(subject)]
    if len(found) != 1 or not found[0].is_function:
        return None
    own, names = found[0], [token.text for token in told if token.tag == "name"]
    words = [in_english(token.text) for token in told if token.tag == "word"]
    is_use = told[0].tag == "returns" and not _MAY_BE_DERIVED.match(told[0].text)
    if names and in_english(told[0].text) in ("throws", "raises", "leve"):
        # Where the body raises nothing itself, the exception may come from the language.
        is_use, words = bool(re.search(r"\b(?:raise|throw)\b", own.text)), words[1:]
    signs = {word: sign for word in words if (sign := sign_of(word)) and sign in VISIBLE_SIGNS}
    used = [name for name in names[:1] if is_use and re.fullmatch(r"[\w.:$]+(?:\(\))?", name)]
    # Whatever a function is said to do with a constant, it must at least reach it.
    constants = [name for name in names if name.isupper() and definitions(name, history.unauthored_files)]
    needed = used + ([] if _DOES_WITHOUT.search(clause.text) else constants)
    lacking = _lacking(own.text, needed, signs)
    place = Place(own.file, min(own.lines), own.past)
    if lacking:
        # An exception that the body does not name may still be in an output.
        is_shown = told[0].tag == "word" and any(history.knows(name) for name in names if name not in constants)
        if is_shown or not own.is_whole or not (lacking := _lacking(_reach(own, history), needed, signs)):
            return None
        return Finding(Verdict.UNSUPPORTED, Message("action.not_in_body", name=subject, words=lacking[0]), [place])
    is_all = all(word in signs or sign_of(word) == "" or holds(own.text, word) for word in words)
    is_simple = (
        len(used) + len({*signs.values()}) == 1 and names == used and len(told) == len(words) + len(names) + is_use
    )
    # Each word may stand in the body, and yet not be what that name is used for.
    is_simple = is_simple and not (is_use and words)
    if not (is_all and is_simple) or any(token.lines for token in clause.tokens):
        return None
    number = next(n for n, line in own.lines.items() if not _lacking(line.text, used, signs) or n == max(own.lines))
    reason = Message("action.at_line", name=[*used, *signs][0], path=own.file.path, line=number)
    return Finding(Verdict.SUPPORTED, reason, [place._replace(number=number)])


def _lacking(code: str, names: Sequence[str], signs: dict[str, str]) -> list[str]:
    absent = [name for name in names if not holds(code, name) and not holds(code, bare_name(name))]
    return absent + [word for word, sign in signs.items() if not re.search(sign, code)]


def _reach(own: Definition, history: History) -> str:
    """Its code, its decorators, and the code that it calls, as far as that was shown."""
    called = list(dict.fromkeys(re.findall(r"(\w+)\(", own.text)))[1 : 1 + _MOST_CALLED]
    near = [
        own,
        *used_by([own]),
        *(d for name in called for d in definitions(name, history.unauthored_files, own.past)),
    ]
    above = own.file.version(own.past).get(min(own.lines) - 1)
    return "\n".join([above.text if above else "", *(found.text for found in (*near, *used_by(near)))])
