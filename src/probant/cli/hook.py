"""`probant hook`: answer a client as its agent stops, or put that hook in the client's settings."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from probant.cli.options import Options
from probant.cli.streams import open_output
from probant.errors import ProbantError
from probant.messages import Language, Message, locale_language
from probant.render.plain import plain


def hook(
    action: Annotated[Literal["install", "uninstall"] | None, Parameter(help="hook.help_action")] = None,
    client: Annotated[str, Parameter(help="hook.help_client", metavar="CLIENT")] = "",
    /,
    *,
    strict: Annotated[bool, Parameter(help="hook.help_strict", negative="")] = False,
    project: Annotated[bool, Parameter(help="hook.help_project", negative="")] = False,
    reviewer: Annotated[str | None, Parameter(help="hook.help_reviewer", metavar="local|none|SPEC")] = None,
    base_url: Annotated[str | None, Parameter(help="help.base_url", metavar="URL")] = None,
    lang: Annotated[Language | None, Parameter(help="help.lang")] = None,
    config: Annotated[Path | None, Parameter(help="help.config", metavar="FILE")] = None,
) -> int:
    """Edit the client's settings, or else answer it."""
    from probant.cli.stop import answer

    options = Options(reviewer=reviewer, base_url=base_url, lang=lang, config=config)
    if action:
        _install(client, options, wanted=action == "install", strict=strict, project=project)
        return 0
    if sys.stdin.isatty():
        raise ProbantError(Message("hook.by_hand"))
    return answer(options.settings, strict=strict, lang=lang)


def _install(name: str, options: Options, *, wanted: bool, strict: bool, project: bool) -> None:
    from probant.hooks.install import client_named, current_text, edited, hook_command, settings_file

    client = client_named(name)
    # A faulty probant.toml must not stand in the way of taking the hook out.
    lang = options.settings().lang if wanted else options.lang or locale_language()
    config = options.config and options.config.resolve()
    kept = {"--reviewer": options.reviewer, "--base-url": options.base_url, "--lang": options.lang, "--config": config}
    flags = ["--strict"] * strict + [str(word) for pair in kept.items() if pair[1] for word in pair]
    path = settings_file(client, Path.cwd() if project else None)
    old = current_text(path)
    new = edited(path, old, hook_command(flags) if wanted else None)
    if new != old:
        _replace(path, new)
    if wanted:
        news = [Message("hook.installed" if new != old else "hook.already", path=path)]
        news.append(Message("hook.approve" if client == "codex" else "hook.restart", client=client))
        news += [Message("hook.trust_project")] if client == "codex" and project else []
    else:
        news = [Message("hook.removed" if new != old else "hook.absent", path=path)]
    print("\n".join(plain(message.say(lang)) for message in news))


def _replace(path: Path, text: str | None) -> None:
    try:
        if text is None:
            path.unlink()
            return
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ProbantError(Message("cli.cannot_write", path=path, detail=error.strerror)) from error
    with open_output(path) as stream:
        # JSON may hold half of a surrogate pair, which UTF-8 cannot.
        stream.write(text.encode(errors="backslashreplace").decode())
