"""`probant undo`: take back what the last run changed."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from probant.agent.undo import undo_last_run
from probant.agent.workspace import Workspace
from probant.config import load_config
from probant.messages import Language, Message, locale_language
from probant.render.plain import plain


def undo(
    *,
    workspace: Annotated[Path, Parameter(help="undo.workspace_help", metavar="DIR")] = Path(),
    force: Annotated[bool, Parameter(help="undo.force_help", negative=())] = False,
    dry_run: Annotated[bool, Parameter(help="undo.dry_run_help", negative=())] = False,
    lang: Annotated[Language | None, Parameter(help="help.lang")] = None,
) -> int:
    """Returns 1 if a change of the run could not be taken back."""
    lang = lang or load_config(reviewer="none").lang or locale_language()
    guarded = Workspace(workspace)
    undone = undo_last_run(guarded, force=force, dry_run=dry_run)
    if undone is None:
        print(Message("undo.nothing", path=plain(str(guarded.root))).say(lang))
        return 0
    heading = "undo.dry_heading" if dry_run else "undo.heading"
    print(Message(heading, started=f"{undone.started:%Y-%m-%d %H:%M}").say(lang))
    for path, fate in undone.paths.items():
        print(" ", Message(f"undo.{fate}", path=plain(path)).say(lang))
    if undone.displaced:
        print(Message("undo.displaced", folder=plain(str(undone.displaced))).say(lang))
    if undone.unrestored and not dry_run:
        print(Message("undo.incomplete", count=undone.unrestored).say(lang))
    return 1 if undone.unrestored else 0
