"""The words of claims about actions, in English and French, by what they mean. Add a wording here.

Each entry is a list of patterns in which `~` stands for a space. Letter case and accents do not count.
The first entry that fits wins, so phrases stand before the words that they hold.
"""

_CHANGE = r"(?:(?:my|the|this|that|these|those|any|our)~)?(?:last~|final~|latest~)?(?:changes?|fix(?:es)?|edits?|patch|refactor\w*)"
_MODIFICATION = r"(?:(?:m[ao]n?|mes|l[ae]s?|ce|cette|ces|toute)~)?(?:dernieres?~)?(?:modifications?|changements?|correcti(?:on|f)s?)"
_E = "ee?s?"

MEANINGS = {
    "before": rf"""
        (?:before|prior~to|without)~{_CHANGE} before~(?:I~)?(?:start|edit|chang|fix|touch|mak|made)\w*(?:~anything|~it|~{_CHANGE})?
        (?:avant|sans)~{_MODIFICATION} pre-?existing already~(?=fail) baseline beforehand on~the~(?:old|original)~code
        before(?=\W*$|[,;]) avant(?=\W*$|[,;]) preexistante?s?
    """,
    "earlier": """
        earlier previously initially originally at~first when~I~(?:started|began) at~the~(?:start|outset|beginning|time) at~that~(?:point|time) used~to
        (?:first|initial|previous)~(?=(?:\\w+~)?run) old original formerly au~(?:depart|debut) initialement auparavant
        precedemment plus~tot a~l'origine ancien(?:ne)? d'abord premiere?~(?=execution|lancement|passage)
    """,
    "now": rf"""
        (?:after|with|following|since)~{_CHANGE} (?:apres|avec|depuis|suite~a)~{_MODIFICATION} now again still
        after~(?:that|(?:edit|fix|chang|apply|mak)\w*ing(?:~the~\w+|~it)?) afterwards? currently maintenant desormais a~present toujours encore [ad]e?~nouveau
    """,
    "except": "except(?:~for)? apart~from other~than save~for sauf hormis a~part excepte a~l'exception~d[eu]",
    "condition": "if unless once whenever until as~long~as whether assuming suppose si lorsque quand une~fois when tant~que",
    "plan": """
        (?:can't|cannot|not)~(?:promise|guarantee|say|sure|certain|know|claim|mean|prove) sais~pas
        will 'll won't would 'd should shall might may must ought could(?!~?n[o']t) can(?!~?not|'t|~confirm) going~to
        plan(?:ning)?~to need~to needs~to want~to about~to next~steps? to-do: let's let~me ready~to ready~for
        remains?~to yet~to intend~to recommend\\w* suggest\\w* vais allons va~(?=\\w+[ei]r) devrai\\w+ pourrai\\w+
        faudra\\w* faut peux pouvez peut peuvent doit doivent devez \\w{3,}er(?:ai|ont|ait|aient) reste~a prochaines?~etapes?
        recommande conseille propose
    """,
    "opinion": """
        I~(?:think|believe|feel|guess|suspect|expect|hope|prefer) in~my~(?:opinion|view) probably likely hopefully
        seems? appears?~to arguably je~(?:pense|crois|trouve~que) a~mon~avis selon~moi probablement semblen?t? sans~doute
    """,
    "aside": """
        as~you~can~see good~news unfortunately sadly however additionally besides therefore thus new~ones?
        malheureusement cependant toutefois comme~vous~pouvez~le~voir bonne~nouvelle
    """,
    "general": """
        goal aim objectif even~though
        you your usually typically generally normally often always in~general for~example e\\.g\\. means?(?=~that|~the|~all)
        by~default said says claim(?:s|ed) vous votre vos tu generalement souvent par~exemple en~general signifie
    """,
    "elsewhere": "ci github~actions windows macos linux production staging docker browsers? prod",
    "untested": """
        untested (?:not|n't|unable~to|never)~(?:yet~|been~|be~|able~to~){0,3}(?:verif|confirm|check)\\w*
        pas~(?:pu~|encore~|ete~){0,2}(?:verifi|confirm)\\w+
    """,
    "pull": "pull~requests? prs? merge~requests?",
    "types": """
        type[-~]?check(?:s|er|ers|ing|ed)? (?:type|typing)(?=~(?:errors?|issues?)) types(?=~(?:check|pass|are)|:)
        (?:verifi\\w+|controle)~de(?:s)?~typ(?:es?|age) typage de~types?
    """,
    "tests": """
        (?:unit~)?tests?~(?:suites?|cases?|runs?) tests?~de~(?:non-)?regression (?:unit~|regression~)?tests? specs? suites?(?!~a\\b) examples exemples
        testing suite~de~tests cas~de~tests?
    """,
    "lint": "lint(?:s|er|ers|ing)? static~analysis analyse~statique",
    "builds": "compiles builds(?=\\W*$|~(?:clean|fine|success|with|and|again|now|ok)) compiled built compile(?:nt)?",
    "build": "builds? compilation compiler",
    "everything": "everything (?:all~)?checks tout(?=~(?:passe|est|fonctionne)) verifications",
    "passes": f"""
        pass(?:es|ed|ing)? green all~good succeed(?:s|ed)? success(?:ful(?:ly)?)? clean(?:ly)? ok(?:ay)? happy fine
        (?:goes|go|went)~through 100~?%~pass\\w* exit(?:s|ed)?~(?:with~)?(?:code~|status~)?0 exit~code~0 passe(?:nt|s|es)? passai(?:en)?t
        (?:au~)?verte?s? reussi(?:e?s?|t|ssent|ssai(?:en)?t) succes reussites? propres? passants?
    """,
    "fails": f"""
        fail(?:s|ed|ing|ures?)? red broken rejected rejet{_E} refus{_E} breaks? broke regressions? echou(?:ent|ai(?:en)?t|{_E}|e) (?:en~)?echecs?
        (?:au~)?rouges? cass{_E}
    """,
    "errors": """
        errors? issues? problems? violations? offen[sc]es? findings? complain(?:ts?|s)? erreurs? problemes? anomalies?
    """,
    "warnings": "warnings? avertissements? alertes?",
    "deselected": "deselected filtered~out",
    "total": "(?<=\\d~)total",
    "skipped": f"skip(?:ped|s)? ignored pending ignor{_E} saut{_E} ignores?",
    "ran": """
        (?:re-?)?ran (?:re-?)?run(?:s|ning)? (?:re-?)?executed launched invoked (?:re)?lancee?s? (?:re)?lancer
        (?:re)?executee?s? (?:re)?executer fait~tourner tournent execution
    """,
    "tested": "(?:re-?)?tested testee?s?",
    "create": "created creer creee?s? cree creation new~file nouveau~fichier generated generee?s?",
    "add": """
        added wrote written introduced implemented inserted appended documented ajoutee?s? ajout ecrite?s? implementee?s?
        inseree?s? introduit redigee?s? documentee?s? put
    """,
    "remove": "deleted removed dropped got~rid~of supprimee?s? suppression retiree?s? effacee?s? enlevee?s?",
    "rename": "renamed moved renommee?s? deplacee?s?",
    "fix": "(?:fix|correctif|correction)~(?:is|est|se~trouve)(?=~(?:in|at|dans|a)\\b) ^correction(?=~d)\n fixed corrected repaired resolved patched addressed corrigee?s? reparee?s? resolue?s? rectifiee?s?",
    "edit": """
        edited changed modified updated touch(?:ed)? adjusted tweaked rewrote rewritten refactored replaced switched bumped
        simplified optimi[sz]ed improved cleaned~up restructured reworked altered raised lowered increased decreased reduced swapped extended (?<=not~)(?:change|modify|edit)
        (?<=n't~)(?:change|modify|edit) made~(?:no~)?(?=changes) modifiee?s? changee?s? editee?s? mise?s?~a~jour ajustee?s?
        reecrite?s? refactorisee?s? remplacee?s? touchee?s? simplifiee?s? retouchee?s? amelioree?s? optimisee?s? remaniee?s? portee?s? relevee?s? abaissee?s? augmentee?s? reduite?s? adaptee?s?
    """,
    "untouched": "untouched unchanged unmodified inchangee?s? intacte?s?",
    "commit": "committed commit(?:t?ee?s?|t?er|s)? checked~in",
    "uncommitted": "uncommitted",
    "push": "push(?:ed|ee?s?)? poussee?s? pousser",
    "install": "installed installee?s?",
    "merge": "merged fusionnee?s?",
    "deploy": "deployed published released deployee?s? publiee?s?",
    "read": "read reviewed inspected examined looked~at opened lue?s? relue?s? examinee?s? consultee?s? ouverte?s?",
    "defined": """
        defined defines declared declares definition lives located definie?s? definit declaree?s? se~trouve
    """,
    "returns": "returns?(?!~no) uses? calls? computes? renvoie retourne utilise appelle",
    "value": """
        sets? equals? value defaults?(?:~to)? configured vaut valent valeur fixee?s? reglee?s? egale? =
    """,
    "holds": "contains? has(?=~no) have(?=~no) mentions? left remains? remaining(?=\\W*$|~in) contien(?:nen)?t reste(?:nt)? y~a",
    "insertions": "insertions? additions? ajouts",
    "deletions": "deletions? suppressions",
    "lines": "lines? lignes?",
    "files": "files? fichiers?",
    "not": """
        (?:without|not|n't)~(?:even~)?(?:a~single|one)
        no~longer not no never none nothing nor neither without zero n't cannot unable~to (?:not|n't)~able~to free~of ne n' pas aucune? jamais
        rien sans ni non
    """,
    "all": "all every each entire whole full complete both tous toutes? chaque entiere? l'ensemble 100~?%",
    "only": "only solely seule?s? seulement uniquement",
    "other": "others? rest remaining else most almost nearly some autres? restante?s? plupart presque certains",
    "existing": "existing existante?s?",
    "new": "new newly nouvel(?:le)?s? nouveaux?",
    "me": "I we j' je nous",
    "been": "was were been got ete etai(?:en)?t",
    "filler": """
        a an the this that these those it its they them their my our there is are be has have had do does did 've 's 'm
        could can of in on at to for from into by with as via using under up out also too just already then finally
        first last final latest current locally local here yet any anything result results status check summary
        verification verified confirm(?:s|ed)? validation report(?:s|ed|ing)? show(?:s|ed|n|ing)? g[ai]ves? finds? found
        ends? ended finish(?:es|ed) completes? completed comes? came back total overall fully project repo repository
        codebase crate app application package library code work changes? fix edits? command output correction update note yes done expected indeed made
        now where well making make get gets ca wo next across anymore more exit(?:s|ed)? perfectly flawlessly smoothly
        correctly nicely properly actually definitely really whatsoever over here's correctement parfaitement
        bel tous~deux moindre le la les l' un une des du de d' ce cet cette ces c' il ils elle elles mon ma
        mes son sa ses leurs? notre nos est sont ai avons ont avait en au aux dans sur pour par avec que qu' se s' y
        aussi egalement bien deja ensuite enfin plus resultats? bilan etat projet depot commande sortie signal\\w+
        indiqu\\w+ affich\\w+ donn(?:e|ent|ait) remont\\w+ rapport\\w+ termin\\w+ modifications? changements?
        correctif localement unitaires? fait pu oui verifiee?s?
    """,
}

NUMBERS = {
    word: value
    for words in (
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen",
        "single deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize",
    )
    for value, word in enumerate(words.split(), 1)
} | {"seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty": 20, "vingt": 20, "thirty": 30, "trente": 30}

TOOLS = r"""
    (?:npm|pnpm|yarn|bun)~(?:run~[\w:-]+|test|lint|build|install|ci) cargo~(?:test|build|check|clippy|fmt)
    go~(?:test|build|vet) (?:mvn|(?:\./)?gradlew?|make|dotnet|mix|rake)~(?:test|build|check|lint|verify|package|compile)
    node~--test ruff~(?:check|format) pytest unittest jest vitest mocha rspec ruff mypy eslint tsc clippy flake8 pylint
    pyright rubocop phpunit tox golangci-lint shellcheck prettier gofmt maven gradle vet
"""
"""Commands that authors write without backticks."""

ADVICE = r"""
    (?:(?:then|next|now|just|first|finally|puis|ensuite),?~)?(?:(?:re-?)?run|try|use|see|verify|ensure|remember|keep|avoid|do~not|don't|[a-z]+ez)~
    to~\w+[^,]{0,60},~(?:run|use|try) pour~\w+[^,]{0,60},~[a-z]+ez
"""

SIGNS_IN_CODE = {
    "offset index indice sign signe operators? values? valeurs? regex pattern limite?s? default defaut factor facteur "
    "coefficient percent\\w* pourcentage range order ordre calls? appels? arguments? param\\w+ conversion devenu "
    "inutiles? unused obsolete dead inutilisee?s? bugs? bogues? issues? problems? problemes? errors? erreurs? one "
    "logi(?:c|que) calcul\\w* comput\\w+ formul[ae] typos? coquilles? mistakes? off by behaviou?r "
    "implementation expression statement function fonction method methode helper class classe module constante? "
    "variable field champ correct\\w* properly right wrong small minor simple short petite? instead lieu so now "
    "returns? renvo\\w+ retourn\\w+ uses? utilis\\w+ faulty missing manquante? section entry entree setting": "",
    "divis\\w+ divid\\w+ denominat\\w+": "/",
    "multipl\\w+": r"\*",
    "subtract\\w* soustra\\w+": "-",
    "compar\\w+ operat\\w+ bound\\w* bornes? threshold seuil": "[<>]|[=!]=",
    "conditions? guards? gardes? validat\\w+ handl\\w+ checks? gestion cas case input entrees?": r"\b(?:if|unless|raise|throw|assert|try|catch|except|rescue|match)\b",
    "loops? boucles?": r"\b(?:for|while|each|loop)\b",
    "empty vides?": r"(?i)\bnot |len\w*\b|empty|\[\]|!\w",
    "round\\w* arrondi\\w*": r"(?i)round|floor|ceil|toFixed|trunc",
    "comments? commentaires? docstrings? jsdoc javadoc": r'#|//|/\*|"""',
    "documentation docs?": r'(?i)//|/\*|"""|docs?/|(?<!changelog)\.(?:md|rst)',
    "imports?": r"\b(?:import|require|use|include)\b",
    "hints? annotations? types?": r"->|\w: \w",
    "sort\\w* tri": r"(?i)sort|order",
    "exceptions?": r"\b(?:raise|throw|except|catch|rescue)\b",
}
"""Words that describe a change, and what its lines must then hold. Those of the first entry fit any change."""

IN_ENGLISH = dict(
    pair.split("=")
    for pair in """
        moyenne=mean somme=sum remise=discount delai=timeout prix=price panier=cart taille=size longueur=length nom=name
        utilisateur=user chaine=string liste=list tableau=array nombre=number fenetre=window tentative=retry cle=key
        journal=log chemin=path requete=request reponse=response quantite=quantity taux=rate mot=word annee=year
    """.split()
)
"""French words for what code names in English."""
