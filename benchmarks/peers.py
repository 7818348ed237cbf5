"""What probant's LLM reviewer, RAGAS and DeepEval ask of a model for ten claims, and what they cost to install.

    python benchmarks/peers.py PROBANT_VENV RAGAS_VENV DEEPEVAL_VENV

Each is installed alone in its virtual environment. The model is a scripted loopback server that accepts every
claim, so this says nothing about accuracy.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from inputs import as_one_report, generated_cases, write_files
from processes import VERDICT_CODES, measure, print_table
from tokenizers import Tokenizer

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from chat_server import ChatServer, Raw, Request

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
CLAIMS = 10
QUESTION = "How are these places doing?"
SETTINGS = {
    "RAGAS_DO_NOT_TRACK": "true",
    "DEEPEVAL_TELEMETRY_OPT_OUT": "1",
    "DEEPEVAL_DISABLE_DOTENV": "1",
    "LANGSMITH_TRACING": "false",
    "OPENAI_API_KEY": "none",
}
IMPORTS = {
    "probant": "from probant import check; import probant.llm.openai_api, probant.reviewers.llm",
    "ragas": "from openai import AsyncOpenAI; from ragas.llms import llm_factory; "
    "from ragas.metrics.collections import Faithfulness",
    "deepeval": "from deepeval.metrics import FaithfulnessMetric; from deepeval.models import LocalModel; "
    "from deepeval.test_case import LLMTestCase",
}
READ_INPUT = "import json, sys; url, question, report, sources = json.load(sys.stdin)"
SCORING = {
    "ragas": """
metric = Faithfulness(llm=llm_factory("m", client=AsyncOpenAI(base_url=url)))
print(metric.score(user_input=question, response=report, retrieved_contexts=sources).value)""",
    "deepeval": """
metric = FaithfulnessMetric(model=LocalModel("m", base_url=url, api_key="none"))
print(metric.measure(LLMTestCase(input=question, actual_output=report, retrieval_context=sources)))""",
}
REASON = "The source says so."


def accept_all(request: Request) -> str:
    """probant's form of answer, citing the first excerpt that each claim may use."""
    listed = re.findall(r"^\[(C\d+)\] \(evidence: (E\d+)", request.prompts[-1], re.MULTILINE)
    answers = ({"claim": c, "evidence": [e], "reason": REASON, "verdict": "supported"} for c, e in listed)
    return "\n".join(map(json.dumps, answers))


def peer_answer(claims: list[str], truths: list[str], request: Request) -> dict[str, Any]:
    """Each of the peers' steps is known by the JSON key that its prompt asks for."""
    prompt = request.system + "".join(request.prompts)
    answers = {
        "NLIStatementOutput": {"statements": [{"statement": c, "reason": REASON, "verdict": 1} for c in claims]},
        "StatementGeneratorOutput": {"statements": claims},
        '"verdicts"': {"verdicts": [{"verdict": "yes"}] * len(claims)},
        '"truths"': {"truths": truths},
        '"claims"': {"claims": claims},
        '"reason"': {"reason": REASON},
    }
    return next(answer for key, answer in answers.items() if key in prompt)


def completion(text: str) -> Raw:
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    reply = {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice], "usage": usage}
    return Raw(json.dumps(reply))


class Comparison:
    def __init__(self, folder: Path) -> None:
        cases = generated_cases(CLAIMS)
        for number, case in enumerate(cases):
            case["claims"] = [case["claims"][number % len(case["claims"])]]
        self.claims = [case["claims"][0]["text"] for case in cases]
        self.case = as_one_report(cases)
        self.sources = list(self.case["sources"].values())
        self.files = write_files(folder, **self.case)
        self.measure = partial(measure, cwd=folder, env=os.environ | SETTINGS)
        self.tokenizer = Tokenizer.from_pretrained(TOKENIZER)

    def ask_probant(self, python: Path) -> tuple[list[Request], float]:
        with ChatServer(accept_all) as server:
            options = ["--reviewer", "openai:m", "--llm-claims", "all", "--base-url", server.base_url]
            command = [python, "-m", "probant", "check", *self.files, *options, "--format", "json"]
            run = self.measure(command, passing=VERDICT_CODES)
        if [(c["by"], c["verdict"]) for c in json.loads(run.output)["claims"]] != [("llm", "supported")] * CLAIMS:
            sys.exit("Not every claim reached probant's LLM reviewer.")
        return server.requests, run.processor_seconds

    def ask_peer(self, name: str, truths: list[str], python: Path) -> tuple[list[Request], float]:
        with ChatServer(lambda request: completion(json.dumps(peer_answer(self.claims, truths, request)))) as server:
            given = json.dumps([server.base_url, QUESTION, self.case["report"], self.sources])
            run = self.measure([python, "-c", "\n".join([IMPORTS[name], READ_INPUT, SCORING[name]])], given)
        if float(run.output.split()[-1]) != 1:
            sys.exit(f"{name} did not accept the scripted answers.")
        return server.requests, run.processor_seconds

    def row(self, name: str, venv: Path, ask: Any, note: str = "") -> list[object]:
        python = venv.absolute() / "bin" / "python"
        version = self.measure([python, "-c", f"import importlib.metadata as m; print(m.version('{name}'))"]).output
        importing = min(self.measure([python, "-c", IMPORTS[name]]).processor_seconds for _ in range(3))
        requests, whole = min((ask(python) for _ in range(2)), key=lambda asked: asked[1])
        tokens = sum(len(self.tokenizer.encode(text)) for r in requests for text in (r.system, *r.prompts))
        files = [path for path in venv.glob("lib/**/*") if path.is_file() and path.suffix != ".pyc"]
        megabytes = sum(path.stat().st_size for path in files) / 1e6
        packages = len(list(venv.glob("lib/*/site-packages/*.dist-info")))
        figures = [len(requests), f"{tokens:,}", f"{importing:.2f}", f"{whole:.2f}", f"{megabytes:.0f}", packages]
        return [f"{name} {version.strip()}{note}", *figures]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in IMPORTS:
        parser.add_argument(name, type=Path, help=f"a virtual environment with {name} alone")
    venvs = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(Path(folder))
        text = " ".join(comparison.sources)
        sentences = re.split(r"(?<=\.)\s+", text.strip())
        deepeval = partial(comparison.ask_peer, "deepeval")
        rows = [
            comparison.row("probant", venvs.probant, comparison.ask_probant),
            comparison.row("ragas", venvs.ragas, partial(comparison.ask_peer, "ragas", [])),
            comparison.row("deepeval", venvs.deepeval, partial(deepeval, sentences), ", every sentence a truth"),
            comparison.row("deepeval", venvs.deepeval, partial(deepeval, sentences[:CLAIMS]), ", ten truths"),
        ]
    print(f"{CLAIMS} claims, {len(text.split()):,} words of sources\n")
    header = ["Checker", "Calls", "Prompt tokens", "Import, CPU s", "Whole check, CPU s", "Installed MB", "Packages"]
    print_table(header, rows, words=1)


if __name__ == "__main__":
    main()
