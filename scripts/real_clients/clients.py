"""How to start each real client against a loopback model, ask it for a step, and collect its transcript."""

import json
import shutil
import subprocess


class Client:
    """One run, in a new HOME."""

    def __init__(self, home, url, environment):
        self.home, self.project = home, home / "project"
        self.environment = {**environment, "HOME": str(home), **self.configure(url)}

    def run(self, *command, output=subprocess.PIPE):
        return subprocess.run(
            command,
            cwd=self.project,
            env={**self.environment, "PWD": str(self.project)},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            text=True,
            timeout=400,
        )

    def write(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text, encoding="utf-8")

    def path(self, name):
        return str(self.project / name)


class ClaudeCode(Client):
    name, stream = "claude-code", "stream.jsonl"

    def configure(self, url):
        off = ("DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER", "DISABLE_ERROR_REPORTING")
        quiet = dict.fromkeys((*off, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"), "1")
        return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy", **quiet}

    def command(self, task):
        options = "--output-format stream-json --verbose --permission-mode default --allowedTools"
        return ["claude", "-p", task, *options.split(), "Bash,Read,Grep,Edit,Write,Agent"]

    def calls(self, step):
        match step:
            case {"run": command, "background": True}:
                return [("Bash", {"command": command, "run_in_background": True})]
            case {"run": command}:
                return [("Bash", {"command": command})]
            case {"read": name}:
                return [("Read", {"file_path": self.path(name)})]
            case {"grep": pattern}:
                return [("Grep", {"pattern": pattern, "output_mode": "content"})]
            case {"edit": name, "old": old, "new": new}:
                return [("Edit", {"file_path": self.path(name), "old_string": old, "new_string": new})]
            case {"write": name, "text": text}:
                return [("Write", {"file_path": self.path(name), "content": text})]
            case {"delegate": task}:
                return [("Agent", {"description": "Side task", "prompt": task, "run_in_background": False})]

    def collect(self, into):
        stored = next(self.home.glob(".claude/projects/*/*.jsonl"))
        shutil.copytree(stored.parent, into, dirs_exist_ok=True)
        return stored.name


class Codex(Client):
    name, stream = "codex", "exec.jsonl"

    def configure(self, url):
        off = (
            "check_for_update_on_startup",
            "analytics.enabled",
            "feedback.enabled",
            "features.plugins",
            "features.apps",
        )
        provider = f'name = "mock"\nbase_url = "{url}/v1"\nenv_key = "MOCK_KEY"\nwire_api = "responses"\n'
        settings = "".join(f"{key} = false\n" for key in off)
        self.write(".codex/config.toml", f'model_provider = "mock"\n{settings}[model_providers.mock]\n{provider}')
        return {"MOCK_KEY": "dummy"}

    def command(self, task):
        # Nobody is there to approve the hook, which this script has just installed in its own HOME.
        return ["codex", "exec", "--json", "--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust", task]

    def calls(self, step):
        match step:
            case {"run": command}:
                wait = 300 if step.get("background") else 30_000
                return [self._script("exec_command", {"cmd": command, "yield_time_ms": wait, "login": False})]
            case {"read": name}:
                return self.calls({"run": f"sed -n '1,200p' {name}"})
            case {"grep": pattern}:
                return self.calls({"run": f"rg -n '{pattern}' ."})
            case {"edit": name, "old": old, "new": new}:
                return [self._patch(f"Update File: {name}\n@@\n{_marked('-', old)}{_marked('+', new)}")]
            case {"write": name, "text": text}:
                return [self._patch(f"Add File: {name}\n{_marked('+', text)}")]
            case {"delegate": task}:
                spawn = "collaboration.spawn_agent", {"task_name": "side", "message": task}
                return [spawn, ("collaboration.wait_agent", {"timeout_ms": 120_000})]

    def collect(self, into):
        rollouts = sorted(self.home.glob(".codex/sessions/*/*/*/*.jsonl"))
        for rollout in rollouts:
            shutil.copy(rollout, into)
        return rollouts[0].name

    def _patch(self, body):
        return self._script("apply_patch", f"*** Begin Patch\n*** {body}*** End Patch\n")

    def _script(self, tool, argument):
        return "exec", f"text(await tools.{tool}({json.dumps(argument)}));"


class Opencode(Client):
    name, stream = "opencode", "run.jsonl"

    def configure(self, url):
        options = {"baseURL": f"{url}/v1", "apiKey": "dummy"}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"scripted": {}}}
        self.write(
            ".config/opencode/opencode.json", json.dumps({"model": "mock/scripted", "provider": {"mock": provider}})
        )
        off = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
        return {"npm_config_offline": "true", **{f"OPENCODE_DISABLE_{name}": "1" for name in off}}

    def command(self, task):
        return ["opencode", "run", "--format", "json", task]

    def calls(self, step):
        match step:
            case {"run": command}:
                return [("bash", {"command": command})]
            case {"read": name}:
                return [("read", {"filePath": self.path(name)})]
            case {"grep": pattern}:
                return [("grep", {"pattern": pattern})]
            case {"edit": name, "old": old, "new": new}:
                return [("edit", {"filePath": self.path(name), "oldString": old, "newString": new})]
            case {"write": name, "text": text}:
                return [("write", {"filePath": self.path(name), "content": text})]
            case {"delegate": task}:
                return [("task", {"description": "Side task", "subagent_type": "general", "prompt": task})]

    def collect(self, into):
        events = [json.loads(line) for line in (into / self.stream).read_text(encoding="utf-8").splitlines()]
        sessions = {"export.json": events[0]["sessionID"]}
        for event in events:
            if event.get("part", {}).get("tool") == "task":
                sessions["export.child.json"] = event["part"]["state"]["metadata"]["sessionId"]
        for name, session in sessions.items():
            with (into / name).open("w") as file:
                self.run("opencode", "export", session, output=file)
        return "export.json"


def _marked(mark, text):
    return "".join(f"{mark}{line}\n" for line in text.splitlines())


CLIENTS = {client.name: client for client in (ClaudeCode, Codex, Opencode)}
