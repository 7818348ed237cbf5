"""A statement as clauses of tagged words. Each clause is completed with what it leaves to its neighbours."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from probant.checks.actions.files import is_named
from probant.checks.actions.moods import mark_claims, mark_times
from probant.checks.actions.tokens import (
    EDITS,
    OUTCOMES,
    PATH,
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
_ANY_PAST = re.compile(r"(?<!is )(?<!are )(?<!be )\b[a-z]{3,}ed\b")
_REPORTS = re.compile(
    r"(?i)\b(?:here|voici|what|ce qu\w+|recap\w*|résumé|summary|compte rendu|status|results?|outcome|validation|final"
    r"|conclusion|changelog|docs?|step|étape|finished|terminé|v[ée]rifi\w+)\b"
)
_IT = re.compile(r"(?i)\bit\b|\bl['’]ai\b")
_OPENS_WITH_IT = re.compile(
    r"(?i)(?:\w+ly,? |now,? |before,? |auparavant,? |avant,? )?(?:it|il|elle) (?!is|was|est|y )"
)
_APPOSITION = re.compile(r"(?i)^((?:the|l[ea]) [\w' ]{1,60}), (`[^`]{1,80}`), (?=is |was |est |vaut )")
_PROGRESS = re.compile(
    r"(?i)\b(?:went|goes|(?:est |sont )?pass[ée]\w*) (?:from|de) "
    r"(\d+ (?:tests? )?((?:pass|fail|err|éch|réuss)\w*)[^.;]{0,40}?)"
    r" (?:to|à) (\d+\b|none|zero|aucun)( \w)?"
)
_THE_FAULTS = re.compile(
    r"(?i)(?:the|both|l[ea]s?) (?:\S+ ){0,3}(?:errors?|erreurs?|failures?|échecs?|failing)\b.{0,40}"
)
_IS_IN_GIT = re.compile(
    r"(?i)\b(?:is|are|est|sont) (?:\w+ )?(?:pushed|committed|pouss[ée]+s?|committ?[ée]+s?) "
    r"(?:to|on|as|sur|sous|vers) (?:the |la )?`?(?:origin|main|master|remote|branch|[0-9a-f]{7})"
)
_LIKEWISE = re.compile(r"(?i)(?:as|so) (?:do|does|did|is|are) |(?:tout comme|de même que) ")
_LONGEST = 2000


@dataclass
class Clause:
    """One thing that a statement says."""

    text: str
    tokens: list[Token]
    joint: str = ""
    """How it follows the clause before: `list`, `label` or `stop`."""
    past: bool = False
    claims: bool = True
    """False for a plan, advice or a condition."""
    plain: bool = True
    """No hedge, condition or title suggests that it is about anything but this run."""
    explained: bool = False
    """It stands among words to the reader or on other things, which in a mere conversation may be its subject."""
    joint_words: str = ""
    borrowed: list[str] = field(default_factory=list)
    lead: str = ""
    """The "I added " that the second item of a list leaves out."""
    label: list[str] = field(default_factory=list)
    """The unknown words before its colon, which may name a check: "Integration: 12 passed"."""
    referent: str = ""
    """The name that its opening "it" stands for."""

    def has(self, *tags: str) -> bool:
        return any(token.tag in tags for token in self.tokens)

    def all(self, *tags: str) -> list[Token]:
        return [token for token in self.tokens if token.tag in tags]

    def texts(self, *tags: str) -> list[str]:
        return [token.text for token in self.all(*tags)]

    @property
    def looks_back(self) -> bool:
        """Whether it may be about an earlier state."""
        return self.past or self.has("before", "earlier") or bool(_ANY_PAST.search(self.text))

    @property
    def is_done(self) -> bool:
        """Whether its author speaks of something that they did."""
        return self.has("me") and (self.looks_back or bool({"ai", "avons"} & {*self.texts("filler")}))

    @property
    def verb(self) -> str:
        """What the agent says that it did. In "the script created a.txt", it did nothing."""
        for index, token in enumerate(self.tokens):
            if token.tag in VERBS:
                before = {earlier.tag for earlier in self.tokens[:index]}
                is_passive = bool(before & {"been", "now"}) or not (has_verb(self.text) and self.tokens[index + 1 :])
                is_passive |= token.tag in ("commit", "push") and bool(_IS_IN_GIT.search(self.text))
                is_ours = "me" in before or is_passive or not before & {"word", "name", "general"}
                if is_ours and not (token.tag in EDITS and "me" not in before and self._only_describes(index)):
                    return token.tag
        return ""

    def denies(self, verb: Token) -> bool:
        """As "I did not push" and "I pushed nothing" do."""
        index = self.tokens.index(verb)
        is_of_nothing = any(token.text.lower() in ("no", "nothing") for token in self.tokens[index + 1 : index + 2])
        return is_of_nothing or "no" in verb.text.split() or any(token.tag == "not" for token in self.tokens[:index])

    def _only_describes(self, index: int) -> bool:
        """Whether that participle tells which thing or time is meant, as in "ruff passes on the edited files"."""
        before, after = self.tokens[:index], self.tokens[index + 1 : index + 2]
        tags = {token.tag for token in before}
        if self.has(*OUTCOMES) and self.has(*SUBJECTS) and before:
            return "been" not in tags or any(token.text.lower() in ("before", "after", "until") for token in before)
        is_before_noun = before and before[-1].text.lower() == "the" and after and after[0].tag == "files"
        return bool(is_before_noun) or (bool(before) and before[0].tag == "tool" and before[-1].tag == "files")


def read_clauses(claim: Claim) -> list[Clause]:
    """The clauses of a claim. Those of a very long one are left to the reviewer."""
    if len(claim.statement) > _LONGEST:
        return [Clause(claim.statement, [Token("word", claim.statement)])]
    pieces = list(_split(_PROGRESS.sub(_then_and_now, _APPOSITION.sub(r"\1 \2 ", claim.statement))))
    pieces = pieces[:1] + [piece for piece in pieces[1:] if not _is_column(piece, claim)]
    if len(pieces) > 2 and pieces[1].joint == "label" and {token.tag for token in pieces[0].tokens} == {"filler"}:
        del pieces[0]
    leads = [pieces.pop(0) for _ in range(2) if _is_lead_in(pieces, claim)]
    _lift_exception(pieces)
    clauses = _joined(pieces)
    if len(clauses) > 1 and clauses[0].has("except"):
        clauses[:2] = clauses[1], clauses[0]
    _place(clauses, claim)
    for before, clause in zip([None, *clauses], clauses, strict=False):
        _complete(clause, before, claim.context)
    _refer(clauses, claim.context)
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
    for piece in pieces:
        if waiting:
            tokens = waiting.tokens + piece.tokens
            if waiting.has("path", "name") and piece.tokens[0].tag in EDITS:
                tokens = piece.tokens + waiting.tokens
            piece = Clause(f"{waiting.text}: {piece.text}", tokens, waiting.joint, piece.past or waiting.past)
        tags = {token.tag for token in piece.tokens} - {"filler", "all", "new", "existing", "files", *TIMES}
        last = clauses[-1] if clauses else None
        names_only = tags <= {*SUBJECTS, "path", "name", "at", "hash", "quote"} - {"builds", "tested", "untested"}
        names_only |= tags == {"number", "tests"} and bool(re.match(r"(?i)(?:out )?of |sur ", piece.text))
        goes_on = last and piece.joint == "list" and last.verb and (last.verb == "ran" or not piece.has(*SUBJECTS))
        goes_on = goes_on and not (last and last.has("fails") and not piece.has(*SUBJECTS))
        is_aside = last and piece.joint == "label" and names_only and not piece.has("tests", "lint", "types", "build")
        is_aside = is_aside or (
            last and last.has(*OUTCOMES) and tags in ({"ratio"}, {"figure"}) and not piece.has(*TIMES)
        )
        is_aside = is_aside or (last and last.has("defined", "holds") and piece.joint == "list" and tags == {"name"})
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


def _refer(clauses: list[Clause], context: str) -> None:
    """ "It" is the first name of the last clause that has one."""
    for index, clause in enumerate(clauses):
        if _OPENS_WITH_IT.match(clause.text):
            earlier = [*(_split(context) if len(context) < _LONGEST else ()), *clauses[:index]]
            named = ([other.referent] if other.referent else other.texts("name") for other in reversed(earlier))
            clause.referent = next(filter(None, named), [""])[0]


def _place(clauses: list[Clause], claim: Claim) -> None:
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


def _complete(clause: Clause, before: Clause | None, context: str) -> None:
    """Take the verb, the subject and the time from the clause before, where this one has none."""
    is_count = clause.has("number", "ratio") and clause.has("tests") and not clause.verb
    tags = {token.tag for token in clause.tokens} - {"filler", *TIMES}
    if tags in ({"ratio", "tests"}, {"ratio", "tool"}) or (tags == {"ratio"} and before and before.has("passes")):
        clause.tokens.append(Token("passes", ""))
    has_subject = clause.has(*SUBJECTS, "name", "path", "word", "elsewhere")
    needs_subject = clause.has(*OUTCOMES) and not has_subject and not clause.verb
    if before is None:
        if needs_subject and len(context) < _LONGEST:
            told = [piece for piece in _split(context) if piece.verb in ("", "ran")]
            subjects = [token for piece in told for token in piece.all(*SUBJECTS)]
            clause.tokens += [token for token in subjects if token.tag != "builds"] or subjects
        return
    is_listed = clause.joint == "list" and before.verb and not has_verb(clause.text)
    is_item = clause.joint == "label" and before.verb in EDITS and not before.has("word", "name") and clause.has("path")
    if clause.has("except") and before.has("passes"):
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
        if before.has("tool"):
            clause.tokens = [token for token in clause.tokens if token.tag != "name" or token not in before.tokens]
    elif (is_listed or is_item) and not clause.has(*VERBS, *OUTCOMES, "tested"):
        denial = [clause.tokens.pop(0)] if clause.tokens[0].tag == "not" else before.all("not")
        clause.tokens = [*before.all("me"), *denial, *before.all(before.verb), *clause.tokens]
        if is_listed and before.has("me") and denial == before.all("not"):
            verb = before.all(before.verb)[0].text
            clause.lead = before.lead or f"{before.text.partition(verb)[0]}{verb} "
        clause.borrowed.append("verb")
        if is_listed and tags == {"path"} and before.verb == "add" and before.tokens[-1].tag == "path":
            # As in "I added `f` to a.py and b.py".
            clause.tokens[-1:-1] = before.all("name")[:1]
    elif clause.has("fix") and tags <= {"me", "been", "fix", "errors", "all", "everything"}:
        # What "I fixed it" mends is what the check before it found.
        clause.tokens += before.all("tool", "lint", "types", "build", "tests") * (before.verb in ("", "ran"))

    if [t.tag for t in clause.tokens] in (["number", "add"], ["number", "remove"]) and before.has("lines"):
        clause.tokens.insert(1, before.all("lines")[0])
    if clause.joint == "list" and clause.tokens[0].tag in ("value", "returns") and before.tokens[0].tag == "name":
        clause.tokens.insert(0, before.tokens[0])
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
