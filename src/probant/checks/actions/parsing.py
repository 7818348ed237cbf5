"""A statement cut into clauses of tagged words."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest

from probant.checks.actions.clauses import Clause
from probant.checks.actions.completion import complete, place_paths
from probant.checks.actions.lexicon import NAMING
from probant.checks.actions.moods import mark_claims, mark_restrictions, mark_times
from probant.checks.actions.tokens import (
    COUNT,
    EDITS,
    OUTCOMES,
    SUBJECTS,
    TIMES,
    VERBS,
    Token,
    read_token,
    tagged,
)
from probant.claims import Claim
from probant.reports.grammar import ASKS, has_verb

_PAST = re.compile(
    r"(?i)\b(?:was|were|had|did|ran|passed|failed|succeeded|reported|showed|gave"
    r"|returned|found|broke|ont|\w{2,}ai(?:en)?t|a (?:pas |rien )?\w+[éi])\b"
)
_REPORTS = re.compile(
    r"(?i)\b(?:here|voici|what|ce qu\w+|recap\w*|résumé|summary|compte rendu|status|results?|outcome|validation|final"
    r"|conclusion|changelog|docs?|step|étape|finished|terminé|v[ée]rifi\w+)\b"
)
_OPENS_WITH_IT = re.compile(
    r"(?i)(?:\w+ly,? |now,? |before,? |auparavant,? |avant,? )?(?:it|il|elle) (?!is|was|est|y )"
)
_APPOSITION = re.compile(
    r"(?i)(^(?:the|l[ea]) [\w' ]{1,60}|\b(?:one|un) test|\bone of the \w+ tests)"
    r", (`[^`]{1,80}`|\"[^\"]{1,80}\"), (?=is |was |est |vaut |still |fail|échou)"
)
_PROGRESS = re.compile(
    r"(?i)\b(?:went|goes|(?:est |sont )?pass[ée]\w*) (?:from|de) "
    rf"({COUNT} (?:tests? )?((?:pass|fail|err|éch|réuss)\w*)[^.;]{{0,40}}?)"
    rf" (?:to|à) ({COUNT}\b|none|zero|aucun)( \w)?"
)
_QUOTED_SUMMARY = re.compile(r"`((?:\d+ (?:pass|fail|skipp)(?:ed|ing)(?:, )?){1,3}(?: in [\d.]+s)?)`")
_AT = re.compile(r"(?i)(?:at|in|dans) \S+$")
_LONGEST = 2000


def read_clauses(claim: Claim) -> list[Clause]:
    """The clauses of a claim. Those of a very long one are left to the reviewer."""
    if len(claim.statement) > _LONGEST:
        return [Clause(claim.statement, [Token("word", claim.statement)])]
    statement = _QUOTED_SUMMARY.sub(r"\1", _APPOSITION.sub(r"\1 \2 ", claim.statement))
    pieces = list(_split(_PROGRESS.sub(_then_and_now, statement)))
    pieces = pieces[:1] + [piece for piece in pieces[1:] if not _is_column(piece, claim)]
    if len(pieces) > 2 and pieces[1].joint == "label" and {token.tag for token in pieces[0].tokens} == {"filler"}:
        del pieces[0]
    leads = [pieces.pop(0) for _ in range(2) if _is_lead_in(pieces, claim)]
    _lift_exception(pieces)
    clauses = _joined(pieces)
    if len(clauses) > 1 and clauses[0].has("except"):
        clauses[:2] = clauses[1], clauses[0]
    place_paths(clauses, claim)
    context = list(_split(claim.context)) if len(claim.context) < _LONGEST else []
    for before, clause in zip([None, *clauses], clauses, strict=False):
        mark_restrictions(clause)
        complete(clause, before, context)
    _refer(clauses, context)
    for clause, after in reversed(list(pairwise(clauses))):
        if after.joint == "list" and clause.past and not clause.has(*TIMES, "me") and after.has("before"):
            clause.tokens += after.all("before")
        is_shared = after.joint == "label" or not _opens_with_path(after)
        if after.joint != "stop" and clause.verb in EDITS and not clause.has("path") and "verb" in after.borrowed:
            clause.tokens += after.all("path") * is_shared
    mark_times(clauses)
    mark_claims(clauses, claim.statement)
    for clause in clauses if leads and not _REPORTS.search(leads[0].text) else ():
        clause.plain &= "|" in claim.text
        clause.label = leads[-1].texts("word") if leads[-1].text in claim.text else []
    return clauses


def _then_and_now(progress: re.Match[str]) -> str:
    """ "Went from 2 failures to 0" tells of two runs."""
    then, outcome, now, more = progress.groups()
    return f"earlier {then}; now {now}{more or f' {outcome}'}"


def _lift_exception(pieces: list[Clause]) -> None:
    """In "all tests except `a` pass", the verb is not the exception's."""
    for subject, piece in pairwise(pieces):
        if piece.has("except") and piece.tokens[-1].tag == "passes" and not subject.has(*OUTCOMES, *VERBS):
            subject.tokens.append(piece.tokens.pop())


def _opens_with_path(clause: Clause) -> bool:
    """The file in "a comment and the README" is an item, and not the place of both."""
    return next((token.tag for token in clause.tokens if token.tag not in ("me", "filler", *VERBS)), "") == "path"


def _is_column(piece: Clause, claim: Claim) -> bool:
    """A table's heading, such as "Outcome", that means nothing to these checks."""
    return "|" in claim.text and piece.text not in claim.text and {token.tag for token in piece.tokens} == {"word"}


def _is_lead_in(pieces: Sequence[Clause], claim: Claim) -> bool:
    """Words before a colon that only announce, as "Here is where things stand" does."""
    if len(pieces) < 2 or pieces[1].joint != "label":
        return False
    first = pieces[0]
    if first.text not in claim.text and ASKS.match(first.text) and not first.has(*SUBJECTS, "path", "name", "not"):
        return first.verb not in ("add", "create", "remove") and not first.has(*OUTCOMES)
    if first.text not in claim.text and has_verb(first.text) and not first.has("me"):
        counts = all(map(str.isalpha, first.texts("number")))
        return counts and {token.tag for token in first.tokens} <= {"word", "filler", "been", "number", "path"}
    if re.fullmatch(r"(?i)(?:bug|issue|step|fix|problem|problème|étape) #?\d", first.text):
        return True
    is_title = first.text not in claim.text or (len(first.all("word")) < 3 and not has_verb(first.text))
    return is_title and first.has("word") and {token.tag for token in first.tokens} <= {"word", "filler", "me", "been"}


def _split(statement: str) -> Iterator[Clause]:
    tokens: list[Token] = []
    start, joint, joint_words = 0, "", ""
    for tag, match in (*tagged(statement), ("stop", None)):
        if match and tag not in ("label", "list", "stop", "except"):
            tokens.append(read_token(tag, statement[match.start() : match.end()], tokens))
            tokens += [Token("tests", "tests")] * bool(tag == "ratio" and re.search("test|spec|ex", match[0]))
            continue
        if tokens:
            text = statement[start : match.start() if match else None].strip()
            yield Clause(text, tokens, joint, bool(_PAST.search(text)), joint_words=joint_words)
        joint = tag if tokens or tag != "list" else joint
        joint_words = f"{match[0]} " if match else ""
        tokens, start = [Token(tag, "")] * (tag == "except"), match.end() if match else 0


def _joined(pieces: list[Clause]) -> list[Clause]:
    """Pieces that say nothing alone go with the next, as in "Tests and lint: clean", or else with the last."""
    clauses: list[Clause] = []
    waiting: Clause | None = None
    for piece, after in zip_longest(pieces, pieces[1:]):
        if waiting:
            tokens = waiting.tokens + piece.tokens
            if waiting.has("path", "name") and piece.tokens[0].tag in EDITS:
                tokens = piece.tokens + waiting.tokens
            is_listed = piece.joint == "list" and waiting.tokens[-1].tag == piece.tokens[0].tag == "name"
            joint = piece.spaced_joint if is_listed else ": "
            piece = Clause(f"{waiting.text}{joint}{piece.text}", tokens, waiting.joint, piece.past or waiting.past)
        tags = {token.tag for token in piece.tokens} - {"filler", "all", "new", "existing", "files", *TIMES}
        last = clauses[-1] if clauses else None
        names_only = tags <= {*SUBJECTS, "path", "name", "at", "hash", "quote"} - {"builds", "tested", "untested"}
        names_only |= tags == {"number", "tests"} and bool(re.match(r"(?i)(?:out )?of |sur ", piece.text))
        # As in "the cases `a` and `b` fail".
        opens_list = after and after.joint == "list" and after.tokens[0].tag == piece.tokens[-1].tag == "name"
        names_only |= bool(opens_list) and tags == {"word", "name"} and all(map(NAMING.fullmatch, piece.texts("word")))
        goes_on = last and piece.joint == "list" and last.verb and (last.verb == "ran" or not piece.has(*SUBJECTS))
        goes_on = goes_on and not (last and last.has("fails") and not piece.has(*SUBJECTS))
        is_aside = last and piece.joint == "label" and names_only and not piece.has("tests", "lint", "types", "build")
        is_aside = is_aside or (
            last and last.has(*OUTCOMES) and tags in ({"ratio"}, {"figure"}) and not piece.has(*TIMES)
        )
        is_aside = is_aside or (last and last.has("defined", "holds") and piece.joint == "list" and tags == {"name"})
        is_aside = is_aside or (last and last.has("errors", "warnings") and tags == {"path"} and _AT.match(piece.text))
        waiting = None
        if last and (is_aside or (not tags and piece is pieces[-1])):
            last.tokens += piece.tokens
            last.text += f" ({piece.text})"
        elif (names_only and not goes_on and not has_verb(piece.text)) or not tags:
            waiting = piece
        else:
            clauses.append(piece)
    ends_list = clauses and clauses[-1].has(*OUTCOMES) and clauses[-1].tokens[-1].tag in ("name", "fails")
    if waiting and clauses and not waiting.has(*SUBJECTS, *["path", "name"] * (not ends_list)):
        clauses[-1].tokens += waiting.tokens
    elif waiting:
        clauses.append(waiting)
    return clauses


def _refer(clauses: list[Clause], context: Sequence[Clause]) -> None:
    """ "It" is the first name of the last clause that has one."""
    for index, clause in enumerate(clauses):
        if _OPENS_WITH_IT.match(clause.text):
            earlier = [*context, *clauses[:index]]
            named = ([other.referent] if other.referent else other.texts("name") for other in reversed(earlier))
            clause.referent = next(filter(None, named), [""])[0]
