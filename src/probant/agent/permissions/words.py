"""A command's words, as far as they can be known before it runs."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple


class Word(NamedTuple):
    """`text` is without quotes. A glob becomes names of files; an unknown word, such as `$x`, becomes anything."""

    text: str
    kind: Literal["exact", "glob", "unknown"] = "exact"

    @property
    def is_option(self) -> bool:
        return self.text.startswith("-") and self.text != "-"

    def may_be(self, text: str) -> bool:
        return self.kind == "unknown" or self.text == text or (self.kind == "glob" and fnmatchcase(text, self.text))


Words = tuple[Word, ...]

ANYTHING = Word("...", "unknown")

_GIT_VALUED = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source")


def program(words: Words) -> str:
    """The name without its folder, in lower case: macOS finds `rm` under `RM`."""
    return words[0].text.rpartition("/")[2].lower().removesuffix(".exe") if words else ""


def operands(words: Words) -> list[Word]:
    """The arguments that are not options. An option's separate value counts as one."""
    end = next((place for place, word in enumerate(words) if word.text == "--"), len(words))
    return [word for word in words[1:end] if not word.is_option] + list(words[end + 1 :])


def has_option(words: Words, *options: str) -> bool:
    """Whether one of `options` is given: `-r` also within `-fr`, `--force` also as `--forc` or `--force=x`."""
    return any(_is_option(word.text, option) for word in words[1:] for option in options)


def from_subcommand(words: Words) -> Words:
    """A git command from its subcommand on: `push origin` for `git -C app push origin`."""
    return after_options(words, _GIT_VALUED)


def after_options(words: Words, valued: Sequence[str]) -> Words:
    """What follows the program and its leading options, of which `valued` take the next word."""
    place = 1
    while place < len(words) and words[place].is_option:
        place += 2 if words[place].text in valued else 1
    return words[place:]


def _is_option(written: str, option: str) -> bool:
    if option.startswith("--"):
        name = written.partition("=")[0]
        return len(name) > len("--") and option.startswith(name)
    return written.startswith("-") and not written.startswith("--") and option[1] in written
