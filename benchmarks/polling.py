"""Polling beside the `reader` library, and at ten times the size: python -m benchmarks.polling"""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from benchmarks.feed_server import NEW_PER_EDITION, serving
from bot.cli.output import out

CONNECTIONS = 32
SWEEPS = ("first", "unchanged", f"{NEW_PER_EDITION} new a feed")

# Given a folder and the feeds, a function that sweeps them and one that counts what is stored.
Poller = Callable[[Path, list[str]], tuple[Callable[[], object], Callable[[], int | None]]]


@dataclass(frozen=True)
class Timing:
    seconds: list[float]  # for each of SWEEPS
    cpu_seconds: list[float]
    peak_megabytes: float


def kibitz(folder: Path, urls: list[str]) -> tuple[Callable[[], object], Callable[[], int | None]]:
    from sqlalchemy import func, select

    from bot.feeds.download import Network
    from bot.feeds.polling import poll
    from bot.store.articles import ArticleRow
    from bot.store.database import Database, sqlite_url

    db = Database.open(sqlite_url(folder / "kibitz.db"))

    def count() -> int | None:
        with db.reading() as session:
            return session.scalar(select(func.count(ArticleRow.id)))

    return lambda: poll(db, urls, datetime.now(UTC), network=Network(CONNECTIONS)), count


def reader(folder: Path, urls: list[str]) -> tuple[Callable[[], object], Callable[[], int | None]]:
    from reader import make_reader

    peer = make_reader(str(folder / "reader.db"))
    for url in urls:
        peer.add_feed(url)
    return (
        lambda: peer.update_feeds(workers=CONNECTIONS, scheduled=False),
        lambda: peer.get_entry_counts().total,
    )


def measure(poller: Poller, feeds: int, items: int = 20) -> Timing:
    """In a process of its own, so that the memory is the poller's alone."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_sweep_thrice, poller, feeds, items).result()


def _sweep_thrice(poller: Poller, feeds: int, items: int) -> Timing:
    seconds, cpu_seconds = [], []
    with tempfile.TemporaryDirectory() as folder, serving(feeds, items) as (urls, edition):
        sweep, count = poller(Path(folder), urls)
        for edition.value in (0, 0, 1):
            start, cpu_start = time.perf_counter(), time.process_time()
            sweep()
            seconds.append(time.perf_counter() - start)
            cpu_seconds.append(time.process_time() - cpu_start)
            expected = feeds * (items + NEW_PER_EDITION * edition.value)
            if count() != expected:
                raise RuntimeError(f"{poller.__name__} stored {count()} articles of {expected}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Timing(seconds, cpu_seconds, peak / (1e6 if sys.platform == "darwin" else 1e3))


def main(
    feeds: Annotated[int, typer.Option(help="How many feeds.")] = 1000,
    items: Annotated[int, typer.Option(help="How many items each feed lists.")] = 20,
    growth: Annotated[bool, typer.Option(help="Compare with ten times the feeds instead.")] = False,
) -> None:
    runs = [
        (kibitz, feeds, items),
        (kibitz, 10 * feeds, items) if growth else (reader, feeds, items),
    ]
    timings = [measure(*run) for run in runs]
    table = Table("", *SWEEPS, "peak MB", title="Seconds a sweep (of which CPU)")
    for (poller, count, items), timing in zip(runs, timings, strict=True):
        cells = map("{:.2f} ({:.2f})".format, timing.seconds, timing.cpu_seconds)
        name = f"{poller.__name__}, {count:,} × {items}"
        table.add_row(name, *cells, f"{timing.peak_megabytes:.0f}")
    upper, lower = ([*timing.seconds, timing.peak_megabytes] for timing in timings)
    table.add_row("ratio", *(f"{b / a:.2f}" for a, b in zip(upper, lower, strict=True)))
    out.print(table)


if __name__ == "__main__":
    typer.run(main)
