"""When the jobs run. On PostgreSQL the scheduler only enqueues them, for `kibitz worker`."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from time import monotonic
from typing import Any, Protocol

from apscheduler.schedulers.background import BackgroundScheduler

from bot.context import Bot
from bot.errors import OPERATOR_ERRORS
from bot.jobs import Shift
from bot.roster import Roster
from bot.venues import venues_of

TICK_SECONDS = 20


class Dispatcher(Protocol):
    def sweep(self, bots: Mapping[Path, Bot], fresh_for: timedelta) -> None: ...

    def tend(self, bots: Mapping[Path, Bot]) -> None: ...


class InProcess:
    def sweep(self, bots: Mapping[Path, Bot], fresh_for: timedelta) -> None:
        Shift().sweep(list(bots.values()), fresh_for)

    def tend(self, bots: Mapping[Path, Bot]) -> None:
        for bot in bots.values():
            with suppress(*OPERATOR_ERRORS):  # the job that needs them reports it
                venues_of(bot.agenda)  # now, so that a broken edit has a version to fall back on
            Shift().tend(bot)


class Timetable:
    """Agendas that fall due together are swept together, so a feed they share is fetched once."""

    def __init__(self, roster: Roster, dispatcher: Dispatcher) -> None:
        self.roster, self.dispatcher = roster, dispatcher
        self._swept: dict[Path, tuple[Bot, float]] = {}

    def sweep_due(self) -> None:
        now = monotonic()
        due = {p: bot for p, bot in self.roster.by_path().items() if self._is_due(p, bot, now)}
        if due:
            self.dispatcher.sweep(due, min(bot.agenda.every for bot in due.values()) / 2)
            self._swept |= {path: (bot, now) for path, bot in due.items()}

    def tend_all(self) -> None:
        self.dispatcher.tend(self.roster.by_path())

    def _is_due(self, path: Path, bot: Bot, now: float) -> bool:
        before, when = self._swept.get(path, (None, 0.0))
        edited = before is not bot
        return edited or now - when >= bot.agenda.every.total_seconds() - TICK_SECONDS / 2


def start_scheduler(roster: Roster) -> Any:
    """A started APScheduler. Sweeping and sending have a thread each, so neither waits."""
    dispatcher: Dispatcher = InProcess()
    if not roster.database.path:
        from bot.work_queue import Enqueuer

        dispatcher = Enqueuer(roster.database)
    timetable = Timetable(roster, dispatcher)
    scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
    for job in (timetable.sweep_due, timetable.tend_all):
        scheduler.add_job(job, "interval", seconds=TICK_SECONDS, next_run_time=datetime.now(UTC))
    scheduler.start()
    return scheduler
