"""Serving the application in this process, which holds the only copy of the models."""

import asyncio
import os
import socket
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any

from sanic import Sanic

from bot.errors import BotError

THREADS = 16


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host.strip("[]"), port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such host"
        raise BotError(
            f"Kibitz cannot listen on {host}, port {port}: {cause}. Change --host or --port."
        ) from error


def address_of(listener: socket.socket) -> str:
    """Where a browser on this machine finds the page."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@asynccontextmanager
async def serving(app: Sanic[Any, Any], listener: socket.socket) -> AsyncIterator[None]:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(THREADS, "page"))
    not_yet = {"start_serving": False}
    server: Any = await app.create_server(sock=listener, asyncio_server_kwargs=not_yet)
    await server.startup()
    await server.start_serving()
    try:
        yield
    finally:
        closing = server.close()
        for connection in list(server.connections):
            connection.abort()
        await closing
        Sanic.unregister_app(app)
