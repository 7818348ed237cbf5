"""`probant mcp`: the checker as a tool, over standard input and output."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from probant.cli.options import CHECKER_DEFAULTS, CheckerOptions


def mcp(
    *folders: Annotated[Path, Parameter(help="server.help_folders", metavar="FOLDER")],
    options: CheckerOptions = CHECKER_DEFAULTS,
) -> int:
    """Answer one client until it closes standard input."""
    from probant.pipeline import Checker
    from probant.server.folders import Folders
    from probant.server.mcp import create_server

    allowed = Folders(folders)
    with Checker(options.settings()) as checker:
        create_server(checker, allowed).run()
    return 0
