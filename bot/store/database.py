"""Connections, transactions and locks, with the same meaning on SQLite and PostgreSQL."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, create_engine, event, func, inspect, make_url, select
from sqlalchemy.exc import ArgumentError, DatabaseError, IntegrityError
from sqlalchemy.orm import Session

from bot.errors import BotError
from bot.paths import data_folder
from bot.store.upgrade import is_current, upgrade

BUSY_SECONDS = 30


class StoreError(BotError):
    """The database could not be used. The transaction at hand was rolled back whole."""


class LockBusyError(BotError):
    """Another process holds a lock that the caller chose not to wait for."""


def configured_url() -> URL:
    address = os.environ.get("KIBITZ_DATABASE_URL")
    return parse_url(address) if address else sqlite_url(data_folder() / "kibitz.db")


def parse_url(address: str) -> URL:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise StoreError("A database address looks like postgresql://user:password@host/name.")
    return url.set(drivername="postgresql+psycopg")


def sqlite_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


class Database:
    def __init__(self, url: URL, busy_seconds: float = BUSY_SECONDS) -> None:
        self.url = url
        self.path = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        if self.path:
            self.engine = create_engine(
                url, connect_args={"timeout": busy_seconds}, hide_parameters=True, max_overflow=-1
            )
            event.listen(self.engine, "connect", _prepare_sqlite)
        else:
            self.engine = create_engine(
                url, pool_pre_ping=True, hide_parameters=True, max_overflow=-1
            )

    @classmethod
    def open(cls, url: URL | None = None) -> Self:
        """Connect, creating or migrating the tables if need be."""
        database = cls(url or configured_url())
        if database.path:
            database.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with database.lock("migrate"):
            with database.reading() as session:
                current = is_current(session.connection())
            if not current:
                with database.writing() as session:
                    upgrade(session.connection())
        return database

    def is_created(self) -> bool:
        if self.path and not self.path.exists():
            return False
        with self.reading() as session:
            return inspect(session.connection()).has_table("alembic_version")

    def __str__(self) -> str:
        return str(self.path or f"{self.url.host or 'localhost'}/{self.url.database}")

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._clear_errors(), Session(self.engine, expire_on_commit=False) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One transaction. Writers take turns, so what it reads stays true until it commits."""
        with self.reading() as session, session.begin():
            if self.path:
                session.connection().exec_driver_sql("BEGIN IMMEDIATE")
            else:
                session.execute(select(func.pg_advisory_xact_lock(_lock_number("write"))))
            yield session

    @contextmanager
    def lock(self, name: str, *, wait: bool = True) -> Iterator[None]:
        """Exclude other processes from a long job. The lock dies with its process."""
        number = _lock_number(name)
        busy = LockBusyError(f"Another Kibitz process is busy with '{name}'. Try again shortly.")
        if self.path:
            file_lock = FileLock(self.path.parent / "locks" / f"{number:x}")
            try:
                file_lock.acquire(blocking=wait)
            except Timeout:
                raise busy from None
            try:
                yield
            finally:
                file_lock.release()
            return
        with self._clear_errors(), self.engine.begin() as connection:
            if not _take_advisory_lock(connection, number, wait):
                raise busy
            yield

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _clear_errors(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise
        except DatabaseError as error:
            cause = str(error.orig).splitlines()[0]
            remedy = {
                sqlite3.SQLITE_BUSY: " Close the program that holds it, and try again.",
                sqlite3.SQLITE_FULL: " Free some space, and try again.",
            }.get(getattr(error.orig, "sqlite_errorcode", 0), "")
            raise StoreError(
                f"The database {self} could not be used: {cause}. "
                f"What was stored is unchanged.{remedy}"
            ) from error


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `writing` begins transactions itself
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("PRAGMA foreign_keys=ON")


def _lock_number(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=7).digest())


def _take_advisory_lock(connection: Connection, number: int, wait: bool) -> bool:
    if wait:
        connection.execute(select(func.pg_advisory_xact_lock(number)))
        return True
    return bool(connection.scalar(select(func.pg_try_advisory_xact_lock(number))))
