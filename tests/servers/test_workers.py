"""Two schedulers and two workers on a real PostgreSQL, with one worker killed mid-job."""

import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest
from sqlalchemy import func, select, text

from bot.store.outcomes import OutcomeRow

pytestmark = pytest.mark.servers

KIBITZ = Path(sys.executable).with_name("kibitz")
FEEDS = [f"/feed/{number}" for number in range(40)]


@pytest.fixture
def start():
    started = []

    def start(*arguments):
        started.append(subprocess.Popen([KIBITZ, *arguments]))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)


def test_a_killed_worker_loses_and_doubles_nothing(db, kibitz, start, newsstand, town, town_agenda):
    def scalar(query):
        with db.reading() as session:
            return session.scalar(query)

    for feed in FEEDS:
        for name in ("coins", "bike-lanes", "coal-mine"):
            newsstand.publish(*town[name], feed=feed)
    agenda = town_agenda(feeds=FEEDS)
    agenda.write_text(agenda.read_text().replace("{gap: 0}", "{gap: 0, per_day: 1}"))
    start("run", agenda), start("run", agenda)
    wait_until(lambda: scalar(text("SELECT to_regclass('procrastinate_jobs')")))
    wait_until(lambda: scalar(text("SELECT count(*) FROM procrastinate_jobs")) >= 6)
    assert not newsstand.fetched, "a scheduler only enqueues"

    doomed = start("worker")
    wait_until(lambda: scalar(text("SELECT count(*) FROM articles")))
    start("worker")
    doomed.kill()
    assert scalar(text("SELECT count(*) FROM procrastinate_jobs WHERE status = 'doing'")) == 1
    start("worker")
    wait_until(lambda: scalar(select(func.count()).select_from(OutcomeRow)) == 3 * len(FEEDS))

    [status] = kibitz("status", agenda, "--json").records
    assert status["outcomes"] == {"drafted": 2, "off_topic": 40, "duplicate": 78}
    assert set(Counter(path for path in newsstand.fetched if path in FEEDS).values()) <= {1, 2}
    kibitz("approve", agenda, 1, 2)
    wait_until(lambda: newsstand.posted)
    kibitz("run", agenda, "--once")
    wait_until(lambda: not scalar(text("SELECT count(*) FROM procrastinate_jobs")))
    assert len(newsstand.posted) == 1, "the daily cap holds across workers"
