"""How many tokens a text takes, without the model's tokenizer."""

import re
from functools import lru_cache

# Tokenizers split long words, and many give each digit, mark and line end a token of its own.
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,5}|[A-Z]{1,2}| {2,8}| (?=\d)|[^ ]")


@lru_cache(maxsize=1024)
def estimate_tokens(text: str) -> int:
    """On the high side, since a prompt that overflows costs more than one that leaves room."""
    return _TOKEN.subn("", text)[1]
