"""What a reviewer reads for a clause on code: the functions in question, whole, as they stood at the time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from probant.auditing.blocks import labelled, on_one_line
from probant.auditing.evidence import Evidence
from probant.auditing.step_sources import FileSource, StepSource
from probant.checks.actions.behaviour import code_meant
from probant.checks.actions.clauses import Clause
from probant.checks.actions.code import holds
from probant.checks.actions.definitions import Definition, definitions_around, used_by
from probant.checks.actions.files import File, is_named
from probant.checks.actions.history import History
from probant.checks.actions.records import Finding, Proof
from probant.claims import Citation
from probant.messages import Message
from probant.sources.library import Library
from probant.sources.passage import Passage
from probant.sources.source import Source

_MOST_DEFINITIONS = 6
_PASSAGE_CHARACTERS = 350


def focused(
    evidence: Evidence, library: Library, clauses: Sequence[Clause], finding: Finding | None, cited: Sequence[Citation]
) -> list[Source]:
    """Those functions, and what else in `library` holds a name or a value that they lack. Empty if none is meant.

    Stray lines mislead a small model: the old code beside the new, a neighbour's body, the user's own request.
    """
    history = evidence.history
    meant = [code_meant(clause, history) for clause in clauses]
    found = [d for some in meant for d in some] or list(_edited(finding, history))
    is_all = all(some or not clause.has("name", "tests", "tool") for some, clause in zip(meant, clauses, strict=True))
    places = [(citation.source, citation.lines) for citation in cited]
    places += [
        (path.text, path.lines) for clause in clauses for path in clause.all("path") if path.lines and not finding
    ]
    if found and not any(definition.is_function for definition in found):
        # A constant alone does not show what a line does with it.
        pointed = [(path.text, path.lines[0]) for clause in clauses for path in clause.all("path") if path.lines]
        found += [d for name, line in pointed for f in history.files_named(name) for d in definitions_around(f, [line])]
    is_cited = all(any(_is_at(*place, d) for d in found) for place in places)
    if not 0 < len(found) <= _MOST_DEFINITIONS or not (is_all or finding) or not is_cited:
        return []
    found = list({(d.file, d.text): d for d in (*used_by(found), *found)}.values())
    by_file: dict[tuple[File, bool], dict[int, Definition]] = defaultdict(dict)
    for definition in sorted(found, key=lambda d: not d.past):
        by_file[definition.file, definition.past and bool(definition.file.before)][min(definition.lines)] = definition
    is_compared = len({past for _, past in by_file}) > 1
    sources: list[Source] = []
    for (file, past), chosen in by_file.items():
        source = evidence.file_source(file, past)
        label = Message(f"narration.{'was' if past else 'is'}", path=file.path).say("en") if is_compared else file.path
        passages = (p for start in sorted(chosen) for p in _passages(chosen[start], source, label, history))
        sources.append(replace(source, chosen=tuple(passages)))
    code = "\n".join(definition.text for definition in found)
    literals = (text for c in clauses for text in c.texts("name", "quote", "number", "figure") if not holds(code, text))
    lacking = list(literals)
    shown = {file for file, _ in by_file}
    return sources + [
        source
        for source in library
        if (finding and isinstance(source, StepSource) and source.chosen and not any(meant))
        or (getattr(source, "file", None) not in shown and any(holds(source.text, text) for text in lacking))
    ]


def _edited(finding: Finding | None, history: History) -> Iterator[Definition]:
    """The functions that hold the edits on which a finding rests."""
    records = {proof.record for proof in finding.proofs if isinstance(proof, Proof)} if finding else set()
    for edit in history.lasting_edits:
        if edit.record in records and (file := history.files.get(edit.path)) and not file.outdated:
            written = (n for n, line in file.lines.items() if line.record is edit.record and line.text in edit.added)
            yield from definitions_around(file, written)


def _is_at(path: str, lines: tuple[int, int] | None, found: Definition) -> bool:
    first, last = lines or (0, max(found.lines))
    return is_named(found.file.path, path) and first <= max(found.lines) and min(found.lines) <= last


def _passages(found: Definition, source: FileSource, label: str, history: History) -> Iterator[Passage]:
    """One passage, or for a long body several that each repeat its first line. The agent's comments are left out."""
    rows = [(n, line.text.strip()) for n, line in found.lines.items() if not history.is_own(line.text)]
    after = found.file.version(found.past).get(max(found.lines) + 1)
    rows += [(max(found.lines) + 1, after.text.strip())] if after and after.text.strip() in ("}", "};", "end") else []
    parts: list[list[tuple[int, str]]] = [[]]
    for row in filter(lambda row: row[1], rows):
        parts += [[]] * (sum(len(text) for _, text in parts[-1]) > _PASSAGE_CHARACTERS)
        parts[-1].append((row[0], row[1][:_PASSAGE_CHARACTERS]))
    for part in filter(None, parts):
        if span := source.line_span(part[0][0], part[-1][0]):
            lines = [text for _, text in part] if part is parts[0] else [parts[0][0][1], "…", *(t for _, t in part)]
            yield from labelled([Passage(span, on_one_line(lines), "line")], label)
