"""From mentions to drafted replies. The outbox sends them, as it sends everything."""

from contextlib import ExitStack
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.orm import Session

from bot.channels.base import ChannelError, UnavailableError, contained
from bot.channels.roster import Roster, destination_of
from bot.channels.social import Mention, SocialChannel
from bot.channels.spans import printable
from bot.context import Bot
from bot.delivery import ledger
from bot.delivery.pacing import DAY
from bot.delivery.report import Event, Result
from bot.errors import BotError
from bot.mentions import manners
from bot.mentions.replies import draft_reply
from bot.store.database import LockBusyError, StoreError
from bot.store.drafts import DraftRow
from bot.store.mentions import MentionRow, OptOutRow

REMEMBERED_FOR = timedelta(days=30)
BACKLOG_AGE = timedelta(hours=1)


def answer_mentions(bot: Bot, now: datetime, dry_run: bool = False) -> list[Event]:
    """Call it before `deliver`, so that a "stop" overtakes a reply that has not gone out."""
    events: list[Event] = []
    with ExitStack() as stack:
        roster = stack.enter_context(Roster(bot.agenda, dry_run))
        listening = [c for c in roster if isinstance(c, SocialChannel) and c.settings.mentions]
        try:
            if listening:
                stack.enter_context(bot.db.lock(f"mentions of {bot.agenda.key}", wait=False))
        except LockBusyError:
            return []
        for channel in listening:
            events += _Inbox(bot, channel, now).read()
    return events


class _Inbox:
    def __init__(self, bot: Bot, channel: SocialChannel[Any], now: datetime) -> None:
        self.bot, self.channel, self.now = bot, channel, now
        self.place = {"agenda": bot.agenda.key, "destination": destination_of(channel)}
        self.events: list[Event] = []

    def read(self) -> list[Event]:
        with self.bot.db.reading() as session:
            if ledger.is_waiting(session, self.channel, self.now):
                return []
            cursor = ledger.channel_row(session, self.channel).mention_cursor
        problem = None
        try:
            with contained():
                cursor = self._answer_from(cursor)
        except ChannelError as error:
            problem = error
            self.events.append(Event(None, self.channel.name, Result.FAILED, f"mentions: {error}"))
        with self.bot.db.writing() as session:
            row = ledger.channel_row(session, self.channel)
            if isinstance(problem, UnavailableError) and problem.wait:
                row.wait_until = self.now + problem.wait
            row.mention_cursor, row.mention_problem = cursor, str(problem or "")
            session.add(row)
            forget = MentionRow.seen_at < self.now - self.bot.agenda.pace.expire - REMEMBERED_FOR
            session.execute(delete(MentionRow).filter_by(agenda=self.bot.agenda.key).where(forget))
        return self.events

    def _answer_from(self, cursor: str) -> str:
        self.channel.connect()
        mentions, next_cursor = self.channel.mentions(cursor)
        with self.bot.db.writing() as session:
            new = {mention.id: mention for mention in mentions if self._is_new(session, mention)}
            for mention in new.values():  # first, so that no earlier question of theirs is answered
                self._honour_stop(session, mention)
        for mention in new.values():
            self._answer(
                mention, backlog=not cursor and self.now - mention.created_at > BACKLOG_AGE
            )
        return next_cursor

    def _is_new(self, session: Session, mention: Mention) -> bool:
        """Whatever the destination, since that changes when a token's variable is renamed."""
        seen = select(MentionRow).filter_by(
            agenda=self.bot.agenda.key, person=mention.person, post_id=mention.id
        )
        return session.scalar(seen.limit(1)) is None

    def _honour_stop(self, session: Session, mention: Mention) -> None:
        question = manners.question_of(mention)
        if mention.by_self or not manners.asks_to_stop(question):
            return
        session.merge(
            OptOutRow(agenda=self.bot.agenda.key, person=mention.person, asked_at=self.now)
        )
        ledger.withdraw_replies(session, self.bot.agenda)
        self.events.append(
            Event(None, self.channel.name, Result.OPTED_OUT, printable(mention.name))
        )

    def _answer(self, mention: Mention, backlog: bool) -> None:
        too_old = self.now - mention.created_at > self.bot.agenda.pace.expire
        reason = manners.reason_to_ignore(mention) or ("it is too old" if too_old else "")
        # A flood is turned away before it costs a request for each thread.
        reason = reason or manners.reason_to_keep_quiet(self._history(mention.person, ""))
        thread = "" if reason else self.channel.thread_of(mention)
        reason = reason or manners.reason_to_keep_quiet(self._history(mention.person, thread))
        draft = None
        if not reason:
            draft, reason = self._draft(mention, backlog)
        with self.bot.db.writing() as session:
            if draft:
                session.add(draft)
                session.flush()
                why = draft.held_because
                self.events.append(Event(draft.id, self.channel.name, Result.DRAFTED, why))
            row = MentionRow(**self.place, post_id=mention.id, channel=self.channel.name)
            row.person, row.thread, row.seen_at = mention.person, thread, self.now
            row.ignored_because, row.draft_id = reason, draft.id if draft else None
            row.target = mention.target if draft else {}
            session.add(row)

    def _history(self, person: str, thread: str) -> manners.History:
        key, today = self.bot.agenda.key, MentionRow.seen_at > self.now - DAY
        replies = (
            select(func.count()).select_from(MentionRow).filter_by(agenda=key, ignored_because="")
        )
        with self.bot.db.reading() as session:

            def count(*conditions: ColumnElement[bool]) -> int:
                return session.scalar(replies.where(*conditions)) or 0

            return manners.History(
                opted_out=session.get(OptOutRow, (key, person)) is not None,
                in_thread=count(MentionRow.thread == thread) if thread else 0,
                to_person_today=count(today, MentionRow.person == person),
                today=count(today),
            )

    def _draft(self, mention: Mention, backlog: bool) -> tuple[DraftRow | None, str]:
        """The reply, or the reason why there is none."""
        try:
            with contained():
                return draft_reply(self.bot, self.channel, mention, self.now, backlog), ""
        except StoreError:
            raise
        except BotError as error:  # one message must not stop the bot at every run
            detail = f"no reply to {printable(mention.name)}: {error}"
            self.events.append(Event(None, self.channel.name, Result.FAILED, detail))
            return None, str(error)
