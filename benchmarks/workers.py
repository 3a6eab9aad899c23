"""One worker against two, each on a core of its own, as if on separate machines. Linux only.

tests/servers/with-postgres python -m benchmarks.workers DATA
"""

import os
import subprocess
import time
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

import psycopg
import typer
from sqlalchemy import func, select

from benchmarks.newsroom import publishing, read_articles, write_agenda
from benchmarks.timing import KIBITZ, print_header, print_row, scratch_store
from bot.cli.startup import open_bot
from bot.store.outcomes import OutcomeRow
from bot.work_queue import Enqueuer

ARTICLES = 4000


def seconds_with(workers: int, feeds: list[str]) -> float:
    """From starting the workers, which load their models, until every article has its outcome."""
    server, name = os.environ["KIBITZ_TEST_POSTGRES"], f"benchmark_{uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    with scratch_store() as folder, ExitStack() as stack:
        os.environ["KIBITZ_DATABASE_URL"] = f"{server}/{name}"
        agenda = write_agenda(folder / "a.yaml", feeds=feeds)
        bot = open_bot(agenda)
        queue = Enqueuer(bot.db)
        queue.sweep({agenda: bot}, timedelta(0))
        queue.app.close()
        start, handled = time.perf_counter(), 0
        for core in sorted(os.sched_getaffinity(0))[:workers]:
            command = ["taskset", "--cpu-list", str(core), str(KIBITZ), "worker"]
            worker = stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL))
            stack.callback(worker.terminate)
        while handled < ARTICLES:
            if worker.poll() is not None or time.perf_counter() - start > 600:
                raise RuntimeError(f"the workers stopped at {handled} articles")
            time.sleep(0.25)
            with bot.db.reading() as session:
                handled = session.scalar(select(func.count(OutcomeRow.article_id))) or 0
        return time.perf_counter() - start


def main(data: Path) -> None:
    with publishing(read_articles(data)[:ARTICLES]) as feeds:
        one, two = seconds_with(1, feeds), seconds_with(2, feeds)
    print_header("Articles", "One worker", "Two workers", "Speed-up")
    print_row(f"{ARTICLES:,}", f"{one:.1f} s", f"{two:.1f} s", f"{one / two:.2f}")


if __name__ == "__main__":
    typer.run(main)
