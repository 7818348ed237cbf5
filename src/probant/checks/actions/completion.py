"""What a clause leaves to its neighbours: its subject, verb, time or file."""

import re
from collections.abc import Sequence
from itertools import pairwise

from probant.checks.actions.clauses import Clause
from probant.checks.actions.files import is_named
from probant.checks.actions.tokens import (
    EDITS,
    OUTCOMES,
    PATH,
    SUBJECTS,
    TIMES,
    VERBS,
    Token,
)
from probant.claims import Claim
from probant.reports.grammar import has_verb

_IT = re.compile(r"(?i)\bit\b|\bl['’]ai\b")
_THE_FAULTS = re.compile(
    r"(?i)(?:the|both|l[ea]s?) (?:\S+ ){0,3}(?:errors?|erreurs?|failures?|échecs?|failing)\b.{0,40}"
)
_IN_BRIEF = re.compile(r"(?i)(?:\S+ ){1,3}(?:bumped|updated|raised|lowered) (?:to|from) `?v?\d.{0,40}")
"""A passive without its "was", as in "Version bumped to 2.1"."""
_ONE_OF_THEM = re.compile(r"(?i)(?:one|another|l'autre|l'une?|une?) (?:for|pour|that|qui)\b")
_WHICH_IS = re.compile(r"(?:which is|, qui vaut) \d[\w.,% ]{0,30}")
_RUN_SHOWED = re.compile(r"(?i)the (?:last|latest|final) (?:\w+ )?run (?:had|shows|showed) ")
_NAMES_TAKEN = {"add": 1, "remove": 1, "rename": 2}
_LIKEWISE = re.compile(r"(?i)(?:as|so) (?:do|does|did|is|are) |(?:tout comme|de même que) ")


def place_paths(clauses: list[Clause], claim: Claim) -> None:
    """Give each path its lines, from the claim's citations or from words such as "line 12"."""
    cited = [c for c in claim.citations if re.fullmatch(PATH, c.source, re.IGNORECASE)]
    for clause in clauses:
        for index, token in enumerate(clause.tokens):
            same = (c for c in cited if is_named(c.source, token.text) or is_named(token.text, c.source))
            if token.tag == "path" and (citation := next(same, None)):
                cited.remove(citation)
                clause.tokens[index] = token._replace(lines=token.lines or citation.lines)
    for clause in clauses:
        if not clause.has("path") and not (clause.has(*SUBJECTS) and clause.has(*OUTCOMES)):
            clause.tokens += [Token("path", citation.source, citation.lines) for citation in cited]
    last = None
    for clause in clauses:
        last = next(reversed(clause.all("path")), last)
        for at in clause.all("at") if last else ():
            assert last
            others = [token for token in clause.tokens if token not in (at, last._replace(lines=None))]
            clause.tokens = [*others, last._replace(lines=(at.numbers[0], at.numbers[-1]))]


def complete(clause: Clause, before: Clause | None, context: Sequence[Clause]) -> None:
    """Take the verb, the subject and the time from the clause before, where this one has none."""
    is_count = clause.has("number", "ratio") and clause.has("tests") and not clause.verb
    tags = {token.tag for token in clause.tokens} - {"filler", *TIMES}
    if tags in ({"ratio", "tests"}, {"ratio", "tool"}) or (tags == {"ratio"} and before and before.has("passes")):
        clause.tokens.append(Token("passes", ""))
    if (verbs := clause.all("edit")) and _IN_BRIEF.fullmatch(clause.text) and not clause.has("me", "been"):
        clause.tokens.insert(clause.tokens.index(verbs[0]), Token("been", ""))
    has_subject = clause.has(*SUBJECTS, "name", "path", "word", "elsewhere")
    needs_subject = clause.has(*OUTCOMES) and not has_subject and not clause.verb
    if before is None:
        if needs_subject:
            told = [piece for piece in context if piece.verb in ("", "ran")]
            subjects = [token for piece in told for token in piece.all(*SUBJECTS)]
            clause.tokens += [token for token in subjects if token.tag != "builds"] or subjects
        return
    is_listed = clause.joint == "list" and before.verb and not has_verb(clause.text)
    is_listed = is_listed and not _ONE_OF_THEM.match(clause.text)
    is_item = clause.joint == "label" and before.verb in EDITS and not before.has("word", "name") and clause.has("path")
    if clause.has("except") and before.has("commit", "push", "tidy"):
        before.tokens.append(Token("other", ""))
    elif clause.has("except") and before.has("passes"):
        before.tokens = [t._replace(tag="figure") if t.tag == "number" else t for t in before.tokens]
        before.tokens.append(Token("other", ""))
        clause.tokens += [Token("fails", "")] * (not clause.has(*OUTCOMES)) + before.all(*SUBJECTS)
    elif before.has("passes") and not before.verb and tags == {"elsewhere"}:
        clause.tokens = before.all(*SUBJECTS, "not", "passes") + clause.tokens
    elif before.has("passes") and not before.verb and _LIKEWISE.match(clause.text) and not clause.has(*OUTCOMES):
        clause.tokens += before.all("not", "passes")
    elif is_listed and before.verb == "fix" and _THE_FAULTS.fullmatch(clause.text) and not clause.verb:
        clause.tokens = before.all("me", "not", "fix") + clause.tokens
    elif needs_subject or (is_count and before.has(*SUBJECTS) and not before.has("builds", "build")):
        kinds = [word for word, after in pairwise(before.tokens) if (word.tag, after.tag) == ("word", "tests")]
        clause.tokens += kinds + before.all(*SUBJECTS)
        clause.tokens += before.all("path", "name", "quote") * (before.verb in ("", "ran"))
        clause.tokens += [Token("new", "")] * (before.verb == "add" and before.has("tests") and clause.has("passes"))
        clause.borrowed.append("subject")
        clause.lead = showed[0] if (showed := _RUN_SHOWED.match(before.lead or before.text)) else ""
        if before.has("tool"):
            clause.tokens = [token for token in clause.tokens if token.tag != "name" or token not in before.tokens]
    elif (is_listed or is_item) and not clause.has(*VERBS, *OUTCOMES, "tested"):
        denial = [clause.tokens.pop(0)] if clause.tokens[0].tag == "not" else before.all("not")
        clause.tokens = [*before.all("me"), *denial, *before.all(before.verb), *clause.tokens]
        if is_listed and before.has("me") and denial == before.all("not"):
            verb = before.all(before.verb)[0].text
            clause.lead = before.lead or f"{before.text.partition(verb)[0]}{verb} "
        clause.borrowed.append("verb")
        if is_listed and tags == {"path"} and before.verb in _NAMES_TAKEN and before.tokens[-1].tag == "path":
            # As in "I added `f` to a.py and b.py".
            clause.tokens[-1:-1] = before.all("name")[: _NAMES_TAKEN[before.verb]]
    elif clause.has("fix") and tags <= {"me", "been", "fix", "errors", "all", "everything"}:
        # What "I fixed it" mends is what the check before it found.
        clause.tokens += before.all("tool", "lint", "types", "build", "tests") * (before.verb in ("", "ran"))

    if [t.tag for t in clause.tokens] in (["number", "add"], ["number", "remove"]) and before.has("lines"):
        clause.tokens.insert(1, before.all("lines")[0])
    if clause.joint == "list" and clause.tokens[0].tag in ("value", "returns") and before.tokens[0].tag == "name":
        clause.tokens.insert(0, before.tokens[0])
    elif _WHICH_IS.fullmatch(clause.joint_words + clause.text) and before.tokens[-1].tag == "name":
        clause.tokens.insert(0, before.tokens[-1])
        clause.lead = f"`{before.tokens[-1].text}` "
        clause.text = clause.text.removeprefix("qui ")
    if clause.verb in EDITS and not clause.has("path", "name", "word", "tests") and _IT.search(clause.text):
        clause.tokens += before.all("path", "name")[:1]
    if clause.tokens[0].tag in VERBS and before.has("me"):
        clause.tokens = before.all("me") + clause.tokens
    elif clause.tokens[0].tag in EDITS and clause.joint == "list" and before.has(*EDITS) and before.verb not in EDITS:
        # Someone else did both, as in "that commit changed a.py and added b.py".
        clause.tokens.insert(0, Token("word", before.tokens[0].text))
    if (
        not clause.has(*TIMES)
        and clause.joint != "stop"
        and (clause.past or clause.borrowed or not has_verb(clause.text))
    ):
        clause.tokens += before.all(*TIMES)
