"""A claim that follows its source word for word, but for one word turned into its opposite."""

import re
from collections.abc import Sequence

from probant.sources.retrieval import Excerpt
from probant.words import Word, fold, stems, words

_PAIRS = """more/less more/fewer most/least higher/lower highest/lowest high/low longer/shorter longest/shortest
    long/short larger/smaller largest/smallest bigger/smaller biggest/smallest faster/slower fastest/slowest
    older/younger oldest/youngest older/newer oldest/newest earlier/later earliest/latest better/worse best/worst
    heavier/lighter warmer/colder warmer/cooler wetter/drier wider/narrower stronger/weaker richer/poorer
    cheaper/dearer easier/harder deeper/shallower thicker/thinner taller/shorter above/below before/after
    inside/outside north/south east/west northern/southern eastern/western maximum/minimum majority/minority
    positive/negative public/private internal/external import/export rose/fell rise/fall risen/fallen up/down
    increase/decrease increase/reduce raise/lower raise/cut grew/shrank improve/worsen gain/loss profit/loss
    surplus/deficit won/lost win/lose pass/fail succeed/fail accept/reject approve/reject allow/forbid open/close
    include/exclude enable/disable add/remove bought/sold buy/sell required/optional mandatory/optional
    ascending/descending true/false
    plus/moins supérieur/inférieur haut/bas longue/courte grand/petit rapide/lent meilleur/pire tôt/tard chaud/froid
    lourd/léger fort/faible avant/après dessus/dessous intérieur/extérieur nord/sud majorité/minorité hausse/baisse
    augmenter/diminuer augmenter/baisser augmenter/réduire progresser/reculer gagner/perdre bénéfice/perte
    excédent/déficit réussir/échouer accepter/refuser adopter/rejeter approuver/rejeter autorisé/interdit
    ouvert/fermé inclus/exclu activer/désactiver ajouter/supprimer acheté/vendu obligatoire/facultatif gratuit/payant
    croissant/décroissant"""
_OPPOSITES = {(stems(a)[0], stems(b)[0]) for pair in _PAIRS.split() for a, b in [pair.split("/")]}
_OPPOSITES |= {(b, a) for a, b in _OPPOSITES}
_HAS_OPPOSITE = {stem for stem, _ in _OPPOSITES}
_NEGATION = re.compile(r"\b(?:not?|never|neither|nor|without|unless|ne|pas|non|jamais|sans|aucune?)\b|n['’]t\b|\bn['’]")
_LEAST_OTHER_WORDS = 2
_LONGEST = 60


def reversed_word(statement: str, evidence: Sequence[Excerpt]) -> tuple[str, str, Excerpt] | None:
    """The statement's word, the source's opposite, and where.

    All else must come in the same order: "A is shorter than B" is a fair way to say "B is longer than A".
    """
    claimed = [word for word in words(statement) if word.content]
    if not _LEAST_OTHER_WORDS < len(claimed) <= _LONGEST or _NEGATION.search(fold(statement)):
        return None
    for position, own in enumerate(claimed):
        if own.stem not in _HAS_OPPOSITE:
            continue
        for excerpt in evidence:
            other = _in_its_place(claimed, position, excerpt.text)
            if other and not any(_is_said(claimed, position, shown.text) for shown in evidence):
                return statement[slice(*own.span)], excerpt.text[slice(*other.span)], excerpt
    return None


def _in_its_place(claimed: list[Word], position: int, text: str) -> Word | None:
    given = [word for word in words(text) if word.content]
    for place, word in enumerate(given):
        if (
            (claimed[position].stem, word.stem) in _OPPOSITES
            and _follow(claimed[:position], given[:place])
            and _follow(claimed[position + 1 :], given[place + 1 :])
            and not _NEGATION.search(fold(text))
        ):
            return word
    return None


def _is_said(claimed: list[Word], position: int, text: str) -> bool:
    """A source may tell of both a rise and a fall."""
    given = set(stems(text))
    return claimed[position].stem in given and 2 * sum(word.stem in given for word in claimed) > len(claimed)


def _follow(wanted: list[Word], given: list[Word]) -> bool:
    remaining = (word.stem for word in given)
    return all(word.stem in remaining for word in wanted)
