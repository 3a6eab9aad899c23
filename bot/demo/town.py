"""The real pipeline, on a bundled feed served over loopback, with a store that is thrown away."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from agendas.loading import load_agenda
from agendas.schema import Agenda
from agendas.starter import EXAMPLES
from bot.context import Bot
from bot.drafting import handle_new_articles
from bot.errors import BotError
from bot.explaining import Explanation, explain
from bot.feeds.parsing import parse_feed
from bot.feeds.polling import poll
from bot.runner import ActionRunner
from bot.store.database import Database, sqlite_url
from bot.venue_posts import VenueBrief, post_about
from generation.venues.files import read_venues

AGENDA = Path(__file__).with_name("agenda.yaml")
FEED = Path(__file__).with_name("feed.xml")
VENUES_SHOWN = 3


@dataclass(frozen=True)
class Demo:
    agenda: Agenda
    stories: list[Explanation]
    descriptions: list[str]


def run_demo(runner: ActionRunner, seed: int | None) -> Demo:
    now = datetime.now(UTC)
    with (
        TemporaryDirectory() as folder,
        closing(Database.open(sqlite_url(Path(folder) / "demo.db"))) as database,
        _serving(FEED.read_bytes()) as url,
    ):
        bot = Bot(load_agenda(AGENDA), runner, database, seed)
        if failed := poll(database, [url], now).failed:
            raise BotError(f"The demo could not read its own feed: {failed[url]}.")
        handle_new_articles(bot, [url], now)
        stories = [explain(bot, item.url)[0] for item in parse_feed(FEED.read_bytes()).items]
    venues = bot.random_for("venues").sample(read_venues(EXAMPLES / "venues.csv")[0], VENUES_SHOWN)
    posts = (post_about(bot, VenueBrief(venue, "", "demo")) for venue in venues)
    return Demo(bot.agenda, stories, [post.text for post in posts if post])


@contextmanager
def _serving(feed: bytes) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(feed)

        def log_message(self, *_: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/feed.xml"
        finally:
            server.shutdown()
