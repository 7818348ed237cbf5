"""The HTTP service: `POST /check`, `GET /health`, and the OpenAPI page at `/docs`."""

from typing import Any, Literal

import anyio
import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.responses import RedirectResponse
from fastapi_offline import FastAPIOffline
from msgspec import Struct

from probant.batch import WINDOW
from probant.errors import ProbantError
from probant.messages import Message
from probant.pipeline import Checker
from probant.results import Result, Versions
from probant.server.content import CheckRequest, check_content
from probant.server.guard import EarlyReply, Guard, Refusal
from probant.version import __version__

_REFUSALS = (401, 403, 408, 413, 415, 422, 429)
_EXAMPLE = {"report": "Saturday had 410 visits [s1].", "sources": {"s1": "Saturday had 310 visits."}}


class Problem(Struct, kw_only=True):
    """Why a request was refused: a stable code, and one sentence."""

    format: Literal[1] = 1
    code: str
    error: str


class Health(Struct, kw_only=True):
    """The server answers only once its model is loaded."""

    status: Literal["ok"] = "ok"
    versions: Versions


def create_app(checker: Checker, guard: Guard) -> FastAPI:
    """An application that is ready at once: the model is loaded here."""
    lang, health = checker.settings.lang, Health(versions=checker.versions)
    app = FastAPIOffline(
        title="probant",
        version=__version__,
        summary=Message("help.probant").say(lang),
        redoc_url=None,
        # Left on, the page would send its address to Swagger's validator.
        swagger_ui_parameters={"validatorUrl": None},
    )
    turns = anyio.Semaphore(WINDOW)

    def described(code: str, kind: type) -> dict[str, Any]:
        return {"description": Message(code).say(lang), "content": _json_of(kind)}

    refusals = {status: described(f"server.status_{status}", Problem) for status in _REFUSALS}
    request_body = {"required": True, "content": _json_of(CheckRequest, example=_EXAMPLE)}

    @app.post(
        "/check",
        operation_id="check",
        summary=Message("server.check").say(lang),
        responses={200: described("server.status_200", Result), **refusals},  # type: ignore[dict-item]
        openapi_extra={"requestBody": request_body, "security": [{"token": []}] if guard.token else []},
    )
    async def check(request: Request) -> Response:
        try:
            guard.authorise(request)
            with guard.place():
                body = await guard.body(request)
                async with turns:
                    # Otherwise clients that give up and retry would keep the server busy for nobody.
                    if await request.is_disconnected():
                        return Response(status_code=408)
                    return _reply(await anyio.to_thread.run_sync(check_content, body, checker))
        except ProbantError as error:
            sentence = error.message.say(lang)
            problem = Problem(code=error.message.code, error=sentence[0].upper() + sentence[1:])
            status, headers = (error.status, error.headers) if isinstance(error, Refusal) else (422, None)
            return EarlyReply(request, msgspec.json.encode(problem), status, headers)

    @app.get(
        "/health",
        operation_id="health",
        summary=Message("server.health").say(lang),
        responses={200: described("server.health", Health)},
    )
    async def report_health() -> Response:
        return _reply(health)

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return RedirectResponse("docs")

    _, schemas = msgspec.json.schema_components(
        [CheckRequest, Result, Problem, Health], ref_template=_reference("{name}")
    )
    # FastAPI keeps the document that it has built.
    components = app.openapi()["components"] = {"schemas": schemas}
    if guard.token:
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return app


def _reference(name: str) -> str:
    return f"#/components/schemas/{name}"


def _json_of(kind: type, **more: object) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": _reference(kind.__name__)}, **more}}


def _reply(content: Struct) -> Response:
    return Response(msgspec.json.encode(content), media_type="application/json")
