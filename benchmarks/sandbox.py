"""What the guards cost in a project: `python benchmarks/sandbox.py [FILES]`.

The project has FILES source files of 4 kB, and ten times as many in node_modules.
"""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from probant.agent.builtin import grep
from probant.agent.sandbox import Shell
from probant.agent.undo import Checkpoint
from probant.agent.workspace import Workspace


def show(label: str, work: Callable[[], object], repeats: int = 1) -> None:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    print(f"{label:28}{statistics.median(times) * 1000:8.0f} ms")


def main(files: int) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["PROBANT_STATE"] = f"{temporary}/state"
        root = Path(temporary, "project")
        for top, count, lines in (("src", files, 200), ("node_modules", 10 * files, 0)):
            for number in range(count):
                folder = root / top / str(number // 10)
                folder.mkdir(parents=True, exist_ok=True)
                (folder / f"{number}.js").write_text(f"let value = {number:06};\n" * lines)
        time.sleep(2.1)  # Files changed in the last two seconds are never taken as known.
        workspace = Workspace(root)
        shell, checkpoint = Shell(workspace), Checkpoint(workspace)
        show("start the sandbox", lambda: shell.confined or sys.exit("No sandbox can start."))
        show("first command", lambda: shell.run("true"))
        show("later commands", lambda: shell.run("true"), 11)
        show("grep", lambda: grep(workspace, "value = 0+7;"), 3)
        show("first checkpoint", checkpoint.begin)
        show("end of a run", checkpoint.finish)
        show("next run's checkpoint", checkpoint.begin)
        checkpoint.finish()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
