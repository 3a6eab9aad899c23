"""The same jobs on several machines, through Procrastinate's queue in PostgreSQL."""

import logging
import math
from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from procrastinate import App, PsycopgConnector, SyncPsycopgConnector
from procrastinate.exceptions import AlreadyEnqueued, ConnectorException
from procrastinate.jobs import Status
from procrastinate.schema import SchemaManager
from sqlalchemy import inspect

from agendas.errors import AgendaError
from bot.context import Bot
from bot.jobs import Shift
from bot.roster import Roster
from bot.runner import ActionRunner
from bot.store.database import Database, StoreError

log = logging.getLogger(__name__)

FEEDS_PER_JOB = 10
MAX_JOBS_PER_SWEEP = 32
HEARTBEAT_SECONDS = 3
PRESUMED_DEAD_SECONDS = 15  # a wrong guess does no harm, as every job may run twice


class Enqueuer:
    """A job names its agenda by path: the file holds secrets, and may be edited meanwhile."""

    def __init__(self, database: Database) -> None:
        connector = SyncPsycopgConnector(conninfo=_prepare(database), min_size=1, max_size=2)
        self.app = App(connector=connector).open()

    def sweep(self, bots: Mapping[Path, Bot], fresh_for: timedelta) -> None:
        feeds = {url for bot in bots.values() for url in bot.agenda.feeds}
        parts = min(math.ceil(len(feeds) / FEEDS_PER_JOB), MAX_JOBS_PER_SWEEP)
        paths = sorted(map(str, bots))
        for part in range(parts):
            self._defer("sweep", paths=paths, fresh=fresh_for.total_seconds(), share=[part, parts])

    def tend(self, bots: Mapping[Path, Bot]) -> None:
        self._defer("rescue", priority=2)
        for path in bots:
            self._defer("tend", priority=1, path=str(path))

    def _defer(self, task: str, priority: int = 0, **arguments: Any) -> None:
        # The lock keeps a second scheduler, or a spell without workers, from piling jobs up.
        lock = f"{task} {sha256(repr(arguments).encode()).hexdigest()}"
        with suppress(AlreadyEnqueued):
            self.app.configure_task(task, queueing_lock=lock, priority=priority).defer(**arguments)


def work(database: Database, runner: ActionRunner, *, wait: bool = True) -> None:
    """Run jobs until a signal comes or, without `wait`, until the queue is empty."""
    app = App(connector=PsycopgConnector(conninfo=_prepare(database), min_size=1, max_size=4))

    @cache
    def roster(path: str) -> Roster:
        return Roster([Path(path)], runner, database)

    def bots_at(*paths: str) -> list[Bot]:
        bots = []
        for path in paths:
            try:
                bots += roster(path).bots()
            except AgendaError as error:
                log.error("%s\nA worker needs each agenda at the scheduler's path.", error)
        return bots

    @app.task(name="sweep")
    def sweep(paths: list[str], fresh: float, share: list[int]) -> None:
        if bots := bots_at(*paths):
            Shift().sweep(bots, timedelta(seconds=fresh), (share[0], share[1]))

    @app.task(name="tend")
    def tend(path: str) -> None:
        for bot in bots_at(path):
            Shift().tend(bot)

    @app.task(name="rescue")
    async def rescue() -> None:
        """Put back what a dead worker was doing."""
        manager = app.job_manager
        for job in await manager.get_stalled_jobs(seconds_since_heartbeat=PRESUMED_DEAD_SECONDS):
            again = app.configure_task(job.task_name, queueing_lock=job.queueing_lock)
            with suppress(AlreadyEnqueued):
                await again.defer_async(**job.task_kwargs)
            await manager.finish_job(job, Status.FAILED, delete_job=True)

    log.info("Taking jobs from %s.", database)
    try:
        app.run_worker(wait=wait, delete_jobs="always", update_heartbeat_interval=HEARTBEAT_SECONDS)
    except ConnectorException as error:
        raise StoreError(f"The queue in {database} could not be used: {error}") from error


def _prepare(database: Database) -> str:
    """Create the queue's tables if need be, and give the address in the form that it takes."""
    if database.path:
        raise StoreError("Workers share a PostgreSQL queue. Set KIBITZ_DATABASE_URL to use them.")
    with database.writing() as session:
        connection = session.connection()
        if not inspect(connection).has_table("procrastinate_jobs"):
            connection.execution_options(no_parameters=True).exec_driver_sql(
                SchemaManager.get_schema()
            )
    return database.url.set(drivername="postgresql").render_as_string(hide_password=False)
