"""A consistent copy of the whole state: for backups, dry runs, and moving between databases."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, Table, func, select

from bot.store.database import Database, StoreError, sqlite_url
from bot.store.upgrade import all_tables

ROWS_AT_A_TIME = 5000


def copy_state(source: Database, target: Database) -> None:
    """The target must be empty. It gets everything, or nothing."""
    tables = all_tables().sorted_tables
    with source.reading() as reading, target.writing() as writing:
        if any(writing.execute(select(table).limit(1)).first() for table in tables):
            raise StoreError(f"The database {target} is already in use. Give an empty one.")
        if source.path:
            old = reading.connection()
            old.exec_driver_sql("BEGIN")
        else:
            old = reading.connection(execution_options={"isolation_level": "REPEATABLE READ"})
        new = writing.connection()
        for table in tables:
            rows = old.execute(select(table).execution_options(yield_per=ROWS_AT_A_TIME))
            for part in rows.mappings().partitions():
                new.execute(table.insert(), [dict(row) for row in part])
            _carry_counter(table, old, new)


def back_up(source: Database, path: Path) -> None:
    """Write a SQLite file, which appears only once it is whole."""
    if path.exists():
        raise StoreError(f"{path} exists already. Choose another name.")
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / "kibitz.db"
        if source.path:
            _copy_sqlite(source.path, draft)
        else:
            with closing(Database.open(sqlite_url(draft))) as target:
                copy_state(source, target)
        draft.chmod(0o600)
        draft.rename(path)


@contextmanager
def throwaway_copy(source: Database) -> Iterator[Database]:
    """Even migrations run on the copy, so the source is left exactly as it was."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "kibitz.db"
        if source.is_created():
            back_up(source, path)
        with closing(Database.open(sqlite_url(path))) as copy:
            yield copy


def _copy_sqlite(source: Path, target: Path) -> None:
    try:
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
            old.backup(new)
    except sqlite3.Error as error:
        raise StoreError(f"The database {source} could not be copied: {error}.") from error


def _carry_counter(table: Table, old: Connection, new: Connection) -> None:
    """Ids of pruned rows must not be used again: agendas would take them as already read."""
    column = table.autoincrement_column
    if column is None:
        return
    sequence = func.pg_get_serial_sequence(table.name, column.name)
    if old.dialect.name == "sqlite":
        used = "SELECT seq FROM sqlite_sequence WHERE name = ?"
        last = old.exec_driver_sql(used, (table.name,)).scalar()
    else:
        last = old.scalar(select(func.pg_sequence_last_value(sequence)))
    if not (last := last or old.scalar(select(func.max(column)))):
        return
    if new.dialect.name == "sqlite":
        new.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (table.name,))
        new.exec_driver_sql("INSERT INTO sqlite_sequence VALUES (?, ?)", (table.name, last))
    else:
        new.execute(select(func.setval(sequence, last)))
