"""Each feature through each interface, on an input of a given size, beside its floor."""

import json
import subprocess
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import docx
import floors
from documents import write_sheet
from hook import REPORT, write_session
from inputs import as_one_report, generated_cases, write_files, write_lines
from peers import accept_all
from processes import PROBANT, Run, fastest, measure, probant, python
from review import write_results
from scale import run_batch
from serve import serve

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from chat_server import ChatServer, call
from pdf_writing import lines, pdf

CHECK_IN_PYTHON = "import json, sys, probant; print(probant.check(**json.load(open(sys.argv[1]))).to_json())"
# A quick job is run up to three times, a slow one once.
best = partial(fastest, runs=3, seconds=1.2)


class Timing(NamedTuple):
    feature: str
    input: str
    run: Run
    floor_name: str
    floor: Run

    @property
    def gap(self) -> float:
        return self.run.seconds - self.floor.seconds


def start(folder: Path, size: int) -> Iterator[Timing]:
    floor = ("interpreter", _floor(floors.INTERPRETER))
    yield Timing("`--help`", "none", best(lambda: probant("--help")), *floor)
    yield Timing("`import probant`", "none", best(lambda: python("import probant")), *floor)


def report_by_model(folder: Path, cases: int) -> Iterator[Timing]:
    case, size = as_one_report(generated_cases(cases)), f"{6 * cases} claims"
    files, path = write_files(folder, **case), write_lines(folder / "case.json", [case])
    floor = ("model", _floor(floors.model(folder, [case])))
    yield Timing("`check`", size, _check(*files, "--reviewer", "local"), *floor)
    yield Timing("Python", size, _judged(best(lambda: python(CHECK_IN_PYTHON, path))), *floor)
    yield Timing("MCP", size, best(lambda: measure([*PROBANT, "mcp"], client=partial(_call_mcp, case))), *floor)


def cases_by_model(folder: Path, count: int) -> Iterator[Timing]:
    cases, size = generated_cases(count), f"{6 * count} claims"
    floor = ("model", _floor(floors.model(folder, cases)))
    yield Timing("`batch`", size, _batch(write_lines(folder / "cases.jsonl", cases), count, "local"), *floor)
    yield Timing("HTTP", size, best(lambda: serve(cases, len(cases), "local")[0]), *floor)


def without_model(folder: Path, count: int) -> Iterator[Timing]:
    cases, size = generated_cases(count), f"{6 * count:,} claims"
    files = write_files(folder, **as_one_report(cases))
    floor = ("sentence splitter", _floor(floors.splitter(folder)))
    yield Timing("`check`, no reviewer", size, _check(*files, "--reviewer", "none"), *floor)
    yield Timing(
        "`batch`, no reviewer", size, _batch(write_lines(folder / "cases.jsonl", cases), count, "none"), *floor
    )


def llm_reviewer(folder: Path, cases: int) -> Iterator[Timing]:
    files = write_files(folder, **as_one_report(generated_cases(cases)))
    options = ["--reviewer", "openai:m", "--llm-claims", "all"]
    run, floor = _with_server(folder, accept_all, ["check", *files, *options])
    yield Timing("`check`, LLM reviewer", f"{6 * cases} claims", run, "requests", floor)


def agent(folder: Path, turns: int) -> Iterator[Timing]:
    (folder / "project").mkdir()
    for turn, case in enumerate(generated_cases(turns), 1):
        (folder / "project" / f"{turn}.txt").write_text(case["sources"][f"s{turn}"], encoding="utf-8")

    def script(request: Any) -> object:
        return call("read_file", path=f"{request.turn}.txt") if request.turn < turns else "I read 1.txt."

    options = ["--model", "openai:m", "--workspace", folder / "project", "--max-turns", turns + 1, "--reviewer", "none"]
    run, floor = _with_server(folder, script, ["run", "Read the files", *options])
    yield Timing("Agent, no reviewer", f"{turns} turns", run, "requests", floor)


def transcript(folder: Path, kilobytes: int) -> Iterator[Timing]:
    path, size = folder / "session.jsonl", f"{kilobytes / 1000:g} MB"
    payload = json.dumps(write_session(path, 1000 * kilobytes).payload(REPORT))
    floor = ("JSON parser", _floor(floors.parser(path)))
    hook = best(lambda: probant("hook", given=payload))
    if json.loads(hook.output).get("decision") != "block":
        sys.exit("The hook let a false report through.")
    yield Timing("Hook that blocks", size, hook, *floor)
    audit = best(lambda: probant("audit", path, "--reviewer", "none", "--format", "json"))
    yield Timing("`audit`, no reviewer", size, _judged(audit), *floor)


def review(folder: Path, claims: int) -> Iterator[Timing]:
    path, keys = folder / "results.jsonl", iter(range(3))
    write_results(path, claims, 10)
    run = best(lambda: probant("review", path, "--sample", 60, "--format", "csv", "--key", next(keys)))
    yield Timing("`review`", f"{claims:,} claims", run, "JSON parser", _floor(floors.parser(path)))


def documents(folder: Path, pages: int) -> Iterator[Timing]:
    cases = generated_cases(pages)
    texts = [text for case in cases for text in case["sources"].values()]
    claims = [claim["text"] for claim in cases[-1]["claims"]]
    (folder / "pages.pdf").write_bytes(pdf(*(lines(*textwrap.wrap(text, 95)) for text in texts)))
    document = docx.Document()
    for paragraph in "\n".join(texts).split("\n\n"):
        document.add_paragraph(paragraph)
    document.save(folder / "pages.docx")
    rows = 50 * pages
    for name, size, listed in (
        ("pages.pdf", f"{pages} pages", claims),
        ("pages.docx", f"{pages} pages", claims),
        ("rows.xlsx", f"{rows:,} rows", write_sheet(folder / "rows.xlsx", rows)),
    ):
        path, report = folder / name, write_lines(folder / "report.json", [[{"text": text} for text in listed]])
        run, floor = _check(report, path, "--reviewer", "none"), _floor(floors.parser(path))
        yield Timing(f"{path.suffix[1:].upper()}, no reviewer", size, run, "its parser", floor)


FEATURES: dict[Callable[[Path, int], Iterator[Timing]], tuple[int, ...]] = {
    start: (0,),
    report_by_model: (1, 6),
    cases_by_model: (1, 6),
    without_model: (1, 200),
    llm_reviewer: (1, 50),
    agent: (2, 100),
    transcript: (100, 10_000),
    review: (100, 50_000),
    documents: (2, 300),
}
"""The small size and the large one."""


def _floor(command: Sequence[object]) -> Run:
    return best(lambda: measure(command))


def _judged(run: Run) -> Run:
    if not json.loads(run.output)["claims"]:
        sys.exit("A timed check found no claim.")
    return run


def _check(*arguments: object) -> Run:
    return _judged(best(lambda: probant("check", *arguments, "--format", "json")))


def _batch(cases: Path, count: int, reviewer: str) -> Run:
    return best(lambda: run_batch(cases, count, reviewer))


def _with_server(folder: Path, script: Callable[[Any], object], arguments: list[object]) -> tuple[Run, Run]:
    """A command that talks to a scripted model, and its floor."""
    with ChatServer(script) as server:

        def once() -> Run:
            server.requests.clear()
            return _judged(probant(*arguments, "--base-url", server.base_url, "--format", "json"))

        run = best(once)
        return run, _floor(floors.requests(folder, server.url, [request.body for request in server.requests]))


def _call_mcp(case: dict[str, Any], server: subprocess.Popen[str]) -> None:
    def send(**message: object) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

    client = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}
    send(id=1, method="initialize", params=client)
    server.stdout.readline()
    send(method="notifications/initialized")
    send(id=2, method="tools/call", params={"name": "check", "arguments": case})
    reply = json.loads(server.stdout.readline())
    if "result" not in reply or reply["result"].get("isError"):
        sys.exit(f"The MCP server answered {reply}")
