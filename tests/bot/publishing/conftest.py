import socket

import pytest

from tests.bot.publishing import fakes


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """So that no library's default server is ever contacted."""
    resolve = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        if host not in ("127.0.0.1", "localhost"):
            pytest.fail(f"A test tried to reach {host}.")
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


def _served(make):
    @pytest.fixture
    def fixture():
        fake = make()
        yield fake
        fake.close()

    return fixture


webhook = _served(fakes.FakeHook)
other_hook = _served(fakes.FakeHook)
slack = _served(lambda: fakes.FakeHook("slack"))
discord = _served(fakes.FakeDiscord)
mastodon = _served(fakes.FakeMastodon)
bluesky = _served(fakes.FakeBluesky)


@pytest.fixture
def atom(tmp_path):
    return {"type": "atom", "path": tmp_path / "site" / "posts.xml"}
