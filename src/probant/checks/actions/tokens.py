"""A statement's words, each tagged with what it means. `lexicon.toml` has the wordings."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from probant.checks.actions.code import CODE_SUFFIXES
from probant.checks.actions.lexicon import MEANINGS, NUMBERS, TOOLS
from probant.checks.actions.runners import runners_called
from probant.checks.actions.shell import invocations
from probant.reports.grammar import any_of

SUBJECTS = ("tests", "build", "builds", "lint", "types", "everything", "tool", "tested", "untested")
OUTCOMES = ("passes", "fails", "errors", "warnings", "skipped", "deselected", "total", "builds")
EDITS = ("create", "add", "remove", "rename", "fix", "edit", "untouched")
DEEDS = ("commit", "uncommitted", "push", "pull", "install", "merge", "deploy")
TIMES = ("before", "earlier", "now")
VERBS = (*EDITS, *DEEDS, "ran", "read")
PLAIN = str.maketrans("àâäçéèêëîïôöùûüÀÂÇÉÈÊÎÔÙÛ’\u00a0\u202f−", "aaaceeeeiioouuuAACEEEIOUU'  -")
_SUFFIXES = (
    f"{CODE_SUFFIXES}|sh|mdx?|rst|txt|toml|ya?ml|jsonl?|ini|cfg|conf|xml|gradle|properties|mod|lock|s?css|html?|csv|tsv"
    "|log|env|tf|ipynb|pdf|bak|orig|bats|mk|cmake|proto|graphql"
)
PATH = (
    rf"(?!(?:node|next|vue)\.js\b)(?:[\w.@~/\\-]{{0,200}}\w\.(?:{_SUFFIXES})|(?:[\w./-]{{0,200}}/)?"
    r"(?:(?-i:Makefile|Dockerfile|Gemfile|README|CHANGELOG|LICENSE)|\.(?:gitignore|env|[a-z]{3,12}rc)))(?![\w(]|\.\w)"
    r"|[\w./-]{1,200}/(?:[\w-]{2,80}\.[a-z]{1,6}(?![\w(/]|\.\w)|(?!\w|\.\S))"
)
ARITY = re.compile(r"(?<=[a-z_]{2}[a-z?!])/\d(?=`)")
"""Elixir and Erlang name a function with the number of its arguments."""
_HASH = r"(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}"
_AT = r"(?::|#L)(\d{1,7})(?:[-–]L?(\d{1,7}))?(?::\d+)?"
# Plain words are looked up, which keeps the pattern quick to compile.
_WORDS = {word.lower(): tag for tag, words in reversed(MEANINGS.items()) for word in words.split() if word.isalpha()}
_PATTERNS = {tag: " ".join(word for word in words.split() if not word.isalpha()) for tag, words in MEANINGS.items()}
_TENS = {"dix": 10, "twenty": 20, "vingt": 20, "thirty": 30, "trente": 30}
COUNT = rf"(?:\d{{1,9}}|{'|'.join(NUMBERS)})"
_TOKEN = re.compile(
    "|".join((
        r"(?P<code>`[^`]{1,500}`)|(?P<quote>\"[^\"]{1,300}\"|“[^”]{1,300}”|«[^»]{1,300}»|(?<!\w)'[^']{2,200}'(?!\w))",
        r"(?P<name>https?://\S+[\w/])",
        rf"(?P<tool>{any_of(TOOLS)}(?![\w.]\w)(?:\s(?:--?[a-z][\w=-]*|\./\.\.\.|\.(?=\s)))*)(?!\w)",
        rf"(?P<path>(?:{PATH})(?:{_AT})?)",
        r"(?P<at>(?:lines?\s|lignes?\s|l\.\s?|L)\d{1,7}(?:\s?(?:[-–]|to|a)\s?\d{1,7})?\b)",
        rf"(?P<hash>{_HASH}\b)",
        r"(?P<frequency>\d+\s(?:times|fois)\s(?:out\sof|sur)\s\d+\b)",
        r"(?P<duration>\d+[hm]\d[\d.ms]*[ms]\b)",
        rf"(?P<ratio>(?:{COUNT}|une?)(?:\s?/\s?|\s(?:(?:test|spec|ex[ae]mple)s?\s)?(?:out\sof|of(?:\sthe)?|sur|des)\s){COUNT}\b)",
        r"(?P<plus>\+\d{1,9}\b)|(?P<minus>(?<=[\s/(])-\d{1,9}\b(?![.,]\d))",
        rf"(?P<number>(?:\d{{1,3}}(?:[, ]\d{{3}})+|\d{{1,9}})(?![.,]\d|(?:\s\d{{3}})*\s?(?:%|m?s\b|sec))\b"
        rf"|(?<!-)(?!(?<=failing\s)one\s(?:was|is))(?:(?:(?:{'|'.join(_TENS)})-)?(?:{'|'.join(NUMBERS)})|une?\sseule?|(?<=sauf\s)une?)\b)",
        r"(?P<figure>(?!100\s?%)(?:v|(?<=\s)-)?\d+(?:\s\d{3}\b)*(?:[.,]\d+)*)(?:\s?(?:%|m?s\b|sec\w*))?",
        r"(?P<identifier>(?!typescript|exunit|xunit|testng|googletest)(?-i:\w+(?:(?:[_.]|::|#)\w+|/\w[\w-]*)+(?:\(\))?|\w+\(\)|[A-Z]?[a-z]+[A-Z]\w*|TODO|FIXME|(?<=to\s)(?:[Tt]rue|[Ff]alse)\b))",
        r"(?P<good>[✅✓✔])|(?P<bad>[❌✗✘])",
        r"(?P<arrow>(?<=`\s)(?:→|->)(?=\s`)|(?<=\d\s)(?:→|->)(?=\s\d))",
        r"(?P<label>:(?!\s?\d+\s?(?:[,.;)]|$))|[(—–→]|\s-\s|->)",
        r"(?P<list>[,)&]|(?:and(?!\s(?:up|above|over|below|under)\W*$)|et|plus(?=\s(?:an?|the)\s)|as\swell\sas|ainsi\sque|puis"
        r"|(?<!\bI\s)(?<!\bwe\s)then)\b)",
        r"(?P<stop>;|\.(?=\s(?-i:[A-Z]))|(?:but|so(?:\sthat)?|because|which|while|although|though|whereas"
        r"|including|mais|(?<!ai\s)donc|car|parce\sque|ce\squi|dont)\b)",
        *(rf"(?P<{tag}>{any_of(words)}(?:(?<=['=:\s])|(?!\w)|(?=n't)))" for tag, words in _PATTERNS.items() if words),
        r"(?P<word>\w+?(?=n't)|\w+)",
    )),
    re.IGNORECASE,
)  # fmt: skip
_RETAGGED = {
    "identifier": "name",
    "duration": "name",
    "aside": "filler",
    "pointer": "defined",
    "arrow": "filler",
    "vague": "word",
    "frequency": "word",
    "good": "passes",
    "bad": "fails",
}
_PRESENT = re.compile(r"(?i)(?!(?:re)?wrote|made|alone|touches|mise|new |.*crite)[a-zè]+es?")
_PAST_BY_ACCENT = re.compile(r"(?i)é(?:e?s?|rai(?:en)?t)$")
"""Without their accents, « proposé » and « insérait » look like « propose » and « lancerait »."""
_PROGRAMS = re.compile(
    r"(?:git|gh|npm|npx|pnpm|yarn|bun|deno|pip3?|uv|poetry|python[\d.]*|node|cargo|go|c?make|docker|bundle|rake|ruby|perl"
    r"|php|composer|mix|mvn|gradle|java|dotnet|swift|dart|zig|lua|bash|sh|\./\S+) [\w./-]"
)
_HOST = re.compile(r"(?:[a-z-]+\.)+test")
_HAS_OPTION = re.compile(r"[a-z][\w-]+ (?:[a-z]+ )?--?[a-zA-Z]")


class Token(NamedTuple):
    """Words and what they mean. A path may point to `lines`."""

    tag: str
    text: str
    lines: tuple[int, int] | None = None

    @property
    def numbers(self) -> list[int]:
        words = re.findall(r"\d+|[a-z]+", re.sub(r"(?<=\d)[,\s](?=\d{3})", "", self.text.lower().translate(PLAIN)))
        values = NUMBERS | _TENS | {"un": 1, "une": 1}
        found = [int(word) if word.isdigit() else values[word] for word in words if word.isdigit() or word in values]
        return [sum(found)] if self.tag == "number" else found


def tagged(statement: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each word, phrase or mark, with its tag. The tags `label`, `list`, `stop` and `except` end a clause."""
    for match in _TOKEN.finditer(statement.translate(PLAIN)):
        tag = match.lastgroup or ""
        tag = _WORDS.get(match[0].lower(), tag) if tag == "word" else tag
        yield _RETAGGED.get(tag, tag), match


def read_token(tag: str, text: str, before: Sequence[Token]) -> Token:
    """Backticks may hold a path, a command or a name, and the words `before` may tell which."""
    if tag in (*EDITS, "install", "ran") and _PRESENT.fullmatch(text):
        # Without its accent, a French participle is a present tense or an English noun.
        leads = [t for t in before[-2:] if t.text.lower() != "ne"]
        is_participle = any(t.tag in ("not", "been") or t.text.lower() in ("ai", "avons") for t in leads)
        tag = tag if is_participle else "filler" if text.lower().startswith("change") else "word"
    if tag == "plan" and _PAST_BY_ACCENT.search(text):
        tag = "word"
    if tag in ("code", "quote"):
        text, tag = text[1:-1].strip(), "name" if tag == "code" else tag
        text = ARITY.sub("", f"{text}`").removesuffix("`")
        calls = invocations(text) if tag == "name" else []
        was_run = any(token.tag == "ran" for token in before[-2:]) and not re.search(r"(?i)^test|\(|::", text)
        is_path = re.fullmatch(rf"(?:{PATH})(?:{_AT})?", text, re.IGNORECASE)
        is_test = " " not in text and re.search(r"(?i)test_|_test|::", text)
        is_written = any(t.tag == "edit" for t in before) and before[-1].text in ("to", "à", "en") and " " in text
        if re.fullmatch(_HASH, text):
            tag = "hash"
        elif is_path and not text.startswith("./"):
            tag = "path"
        elif (
            calls
            and not (is_test or is_written)
            and (was_run or _PROGRAMS.match(text) or _HAS_OPTION.match(text) or any(map(runners_called, calls)))
            and not _HOST.fullmatch(text)
        ):
            tag = "tool"
        elif is_path:
            tag = "path"
    elif tag == "figure":
        text = re.sub(r"(?<=\d)\s(?=\d)", "", text)
    elif tag == "tool":
        text = text[0].lower() + text[1:] if " " in text else text.lower()
    if tag == "path" and (at := re.search(rf"{_AT}$", text)):
        return Token(tag, text[: at.start()], (int(at[1]), int(at[2] or at[1])))
    return Token(tag, text)
