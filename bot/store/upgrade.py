"""Bringing a database up to this version's tables. Alembic is imported only when there is work."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from sqlalchemy import Connection, MetaData, inspect, text

from bot.errors import BotError
from bot.store.base import Row

if TYPE_CHECKING:
    from alembic.config import Config

MIGRATIONS = Path(__file__).parent / "migrations"


def is_current(connection: Connection) -> bool:
    if not inspect(connection).has_table("alembic_version"):
        return False
    stored = connection.scalar(text("SELECT version_num FROM alembic_version"))
    # A migration's file name starts with its revision, and revisions count up.
    known = sorted(path.name.split("_")[0] for path in MIGRATIONS.glob("versions/*.py"))
    if stored not in known:
        raise BotError("The database was written by a newer Kibitz. Upgrade Kibitz to open it.")
    return bool(stored == known[-1])


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def upgrade(connection: Connection) -> None:
    from alembic import command

    command.upgrade(alembic_config(connection), "head")


def all_tables() -> MetaData:
    for module in iter_modules([str(MIGRATIONS.parent)], prefix="bot.store."):
        import_module(module.name)
    return Row.metadata
