"""Declaring a tool: one typed function gives its name, its description, its schema and its validation."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import Annotated, Any, Literal, TypedDict, Unpack, get_args, get_origin, get_type_hints, overload

import msgspec
from msgspec import Struct

from probant.errors import ProbantError
from probant.llm.chat import ToolSchema
from probant.messages import Message
from probant.transcripts.events import Action

Effect = Literal["read", "write", "execute"]

# What the chat APIs accept as a tool's name.
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
# Stand-ins, so that a tool may import these two for type checking only.
_INJECTED = {name: type(name, (), {"__module__": __name__}) for name in ("Workspace", "Shell")}
_PATH_NAMES = ("path", "paths", "file_path", "file_paths")
_SEVERAL = (list, tuple, set, frozenset)


class ToolError(Exception):
    """A mistake that the model can correct. Its text goes back to the model."""


class ToolOutput(Struct, frozen=True):
    """A result with what the transcript should know of it. The fields mean what those of `Step` do."""

    output: str
    action: Action | None = None
    shown: str | None = None
    failed: bool = False
    truncated: bool = False


@dataclass(frozen=True, eq=False)
class Tool:
    """A function that a model may call. It can still be called as the function that it was.

    The three answers say what the tool can do *beyond* what the workspace guard and the sandbox prevent.
    True to either of the first two makes each call need approval; None means that the author did not say.
    """

    function: Callable[..., Any]
    name: str
    effect: Effect
    irreversible: bool | None
    exposes_secrets: bool | None
    carries_instructions: bool
    concurrent: bool

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.function(*arguments, **named)

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or self.name.replace("_", " ")

    @cached_property
    def injected(self) -> dict[str, str]:
        """The parameters that the model does not give, each with its kind: `Workspace` or `Shell`."""
        return {
            name: hint.__name__
            for name, hint in self._hints.items()
            if isinstance(hint, type) and hint.__name__ in _INJECTED and hint.__module__.startswith("probant.")
        }

    @cached_property
    def schema(self) -> ToolSchema:
        """What the model is told. Raises ProbantError if JSON cannot describe a parameter."""
        properties: dict[str, Any] = {}
        definitions: dict[str, Any] = {}
        for name, parameter in self._given.items():
            try:
                properties[name] = _describe(self._hints[name], parameter.default)
            except (TypeError, NameError, NotImplementedError) as error:
                raise ProbantError(Message("tool.bad_type", tool=self.name, parameter=name)) from error
            definitions |= properties[name].pop("$defs", {})
        schema = {"type": "object", "properties": properties, "required": self._required, "additionalProperties": False}
        return ToolSchema(self.name, self.description, schema | ({"$defs": definitions} if definitions else {}))

    def parse(self, arguments: str) -> dict[str, Any]:
        """The model's JSON as the function's arguments. Raises ToolError, naming every fault."""
        try:
            given = msgspec.json.decode(arguments.strip() or "{}", type=dict[str, Any] | None) or {}
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise self._misused([f"the arguments must be one JSON object ({error})"]) from error
        faults = [f"`{name}` is missing" for name in self._required if name not in given]
        values = {}
        for name, value in given.items():
            if name not in self._given:
                faults.append(f"there is no parameter `{name}`")
                continue
            try:
                values[name] = msgspec.convert(value, self._hints[name], strict=False, dec_hook=_read_path)
            except msgspec.ValidationError as error:
                # Models often write null for a parameter that they mean to leave out.
                if value is not None or name in self._required:
                    faults.append(f"`{name}`: {error}")
        if faults:
            raise self._misused(faults)
        return values

    def paths(self, arguments: Mapping[str, Any]) -> list[str]:
        """The files that a call names, defaults included: values typed `Path`, and text named `path` or the like."""
        return [
            str(item)
            for name, value in self._with_defaults(arguments).items()
            for item in (value if isinstance(value, _SEVERAL) else [value])
            if _is_path(name, item)
        ]

    def located(self, arguments: Mapping[str, Any], resolve: Callable[[str], Path]) -> dict[str, Any]:
        """The arguments with their paths resolved, so that the function opens the very files that were judged."""

        def locate(name: str, value: Any) -> Any:
            if isinstance(value, _SEVERAL) and any(_is_path(name, item) for item in value):
                return type(value)(locate(name, item) for item in value)
            # A function that is given the workspace resolves text by itself.
            if not _is_path(name, value) or (isinstance(value, str) and self.injected):
                return value
            return type(value)(resolve(str(value)))

        return {name: locate(name, value) for name, value in self._with_defaults(arguments).items()}

    @property
    def takes_command(self) -> bool:
        return "command" in self._given and "Shell" in self.injected.values()

    def command(self, arguments: Mapping[str, Any]) -> str | None:
        """The script that a call would give to the shell."""
        return str(self._with_defaults(arguments)["command"]) if self.takes_command else None

    def invoke(self, arguments: Mapping[str, Any], provided: Mapping[str, object]) -> ToolOutput:
        """Call the function with parsed `arguments`, and with what `provided` has for each injected kind."""
        value = self.function(**arguments, **{name: provided[kind] for name, kind in self.injected.items()})
        if inspect.iscoroutine(value):
            value = _finish(value)
        if inspect.isgenerator(value):
            value = list(value)
        if isinstance(value, ToolOutput):
            return value
        if isinstance(value, str | PurePath):
            return ToolOutput(str(value))
        return ToolOutput("" if value is None else msgspec.json.encode(value, enc_hook=str).decode())

    @cached_property
    def _parameters(self) -> dict[str, inspect.Parameter]:
        parameters = dict(inspect.signature(self.function).parameters)
        for name, parameter in parameters.items():
            if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
                raise ProbantError(Message("tool.unnamed_parameter", tool=self.name, parameter=name))
        return parameters

    @cached_property
    def _hints(self) -> dict[str, Any]:
        # Read on first use: an annotation may name a class that is defined further down its file.
        try:
            hints = get_type_hints(self.function, localns=_INJECTED, include_extras=True)
        except (NameError, TypeError, SyntaxError) as error:
            raise ProbantError(Message("tool.bad_annotation", tool=self.name, detail=error)) from error
        return {name: hints.get(name, Any) for name in self._parameters}

    @cached_property
    def _given(self) -> dict[str, inspect.Parameter]:
        return {name: parameter for name, parameter in self._parameters.items() if name not in self.injected}

    @property
    def _required(self) -> list[str]:
        return [name for name, parameter in self._given.items() if parameter.default is parameter.empty]

    def _with_defaults(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return {name: arguments.get(name, parameter.default) for name, parameter in self._given.items()}

    def _misused(self, faults: list[str]) -> ToolError:
        expected = msgspec.json.encode(self.schema.parameters).decode()
        return ToolError(f"Invalid arguments for {self.name}: {'; '.join(faults)}. The schema is {expected}")


class _Declaration(TypedDict, total=False):
    name: str
    effect: Effect
    irreversible: bool
    exposes_secrets: bool
    carries_instructions: bool
    concurrent: bool


@overload
def tool(function: Callable[..., Any], /, **declared: Unpack[_Declaration]) -> Tool: ...
@overload
def tool(**declared: Unpack[_Declaration]) -> Callable[[Callable[..., Any]], Tool]: ...
def tool(function: Any = None, /, **declared: Unpack[_Declaration]) -> Any:
    """Make a tool of a typed function, as `@tool` or `@tool(effect="read", ...)`.

    With nothing declared, the tool is taken to execute things and its output to carry instructions: it runs
    in `auto` mode, asks in `ask` mode and is refused in `read-only` mode. Neighbouring calls run together
    if the effect is "read", or with `concurrent=True`.
    """
    if function is None:
        return partial(tool, **declared)
    if not callable(function):
        raise ProbantError(Message("tool.not_a_function", value=repr(function)))
    for key in declared.keys() - _Declaration.__annotations__.keys():
        raise ProbantError(Message("tool.unknown_option", option=key, options=", ".join(_Declaration.__annotations__)))
    name = declared.get("name") or getattr(function, "__name__", repr(function))
    if not _NAME.fullmatch(name):
        raise ProbantError(Message("tool.bad_name", tool=name))
    effect = declared.get("effect", "execute")
    if effect not in get_args(Effect):
        raise ProbantError(Message("tool.bad_effect", tool=name, effect=effect))
    return Tool(
        function,
        name,
        effect,
        irreversible=declared.get("irreversible", False if effect == "read" else None),
        exposes_secrets=declared.get("exposes_secrets"),
        carries_instructions=declared.get("carries_instructions", True),
        concurrent=declared.get("concurrent", effect == "read"),
    )


def _is_path(name: str, value: object) -> bool:
    return isinstance(value, PurePath) or (type(value) is str and name in _PATH_NAMES)


def _describe(hint: Any, default: object) -> dict[str, Any]:
    schema = msgspec.json.schema(hint, schema_hook=_describe_path)
    if get_origin(hint) is Annotated and (notes := [note for note in get_args(hint)[1:] if isinstance(note, str)]):
        schema["description"] = " ".join(notes)
    if default is not inspect.Parameter.empty and default is not None:
        schema["default"] = msgspec.to_builtins(default, enc_hook=str)
    return schema


def _describe_path(kind: type) -> dict[str, Any]:
    if not issubclass(kind, PurePath):
        raise NotImplementedError
    return {"type": "string"}


def _read_path(kind: type, value: object) -> object:
    return kind(value)


def _finish(coroutine: Any) -> object:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        # In a notebook, this thread's event loop is already running.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, coroutine).result()
    return asyncio.run(coroutine)
