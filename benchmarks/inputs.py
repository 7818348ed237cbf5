"""Generated sources and claims. Nothing in probant was fitted to them."""

import json
import random
from collections.abc import Iterable
from pathlib import Path
from typing import Any

PLACES = ["museum", "library", "pool", "theatre", "market", "aquarium", "gallery", "stadium", "clinic", "archive"]
TOWNS = ["Arden", "Belmar", "Corwick", "Dunlow", "Elsby", "Farrow", "Glenby", "Harlow", "Ivydale", "Jarrow", "Kelso"]

SOURCE = """\
The {town} {place} opened in {year}, on the site of warehouse {number}, after a campaign led by local teachers. \
The building stands between the railway station and the river, a short walk from the old town hall. \
The {place} had {visits} visits in March, which was its busiest month since the reopening. \
Entry is free for children, while adults pay {price} euros at the door or slightly less online. \
On Saturdays and Sundays, {helpers} volunteers welcome visitors and run the cloakroom.

A storm damaged the roof of the east wing last autumn, and rain reached two of the storage rooms. \
Repairs took {weeks} weeks and were paid for by the insurer, so the {place} did not draw on its reserves. \
The director told the council that the heating system is now the most urgent problem. \
Engineers recommended replacing the gas boiler with heat pumps, but no decision has been taken. \
Energy bills have risen in each of the last three winters, despite shorter opening hours.

In a survey of {asked} visitors, most praised the staff and complained about the lack of parking. \
Older respondents asked for more seats in the entrance hall and for larger signs on the stairs. \
A lift was installed two years ago, so every floor can be reached in a wheelchair. \
Schools from {town} come on weekday mornings, when the {place} is closed to the general public. \
The café is run by a charity that trains young people who are looking for their first job.

Next year the board intends to open late on Thursdays, provided that the regional grant is renewed. \
It also hopes to share a booking system with its neighbours, which would cut the cost of printing tickets. \
The treasurer warned that donations have fallen and that the shop barely covers its own expenses. \
Two members asked that the minutes be published on the website within a month. \
The accounts were approved without objection, and the next meeting will be held in September.
"""
CLAIMS = [
    "Children can get into the {town} {place} without paying, but adults have to buy a ticket.",
    "Insurance covered the cost of mending the roof of the {town} {place} after the storm.",
    "The {town} {place} has already replaced its gas boiler with heat pumps.",
    "Visitors to the {town} {place} liked the staff but found it hard to park.",
    "At weekends the {town} {place} relies on {helpers} unpaid helpers to greet the public.",
    "Gifts to the {town} {place} are growing, and its shop makes a healthy profit.",
]


def generated_case(number: int) -> dict[str, Any]:
    """A source of 330 words and six reworded claims, two of them false."""
    draw = random.Random(number)
    values = {name: draw.randrange(3, 40) for name in ("price", "helpers", "weeks")}
    values |= {
        "year": draw.randrange(1900, 2020),
        "visits": draw.randrange(1000, 9000),
        "asked": draw.randrange(99, 900),
    }
    values |= {"number": number, "place": PLACES[number % len(PLACES)], "town": TOWNS[number % len(TOWNS)]}
    claims = [{"text": claim.format(**values), "cites": [f"s{number}"]} for claim in CLAIMS]
    return {"id": number, "sources": {f"s{number}": SOURCE.format(**values)}, "claims": claims}


def generated_cases(count: int) -> list[dict[str, Any]]:
    return [generated_case(number) for number in range(1, count + 1)]


def as_one_report(cases: list[dict[str, Any]]) -> dict[str, Any]:
    """A paragraph for each case, with citations, and all their sources."""
    paragraphs = (" ".join(f"{c['text'][:-1]} [{c['cites'][0]}]." for c in case["claims"]) for case in cases)
    sources = {name: text for case in cases for name, text in case["sources"].items()}
    return {"report": "\n\n".join(paragraphs), "sources": sources}


def write_lines(path: Path, records: Iterable[object]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def write_files(folder: Path, report: str | list[dict[str, Any]], sources: dict[str, str]) -> tuple[Path, Path]:
    """The two arguments of `probant check`. The report is a text or a list of claims."""
    (folder / "sources").mkdir()
    for name, text in sources.items():
        (folder / "sources" / f"{name}.txt").write_text(text, encoding="utf-8")
    if not isinstance(report, str):
        return write_lines(folder / "report.json", [report]), folder / "sources"
    (folder / "report.md").write_text(report, encoding="utf-8")
    return folder / "report.md", folder / "sources"
