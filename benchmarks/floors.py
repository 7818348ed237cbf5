"""The least that a job could cost: whole processes that do only the part that probant cannot avoid."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

from inputs import write_lines
from processes import PARSE_JSON_LINES

import probant
from probant.nli import NliModel

PARSERS = {
    ".jsonl": PARSE_JSON_LINES,
    ".pdf": "import sys, pypdfium2; [p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(sys.argv[1])]",
    ".xlsx": "import sys, openpyxl; list(openpyxl.load_workbook(sys.argv[1], read_only=True).active.values)",
    ".docx": "import sys, docx; [p.text for p in docx.Document(sys.argv[1]).paragraphs]",
}
_SPLIT = """
import pathlib, sys, sentencex
[sentencex.segment("en", path.read_text(encoding="utf-8")) for path in pathlib.Path(sys.argv[1]).glob("**/*.*")]"""
_INFER = """
import json, sys
from concurrent.futures import ThreadPoolExecutor
from probant.nli import load_model, usable_cores
model = load_model()
with ThreadPoolExecutor(usable_cores()) as pool:
    list(pool.map(lambda line: model.logits(*json.loads(line)), open(sys.argv[1])))"""
_REQUEST = """
import http.client, sys
connection = http.client.HTTPConnection(sys.argv[1].removeprefix("http://"))
for body in open(sys.argv[2], "rb"):
    connection.request("POST", "/v1/chat/completions", body)
    connection.getresponse().read()"""

INTERPRETER = [sys.executable, "-c", "pass"]


def parser(path: Path) -> list[object]:
    return [sys.executable, "-c", PARSERS[path.suffix], path]


def splitter(folder: Path) -> list[object]:
    """Read each file, and cut it into sentences."""
    return [sys.executable, "-c", _SPLIT, folder]


def model(folder: Path, cases: Sequence[dict[str, Any]]) -> list[object]:
    """Load the model, and have it read on all cores the very pairs that it reads for these cases."""
    with patch.object(NliModel, "logits", autospec=True, side_effect=NliModel.logits) as logits:
        for case in cases:
            probant.check(case.get("report") or case["claims"], case["sources"], reviewer="local")
    pairs = write_lines(folder / "pairs.jsonl", (call.args[1:] for call in logits.call_args_list))
    return [sys.executable, "-c", _INFER, pairs]


def requests(folder: Path, url: str, bodies: Sequence[object]) -> list[object]:
    """Send the same requests, already encoded, with the standard library."""
    return [sys.executable, "-c", _REQUEST, url, write_lines(folder / "requests.jsonl", bodies)]
