"""Rough reading of a line of code, in any language: what it defines, sets or holds."""

import re

CODE_SUFFIXES = (
    "pyi?|[cm]?[jt]sx?|vue|svelte|go|rs|java|kts?|scala|groovy|rb|php|[ch](?:pp|xx)?|cc|cs|fs|swift|dart|exs?|erl|lua"
    "|sql|zig|p[lm]|jl|hs|ml|clj|nim|elm"
)
_CODE = re.compile(rf"\.(?:{CODE_SUFFIXES}|[trR])$")
_SETTINGS = re.compile(
    r"\.(?:toml|ya?ml|ini|cfg|conf|xml|gradle|properties|mod|sh|s?css|html?|env|tf|mk)$"
    r"|(?:^|/)(?:Makefile|Dockerfile|Gemfile|CMakeLists\.txt|requirements[\w-]*\.txt|(?:package|[\w.]*config[\w.]*)\.json|\.\w+rc[\w.]*)$"
)
_COMMENT = re.compile(r"\s*(?:#(?![\[!]|include|define)|//|/\*|\* |\"\"\"|<!--|-- )")
_DEFINES = re.compile(
    r"\s*(?:[\w()@]+ ){0,4}?(?:def|class|fn|func|function\*?|fun|struct|enum|trait|interface|type|module|sub) "
    r"(?:\([^)]*\) )?(?:self\.)?(\w+)"
    r"|\s*(?!return|if|for|while|switch|else|new )(?:[\w<>\[\],.*]+ ){0,5}(\w+)\s?\([^;]*\)[^;=]*\{"
)
_SETTING = re.compile(
    r"""\s*(?:[\w<>\[\]()]+ ){0,5}?(?:\w+\.){0,2}["'$@]?(?P<name>[A-Za-z_][\w-]*)["']?"""
    r"(?:(?:: ?[\w&<>\[\]' |]+?| [a-z]\w*\d)?\s*:?=(?!=)|:(?= ))\s*(?P<value>\S.*)"
)
_MACRO = re.compile(r"\s*# ?define (?P<name>\w+) +(?P<value>\S.*)")


def is_code(path: str) -> bool:
    """Whether the file is a program's source."""
    return bool(_CODE.search(path))


def is_prose(path: str, line: str) -> bool:
    """Whether a line merely tells something, as notes, data and comments do, where code and settings take effect."""
    return not (is_code(path) or _SETTINGS.search(path)) or bool(_COMMENT.match(line))


def holds(text: str, words: str) -> bool:
    """Whether these words or this code stand in the text, however they are spaced, and not inside a longer name."""
    words = words.removesuffix("()")
    pieces = re.findall(r"\w+|\S", words)
    if not pieces or max(pieces, key=len) not in text:
        return False
    pattern = r"\s*".join("['\"`]" if piece in "'\"" else re.escape(piece) for piece in pieces)
    start = r"(?<![\w.])" if words[0].isdigit() else r"(?<!\w)" * words[0].isalnum()
    if re.search(start + pattern + r"(?!\w|\.\d)" * words[-1].isalnum(), text):
        return True
    # `Cart.total` is written `total` inside its class.
    member = re.fullmatch(r"[A-Za-z]\w*(?:\.|::|#)([A-Za-z]\w*)", words)
    return bool(member) and any(defines(line, member[1]) for line in text.splitlines() if member)


def defines(line: str, name: str) -> bool:
    """Whether the line is where a function, a type or a setting of that name is given."""
    name = name if name.isidentifier() else re.split(r"\.|::|#", name)[-1]
    return name in line and not _COMMENT.match(line) and name in (defined_by(line), setting_of(line))


def defined_by(line: str) -> str:
    """The function, type or setting that the line gives, if any."""
    found = _DEFINES.match(line[:300])
    return found[1] or found[2] if found else setting_of(line)


def _setting(line: str) -> re.Match[str] | None:
    return _MACRO.match(line[:300]) or _SETTING.match(line[:300])


def setting_of(line: str) -> str:
    """The name that the line gives a value to, if it does."""
    found = _setting(line)
    return found["name"] if found else ""


def value_of(line: str, name: str) -> str | None:
    """The value as written, if the line gives one to that name."""
    found = _setting(line)
    return (
        re.sub(r"\s+(?:#|//).*|[;,]\s*(?:$|//.*)", "", found["value"]).strip()
        if found and found["name"] == name
        else None
    )
