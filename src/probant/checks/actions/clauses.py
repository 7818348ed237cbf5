"""One thing that a statement says, as tagged words."""

import re
from dataclasses import dataclass, field

from probant.checks.actions.tokens import (
    EDITS,
    OUTCOMES,
    SUBJECTS,
    VERBS,
    Token,
)
from probant.reports.grammar import has_verb

_ANY_PAST = re.compile(r"(?<!is )(?<!are )(?<!be )\b(?:[a-z]{3,}|(?<=` )us)ed\b")
_FILES_THAT_I = re.compile(r"(?i)\b(?:files?(?: that)? I |fichiers? que j['’]ai )(?:have )?\w+\W*$")
_IS_IN_GIT = re.compile(
    r"(?i)\b(?:is|are|est|sont) (?:\w+ )?(?:pushed|committed|pouss[ée]+s?|committ?[ée]+s?) "
    r"(?:to|on|as|sur|sous|vers) (?:the |la )?`?(?:origin|main|master|remote|branch|[0-9a-f]{7})"
    r"|\b(?:in|dans) (?:\w+ )?commit\b"
)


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
    is_rule: bool = False
    """It is part of a rule that the code follows, as "if `x` is empty, `f` returns 0" is: no step tells of it."""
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
    def spaced_joint(self) -> str:
        """What stands between it and the clause before, such as ", " or " and "."""
        return " " * self.joint_words[:1].isalpha() + self.joint_words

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
                may_describe = "me" not in before or (before & {*OUTCOMES} and _FILES_THAT_I.search(self.text))
                if is_ours and not (token.tag in EDITS and may_describe and self._only_describes(index)):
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
