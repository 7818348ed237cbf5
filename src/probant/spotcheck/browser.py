"""Opening a secret address in the user's browser."""

import os
import sys
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def opened_in_browser(url: str) -> Iterator[None]:
    """Other users can read a process's arguments, so the browser is given a private file that leads to `url`."""
    with TemporaryDirectory(prefix="probant-", ignore_cleanup_errors=True) as folder:
        page = Path(folder, "open.html")
        page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0;url={escape(url)}">', encoding="utf-8")
        # With no desktop, a text browser would take over the terminal.
        has_desktop = sys.platform in ("win32", "darwin") or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())
        if has_desktop and sys.stderr.isatty():
            threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        yield
