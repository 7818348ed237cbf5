"""Where the author says that they found no answer, and which part of the sentence that covers."""

import re
from itertools import pairwise

from probant.claims import Span
from probant.reports.grammar import ASKS, any_of, has_figure, has_verb, own_words
from probant.reports.markup import shown

_MATERIAL = (
    r"(?:(?:the|these|those|any|either|of|your|our|provided|available|supplied|given|attached|cited|two|three"
    r"|les?|la|des|ces|vos|aucune?|deux|trois)\s){0,4}"
    r"(?:sources?|documents?|documentation|files|fichiers|materials?|context|contexte|passages?|excerpts?|extraits?"
    r"|information(?=\s(?:provided|given))|informations(?=\sfournies)|search\sresults|textes?|text|s\d+)\b(?:\s(?:provided|supplied|given|fournie?s?|disponibles?|consultée?s?))?"
)
_INFORMATION = any_of("""
    informations? mentions? answers? details? data references? figures? sources?
    réponses? données? renseignements? précisions? chiffres?
""")
_SEEK = any_of("find locate determine confirm verify identify establish tell say answer see access retrieve")
_FOUND = any_of(
    "found located determined confirmed verified specified mentioned stated given provided listed available"
)
_TROUVE = any_of(
    "trouv(?:ée?s?|er|e) (?:précis|mentionn|indiqu|renseign|communiqu|détermin|confirm|vérifi)(?:ée?s?|er)"
)
_UNABLE = r"(?:could\s?n[o']t|can\s?not|can't|did\s?n[o']t|do\s?n[o']t|(?:un|not\s|n't\s)able\sto|failed\sto)"
_SAY = any_of("say state mention specify give provide contain include indicate address cover list discuss answer")
_DIRE = any_of("(?:mentionn|précis|indiqu|donn|abord|parl)e(?:nt)? contien(?:nen)?t di(?:sen)?t fourni(?:ssen)?t")
_CONNECTIVES = any_of("""
    unfortunately however sorry also but and so yet although while though
    malheureusement cependant mais toutefois et donc désolée? bien~que
""")
_LEAD = rf"\W*(?:{_CONNECTIVES},?\s){{0,3}}"
# What may follow "the source" without making it "the source water".
_NO_NOUN = any_of("I you we that which on about for to regarding whether if how when what why at sur que qu au à ne n")
_IN_MATERIAL = rf"\b(?:in|from|among|within|by|dans|parmi|par)\s{_MATERIAL}(?!\s(?!{_NO_NOUN}\b)\w)"

_OPENS = re.compile(
    _LEAD
    + "(?:"
    + "|".join((
        rf"(?:(?:I|we)(?:\s(?:still|also|was|were|am|are)|'m)?\s?)?{_UNABLE}\s(?:\w+ly\s)?{_SEEK}\b",
        r"(?:I|we)\s(?:have\s?n[o']t\sfound|(?:do\s?n[o']t)\s(?:know|have\s(?:enough\s|any\s)?information))\b",
        rf"(?:I|we)\s(?:have\s|could\s)?(?:found|find|saw|see|have)\s(?:nothing|no\s(?:\w+\s)?{_INFORMATION})\b",
        r"I\s(?:have\s|could\s)?f(?:ou|i)nd\sno\s(?!.{0,60}\bin\sthe\s(?!repo|folder|workspace|sources|documents|files))",
        rf"(?:there\s(?:is|was|are|were)\s)?(?:no|not\senough|insufficient)\s(?:\w+\s)?{_INFORMATION}\b"
        rf"(?:.{{0,120}}{_IN_MATERIAL}|(?:\s(?:on|about|for|of|regarding)\s.{{1,100}}?)?\s(?:(?:was|is|were|are|could\sbe)\s)?"
        r"(?:found|available|provided|given)\W*$)",
        rf"{_MATERIAL}\s(?:do(?:es)?\s?n[o']t\s(?:\w+ly\s)?{_SAY}|(?:is|are)\ssilent|says?\snothing"
        rf"|(?:contains?|gives?|provides?|makes?|has|have)\sno\s{_INFORMATION})\b",
        rf"(?:none\sof|neither(?:\sof)?|nothing\sin|no)\s{_MATERIAL}\s{_SAY}",
        r"(?:je|nous)\sn(?:'ai|'avons|e)\s(?:\w+ment\s)?(?:(?:pas|rien)\s)?"
        rf"(?:(?:pu|peux|pouvons|réussi\sà|parviens\spas\sà)\s(?:pas\s)?)?(?:re)?(?:{_TROUVE}|sais|dispose|répondre)\b",
        r"je\sn'ai\s(?:pas\sd'|aucune\s)information",
        rf"impossible\sde\s{_TROUVE}",
        rf"aucune?\s{_INFORMATION}\sn'(?:a\s(?:pu\sêtre|été)\strouvé|est\s(?:disponible|fourni|donné))",
        rf"it\sis\s(?:unclear|not\sclear)\sfrom\s{_MATERIAL}",
        rf"(?:il\sn'y\sa\s)?(?:aucune?\s|pas\sd['e]\s?){_INFORMATION}\b"
        rf"(?:.{{0,120}}(?:{_IN_MATERIAL}|\b(?:trouvée?s?|disponibles?)\W*$))",
        rf"{_MATERIAL}\s(?:n(?:e\s|'en\s)(?:l[ea]\s)?{_DIRE}|ne\spermet(?:tent)?\spas\sde\s(?:{_TROUVE}|répondre|savoir))",
    ))
    + ")",
    re.I,
)  # fmt: skip
_ABOUT_MATERIAL = re.compile(
    rf"(?:(?:\bnot|n't)\s(?:be\s)?(?:\w+ly\s)?(?:{_FOUND}|appear)|\bintrouvables?|\b(?:pas|non)\s(?:été\s)?{_TROUVE}"
    rf"|\bne\sfiguren?t?\s(?:pas|nulle\spart))\s(?:anywhere\s)?{_IN_MATERIAL}",
    re.I,
)
_BARE = re.compile(
    r"\W*(?:not\s(?:found|specified|stated|mentioned)|no\s(?:information|data|answer)(?:\sfound)?|nothing\sfound"
    r"|(?:information\s|réponse\s)?(?:introuvables?|non\s(?:trouv|précis|indiqu|renseign|mentionn)ée?s?)"
    r"|aucune\s(?:information|donnée|réponse))\W*",
    re.I,
)
_ASKED_FOR = any_of("""
    information answers? prices? costs? rates? fees? dates? numbers? figures? amounts? hours times? names? address
    details informations? réponses? prix tarifs? coûts? nombres? chiffres? montants? horaires? noms? adresses?
    données?
""")
# "The price was not found" is about the search; "the painting was not found" is about the world.
_TERSE = re.compile(
    rf"\W*(?:[^\W\d]+[\s']){{0,3}}{_ASKED_FOR}(?:[\s'](?:of|for|de|du|des|d)(?:[\s'][^\W\d]+){{1,4}})?\s"
    r"(?:(?:(?:was|were|is|are)\s)?not\s(?:found|specified|mentioned)|could\snot\sbe\s(?:found|determined)"
    r"|(?:(?:est|sont|reste(?:nt)?)\s)?introuvables?|(?:n'(?:est|a)\spas|non)\s(?:été\s)?(?:trouv|précis|mentionn)ée?s?)\W*",
    re.I,
)
_SEARCHED = re.compile(
    r"(?:I\s(?:searched|looked|checked|read|reviewed)|j'ai\s(?:cherché|parcouru|consulté|lu))\b", re.I
)
# "I found no bugs" is a finding about the work, which the evidence can bear out or not.
_ALL_CLEAR = re.compile(
    r"\b(?:no|any|aucune?|pas\sd['e])\s?(?:\w+\s){0,2}?"
    + any_of("""
        bugs? errors? issues? problems? regressions? failures? vulnerabilit\\w+ differences? leaks? defects? warnings?
        callers? usages? occurrences? erreurs? problèmes? régressions? failles? anomalies? défauts? fuites?
    """)
    + r"\b(?!\s(?:log|report|message|number))|\b(?:nothing|anything)\swrong|\brien\sd'anormal"
    + r"|\b(?:we\sd(?:id|o)\s?n[o']t\s(?:find|see)|nous\sn'avons\s(?:pas\s)?trouvé)"
    + rf"(?!.*\b(?:{_INFORMATION}|{_ASKED_FOR}|{_MATERIAL}))",
    re.I,
)
_INTRODUCTION = re.compile(
    r"(?:after|despite|as\sfor|regarding|for|in|from|based\son|après|malgré|pour|concernant|dans)\b", re.I
)
_BREAK = re.compile(
    r"(?P<firm>(?:;|,?\s(?:but|although|though|whereas|because|mais|car|parce\sque|bien\sque|alors\sque)\b"
    r"|,\s(?:yet|however|so|while|since|as|cependant|toutefois|donc|puisque)\b|,(?=\s(?:which|qui)\b))(?:\s(?:however|cependant),)?)"
    r"|(?P<pause>\s?[—–:]\0*\s|—|\s\(|,(?!\d)(?:\s(?:and|et)\b)?|\s(?:and|et)\b)",
    re.I,
)
_HINT = re.compile(
    r"\b(?:no|not|nothing|none|neither|unable|cannot|failed|silent|unclear|insufficient|ne|non|pas|aucune?|impossible|introuvables?)\b|n['’]",
    re.I,
)
_SUBJECT_AND_VERB = re.compile(
    r"\s*(?:(?:it|they|everything|there|ils?|elles?|tout)\s\w|(?:the|all)\s\w+(?<!ing)\s\w+s\b(?!\s(?:of|for)\b))", re.I
)
_LONGEST = 1000
"""A longer sentence is never taken for an admission."""


def is_admission(statement: str) -> bool:
    """Whether a sentence says that no answer was found, and nothing else."""
    return [admits for _, admits in clauses(statement)] == [True]


def clauses(sentence: str) -> list[tuple[Span, bool]]:
    """Cut a sentence so that each part is wholly an admission (true) or wholly not. Most stay in one part."""
    whole = [((0, len(sentence)), False)]
    if len(sentence) > _LONGEST or not _HINT.search(sentence):
        return whole
    words = own_words(sentence)
    breaks = list(_BREAK.finditer(words))
    edges = [(0, 0), *(match.span() for match in breaks), (len(words), len(words))]
    parts: list[tuple[Span, bool]] = []
    for ((_, start), (end, _)), joint in zip(pairwise(edges), [None, *breaks], strict=True):
        piece = words[start:end]
        if not parts or not joint:
            parts.append(((start, end), _admits(piece)))
            continue
        (first, last), admitted = parts[-1]
        before, admits = words[first:last], _admits(piece) and _has_author_as_subject(words, joint[0], piece)
        if admits and not admitted and _only_introduces(before, joint, piece):
            parts[-1] = ((first, end), True)
        elif admits != admitted and (admits or joint["firm"] or _stands_alone(before, joint[0], piece)):
            parts.append(((start, end), admits))
        else:
            parts[-1] = ((first, end), admitted or (not joint["firm"] and _admits_as_a_whole(words[first:end])))
    return parts if any(admits for _, admits in parts) else whole


def _admits(piece: str) -> bool:
    piece = shown(piece)
    if _TERSE.fullmatch(piece):
        return True
    return bool(
        _BARE.fullmatch(piece) or _OPENS.match(piece) or _ABOUT_MATERIAL.search(piece)
    ) and not _ALL_CLEAR.search(piece)


def _admits_as_a_whole(words: str) -> bool:
    """ "No information on price and size was found" reads so only once its list is whole."""
    return _admits(words) and not _BARE.fullmatch(words)


def _has_author_as_subject(sentence: str, joint: str, piece: str) -> bool:
    """In "the police searched but could not find it", it is not the author who failed."""
    if re.search(r"[:—–(]", joint) or re.match(r"\W*(?:(?:I|we|je|j|nous|sorry|unfortunately)\b)", sentence, re.I):
        return True
    return not (_BARE.fullmatch(piece) or re.match(rf"\W*(?:(?:was|were|is|are)\s)?{_UNABLE}", piece))


def _only_introduces(before: str, joint: re.Match[str], piece: str) -> bool:
    """Whether the words before an admission only name its topic, as in "Group rate: not found"."""
    before = shown(before)
    if _SEARCHED.match(before) and not has_figure(before) and not _BREAK.search(before):
        return True
    if joint["firm"]:
        return bool(re.fullmatch(r"\W*(?:(?:I'm\s|je\ssuis\s)?(?:sorry|désolée?))?\W*", before, re.I))
    if re.search(r"[:—–]", joint[0]):
        return not re.search(r":\s?\S", before) and (not has_verb(before) or bool(ASKS.match(before)))
    is_subject = not _OPENS.match(shown(piece)) and not has_figure(before)  # "Price and size are not in the sources."
    return not has_verb(before) and (is_subject or " " not in before or bool(_INTRODUCTION.match(before)))


def _stands_alone(admission: str, joint: str, piece: str) -> bool:
    """Whether what follows an admission is a statement, rather than more of what was looked for."""
    if joint.strip() == "," and re.match(
        r"\W*(?:although|though|while|since|as|bien\sque|même\ssi)\b", admission, re.I
    ):
        return True
    if re.match(r"\s*(?:or|nor|ou|ni|whether|if|how|when|what|where|who|why|si|quand|comment)\b", piece, re.I):
        return False
    if "," not in admission and _SUBJECT_AND_VERB.match(piece):
        return True
    is_pause = bool(re.search(r"[:—–]", joint))
    return (
        has_verb(piece.strip())
        or (is_pause and len(piece.split()) > 2)
        or (has_figure(piece) and len(piece.split()) > 3)
    )
