"""Reading a report against sources known only by their ids."""

from pathlib import PurePosixPath

from probant.reports import read_report

IDS = ("s1", "s2", "s3", "notes.txt", "handbook.pdf", "src/app.py", "https://example.org/pool")


def finder(ids=IDS):
    def find(name):
        for wanted in (name.lower(), f"s{name}"):
            if found := [i for i in ids if wanted in (i.lower(), PurePosixPath(i).name, PurePosixPath(i).stem)]:
                return found
        return []

    return find


def read(text, ids=IDS):
    report = read_report(text, finder(ids))
    assert all(report.text[slice(*claim.span)] == claim.text for claim in report.claims)
    return report.claims
