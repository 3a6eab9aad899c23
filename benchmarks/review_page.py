"""How long the review page takes as the store grows.

python -m benchmarks.review_page 100000 1000000
"""

import asyncio
import statistics
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from sqlalchemy import text

from bot.cli.startup import action_runner
from bot.roster import Roster
from bot.store.articles import FeedRow
from bot.store.database import Database, sqlite_url
from bot.web.access import Access
from bot.web.app import build_app
from bot.web.server import address_of, listen, serving

REPEATS = 7
FEED = "http://127.0.0.1:9/never-polled"
AGENDA = f"name: town\nfeeds: [{FEED}]\ntopics: [{{name: cycling, stance: for}}]\n"
PAGES = {
    "Queue": "/a/town",
    "Posts": "/a/town/posts",
    "Articles": "/a/town/articles",
    "Articles, far back": "/a/town/articles?from=5000",
    "Articles, an outcome that never occurs": "/a/town/articles?outcome=blocked",
    "Search that finds nothing": "/a/town/articles?q=zeppelin",
    "Feeds": "/a/town/feeds",
    "Trends": "/a/town/trends",
    "Metrics": "/metrics",
}
# An article a minute. One in 100 is published and one in 100 sensitive; 20 drafts wait.
_FILL = (
    """WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :count)
    INSERT INTO articles (id, feed_id, fetched_at, first_fetch, teaser, url, title, text)
    SELECT i, 1, datetime(:start, i || ' minutes'), 0, 0, 'https://example.org/' || i,
        'Council debates plan number ' || i, :story FROM n""",
    """INSERT INTO outcomes (agenda, article_id, outcome, reason, matches, decided_at)
    SELECT 'town', id, CASE id % 100 WHEN 0 THEN 'drafted' WHEN 1 THEN 'sensitive'
        ELSE 'off_topic' END, 'it was read',
        CASE WHEN id % 100 < 2 THEN '[' || :match || ']' ELSE '[]' END, fetched_at FROM articles""",
    """INSERT INTO drafts (key, agenda, kind, occasion, status, held_because, text, opinion, topic,
        sentiment, stance, "match", article_id, title, story, url, created_at, decided_at)
    SELECT id, 'town', 'comment', 'article ' || id,
        CASE WHEN id > :count - 2000 THEN 'waiting' ELSE 'published' END, '', 'Good. ' || url,
        'Good.', 'cycling', 1, 'for', :match, id, title, text, url, fetched_at, fetched_at
    FROM articles WHERE id % 100 = 0""",
    """INSERT INTO deliveries (draft_id, destination, channel, agenda, is_reply, state, reason,
        payload, attempts, attempted_at, post_id, post_url, notified)
    SELECT id, 'atom:0', 'atom', 'town', 0, 'sent', '', '{}', 1, created_at, '', '', 0
    FROM drafts WHERE status = 'published'""",
)


def fill(database: Database, count: int) -> None:
    values = {
        "count": count,
        "start": f"{datetime.now(UTC) - timedelta(minutes=count):%Y-%m-%d %H:%M:%S}",
        "story": "Councillors spoke about it at length. " * 10,
        "match": '{"topic":"cycling","news":"good","confidence":0.9,"words":[],"evidence":""}',
    }
    with database.writing() as session:
        session.add(FeedRow(url=FEED))
        session.flush()
        for statement in _FILL:
            session.execute(text(statement), values)


async def measure(roster: Roster) -> dict[str, float]:
    """Median CPU milliseconds, of server and client together."""
    app, medians = build_app(roster, Access("127.0.0.1"), lambda: True), {}
    with listen("127.0.0.1", 0) as listener:
        async with serving(app, listener), httpx.AsyncClient(timeout=60) as client:
            for name, path in PAGES.items():
                times = []
                for _ in range(REPEATS):
                    start = time.process_time()
                    (await client.get(address_of(listener) + path)).raise_for_status()
                    times.append(1000 * (time.process_time() - start))
                medians[name] = statistics.median(times)
    return medians


def main() -> None:
    counts, columns = [int(count) for count in sys.argv[1:]], []
    for count in counts:
        with TemporaryDirectory() as folder:
            agenda = Path(folder, "town.yaml")
            agenda.write_text(AGENDA)
            database = Database.open(sqlite_url(Path(folder, "kibitz.db")))
            fill(database, count)
            columns.append(asyncio.run(measure(Roster([agenda], action_runner(), database))))
            database.close()
    print("| Page |", *(f"{count:,} articles |" for count in counts))
    print("|---|" + "---|" * len(counts))
    for name in PAGES:
        print(f"| {name} |", *(f"{column[name]:.0f} ms |" for column in columns))


if __name__ == "__main__":
    main()
