"""`probant serve`: the checker over HTTP."""

import math
import os
import socket
from typing import Annotated

from cyclopts import Parameter

from probant.cli.options import CHECKER_DEFAULTS, CheckerOptions
from probant.cli.streams import tell
from probant.errors import ProbantError
from probant.messages import Message

TOKEN_VARIABLE = "PROBANT_TOKEN"
_SHUTDOWN_SECONDS = 10


def serve(
    *,
    host: Annotated[str, Parameter(help="server.help_host", metavar="ADDRESS")] = "127.0.0.1",
    port: Annotated[int, Parameter(help="server.help_port", metavar="N")] = 8000,
    token: Annotated[str | None, Parameter(help="server.help_token", metavar="SECRET")] = None,
    max_megabytes: Annotated[float, Parameter(help="server.help_max_megabytes", metavar="N")] = 10,
    max_queue: Annotated[int, Parameter(help="server.help_max_queue", metavar="N")] = 64,
    options: CheckerOptions = CHECKER_DEFAULTS,
) -> int:
    """Load the model, then answer requests until interrupted."""
    import uvicorn

    from probant.pipeline import Checker
    from probant.server.guard import Guard
    from probant.server.http import create_app

    settings = options.settings()
    within_range = {
        "--port": (port, 0 <= port <= 65535),
        "--max-megabytes": (max_megabytes, 0 < max_megabytes < math.inf),
        "--max-queue": (max_queue, max_queue > 0),
    }
    for option, (value, is_valid) in within_range.items():
        if not is_valid:
            raise ProbantError(Message("cli.bad_value", name=option, value=value, command="serve"))
    token = (token or os.environ.get(TOKEN_VARIABLE, "")).strip() or None
    if token and not (token.isascii() and token.isprintable()):
        raise ProbantError(Message("server.bad_token"))
    with _bound(host, port, has_token=token is not None) as listener, Checker(settings) as checker:
        app = create_app(checker, Guard(token, round(max_megabytes * 1e6), max_queue))
        config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=_SHUTDOWN_SECONDS)
        listener.listen(config.backlog)
        address, port = listener.getsockname()[:2]
        url = f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
        tell(Message("server.listening", url=url), settings.lang)
        uvicorn.Server(config).run([listener])
    return 0


def _bound(host: str, port: int, *, has_token: bool) -> socket.socket:
    """A socket that does not listen yet. The address that a name stands for is judged, not the name."""
    from probant.server.guard import is_loopback

    try:
        found = socket.getaddrinfo(host.strip("[]") or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    except (OSError, UnicodeError) as error:
        raise ProbantError(Message("cli.bad_value", name="--host", value=host, command="serve")) from error
    family, kind, protocol, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    if not has_token and not is_loopback(str(address[0])):
        raise ProbantError(Message("server.needs_token", host=host, variable=TOKEN_VARIABLE))
    listener = socket.socket(family, kind, protocol)
    # On Windows this would let two servers share the port.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
    try:
        listener.bind(address)
    except OSError as error:
        listener.close()
        raise ProbantError(Message("server.cannot_listen", host=host, port=port, cause=error.strerror)) from error
    return listener
