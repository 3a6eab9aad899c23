"""`serve`."""

import os
import signal
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.logs import show_activity
from bot.cli.options import AgendaPaths, Seed
from bot.cli.output import err, warn
from bot.cli.startup import action_runner

if TYPE_CHECKING:
    from contextlib import AbstractAsyncContextManager

app = typer.Typer()


@app.command()
def serve(
    agendas: AgendaPaths,
    host: Annotated[
        str, typer.Option(help="Where to listen. Beyond this machine, set KIBITZ_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8080,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A host name that the page is reached by. Repeatable."),
    ] = None,
    seed: Seed = None,
) -> None:
    """Run the scheduler, the review page and the web chat."""
    import asyncio

    from bot.roster import Roster
    from bot.scheduler import start_scheduler
    from bot.store.database import Database
    from bot.web.access import TOKEN_VARIABLE, Access
    from bot.web.app import build_app
    from bot.web.server import address_of, listen, serving

    show_activity(timed=True)
    access = Access(host, allow_host or (), os.environ.get(TOKEN_VARIABLE, ""))
    roster = Roster(agendas, action_runner(), Database.open(), seed)
    with listen(host, port) as listener:
        scheduler = start_scheduler(roster)
        try:
            page = build_app(roster, access, lambda: bool(scheduler.running))
            err.print(f"The review page is at {address_of(listener)}", soft_wrap=True)
            if not listener.getsockname()[0].startswith(("127.", "::1")):
                warn("It speaks plain HTTP. Outside a network that you trust, put HTTPS in front.")
            asyncio.run(_until_stopped(serving(page, listener)))
        finally:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            err.print("Finishing the work in hand. Ctrl-C again stops at once, and loses nothing.")
            scheduler.shutdown()


async def _until_stopped(server: "AbstractAsyncContextManager[None]") -> None:
    import asyncio

    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with server:
        await stop.wait()
