"""Real articles as a news site on loopback, and an agenda to read them with."""

import gzip
import json
import random
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from html import escape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from agendas.content import Article

ITEMS_PER_FEED = 20
TEASER_WORDS = 40
TOPICS = [
    {"name": "Arsenal", "stance": "strongly for", "keywords": ["Gunners"]},
    {"name": "the film industry", "stance": "for", "keywords": ["box office", "cinema"]},
    {"name": "Microsoft", "stance": "for"},
    {"name": "ID cards", "stance": "strongly against", "keywords": ["identity card"]},
    {"name": "the oil industry", "stance": "against", "keywords": ["oil", "crude", "Opec"]},
]


def read_articles(data: Path) -> list[Article]:
    """In a fixed shuffled order, so that any first part mixes the sections."""
    with gzip.open(data / "news/articles.jsonl.gz", "rt", encoding="utf-8") as lines:
        articles = [Article(row["title"], row["text"]) for row in map(json.loads, lines)]
    random.Random(0).shuffle(articles)
    return articles


def write_agenda(path: Path, **settings: object) -> Path:
    path.write_text(json.dumps({"name": path.stem, "topics": TOPICS, **settings}))
    return path


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


class _Site(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def publishing(articles: Sequence[Article]) -> Iterator[list[str]]:
    """The addresses of feeds of teasers, each linking to its article's page."""
    with (
        TemporaryDirectory() as folder,
        _Site(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as site,
    ):
        items = []
        for number, article in enumerate(articles):
            title = _markup(article.title)
            body = "".join(f"<p>{_markup(line)}</p>" for line in article.text.splitlines() if line)
            page = f"<html><meta charset='utf-8'><article><h1>{title}</h1>{body}</article></html>"
            Path(folder, f"{number}.html").write_text(page, encoding="utf-8")
            teaser = _markup(" ".join(article.text.split()[:TEASER_WORDS]))
            items.append(
                f"<item><title>{title}</title><link>/{number}.html</link>"
                f"<description>{teaser}</description></item>"
            )
        starts = range(0, len(items), ITEMS_PER_FEED)
        for start in starts:
            listed = "".join(items[start : start + ITEMS_PER_FEED])
            feed = f"<rss version='2.0'><channel>{listed}</channel></rss>"
            Path(folder, f"{start}.xml").write_text(feed, encoding="utf-8")
        threading.Thread(target=site.serve_forever, daemon=True).start()
        try:
            yield [f"http://127.0.0.1:{site.server_port}/{start}.xml" for start in starts]
        finally:
            site.shutdown()


def _markup(text: str) -> str:
    return escape(re.sub(r"[\x00-\x1f]", " ", text))
