"""A strict reading of a bash script: its commands, its redirections, and whatever was not understood.

tree-sitter-bash is made for editors, and reads some scripts otherwise than bash does. So only listed node types
are trusted, and the text between and within words is checked against the tree.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from probant.agent.permissions.words import Word, Words

_UNDERSTOOD = frozenset(
    """program list pipeline subshell compound_statement negated_command redirected_statement comment command
    command_name if_statement elif_clause else_clause while_statement for_statement c_style_for_statement do_group
    case_statement case_item test_command declaration_command unset_command variable_assignment variable_assignments
    file_redirect file_descriptor heredoc_redirect heredoc_start heredoc_body heredoc_content heredoc_end
    herestring_redirect word number string string_content raw_string ansi_c_string concatenation array subscript
    simple_expansion expansion variable_name special_variable_name command_substitution process_substitution
    brace_expression arithmetic_expansion unary_expression binary_expression postfix_expression
    parenthesized_expression ternary_expression test_operator extglob_pattern regex""".split()  # noqa: SIM905
)
# These run no program, but can change what the next one does, so they count as commands of their own.
_BUILT_IN = {
    "for_statement": "for",
    "c_style_for_statement": "for",
    "arithmetic_expansion": "let",
    "test_command": "test",
    "declaration_command": "export",
    "unset_command": "unset",
    "variable_assignment": "export",
}
_PLAIN_EXPANSION = re.compile(r"\$\{#?(?:\w+|[?@*#])(?:\[[@*\d]\])?(?:(?::?[-+]|[#%/^,])[\w ./*:,=+#%-]*)?\}")
_CONTROL = re.compile(r"[\0-\x08\x0b-\x1f\x7f]")
_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED_IN_QUOTES = re.compile(r'\\(?:([$`"\\])|\n)')
_BETWEEN_WORDS = re.compile(rb"[ \t](?:[ \t]|\\\n)*")
_BETWEEN_NODES = re.compile(rb"(?:[ \t\n]|\\\n)*")
_SUBSTITUTION = re.compile(r"`|\$[(\[{]")
_RESERVED = ("coproc", "function", "select", "do", "done", "then", "else", "elif", "fi", "esac", "!", "{", "}")


@dataclass(frozen=True)
class Simple:
    """One command as written. `given` is its here-document or here-string."""

    words: Words
    given: Word | None = None


@dataclass
class Syntax:
    commands: list[Simple] = field(default_factory=list)
    reads: list[Word] = field(default_factory=list)
    writes: list[Word] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def parse(script: str) -> Syntax:
    """Every command is listed, even beside a doubt, so that a denial still finds it."""
    source = script.encode(errors="replace")
    root = Parser(_bash()).parse(source).root_node
    syntax = Syntax(doubts=_CONTROL.findall(script)[:1])
    if source[: root.start_byte].strip() or source[root.end_byte :].strip():
        syntax.doubts.append(script)
    # Each node comes with the redirections of the statement that it ends.
    pending: list[tuple[Node, list[Node]]] = [(root, [])]
    while pending:
        node, redirects = pending.pop()
        if not _is_understood(node, source) or (node is root and root.has_error):
            syntax.doubts.append(_text(node))
        children = node.named_children
        heir = children[-1] if children and node.type in ("list", "pipeline", "negated_command") else None
        if node.type == "command":
            syntax.commands.append(_simple(node, redirects, source))
        elif not heir and any(_stray_words(redirect) for redirect in redirects):
            syntax.doubts.append(_text(node))
        if node.type == "redirected_statement":
            heir = node.child_by_field_name("body")
            redirects = [child for child in children if child != heir]
        elif node.type == "file_redirect":
            _note_redirect(node, syntax)
        elif node.type in _BUILT_IN or (node.type == "compound_statement" and node.children[0].type == "(("):
            syntax.commands.append(Simple((Word(_BUILT_IN.get(node.type, "let")),)))
        pending += [(child, redirects if child == heir else []) for child in reversed(children)]
    return syntax


@cache
def _bash() -> Language:
    return Language(tree_sitter_bash.language())


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _is_understood(node: Node, source: bytes) -> bool:
    match node.type:
        case "word" | "regex" | "extglob_pattern":
            bare = _ESCAPED.sub("_", _text(node))
            unread = r"[\s`<>;&|()'\"]|\$[^/]" if node.type == "word" else _SUBSTITUTION
            return "\n" not in _text(node) and not re.search(unread, bare)
        case "string_content":
            return not _SUBSTITUTION.search(_ESCAPED.sub("_", _text(node)))
        case "raw_string" | "string" | "heredoc_body" | "heredoc_content":
            return True
        case "ansi_c_string":
            return bool(re.fullmatch(r"\$'(?:[^'\\]|\\[^'\\])*'", _text(node)))
        case "comment":
            before = source[max(node.start_byte - 2, 0) : node.start_byte]
            return before[-1:] in b" \t\n;" and not before.startswith(b"\\")
        case "variable_assignment" if not re.match(r"[A-Za-z_]\w*[+=\[]", _text(node), re.ASCII):
            return False
        case "compound_statement" | "negated_command" if not re.match(r"[{!]\s|\(\(", _text(node)):
            return False
        case "test_command" if not re.fullmatch(r"\[\[?\s.*\s\]\]?", _text(node), re.DOTALL):
            return False
        case "simple_expansion":
            return bool(re.fullmatch(r"\s*\$(?:\w+|[-?@*#$!])", _text(node)))
        case "expansion":
            return bool(_PLAIN_EXPANSION.fullmatch(_text(node).lstrip()))
        case "command_substitution" if not _text(node).lstrip().startswith("$("):
            return False
        case "command_name" if _text(node) in _RESERVED:
            return False
        case "heredoc_redirect" if not _is_plain_heredoc(node, source):
            return False
    in_one_command = node.type in ("command", "redirected_statement", "file_redirect", "herestring_redirect")
    for left, right in pairwise(node.children):
        gap = source[left.end_byte : right.start_byte]
        may_touch = "redirect" in right.type or left.type == "file_descriptor" or left.type[0] in "<>&"
        spacing = _BETWEEN_WORDS if in_one_command and (gap or not may_touch) else _BETWEEN_NODES
        if not spacing.fullmatch(gap) and not (node.type == "redirected_statement" and _follows_dash(right, source)):
            return False
    return node.type in _UNDERSTOOD


def _is_plain_heredoc(node: Node, source: bytes) -> bool:
    """It ends where bash ends it, and its body runs nothing."""
    parts = {child.type: child for child in node.children}
    if not {"heredoc_start", "heredoc_end"} <= parts.keys():
        return False
    mark = re.fullmatch(r"""(['"]?)([\w-]+)\1""", _text(parts["heredoc_start"]))
    text = source[parts["heredoc_start"].end_byte : node.end_byte].decode(errors="replace")
    opening, *lines = [line.lstrip("\t") if "<<-" in parts else line for line in text.split("\n")]
    if not mark or mark[2] not in lines or lines.index(mark[2]) != len(lines) - 1:
        return False
    body = _ESCAPED.sub("_", _PLAIN_EXPANSION.sub("_", "\n".join(lines)))
    expands = not mark[1] and (_SUBSTITUTION.search(body) or "\\\n" in text)
    return not expands and "<<" not in opening and source[node.end_byte : node.end_byte + 1] in (b"", b"\n")


def _simple(node: Node, outer: list[Node], source: bytes) -> Simple:
    words = list(map(_word, [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]))
    given = None
    for redirect in (*node.children_by_field_name("redirect"), *outer):
        words += [Word("-")] * _follows_dash(redirect, source) + list(map(_word, _stray_words(redirect)))
        for child in redirect.named_children:
            if child.type == "heredoc_body":
                literal = "$" not in _text(child) or any(_text(part)[:1] in "'\"" for part in redirect.children[:2])
                given = Word(_text(child), "exact" if literal else "unknown")
            elif redirect.type == "herestring_redirect":
                given = _word(child)
    return Simple(tuple(words), given)


def _follows_dash(redirect: Node, source: bytes) -> bool:
    """In `python - <<EOF`, the tree drops the dash."""
    before = redirect.prev_sibling
    return before is not None and source[before.end_byte : redirect.start_byte] in (b" - ", b" -")


def _stray_words(redirect: Node) -> list[Node]:
    """In `git >log push`, the tree gives `push` to the redirection."""
    own = 0 if any(child.type in (">&-", "<&-") for child in redirect.children) else 1
    words = redirect.children_by_field_name("destination")[own:] + redirect.children_by_field_name("argument")
    return words + [word for inner in redirect.children_by_field_name("redirect") for word in _stray_words(inner)]


def _note_redirect(node: Node, syntax: Syntax) -> None:
    operator = next((child.type for child in node.children if not child.is_named), "")
    target = node.child_by_field_name("destination")
    if target and not operator.endswith("-") and not (operator.endswith("&") and target.type == "number"):
        (syntax.writes if ">" in operator else syntax.reads).append(_word(target))


def _word(node: Node) -> Word:
    pieces = list(_pieces(node))
    text = "".join(piece or "" for piece, _ in pieces)
    unquoted = "".join(bare for _, bare in pieces)
    braces = "{" in unquoted and ("," in unquoted or ".." in unquoted)
    if braces or unquoted.startswith("~") or any(piece is None for piece, _ in pieces):
        return Word(_text(node), "unknown")
    return Word(text, "glob" if re.search(r"[*?\[]", unquoted) else "exact")


def _pieces(node: Node) -> Iterator[tuple[str | None, str]]:
    """Each part of a word: its value if known, and those of its characters that bash may expand."""
    text = _text(node)
    if node.type in ("command_name", "concatenation"):
        for child in node.children:
            yield from _pieces(child)
    elif node.type in ("word", "number", "==", "=~") and not node.named_children:
        yield _ESCAPED.sub(r"\1", text), _ESCAPED.sub("_", text)
    elif node.type == "raw_string":
        yield text[1:-1], "_"
    elif node.type == "string" and all(child.type == "string_content" for child in node.named_children):
        yield _ESCAPED_IN_QUOTES.sub(r"\1", text[1:-1]), "_"
    else:
        yield None, "_"
