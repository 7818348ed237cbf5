"""Rules on commands, matched word by word. An allow rule is read narrowly, a deny or ask rule widely."""

import shlex
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache

from probant.agent.permissions.words import Word, Words, from_subcommand, has_option, program


@cache
def pattern_words(pattern: str) -> Words:
    return tuple(map(Word, shlex.split(pattern)))


def allows(pattern: str, words: Words, *, whole: bool = False) -> bool:
    """The command begins with the pattern's words. With `whole` it has no others, unless the pattern ends in `*`."""
    wanted = [word.text for word in pattern_words(pattern)]
    if wanted[-1] == "*":
        wanted.pop()
    elif whole and len(words) != len(wanted):
        return False
    return len(words) >= len(wanted) and all(
        word.kind != "unknown" and fnmatchcase(word.text, text) and (".." in text or ".." not in word.text.split("/"))
        for text, word in zip(wanted, words, strict=False)
    )


def restricts(pattern: str, words: Words) -> bool:
    """The same program, with the pattern's options in any order and its other words in theirs."""
    return _found(pattern, words, lambda word, text: fnmatchcase(word.text, text))


def may_restrict(pattern: str, words: Words) -> bool:
    """The pattern would match for some value of the command's variables and globs."""
    return _found(pattern, words, lambda word, text: fnmatchcase(word.text, text) or word.may_be(text))


def _found(pattern: str, words: Words, fits: Callable[[Word, str], bool]) -> bool:
    wanted = pattern_words(pattern)
    if not words or not fnmatchcase(program(words), program(wanted)):
        return False
    texts = [word.text for word in wanted[1:] if not word.is_option and word.text != "*"]
    rest = words[1:]
    if program(words) == "git" and texts and not wanted[1].is_option and wanted[1].text != "*":
        # `git stash push` is no `git push`.
        rest = from_subcommand(words)
        if not rest or not fits(rest[0], texts[0]):
            return False
    for word in rest:
        # One unknown word may be split into several.
        while texts and fits(word, texts[0]):
            texts.pop(0)
            if word.kind == "exact":
                break
    options = [word.text for word in wanted[1:] if word.is_option]
    return not texts and all(_has(words, option) or any(fits(word, option) for word in words) for option in options)


def _has(words: Words, option: str) -> bool:
    if option.startswith("--"):
        return has_option(words, option)
    return all(has_option(words, f"-{letter}") for letter in option[1:])
