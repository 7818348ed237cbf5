"""Which way a change went. A claim that has it backwards holds all the right names and values."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import holds, occurrences, value_among_others
from probant.checks.actions.files import Edit, base_name
from probant.checks.actions.lexicon import in_english, sign_of
from probant.checks.actions.records import Finding
from probant.checks.actions.tokens import Token
from probant.messages import Message
from probant.results import Verdict
from probant.words import fold

BECOMES = re.compile(r"(?i)to|into|with|by|en|par|à|now|→|->")
_REPLACES = re.compile(r"(?i)\b(?:re[mp]+lac|from|swap)")
_NUMBER = re.compile(r"(?<![\w.])\d[\d_]*(?:\.\d+)?(?![\w.])")
_EXPRESSION_END = re.compile(r"[\n;{}]|: | [=?] |(?=\b(?:if|unless|then|else|return)\b)")
_ROOM_FOR_A_RULE = 30
"""Characters by which a line must grow to have gained something."""
_RATIOS: dict[str, Callable[[float, float], bool]] = {
    "raised|increased|augment|relev": lambda old, new: new > old,
    "lowered|decreased|reduced|reduit|abaiss": lambda old, new: new < old,
    "doubled": lambda old, new: new == 2 * old,
    "halved": lambda old, new: 2 * new == old,
}


class Diff:
    """What some edits come to together: a line that was added and later removed is neither."""

    def __init__(self, edits: Sequence[Edit], removes: bool) -> None:
        added = Counter(line for edit in edits for line in edit.added)
        removed = Counter(line for edit in edits for line in edit.removed)
        self.added, self.removed = "\n".join((added - removed).elements()), "\n".join((removed - added).elements())
        self.around = "\n".join(line for edit in edits for line in (edit.path, *edit.around))
        self.all = f"{self.added}\n{self.removed}\n{self.around}"
        self.changed = "\n".join([self.added, self.removed, *(base_name(edit.path) for edit in edits)])
        self.grew = added.total() > removed.total() or len(self.added) >= len(self.removed) + _ROOM_FOR_A_RULE
        self.shrank = added.total() < removed.total()
        self.is_reworked = any(line.strip() for line in added & removed)
        self.known = all(edit.known or edit.cosmetic or (edit.kind == "deleted" and not removes) for edit in edits)

    @property
    def altered(self) -> str:
        """The expressions that differ within the changed lines."""
        return "\n".join(set(_EXPRESSION_END.split(self.added)) ^ set(_EXPRESSION_END.split(self.removed)))


def against_direction(clause: Clause, literals: Sequence[Token], diff: Diff, edit: Edit) -> Iterator[Finding]:
    """What stands against "from `a` to `b`", "lowered" and "a division in place of a multiplication"."""
    if diff.known and clause.verb in ("edit", "fix"):
        for verdict, words in (*_pairs(clause, literals, diff), *_amounts(clause, diff), *_operations(clause, diff)):
            yield Finding(verdict, Message("action.not_in_change", words=words), [edit.proof])


def _pairs(clause: Clause, literals: Sequence[Token], diff: Diff) -> Iterator[tuple[Verdict, str]]:
    """The first of two must have given way, unless it only names what was changed."""
    for old, joint, new in zip(clause.tokens, clause.tokens[1:], clause.tokens[2:], strict=False):
        is_replaced = _REPLACES.search(clause.text[: max(0, clause.text.find(old.text))][-12:])
        is_joined = BECOMES.fullmatch(joint.text) or (is_replaced and joint.text == "for")
        if not (is_joined and old in literals and new in literals) or old.tag == "path" or holds(new.text, old.text):
            continue
        if not is_replaced and re.fullmatch(r"[$@]?[A-Za-z_][\w.:#-]*(?:\(\))?", old.text):
            given = {value_among_others(f"{line},", old.text) for line in diff.added.splitlines()} - {None}
            is_gained = occurrences(diff.added, new.text) > occurrences(diff.removed, new.text)
            if new.tag == "number" and not (any(holds(str(own), new.text) for own in given) if given else is_gained):
                yield Verdict.UNCERTAIN, new.text
        elif (gone := occurrences(diff.removed, old.text) - occurrences(diff.added, old.text)) <= 0:
            is_traded = not gone and "\n" in diff.added and holds(diff.removed, new.text)
            yield Verdict.UNCERTAIN if is_traded else Verdict.UNSUPPORTED, old.text


def _amounts(clause: Clause, diff: Diff) -> Iterator[tuple[Verdict, str]]:
    verb = clause.all(clause.verb)[0].text
    fits = next((test for words, test in _RATIOS.items() if re.match(words, fold(verb))), None)
    names = clause.texts("name")[:1]
    lines = ([x for x in side.splitlines() if all(holds(x, n) for n in names)] for side in (diff.removed, diff.added))
    was, now = (Counter(float(n.replace("_", "")) for n in _NUMBER.findall("\n".join(side))) for side in lines)
    if fits and len(was - now) == len(now - was) == 1 and not fits(*(was - now), *(now - was)):
        yield Verdict.UNCERTAIN if diff.is_reworked else Verdict.CONTRADICTED, verb


def _operations(clause: Clause, diff: Diff) -> Iterator[tuple[Verdict, str]]:
    signs = [(word, sign) for word in clause.texts("word") if (sign := sign_of(in_english(word)))]
    if len(signs) == 2 and _REPLACES.search(clause.text) and signs[0][1] != signs[1][1]:
        word, sign = signs[1]
        if len(re.findall(sign, diff.added)) < len(re.findall(sign, diff.removed)):
            yield Verdict.UNSUPPORTED, word
