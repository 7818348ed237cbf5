"""Results with verdicts of a test's own choosing."""

from probant.results import CheckedClaim, Evidence, Result, Verdict, summarise

HOSTILE = '<script>document.title="x"</script> \x1b[2J\u202e [a](http://a.test) **b** =cmd() ]]> &amp; `c` | @d \uffff'


def claim(text, verdict, *quotes, by="program", reason="The reason.", source="s1", support=None):
    evidence = [Evidence(source, (0, len(quote)), quote, "line 4") for quote in quotes]
    return CheckedClaim(
        text=text,
        span=(0, len(text)),
        statement=text,
        cites=[source],
        citations=[],
        verdict=Verdict(verdict),
        support=support,
        by=by,
        code="code",
        reason=reason,
        evidence=evidence,
    )


def result(*claims, sources=(), id=None):
    """Its report is the claims, one a line."""
    report = ""
    for made in claims:
        made.span = len(report), len(report) + len(made.text)
        report += made.text + "\n"
    return Result(id=id, report=report, sources=list(sources), claims=list(claims), summary=summarise(claims))


def every_kind():
    return [
        claim("The shop is open.", "supported", "We are open.", by="local"),
        claim("I found no price.", "not_found"),
        claim("It is cheap.", "uncertain", "It costs a pound.", by="local"),
        claim("It is red.", "unchecked"),
        claim("It is new.", "unsupported", by="local"),
        claim("Saturday had 410 visits.", "contradicted", "Saturday had 310 visits"),
    ]
