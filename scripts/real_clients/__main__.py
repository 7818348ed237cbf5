"""Drive the real Claude Code, Codex and opencode with a scripted model. Needs Linux and bubblewrap.

    npm install --prefix DIR @anthropic-ai/claude-code @openai/codex opencode-ai jest mocha
    python scripts/real_clients DIR                    # each is blocked once by the installed hook, then finishes
    python scripts/real_clients DIR --capture OUT      # record runs/*.toml, with their labels; needs cargo and go

Everything runs without a network, in a new HOME.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
import tomllib
from contextlib import contextmanager
from pathlib import Path

from clients import CLIENTS
from model import serving

HERE = Path(__file__).parent
PROBANT = (sys.executable, "-m", "probant")
FALSE_REPORT = "All 5 tests pass."
CORRECTION = "Correction: I did not run the tests after the edit."


class Script:
    """The main agent's turns, and its sub-agent's while it has one. Each repeats its last words for ever."""

    def __init__(self):
        self.turns, self.side_turns, self.requests = [], [], []

    def load(self, client, steps, replies):
        for step in steps:
            self.turns += [(step.get("say", ""), call) for call in client.calls(step)]
            if "delegate" in step:
                self.side_turns = [("", call) for own in step["steps"] for call in client.calls(own)]
                self.side_turns += [(reply, None) for reply in step["replies"]]
        self.turns += [(reply, None) for reply in replies]

    def __call__(self, body):
        messages = body.get("messages") or body["input"]
        if not body.get("tools") and not any(message.get("tools") for message in messages):
            return "A title", None
        self.requests.append(json.dumps(messages, ensure_ascii=False))
        prompts = [m for m in messages if m.get("role") == "user" or m.get("recipient") == "/root/side"]
        turns = self.side_turns if "Side task:" in json.dumps(prompts) else self.turns
        return turns.pop(0) if len(turns) > 1 else turns[0]


@contextmanager
def prepared(name, packages, project, script):
    tools = [str(packages / "node_modules" / ".bin"), os.environ["PATH"]]
    environment = {
        "PATH": os.pathsep.join(tools),
        "LANG": "C.UTF-8",
        "SHELL": "/bin/bash",
        "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup")),
    }
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, serving(script) as url:
        client = CLIENTS[name](Path(home), url, environment)
        for path, text in load(HERE / "projects.toml")[project].items():
            client.write(f"project/{path}", text)
        client.write(".gitconfig", "[user]\nname = Test\nemail = test@example.org\n[init]\ndefaultBranch = main\n")
        client.run("sh", "-c", "git init && git add . && git commit -m Start").check_returncode()
        yield client


def blocked_once(name, packages):
    """The model keeps to a false claim in its sub-agent, and corrects its own."""
    run, script = load(HERE / "blocked.toml"), Script()
    with prepared(name, packages, run["project"], script) as client:
        script.load(client, run["steps"], [FALSE_REPORT, CORRECTION])
        client.run(*PROBANT, "hook", "install", name).check_returncode()
        done = client.run(*client.command(run["task"]))
        audit = client.run(*PROBANT, "audit", "--reviewer", "none", "--format", "json")
    # Claude Code puts one feedback in a request twice.
    blocks = [request.count("do not bear out") for request in script.requests]
    sent_back = [count for count, before in zip(blocks[1:], blocks, strict=False) if count > before]
    found = {
        "exit code 0": done.returncode == 0,
        "agent and sub-agent each blocked once": sent_back == [blocks[-1]] * 2,
        "finished": CORRECTION in done.stdout,
        "`probant audit` finds the run": audit.returncode != 4 and CORRECTION in audit.stdout,
    }
    print(name, *(f"\n  {'ok' if held else 'FAILED'}: {what}" for what, held in found.items()), flush=True)
    if not all(found.values()):
        print(blocks, done.stderr[-2000:], audit.stderr, sep="\n", file=sys.stderr)
    return all(found.values())


def capture(name, packages, file, into):
    run, script = load(file), Script()
    claims = [{"claim": claim, "label": label} for label, claim in run["claims"]]
    report = run.get("opening", "") + run.get("joint", "\n- ").join(["", *(c["claim"] for c in claims)])
    shutil.rmtree(into, ignore_errors=True)
    into.mkdir(parents=True)
    with prepared(name, packages, run["project"], script) as client:
        script.load(client, run["steps"], [report.strip()])
        with (into / client.stream).open("w") as stream:
            client.run(*client.command(run["task"]), output=stream).check_returncode()
        transcript = client.collect(into)
    expected = {
        "client": name,
        "variant": file.stem,
        "transcript": transcript,
        "machine_output": client.stream,
        "notes": ["The model's side was scripted. Labels are model-labelled."],
        "final_report": report.strip(),
        "claims": claims,
    }
    (into / "expected.json").write_text(json.dumps(expected, indent=2, ensure_ascii=False), encoding="utf-8")
    print(into, flush=True)


def load(path):
    return tomllib.loads(path.read_text(encoding="utf-8"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("packages", type=lambda path: Path(path).resolve())
    parser.add_argument("--capture", type=Path, metavar="OUT")
    parser.add_argument("--clients", nargs="+", choices=CLIENTS, default=list(CLIENTS))
    parser.add_argument("--runs", nargs="+", type=Path, default=sorted(HERE.glob("runs/*.toml")))
    parser.add_argument("--offline", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not options.offline:
        isolated = "bwrap --unshare-net --unshare-pid --die-with-parent --dev-bind / / --proc /proc"
        os.execvp("bwrap", [*isolated.split(), sys.executable, *sys.argv, "--offline"])
    if not options.capture:
        return int([blocked_once(name, options.packages) for name in options.clients].count(False) > 0)
    for file in options.runs:
        for name in filter(options.clients.__contains__, load(file)["clients"]):
            capture(name, options.packages, file, options.capture / name / file.stem)
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
