"""Commands for looking after what Kibitz has stored."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.output import out

app = typer.Typer()


@app.command()
def backup(path: Annotated[Path, typer.Argument(help="The new SQLite file to write.")]) -> None:
    """Copy the whole state to one file, safely even while the bot runs."""
    from bot.store.copying import back_up
    from bot.store.database import Database, StoreError, configured_url

    database = Database(configured_url())
    if not database.is_created():
        raise StoreError(f"There is nothing to back up at {database}.")
    back_up(database, path)
    out.print(f"Wrote {path}.")


@app.command()
def restore(path: Annotated[Path, typer.Argument(help="A backup, or a kibitz.db.")]) -> None:
    """Load a backup into an empty database. This is also the way from SQLite to PostgreSQL."""
    from bot.store.copying import copy_state, throwaway_copy
    from bot.store.database import Database, StoreError, sqlite_url

    saved = Database(sqlite_url(path))
    if not saved.is_created():
        raise StoreError(f"{path} is not a Kibitz backup.")
    target = Database.open()
    with throwaway_copy(saved) as migrated:
        copy_state(migrated, target)
    out.print(f"Restored {path} into {target}.")


@app.command()
def prune(
    days: Annotated[int, typer.Option(min=1, max=36500, help="Keep this many days.")] = 90,
) -> None:
    """Delete old articles and their outcomes. Drafts stay, and no article comes back as new."""
    from bot.feeds import archive
    from bot.store.database import Database

    deleted = archive.prune(Database.open(), datetime.now(UTC) - timedelta(days=days))
    out.print(f"Deleted {deleted:,} articles.")
