"""Bringing feeds over from a feed reader."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command("import-opml")
def import_opml(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A feed reader's OPML export.")],
) -> None:
    """Print a feed reader's subscriptions as the `feeds:` block of an agenda."""
    from bot.feeds.opml import feeds_block, read_opml

    typer.echo(feeds_block(read_opml(path)).encode(), nl=False)  # agendas are UTF-8 in any locale
