"""What the operator does to the outbox: pause, resume, retract and settle."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import update

from bot.channels.base import ChannelError, RefusedError, contained
from bot.channels.roster import Roster, destination_of
from bot.context import Bot
from bot.delivery import ledger
from bot.delivery.outbox import look_for, sending_lock
from bot.delivery.report import Event, Result
from bot.errors import BotError
from bot.review import find_draft
from bot.store.deliveries import MAYBE_POSTED, ChannelRow, DeliveryRow, DeliveryState
from bot.store.drafts import DraftRow, DraftStatus


class Settlement(StrEnum):
    SENT = "sent"  # it is there
    RESEND = "resend"  # it is not, so send it
    DROP = "drop"  # it is not, so leave it


def pause(bot: Bot, now: datetime) -> None:
    """No send starts after this returns, in any process."""
    with bot.db.writing() as session:
        outbox = ledger.outbox_row(session, bot.agenda)
        outbox.paused_at = outbox.paused_at or now
        session.add(outbox)


def resume(bot: Bot) -> None:
    """Also tries again the channels that had been stopped or told to wait."""
    with bot.db.writing() as session:
        ledger.outbox_row(session, bot.agenda).paused_at = None
        session.execute(update(ChannelRow).filter_by(agenda=bot.agenda.key).values(wait_until=None))


def settle(bot: Bot, draft_id: int, settlement: Settlement, channel: str | None = None) -> str:
    """Say what became of a held or refused send. Returns the channel's name."""
    with bot.db.writing() as session:
        draft = find_draft(bot, session, draft_id)
        stuck = [
            row
            for row in ledger.deliveries_of(session, draft_id)
            if row.state in (DeliveryState.HELD, DeliveryState.FAILED)
            and draft.status in (DraftStatus.SENDING, DraftStatus.PUBLISHED)
            and (channel is None or row.channel.casefold() == channel.casefold())
        ]
        if not stuck:
            where = f" on {channel}" if channel else ""
            raise BotError(f"Draft {draft_id} has no held send{where}. `kibitz status` lists them.")
        if len(stuck) > 1:
            names = " and ".join(row.channel for row in stuck)
            raise BotError(f"Draft {draft_id} is held on {names}. Choose one with --channel.")
        row, draft.status = stuck[0], DraftStatus.SENDING
        row.state, row.reason = {
            Settlement.SENT: (DeliveryState.SENT, ""),
            Settlement.RESEND: (DeliveryState.PENDING, ""),
            Settlement.DROP: (DeliveryState.DROPPED, "you dropped it"),
        }[settlement]
        if settlement != Settlement.SENT:
            row.attempts, row.attempted_at = 0, None
        ledger.conclude(session, draft_id)
    return row.channel


def retract(bot: Bot, draft_id: int) -> list[Event]:
    """Delete a post wherever that is possible, even while paused. Repeating it retries the rest."""
    with sending_lock(bot, wait=True), Roster(bot.agenda) as roster:
        with bot.db.writing() as session:
            draft = find_draft(bot, session, draft_id)
            if draft.status not in (
                DraftStatus.SENDING,
                DraftStatus.PUBLISHED,
                DraftStatus.RETRACTED,
            ):
                raise BotError(
                    f"Draft {draft_id} is {draft.status}, so there is no post to retract."
                )
            draft.status, events, posted = DraftStatus.RETRACTED, [], []
            for row in ledger.deliveries_of(session, draft_id):
                if row.state == DeliveryState.PENDING:
                    row.state, row.reason = DeliveryState.DROPPED, "you retracted it"
                    events.append(Event(draft_id, row.channel, Result.CANCELLED))
                elif row.state in MAYBE_POSTED:
                    row.state = DeliveryState.SENT  # it may be there, and must not be sent again
                    posted.append(row)
        return events + [_delete(bot, roster, draft, row) for row in posted]


def _delete(bot: Bot, roster: Roster, draft: DraftRow, row: DeliveryRow) -> Event:
    try:
        if not (channel := roster.find(row.destination, row.channel)):
            raise RefusedError("the channel has left the agenda, so remove the post at its end")
        with contained():
            # Another account, or another file, would agree to delete a post that it never had.
            moved = channel.recoverable and destination_of(channel) != row.destination
            if moved and not channel.find(row.payload, draft.created_at, ()):
                raise RefusedError("the channel has moved, and the post is not at its new address")
            if not row.post_id and (receipt := look_for(bot, channel, row, draft.created_at)):
                row.post_id = receipt.id
            channel.delete(row.post_id)
    except ChannelError as error:
        row.reason = f"not deleted: {error}"
        result = Result.LEFT if isinstance(error, RefusedError) else Result.FAILED
        event = Event(row.draft_id, row.channel, result, str(error))
    else:
        row.state, row.reason = DeliveryState.DELETED, ""
        event = Event(row.draft_id, row.channel, Result.DELETED)
    with bot.db.writing() as session:
        session.merge(row)
    return event
