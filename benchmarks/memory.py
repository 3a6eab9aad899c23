"""Resident memory of a bot with every model loaded, as articles pass through it. Linux only."""

import mmap
import time
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path

import typer
from sqlalchemy import insert

from agendas.starter import EXAMPLES
from benchmarks.newsroom import read_articles, write_agenda
from benchmarks.timing import print_header, print_row, scratch_store
from bot.chat.conversation import reply_to, warm_up
from bot.cli.startup import open_bot
from bot.drafting import handle_new_articles
from bot.store.articles import ArticleRow, FeedRow

FEED = "http://127.0.0.1:9/never-polled"
ROUND = 1000
WORDS = 80


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6


def main(data: Path, articles: int = 100_000) -> None:
    """The articles come round again, days apart, each time with a word never seen before."""
    leads = [(a.title, " ".join(a.text.split()[:WORDS])) for a in read_articles(data)]
    stream, now = enumerate(cycle(leads)), datetime.now(UTC)
    with scratch_store() as folder:
        venues = str(EXAMPLES / "venues.csv")
        bot = open_bot(write_agenda(folder / "a.yaml", feeds=[FEED], restaurants=venues))
        warm_up(bot)
        reply_to(bot, "someone", "cheap thai food by the river", now)
        with bot.db.writing() as session:
            session.add(FeedRow(url=FEED))
        print_header("Articles", "Resident", "Seconds so far")
        start = time.perf_counter()
        for done in range(ROUND, articles + 1, ROUND):
            now += timedelta(days=2)
            rows = [
                {"feed_id": 1, "fetched_at": now, "url": "", "title": title, "text": f"{text} R{n}"}
                for n, (title, text) in islice(stream, ROUND)
            ]
            with bot.db.writing() as session:
                session.execute(insert(ArticleRow), rows)
            handle_new_articles(bot, [FEED], now)
            if done == ROUND or done % (articles // 5) == 0:
                seconds = time.perf_counter() - start
                print_row(f"{done:,}", f"{resident_megabytes():,.0f} MB", f"{seconds:.0f}")


if __name__ == "__main__":
    typer.run(main)
