"""Rough signs that English or French words make a statement, not a title or a name."""

import re


def any_of(words: str) -> str:
    """A pattern for any of these space-separated patterns, in which `~` stands for a space."""
    return "(?:" + "|".join(words.split()).replace("~", r"\s") + ")"


_VERBS = any_of("""
    is are was were has have had will would can cannot could must may(?<!May) might should does do did \\w+n't rose
    fell grew ran won lost made took gave went came got began became broke held kept left met paid sold said saw sent
    spent built bought found wrote shut rises falls grows pass passes fail fails works opens closes reopens shows says
    takes needs uses makes gives remains requires contains includes excludes allows causes reduces improves exceeds
    beats? leads offers provides supports lacks stays holds serves sells outperforms doubles shuts wins loses drops
    declines climbs soars hits rejects approves raises lowers prevents kills lags \\w+s(?=~(?:the|its)\\b) est sont
    était étaient sera seront serait fut ont avait avaient aura auront peut peuvent doit doivent fait font va vont ai
    avons n'a a(?=~(?:\\w+é|eu|pris|mis|\\w+[iu])\\b) reste restent ouvre ouvrent ferme ferment coûte coûtent passe
    passent échoue échouent augmente augmentent diminue diminuent recule reculent progresse progressent atteint
    dépasse dépassent contient permet montre montrent indique indiquent propose proposent accueille
""")
_VERB = re.compile(rf"\b{_VERBS}\b|(?<=\w )[a-z]{{2,20}}[a-df-z]ed\b|^(?:I|we|it|they|je|nous|ils?|elles?) \w", re.I)
_NUMBER_WORDS = any_of("""
    two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty hundred thousand million
    half twice deux trois quatre cinq sept huit dix onze douze vingt trente quarante cinquante cent mille moitié
""")
_FIGURE = re.compile(rf"(?<![^\W\d])(?<![\d_])\d|\b{_NUMBER_WORDS}\b", re.I)
_LINKING_WORDS = any_of("the a an of to in on at by for with from and or that le la les un une de du des à au en et")
UNFINISHED = re.compile(rf"(?:[,(]|\b{_LINKING_WORDS})$")
"""The end of words that cannot stop there."""
ASKS = re.compile(r"\W*(?:what|why|how|who|when|where|whether|pourquoi|comment|combien|quand|quel|ce\squ)", re.I)
"""The start of a title that names a question, as "What changed" does."""
_LITERAL = re.compile(r'`[^`]{1,500}`|"[^"]{1,500}"|“[^“”]{1,500}”|«[^«»]{1,500}»')


def has_verb(text: str) -> bool:
    """Whether a common finite verb is there. Many are missed, so a no must never drop a sentence by itself."""
    return bool(_VERB.search(own_words(text)))


def has_figure(text: str) -> bool:
    """Whether a number is there, outside quotations, code and names such as `utf8`."""
    return bool(_FIGURE.search(own_words(text)))


def own_words(text: str) -> str:
    """The text at the same length, with quotations and code filled in and apostrophes made straight."""
    return _LITERAL.sub(lambda literal: "X" * len(literal[0]), text).replace("’", "'")
