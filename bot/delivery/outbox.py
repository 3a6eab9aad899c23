"""Sending. `--dry-run`, `pause` and `pace` are enforced here, for every channel alike."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime, timedelta

from sqlalchemy import select

from bot.channels.base import (
    ChannelError,
    Outgoing,
    Receipt,
    RefusedError,
    UnavailableError,
    UnknownResultError,
    contained,
)
from bot.channels.roster import AnyChannel, Roster
from bot.context import Bot
from bot.delivery import ledger
from bot.delivery.notifying import notify
from bot.delivery.queue import next_delivery, outgoing
from bot.delivery.report import Event, Result
from bot.store.database import LockBusyError
from bot.store.deliveries import DeliveryRow, DeliveryState
from bot.store.drafts import DraftRow


def deliver(bot: Bot, now: datetime, dry_run: bool = False) -> list[Event]:
    """Expire, send what is due, and notify. A dry run writes to `bot.db` and nowhere else."""
    with ExitStack() as stack:
        try:
            stack.enter_context(sending_lock(bot, wait=False))
        except LockBusyError:
            return []  # another process is doing the same work
        return _Round(bot, stack.enter_context(Roster(bot.agenda, dry_run)), now, dry_run).run()


@contextmanager
def sending_lock(bot: Bot, wait: bool) -> Iterator[None]:
    """While it is held, no send of this agenda's is in flight in any other process."""
    with bot.db.lock(f"outbox of {bot.agenda.key}", wait=wait):
        yield


def look_for(bot: Bot, channel: AnyChannel, row: DeliveryRow, since: datetime) -> Receipt | None:
    others = select(DeliveryRow.post_id).filter_by(agenda=row.agenda, destination=row.destination)
    with bot.db.reading() as session:
        taken = set(session.scalars(others.where(DeliveryRow.post_id != "")))
    return channel.find(row.payload, since, taken)


class _Round:
    def __init__(self, bot: Bot, roster: Roster, now: datetime, dry_run: bool) -> None:
        self.bot, self.roster, self.dry_run = bot, roster, dry_run
        self.events: list[Event] = []
        self._began, self._began_ticks = now, time.monotonic()

    @property
    def now(self) -> datetime:
        """A long round must not run on into quiet hours, or shorten the next gap."""
        return self._began + timedelta(seconds=int(time.monotonic() - self._began_ticks))

    def run(self) -> list[Event]:
        self._tidy()
        tried: dict[AnyChannel, set[int]] = {channel: set() for channel in self.roster}
        while tried:  # in turns, so that a long queue on one channel does not delay another
            tried = {c: drafts for c, drafts in tried.items() if self._take_turn(c, drafts)}
        return self.events + notify(self.bot, self.now, self.dry_run)

    def _tidy(self) -> None:
        agenda = self.bot.agenda
        with self.bot.db.writing() as session:
            ledger.return_unreviewed(session, agenda)
            ledger.withdraw_replies(session, agenda)
            for row in ledger.close_dead_ends(session, agenda, self.roster, self.now):
                result = Result.HELD if row.state == DeliveryState.HELD else Result.FAILED
                self.events.append(Event(row.draft_id, row.channel, result, row.reason))
            for draft_id in ledger.expire(session, agenda, self.now):
                self.events.append(Event(draft_id, "", Result.EXPIRED))

    def _take_turn(self, channel: AnyChannel, tried: set[int]) -> bool:
        """Whether the channel can go on to another post."""
        try:
            with contained():
                return self._send_next(channel, tried)
        except ChannelError as problem:
            with self.bot.db.writing() as session:
                ledger.note_problem(session, channel, problem, self.now)
            self.events.append(Event(None, channel.name, Result.FAILED, str(problem)))
            return False

    def _send_next(self, channel: AnyChannel, tried: set[int]) -> bool:
        with self.bot.db.writing() as session:
            if ledger.outbox_row(session, self.bot.agenda).paused_at:
                return False
            if not (row := next_delivery(session, self.roster, channel, self.now, tried)):
                return False
            draft = session.get_one(DraftRow, row.draft_id)
            post = outgoing(session, channel, draft)
        tried.add(row.draft_id)
        if row.state == DeliveryState.PENDING:
            row.payload = channel.compose(post, self.now)
        try:
            channel.connect()
            if row.state == DeliveryState.UNKNOWN and not self._needs_resending(
                channel, row, draft
            ):
                return True
        except ChannelError as error:
            self._record(channel, row, Result.FAILED, str(error), problem=error)
            return False
        return self._send(channel, row, post)

    def _needs_resending(self, channel: AnyChannel, row: DeliveryRow, draft: DraftRow) -> bool:
        assert row.attempted_at
        if receipt := look_for(self.bot, channel, row, draft.created_at):
            self._record_sent(channel, row, receipt)
            return False
        if self.now - draft.created_at > self.bot.agenda.pace.expire:
            ledger.hold(row)
            self._record(channel, row, Result.HELD, row.reason)
            return False
        return not channel.settling_time or self.now - row.attempted_at >= channel.settling_time

    def _send(self, channel: AnyChannel, row: DeliveryRow, post: Outgoing) -> bool:
        before = (row.state, row.attempts, row.attempted_at)
        if not self._mark_in_flight(row):
            return False
        try:
            used, limit = channel.measure(post)
            if used > limit:
                raise RefusedError(f"it is {used} long there, and the limit is {limit}")
            receipt = Receipt() if self.dry_run else channel.send(row.payload)
        except UnknownResultError as error:
            row.reason = str(error)
            if not channel.recoverable:
                ledger.hold(row)
            result = Result.UNKNOWN if channel.recoverable else Result.HELD
            self._record(channel, row, result, row.reason, problem=error)
            return False
        except UnavailableError as error:
            row.state, row.attempts, row.attempted_at = before
            self._record(channel, row, Result.FAILED, str(error), problem=error)
            return False
        except RefusedError as error:
            if before[0] == DeliveryState.UNKNOWN:  # which says nothing of the earlier try
                row.reason = f"one try had no clear result and the next was refused ({error})"
                ledger.hold(row)
                self._record(channel, row, Result.HELD, row.reason)
                return True
            row.state, row.attempted_at, row.notified = DeliveryState.FAILED, before[2], False
            self._record(channel, row, Result.FAILED, str(error))
            return True
        self._record_sent(channel, row, receipt)
        return True

    def _mark_in_flight(self, row: DeliveryRow) -> bool:
        """The last look before a send: logging in took time, in which anything may have changed."""
        with self.bot.db.writing() as session:
            stored = session.get_one(DeliveryRow, (row.draft_id, row.destination))
            changed = (stored.state, stored.attempts) != (row.state, row.attempts)
            if changed or ledger.outbox_row(session, self.bot.agenda).paused_at:
                return False
            row.state, row.reason, row.attempted_at = DeliveryState.UNKNOWN, "", self.now
            row.attempts += 1
            session.merge(row)
        return True

    def _record_sent(self, channel: AnyChannel, row: DeliveryRow, receipt: Receipt) -> None:
        row.state, row.post_id, row.post_url = DeliveryState.SENT, receipt.id, receipt.url
        rehearsed = self.dry_run and not receipt.id
        self._record(channel, row, Result.WOULD_SEND if rehearsed else Result.SENT, "")

    def _record(
        self,
        channel: AnyChannel,
        row: DeliveryRow,
        result: Result,
        reason: str,
        problem: ChannelError | None = None,
    ) -> None:
        row.reason = reason
        with self.bot.db.writing() as session:
            stored = session.get_one(DeliveryRow, (row.draft_id, row.destination))
            if stored.state != DeliveryState.DROPPED:  # by a "stop" that came during the login
                session.merge(row)
            ledger.note_problem(session, channel, problem, self.now)
            ledger.conclude(session, row.draft_id)
        payload = row.payload if self.dry_run and result != Result.SENT else None
        self.events.append(
            Event(row.draft_id, channel.name, result, reason or row.post_url, payload)
        )
