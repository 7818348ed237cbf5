"""`probant tools`: the agent's tools, their schemas, and what the rules say of each."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter
from rich.padding import Padding
from rich.text import Text

from probant.cli.streams import Terminal, tell
from probant.config import Mode, load_config
from probant.errors import ProbantError
from probant.messages import Language, Message, locale_language
from probant.render.plain import json_text, plain

if TYPE_CHECKING:
    from probant.agent.permissions import Decision
    from probant.agent.tool import Tool

_QUESTIONS = ("irreversible", "exposes_secrets", "carries_instructions")
_ANSWERS = {True: Message("tool.yes"), False: Message("tool.no"), None: Message("tool.undeclared")}


def tools(
    name: Annotated[str | None, Parameter(help="tool.help_name", metavar="NAME")] = None,
    /,
    *,
    tools: Annotated[list[Path] | None, Parameter(help="tool.help_tools", metavar="FILE", negative=())] = None,
    workspace: Annotated[Path | None, Parameter(help="tool.help_workspace", metavar="DIR")] = None,
    mode: Annotated[Mode | None, Parameter(help="tool.help_mode")] = None,
    format: Annotated[Literal["text", "json"] | None, Parameter(help="tool.help_format")] = None,
    lang: Annotated[Language | None, Parameter(help="help.lang")] = None,
    config: Annotated[Path | None, Parameter(help="help.config", metavar="FILE")] = None,
) -> int:
    """List the tools that `probant run` would have with the same options."""
    from probant.agent.delegation import delegate_tool
    from probant.agent.toolbox import open_toolbox

    workspace = workspace or Path()
    settings = load_config(config, workspace=workspace, reviewer="none", tools=tools, mode=mode, lang=lang)
    lang = settings.lang or locale_language()
    for message in settings.ignored:
        tell(message, lang)
    with closing(open_toolbox(workspace, settings)) as toolbox:
        available = toolbox.with_tools(delegate_tool()).tools
    if name is not None and name not in available:
        raise ProbantError(Message("tool.unknown", tool=name, tools=", ".join(available)))
    listed = [(tool, toolbox.policy.standing(tool)) for tool in available.values() if name in (None, tool.name)]
    if format == "json":
        print(json_text({"format": 1, "tools": [_record(*each, lang) for each in listed]}, sys.stdout.encoding))
        return 0
    terminal = Terminal(file=sys.stdout)
    for tool, decision in listed:
        terminal.print(Text(f"{tool.name}({plain(', '.join(tool.schema.parameters['properties']))})", "bold"))
        for indent, line in _lines(tool, decision, lang):
            terminal.print(Padding(Text(plain(line)), (0, 0, 0, indent), expand=False))
        terminal.print()
        if name:
            print(json.dumps(tool.schema.parameters, indent=2))
    return 0


def _record(tool: "Tool", decision: "Decision", lang: Language) -> dict[str, Any]:
    return {
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.schema.parameters,
        "effect": tool.effect,
        **{question: getattr(tool, question) for question in _QUESTIONS},
        "permission": decision.verdict,
        "rules": [reason.rule.say(lang) for reason in decision.reasons],
    }


def _lines(tool: "Tool", decision: "Decision", lang: Language) -> Iterator[tuple[int, str]]:
    yield 2, tool.description
    schema = tool.schema.parameters
    for name, described in schema["properties"].items():
        need = Message("tool.required" if name in schema["required"] else "tool.optional").say(lang)
        default = f" = {json_text(described['default'])}" if "default" in described else ""
        yield 4, f"{name}: {_type(described)}{default} ({need}) {described.get('description', '')}"
    answers = {question: _ANSWERS[getattr(tool, question)] for question in _QUESTIONS}
    yield 2, Message("tool.answers", effect=tool.effect, **answers).say(lang)
    verdict = "allow_by_command" if tool.takes_command and decision.verdict == "allow" else decision.verdict
    for reason in decision.reasons:
        yield 2, Message(f"tool.{verdict}", rule=reason.rule).say(lang)


def _type(schema: dict[str, Any]) -> str:
    if "anyOf" in schema:
        return " | ".join(map(_type, schema["anyOf"]))
    if "enum" in schema:
        return " | ".join(map(json_text, schema["enum"]))
    if schema.get("items"):
        return f"[{_type(schema['items'])}]"
    return str(schema.get("type") or schema.get("$ref", "any").rpartition("/")[2])
