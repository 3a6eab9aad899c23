"""The Sanic application: its routes, and what every request and response goes through."""

import asyncio
import logging
import time
from collections.abc import Callable
from pathlib import PurePath
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

from sanic import HTTPResponse, Request, Sanic, html, json, raw, redirect
from sanic.exceptions import NotFound, SanicException, Unauthorized
from sanic.response import BaseHTTPResponse

from bot.errors import OPERATOR_ERRORS
from bot.roster import Roster
from bot.store.database import StoreError
from bot.web.access import Access
from bot.web.chat import chat
from bot.web.decisions import decisions
from bot.web.login import login
from bot.web.monitoring import Metrics, monitoring
from bot.web.pages import pages
from bot.web.rendering import assets, render
from bot.web.visits import homes, wants_json

log = logging.getLogger(__name__)

MAX_REQUEST_BYTES = 1_000_000

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # under no-referrer, our own forms would hide their Origin
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "X-Frame-Options": "DENY",
}
_CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".otf": "font/otf",
    ".svg": "image/svg+xml",
}


def build_app(roster: Roster, access: Access, is_scheduling: Callable[[], bool]) -> Sanic[Any, Any]:
    # Sanic wants each application of a process to have a name of its own.
    app = Sanic(f"kibitz-{uuid4().hex}", configure_logging=False, env_prefix=None)
    app.config.update(
        AUTO_EXTEND=False,
        MOTD=False,
        TOUCHUP=False,
        REQUEST_MAX_SIZE=MAX_REQUEST_BYTES,
        RESPONSE_TIMEOUT=300,  # the first rewording may wait for a model to download
    )
    app.ctx.roster, app.ctx.access = roster, access
    app.ctx.metrics, app.ctx.is_scheduling = Metrics(roster), is_scheduling
    app.blueprint([pages, decisions, chat, login, monitoring])
    app.add_route(_front_door, "/", methods=["GET", "HEAD"])
    app.add_route(_asset, "/static/<edition>/<name>", ctx_public=True)
    app.register_middleware(_admit, "request")
    app.register_middleware(_finish, "response")
    app.error_handler.add(Exception, _explain)
    return app


async def _front_door(request: Request) -> HTTPResponse:
    bots = await asyncio.to_thread(request.app.ctx.roster.bots)
    return redirect(next(iter(homes(bots))), status=303)


async def _asset(request: Request, edition: str, name: str) -> HTTPResponse:
    content_type = _CONTENT_TYPES.get(PurePath(name).suffix)
    if name not in assets() or not content_type:
        raise NotFound("There is no such file.")
    keep = {"Cache-Control": "max-age=31536000, immutable"}
    return raw(assets()[name], headers=keep, content_type=content_type)


async def _admit(request: Request) -> HTTPResponse | None:
    request.ctx.started = time.perf_counter()
    access: Access = request.app.ctx.access
    access.check_host(request)
    access.check_origin(request)
    if not request.route or getattr(request.route.ctx, "public", False) or access.admits(request):
        return None
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        wanted = f"{request.path}?{request.query_string}".removesuffix("?")
        return redirect(f"/login?{urlencode({'next': wanted})}", status=303)
    raise Unauthorized("You are signed out. Reload the page to sign in.", scheme="Bearer")


async def _finish(request: Request, response: BaseHTTPResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    if started := getattr(request.ctx, "started", None):
        route = (request.name or "none").rpartition(".")[2].lstrip("_")
        seconds = time.perf_counter() - started
        request.app.ctx.metrics.requests.labels(route, response.status).observe(seconds)


def _explain(request: Request, error: Exception) -> HTTPResponse:
    headers = {}
    if isinstance(error, SanicException):
        status, message, headers = error.status_code, str(error), error.headers
        if status == 404 and not request.route:
            message = "There is no page at this address."
    elif isinstance(error, OPERATOR_ERRORS):
        status, message = 503 if isinstance(error, StoreError) else 409, str(error)
    else:
        log.error("The page %s failed.", request.path, exc_info=error)
        status, message = 500, "Kibitz could not do that. The cause is in its log."
    if wants_json(request) or request.content_type.startswith("application/json"):
        return json({"message": message}, status, headers)
    return html(render("error.html", status=status, message=message), status, headers)
