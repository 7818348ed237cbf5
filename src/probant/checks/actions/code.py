"""Rough reading of a line of code, in any language: what it defines, sets or holds."""

import re

CODE_SUFFIXES = (
    "pyi?|[cm]?[jt]sx?|vue|svelte|go|rs|java|kts?|scala|groovy|rb|php|[ch](?:pp|xx)?|cc|cs|fs|swift|dart|exs?|erl|lua"
    "|sql|zig|p[lm]|jl|hs|ml|clj|nim|elm|tcl"
)
_CODE = re.compile(rf"\.(?:{CODE_SUFFIXES}|[trR])$")
_SETTINGS = re.compile(
    r"\.(?:toml|ya?ml|ini|cfg|conf|xml|gradle|properties|mod|sh|s?css|html?|env|tf|mk)$"
    r"|(?:^|/)(?:Makefile|Dockerfile|Gemfile|CMakeLists\.txt|requirements[\w-]*\.txt|(?:package|[\w.]*config[\w.]*)\.json|\.\w+rc[\w.]*)$"
)
_COMMENT = re.compile(r"\s*(?:#(?![\[!]|include|define)|//|/\*|\* |\"\"\"|<!--|-- )")
_REMARK = re.compile(r""""[^"]*"|'[^']*'|(?:^|\s)(?:#|//|/\*|--) .*""")
_DEFINES = re.compile(
    r"\s*(?:[\w()@]+ ){0,4}?(?:defp?|class|fn|func|function\*?|fun|struct|enum|trait|interface|type|(?:def)?module|sub"
    r"|proc) (?:\([^)]*\) )?(?:\w+[.:])*(\w+)"
    r"|\s*+(?!(?:return|if|for|foreach|while|switch|catch|else|new|await|yield|raise|throw|assert|print|not)\b)"
    r"(?:(?:[\w<>\[\],.:*&?]+ ){0,5}[*&]?(?:\w+::)?(\w+)\s?\([^;]*\)[^;=]*(?:\{|=>)"
    r"|(?:public|private|protected|static|void|int|bool|double)\b[^=(]*?(\w+)\([^;]*\)\s*$)"
)
_SETTING = re.compile(
    r"""\s*(?:[\w<>\[\]()]+ ){0,5}?(?:\w+\.){0,2}["'$@%]?(?P<name>[A-Za-z_][\w-]*)["']?"""
    r"(?:(?:: ?[\w&<>\[\]' |]+?| [a-z]\w*\d)?\s*:?=(?!=)|:(?= )| <-)\s*(?P<value>\S.*)"
)
_MACRO = re.compile(r"\s*(?:# ?define |@(?=\w+ [-\d\"])|set\(|ENV )(?P<name>\w+) +(?P<value>[^\s=][^)]*|\(.*)")
_MEMBER = re.compile(r"[A-Za-z]\w*(?:\.|::|#)([A-Za-z]\w*)(?:\(\))?")
_LITERAL = r"""-?\d[\w.]*|"[^"]*"|'[^']*'|true|false|True|False"""


def is_code(path: str) -> bool:
    """Whether the file is a program's source."""
    return bool(_CODE.search(path))


def is_comment(line: str) -> bool:
    """Whether the whole line is one."""
    return bool(_COMMENT.match(line))


def without_remarks(line: str) -> str:
    """A line's code, without its strings and its comment."""
    return _REMARK.sub("", line[:300])


def is_prose(path: str, line: str) -> bool:
    """Whether a line merely tells something, as notes, data and comments do, where code and settings take effect."""
    return not (is_code(path) or _SETTINGS.search(path)) or is_comment(line)


def occurrences(text: str, words: str) -> int:
    """How often these words or this code stand in the text, however they are spaced, and not inside a longer name."""
    words = words.removesuffix("()")
    pieces = re.findall(r"\w+|\S", words)
    if not pieces or max(pieces, key=len) not in text:
        return 0
    pattern = r"\s*".join("['\"`]" if piece in "'\"" else re.escape(piece) for piece in pieces)
    start = r"(?<![\w.])" if words[0].isdigit() else r"(?<!\w)" * words[0].isalnum()
    unit = "(?:[kKMG]i?[Bb]?|m?s|m|h|px)?" * words.isdigit()
    end = rf"{unit}(?!\w|\.\d)" * words[-1].isalnum()
    if not words.strip("<>=!"):
        start, end = r"(?<![-<>=!])", r"(?![<>=])"
    return len(re.findall(start + pattern + end, text))


def holds(text: str, words: str) -> bool:
    """Whether they do at all. `Cart.total` is written `total` inside its class."""
    if occurrences(text, words):
        return True
    member = _MEMBER.fullmatch(words)
    return bool(member and member[1] in text) and any(defines(line, words) for line in text.splitlines())


def bare_name(name: str) -> str:
    """`total` for `Cart.total()`, `$total` or `total?`."""
    return name if name.isidentifier() else re.split(r"\.|::|#|->", name.removesuffix("()"))[-1].strip("$@?!")


def defines(line: str, name: str) -> bool:
    """Whether the line is where a function, a type or a setting of that name is given."""
    name = bare_name(name)
    return name in line and not _COMMENT.match(line) and name in (defined_by(line), setting_of(line))


def opens_definition(line: str) -> bool:
    """Whether a function or a type begins here."""
    return bool(_DEFINES.match(line[:300]))


def defined_by(line: str) -> str:
    """The function, type or setting that the line gives, if any."""
    found = _DEFINES.match(line[:300])
    return found[found.lastindex or 0] if found else setting_of(line)


def _setting(line: str) -> re.Match[str] | None:
    return _MACRO.match(line[:300]) or _SETTING.match(line[:300])


def setting_of(line: str) -> str:
    """The name that the line gives a value to, if it does."""
    found = _setting(line)
    return found["name"] if found else ""


def value_of(line: str, name: str) -> str | None:
    """The value as written, if the line gives one to that name."""
    found = _setting(line)
    # `server.port` is not `db.port`, though `Cart.LIMIT` is `LIMIT` inside its class.
    if (
        not found
        or found["name"] != bare_name(name)
        or ("." in name and f".{found['name']}" in line and name not in line)
    ):
        return None
    return re.sub(r"\s+(?:#|//).*|[;,]\s*(?:$|//.*)", "", found["value"]).strip()


def value_among_others(line: str, name: str) -> str | None:
    """The plain value that a table's entry, a parameter or an XML element gives to that name."""
    given = rf"""(?<![\w.-]){re.escape(name)}(?:["']?(?:: ?\w+)? ?(?:=>?|:) ?({_LITERAL})\s*[,;)\]}}]|>([^<>]+)</)"""
    found = None if _COMMENT.match(line) else re.search(given, line[:300])
    return found[found.lastindex or 0] if found else None
