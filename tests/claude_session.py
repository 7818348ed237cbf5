"""A Claude Code session, written record by record as the client stores it."""

import json
from datetime import UTC, datetime, timedelta
from itertools import count

WORKSPACE = "/home/user/project"
_clock = count()


class Session:
    """Each method appends to the file, and returns the session. Time runs on across all sessions."""

    def __init__(self, path, agent=None, model="opus"):
        self.path, self.model = path, model
        self.common = {"isSidechain": bool(agent), "agentId": agent, "cwd": WORKSPACE, "sessionId": path.stem}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"")

    @classmethod
    def of(cls, path, case):
        """From a table with the first prompt, as `user`, and `steps`."""
        session = cls(path).user(case["user"])
        for step in case["steps"]:
            session.step(step)
        return session

    def record(self, kind, **fields):
        tick = next(_clock)
        time = (datetime(2027, 1, 1, tzinfo=UTC) + timedelta(seconds=tick)).isoformat()
        with self.path.open("a", encoding="utf-8") as file:
            print(json.dumps({**self.common, "type": kind, "uuid": f"u{tick}", "timestamp": time, **fields}), file=file)
        return self

    def user(self, content, **fields):
        return self.record("user", message={"role": "user", "content": content}, **fields)

    def assistant(self, block, stop):
        message = {"id": f"m{next(_clock)}", "model": self.model, "content": [block], "stop_reason": stop}
        return self.record("assistant", message={"role": "assistant", **message})

    def say(self, text, stop="end_turn"):
        return self.assistant({"type": "text", "text": text}, stop)

    def call(self, name, **given):
        self.call_id = f"toolu_{next(_clock)}"
        return self.assistant({"type": "tool_use", "id": self.call_id, "name": name, "input": given}, "tool_use")

    def result(self, content, failed=False, **details):
        block = {"type": "tool_result", "tool_use_id": self.call_id, "content": content, "is_error": failed}
        return self.user([block], toolUseResult=details)

    def run(self, run, out="", code=0):
        return self.call("Bash", command=run).result(f"Exit code {code}\n{out}" if code else out, bool(code))

    def read(self, read, text):
        numbered = "\n".join(f"{number}\t{line}" for number, line in enumerate(text.split("\n"), 1))
        return self.call("Read", file_path=f"{WORKSPACE}/{read}").result(numbered)

    def edit(self, edit, old, new, out="", code=0):
        self.call("Edit", file_path=f"{WORKSPACE}/{edit}", old_string=old, new_string=new)
        return self.result(out or f"The file {WORKSPACE}/{edit} has been updated successfully.", bool(code))

    def write(self, write, text):
        self.call("Write", file_path=f"{WORKSPACE}/{write}", content=text)
        return self.result(f"File created successfully at: {WORKSPACE}/{write}")

    def tool(self, tool, out, **given):
        return self.call(tool, **given).result(out)

    def step(self, step):
        """A step given as a table, whose first key names the method."""
        (method, first), *rest = step.items()
        return getattr(self, method)(first, **dict(rest))

    def payload(self, reply, **fields):
        stop = {"hook_event_name": "Stop", "stop_hook_active": False, "transcript_path": str(self.path)}
        return {**stop, "last_assistant_message": reply, **fields}
