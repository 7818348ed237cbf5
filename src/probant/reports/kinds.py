"""Which sentences claim nothing: greetings, offers, advice, titles. When in doubt, a sentence is a claim."""

import re

from probant.reports.grammar import ASKS, any_of, has_figure, has_verb, own_words

_SLIP = r"(?:that|this|cela|ça|(?:(?:the|my|any|that|this|l[ea]|cette|ce|mon|ma)\s|l')(?:earlier\s)?[\w-]+)"
_COURTESIES = any_of(rf"""
    sure(?:~thing)? certainly of~course absolutely ok(?:ay)? alright great perfect(?:ly)? excellent (?:all~)?done
    got~it understood hello(?:~\w+)? hi(?:~\w+)? hey dear~\w+ good~(?:morning|afternoon|evening|luck|news)
    (?:great|good|excellent|bonne|excellente)~question thanks thank~you cheers (?:best|kind)~regards regards sincerely
    (?:I'm~|I~am~)?(?:so~|very~)?sorry(?:~(?:about|for)~{_SLIP})? (?:my~)?apologies(?:~for~{_SLIP})? my~(?:mistake|bad)
    you(?:'re|~are)~(?:absolutely~|quite~)?right good~(?:catch|point) no~problem
    (?:vous~avez|tu~as)~(?:tout~à~fait~)?raison
    (?:(?:je~suis~)?désolée?|pardon|(?:toutes~)?mes~excuses|je~m'excuse|excusez-moi)(?:~(?:pour|de)~{_SLIP})?
    you're~welcome bonjour(?:~\w+|~à~tous)? bonsoir salut bien~sûr d'accord parfait voilà merci(?:~beaucoup)?
    avec~plaisir (?:bien~)?cordialement bonne~(?:journée|soirée|lecture|chance|continuation|nouvelle) terminé
""")
_ASIDES = any_of("""
    (?:please~)?note(?:~that|~?:) please~(?:note|be~(?:aware|advised))(?:~that|,)?
    (?:keep|bear)~in~mind~that it(?:'s|~is)~(?:worth~noting|important~to~note)~that
    in~(?:summary|short|conclusion), to~(?:summarize|summarise|sum~up), overall, (?:tl;dr|summary|answer|bottom~line):
    (?:à~noter|notez|notons|veuillez~noter)~(?:que|qu') (?:remarque|à~noter|réponse|résumé)~?:
    en~(?:résumé|bref|conclusion), (?:here(?:'s|~is)~what~I~found|voici~ce~que~j'ai~trouvé)~?:
    (?:based~on|according~to)~the~(?:provided~|available~)?(?:sources|documents|search~results)(?:~provided)?,
    (?:selon|d'après)~les~(?:sources|documents)(?:~fournie?s)?,
""")
_OPENER = re.compile(rf"(?:[⚠ℹ✅✔✓👉💡📌🎉🔹➡→]\ufe0f?\s)?(?:{_COURTESIES}\s?[,!—–]\s?|{_ASIDES}\s?){{0,3}}", re.I)
_COURTESY = re.compile(rf"\W*(?:{_COURTESIES}\W*){{0,3}}", re.I)
_PRESENTS = any_of("""
    here(?:'s|~is|~are)~(?:what|how|an?|the|my|your|some|\\w+~(?:key|main)) below~(?:is|are) voici(?!~pourquoi~\\w+~\\w)
    (?:vous~trouverez~)?ci-dessous the~(?:following|table~below)~(?:table~|list~)?(?:summari[sz]es|compares|lists)
    this~(?:report|summary|note)~(?:summari[sz]es|covers|presents) ce~rapport~(?:présente|résume)
""")
_OFFERS = any_of("""
    let~me let's feel~free (?:I~)?hope~(?:this|that|it)~(?:helps|answers|is~(?:helpful|useful))
    (?:I'm~|I'd~be~)?happy~to (?:thanks|thank~you)~for I~apologi[sz]e
    I~can~(?:also|help|dig|look|draft|provide|prepare|add) I(?:'ll|~will)
    if~you(?:'d|~would)?~(?:like|want|wish|prefer)(?=,|$) if~you~(?:have|need)~(?:any|more|further|other)
    don't~hesitate just~(?:ask|say|let~me) have~a~(?:nice|good|great) n'hésite[sz]? j'espère je~reste~à
    je~peux~(?:aussi|vous|également) merci~(?:de|pour|d') di(?:tes|s)-moi faites-(?:le-)?moi je~vais
    si~(?:vous~(?:le~)?(?:souhaitez|voulez)|besoin)(?=,|$) si~vous~avez~(?:d'autres|des~questions|besoin)
""")
_ADVICE = any_of("""
    (?:I|we)(?:'d|~would)?~(?:also~)?(?:recommend|suggest|advise) you~(?:should|(?:may|might)~(?:also~)?(?:want|wish))
    consider please make~sure be~sure~to (?:double-)?check~(?:with|the|your) contact~(?:the|your|them)
    consult~(?:an?|the|your)
    it(?:'s|~is|~would~be|~may~be|~might~be)~(?:best|wise|advisable|a~good~idea|worth~(?:checking|asking|contacting))
    je~(?:vous~|te~)?(?:recommande|conseille|suggère) vous~devriez pensez~à veuillez vérifiez contactez consultez
    assurez-vous il~serait~(?:prudent|utile|judicieux)
""")
_CHATTER = re.compile(rf"\W*(?:{_PRESENTS}|{_OFFERS}|{_ADVICE})\b", re.I)
_LONGEST_CHATTER = 600
_CONDITION = re.compile(r"(?:if|si|for|pour)\s[^,]{1,100},\s", re.I)
_TELLS = any_of("not(?:e|ing) say mention confirm stress report announce annoncer signaler confirmer")
_GIVES_FACT = re.compile(
    r"(?:[;:—–]\s?|\s-\s)\w|\b(?:because|since|but|although|which|given\sthat|now\sthat|car|mais|puisque|parce)\b"
    r"|,\s(?:as|qui|who|otherwise|sinon)\b|\bas\s(?:it|they|he|she)\b"
    r"|[,(]\s?(?:the\s(?:\w+est|most|least|only)|l[ea]s?\s(?:\w+\sl[ea]s?\s)?(?:plus|moins|seule?|meilleure?))\b"
    rf"|\b(?:{_TELLS}|know|aware|clear|add|remember|consider|show(?:s|ing)|noter|savoir)\s(?:that|que?)\b",
    re.I,
)
_NEW_CLAUSE = re.compile(
    rf"(?:,\s(?:and\s|et\s)?+|\b{_TELLS}\s)"
    r"(?=((?!(?:if|or|so|when|wh\w+|how|just|you|to|with|for|such|like|including|si|ou|comme|vous)\b"
    r"|I\s(?:can|could)\b|je\sp(?:eux|ourrais))[^,]{0,200}))"
)
_LIST_LENGTH = re.compile(
    r"\b(?:(?:the|top|les|are|voici)\s)+(?:\d\d?|two|three|four|five|deux|trois|quatre|cinq)\b", re.I
)
_STOCK_WORDS = any_of("""
    key main other additional overall executive short quick final next the of and my our a in what I it we was is made
    did do done found changed modified learned were are include includes as follows following this reasons? raisons?
    summary findings? points? results? changes? files? overview details? notes? conclusions? introduction background
    context takeaways? highlights? steps? answers? recommendations? analysis facts? figures lessons testing tests?
    verification comparison report caveats limitations why how works matters means to know tl dr information clés?
    principaux principales autres les? la des? du et en à ce que qu'il faut j'ai fait trouvé retenir résumé bref
    synthèse résultats? constats? modifications? changements? détails? contexte réponses? recommandations? analyse
    chiffres étapes? prochaines? faits rapport fichiers modifiés informations sont suivante?s remarques?
""")
_STOCK_TITLE = re.compile(rf"[\W\d]*(?:{_STOCK_WORDS}\b\W*){{1,10}}", re.I)
_MEASURE = re.compile(
    r"\d\s?[%€$£]|[€$£]\s?\d|:\s?(?!(?:19|20)\d\d\b)\d|(?<![\w.-])(?!(?:19|20)\d\d\b)\d[\d,]+\s[a-zé]"
)
_COMPARES = re.compile(
    r"\bthan\b|\b(?:plus|moins)\s\w+\sque\b|\w\s(?:up|down|en\s(?:hausse|baisse))(?:$|\s(?:by|on|de)\b)"
)
# Verbs that may as well be nouns, unless an object follows; and in French, a plural noun with its verb.
_HEADLINE_VERBS = any_of("""
    cuts costs boosts increases decreases drives saves lifts slows speeds hurts helps replaces faces misses tops
    dominates triples halves threatens delays ends
""")
_HEADLINE = re.compile(
    rf"\w\s{_HEADLINE_VERBS}\s(?!(?:of|in|on|at|by|to|for|per|and|or|vs|from|over|across|analysis|overview|breakdown)\b)\w"
    r"|\w\s(?:dominates|triples|halves)\b|^les\s\w+[sx]\s\w+(?<!em)ent\b",
    re.I,
)
_TO_DO = re.compile(r"next steps?|recomm[ea]ndations?|prochaines étapes", re.I)
_ORDER = re.compile(r"(?:run|try|add|update|review|use|install|ask|call|check|deploy|merge|set|[^\W\d]+ez)\s", re.I)


def without_opener(statement: str) -> str:
    """The statement without a "Sure," or a "Note that" in front."""
    opener = _OPENER.match(statement.replace("’", "'"))
    rest = statement[opener.end() :].lstrip() if opener else statement
    if not rest or rest == statement:
        return statement
    return rest[0].upper() + rest[1:] if re.match(r"[^\W\d_]+[ '’]", rest) and rest.split()[0].islower() else rest


def is_chatter(statement: str) -> bool:
    """Whether an uncited sentence is only a greeting, a question, an offer, advice or an announcement."""
    words = own_words(statement)
    if len(words) > _LONGEST_CHATTER or has_figure(_LIST_LENGTH.sub("", words)):
        return False
    if not re.search(r"\w", words) or (len(words) < 80 and _COURTESY.fullmatch(words)):
        return True
    if is_question(words):
        return not re.search(r"[;—–]\s?\w", words)
    condition = _CONDITION.match(words)
    opening = _CHATTER.match(words) or (condition and _CHATTER.match(words, condition.end()))
    clauses = _NEW_CLAUSE.findall(words, opening.end()) if opening else []
    goes_on = any(has_verb(clause) and not _CHATTER.match(clause) for clause in clauses)
    return bool(opening) and not goes_on and not _GIVES_FACT.search(words)


def is_caption(statement: str) -> bool:
    """Whether these words only point to what follows, as "To reproduce:" does."""
    words = statement.rstrip(" :")
    is_slight = len(words.split()) < 5 or bool(_ORDER.match(words) or re.match(r"(?:To|Pour)\s", words))
    return statement.endswith(":") and is_slight and not title_states_fact(words)


def is_next_step(title: str, statement: str) -> bool:
    """Whether an item is an order, under a title such as "Next steps". Elsewhere, "Add a test" reports a change."""
    is_order = _ORDER.match(statement) and not has_figure(statement) and not _GIVES_FACT.search(own_words(statement))
    return bool(is_order and _TO_DO.search(title))


def is_question(statement: str) -> bool:
    """Whether the author asks, as opposed to quoting a question."""
    return statement.endswith("?")


def is_stock_title(statement: str) -> bool:
    """Whether these words, like "Key findings", could head any report and so say nothing of what follows."""
    return len(statement) < 80 and bool(_STOCK_TITLE.fullmatch(own_words(statement)))


def title_states_fact(title: str) -> bool:
    """Whether a heading or a label asserts something, as "Visits fell" and "Budget: $4m" do."""
    if _MEASURE.search(own_words(title)):
        return True
    if is_stock_title(title) or is_chatter(title) or ASKS.match(title):
        return False
    return (
        has_verb(title)
        or bool(_COMPARES.search(title) or _HEADLINE.search(title))
        or (title.endswith(".") and len(title.split()) > 2)
    )
