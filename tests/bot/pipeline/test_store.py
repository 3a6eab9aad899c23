import sqlite3
from datetime import UTC, datetime, timedelta, timezone

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text

from bot.errors import BotError
from bot.feeds.archive import prune
from bot.store.database import Database, LockBusyError, StoreError, sqlite_url
from bot.store.outcomes import CorrectionRow
from bot.store.upgrade import all_tables

NOW = datetime(2026, 1, 1, 12, tzinfo=timezone(timedelta(hours=2)))


def row(words="x"):
    return CorrectionRow(agenda="a", title="t", text=words, topic="t", label="good", made_at=NOW)


def test_migrations_give_exactly_the_tables_in_the_code(db):
    with db.reading() as session:
        assert (
            compare_metadata(MigrationContext.configure(session.connection()), all_tables()) == []
        )


def test_a_database_from_a_later_version_is_refused(db):
    with db.writing() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(BotError, match="newer Kibitz"):
        Database.open()


def test_a_time_keeps_its_instant(db):
    with db.writing() as session:
        session.add(row())
    with db.reading() as session:
        assert session.scalar(select(CorrectionRow.made_at)) == NOW


def test_a_lock_excludes_others_until_released(db):
    other = Database.open()
    with db.lock("job"), pytest.raises(LockBusyError), other.lock("job", wait=False):
        pass
    with other.lock("job", wait=False), pytest.raises(LockBusyError), db.lock("job", wait=False):
        pass


def test_a_locked_or_full_database_says_so_and_keeps_what_it_had(tmp_path):
    url = sqlite_url(tmp_path / "k.db")
    with Database.open(url).writing() as session:
        session.add(row("kept"))
    database, holder = Database(url, busy_seconds=0.01), sqlite3.connect(url.database)
    holder.execute("BEGIN IMMEDIATE")
    with pytest.raises(StoreError, match=r"locked.*Close the program"), database.writing():
        pass
    holder.close()
    with pytest.raises(StoreError, match=r"full.*Free some space"), database.writing() as session:
        session.execute(text("PRAGMA max_page_count = 1"))
        session.add_all([row("small"), row("x" * 1_000_000)])
    with database.reading() as session:
        assert list(session.scalars(select(CorrectionRow.text))) == ["kept"]


def test_a_restored_backup_carries_on_where_it_left_off(
    kibitz, db, newsstand, town, town_agenda, tmp_path, monkeypatch, request
):
    newsstand.publish(*town["coal-mine"])
    agenda, backup = town_agenda(), tmp_path / "backup.db"
    kibitz("run", agenda, "--once")
    prune(db, datetime.now(UTC))
    before = kibitz("drafts", agenda, "--json").records
    kibitz("backup", backup)
    assert "exists already" in kibitz("backup", backup, code=1).err
    assert "already in use" in kibitz("restore", backup, code=1).err

    monkeypatch.setenv("KIBITZ_DATA", str(tmp_path / "elsewhere"))
    if not db.path:
        url = request.getfixturevalue("new_postgres_database")()
        monkeypatch.setenv("KIBITZ_DATABASE_URL", url)
    kibitz("restore", backup)
    assert kibitz("drafts", agenda, "--json").records == before
    newsstand.publish(*town["bike-lanes"])
    assert "1 new article: 1 drafted" in kibitz("run", agenda, "--once").out
