import pytest
from hypothesis import settings

from bot.store.database import Database

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    folder = tmp_path / "data"
    monkeypatch.setenv("KIBITZ_DATA", str(folder))
    monkeypatch.delenv("KIBITZ_DATABASE_URL", raising=False)
    monkeypatch.delenv("KIBITZ_AGENDA", raising=False)
    return folder


@pytest.fixture
def db(data_folder):
    database = Database.open()
    yield database
    database.close()
