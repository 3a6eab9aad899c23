import json
import logging
import os
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import settings

from bot.cli.main import main
from bot.store.database import Database

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")

# `make test-postgres` sets this, and then every test's store is a new database on that server.
POSTGRES = os.environ.get("KIBITZ_TEST_POSTGRES")


@pytest.fixture
def new_postgres_database():
    import psycopg

    names = []

    def create():
        names.append(f"test_{uuid.uuid4().hex}")
        server.execute(f"CREATE DATABASE {names[-1]}")
        return f"{POSTGRES}/{names[-1]}"

    with psycopg.connect(f"{POSTGRES}/postgres", autocommit=True) as server:
        yield create
        for name in names:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch, request):
    folder = tmp_path / "data"
    monkeypatch.setenv("KIBITZ_DATA", str(folder))
    monkeypatch.delenv("KIBITZ_DATABASE_URL", raising=False)
    monkeypatch.delenv("KIBITZ_AGENDA", raising=False)
    if POSTGRES:
        url = request.getfixturevalue("new_postgres_database")()
        monkeypatch.setenv("KIBITZ_DATABASE_URL", url)
    return folder


@pytest.fixture
def db(data_folder):
    database = Database.open()
    yield database
    database.close()


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def kibitz(capsys, monkeypatch):
    """Runs a command in this process, so that models load once for all tests."""

    def run(*arguments, code=0):
        monkeypatch.setattr("sys.argv", ["kibitz", *map(str, arguments)])
        monkeypatch.setattr(logging.root, "handlers", [])
        with pytest.raises(SystemExit) as stopped:
            main()
        ran = Ran(stopped.value.code, *capsys.readouterr())
        assert ran.code == code, ran.err
        return ran

    return run


class Newsstand(ThreadingHTTPServer):
    """A news site with a feed of teasers, and a webhook at /hook."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _NewsstandHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.items, self.pages, self.fetched, self.posted = {}, {}, [], []

    def publish(self, title, text, feed="/feed", date=""):
        path = f"/story/{len(self.pages)}"
        self.pages[path] = f"<html><article><h1>{title}</h1><p>{text}</p></article></html>"
        self.items.setdefault(feed, []).append(
            f"<item><title>{title}</title><link>{self.url}{path}</link><pubDate>{date}</pubDate>"
            f"<description>{' '.join(text.split()[:40])}</description></item>"
        )
        return self.url + path


class _NewsstandHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.fetched.append(self.path)
        body = self.server.pages.get(self.path, "")
        if items := self.server.items.get(self.path):
            body = f"<rss version='2.0'><channel>{''.join(items)}</channel></rss>"
        self.send_response(200 if body else 404)
        self.end_headers()
        self.wfile.write(body.encode())

    def do_POST(self):
        self.server.posted.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def newsstand():
    with Newsstand() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def town():
    """The demo's articles as (title, text), by the last part of their links."""
    from bot.demo.town import FEED
    from bot.feeds.parsing import parse_feed

    items = parse_feed(FEED.read_bytes()).items
    return {item.url.rpartition("/")[2]: (item.title, item.text) for item in items}


@pytest.fixture
def town_agenda(tmp_path, newsstand):
    """Writes an agenda that reads the newsstand and posts to it."""

    def write(extra="", name="Town", feeds=("/feed",), stance="strongly for"):
        path = tmp_path / f"{name}.yaml"
        path.write_text(
            f"name: {name}\nfeeds: [{', '.join(newsstand.url + feed for feed in feeds)}]\n"
            f"topics:\n  - name: cycling\n    stance: {stance}\n"
            "    keywords: [bike lane, cycle lane, cyclist]\n"
            "  - {name: coal, stance: against}\n"
            f"pace: {{gap: 0}}\nchannels:\n  - {{type: atom, path: {name}.atom}}\n"
            f"  - {{type: webhook, url: '{newsstand.url}/hook'}}\n{extra}\n"
        )
        return path

    return write
