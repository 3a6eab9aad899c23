"""The outbox's changes to the store. Each runs inside the caller's transaction."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from agendas.schema import Agenda
from bot.channels.base import UnavailableError
from bot.channels.roster import AnyChannel, Roster, destination_of
from bot.store.deliveries import (
    MAYBE_POSTED,
    RETRIED,
    UNFINISHED,
    ChannelRow,
    DeliveryRow,
    DeliveryState,
    OutboxRow,
)
from bot.store.drafts import DraftKind, DraftRow, DraftStatus
from bot.store.mentions import MentionRow, OptOutRow


def outbox_row(session: Session, agenda: Agenda) -> OutboxRow:
    """A new row is stored only if the caller adds it."""
    stored = session.get(OutboxRow, agenda.key)
    return stored or OutboxRow(agenda=agenda.key, announced_draft_id=0, reminded_draft_id=0)


def channel_row(session: Session, channel: AnyChannel) -> ChannelRow:
    """A new row is stored only if the caller adds it."""
    key = {"agenda": channel.agenda.key, "destination": destination_of(channel)}
    return session.get(ChannelRow, key) or ChannelRow(
        **key, problem="", mention_cursor="", mention_problem=""
    )


def is_waiting(session: Session, channel: AnyChannel, now: datetime) -> bool:
    until = channel_row(session, channel).wait_until
    return until is not None and now < until


def note_problem(
    session: Session, channel: AnyChannel, error: Exception | None, now: datetime
) -> None:
    """None clears it."""
    row = channel_row(session, channel)
    row.problem = str(error or "")
    row.wait_until = (
        now + error.wait if isinstance(error, UnavailableError) and error.wait else None
    )
    session.add(row)


def deliveries_of(session: Session, draft_id: int) -> list[DeliveryRow]:
    query = select(DeliveryRow).filter_by(draft_id=draft_id).order_by(DeliveryRow.channel)
    return list(session.scalars(query))


def take(
    session: Session, draft: DraftRow, channels: Sequence[AnyChannel]
) -> dict[AnyChannel, DeliveryRow]:
    """From here on the draft's text is fixed."""
    session.execute(delete(DeliveryRow).filter_by(draft_id=draft.id))  # of a refused wording
    draft.status = DraftStatus.SENDING
    rows = {
        channel: DeliveryRow(
            draft_id=draft.id,
            destination=destination_of(channel),
            channel=channel.name,
            agenda=draft.agenda,
            is_reply=draft.kind == DraftKind.REPLY,
        )
        for channel in channels
    }
    session.add_all(rows.values())
    session.flush()
    return rows


def conclude(session: Session, draft_id: int) -> None:
    """Give a draft its final status, once every channel is done with it."""
    draft, deliveries = session.get_one(DraftRow, draft_id), deliveries_of(session, draft_id)
    states = {delivery.state for delivery in deliveries}
    if draft.status != DraftStatus.SENDING or states.intersection(UNFINISHED):
        return
    if DeliveryState.SENT in states:
        draft.status = DraftStatus.PUBLISHED
    else:  # nothing went out, so the operator may try again until it expires
        draft.status, draft.decided_at = DraftStatus.WAITING, None
        draft.held_because = "; ".join(f"{d.channel}: {d.reason}" for d in deliveries)


def return_unreviewed(session: Session, agenda: Agenda) -> None:
    """What `publish: auto` approved waits again once the agenda has gone back to `review`."""
    if agenda.publish == "auto":
        return
    unreviewed = select(DraftRow).filter_by(agenda=agenda.key, decided_at=None)
    for draft in session.scalars(unreviewed.filter_by(status=DraftStatus.APPROVED)):
        draft.status = DraftStatus.WAITING
    for draft in session.scalars(unreviewed.filter_by(status=DraftStatus.SENDING)):
        if all(d.state == DeliveryState.PENDING for d in deliveries_of(session, draft.id)):
            session.execute(delete(DeliveryRow).filter_by(draft_id=draft.id))
            draft.status = DraftStatus.WAITING


def withdraw_replies(session: Session, agenda: Agenda) -> None:
    """Nothing goes to someone who said stop, even if the operator approves it."""
    same_person = (OptOutRow.agenda == MentionRow.agenda) & (OptOutRow.person == MentionRow.person)
    unsent = DraftRow.status.in_((DraftStatus.WAITING, DraftStatus.APPROVED, DraftStatus.SENDING))
    query = select(DraftRow).join(MentionRow).join(OptOutRow, same_person)
    for draft in session.scalars(query.where(DraftRow.agenda == agenda.key, unsent)):
        draft.held_because = "they asked the bot to stop"
        deliveries = deliveries_of(session, draft.id)
        if any(delivery.state in MAYBE_POSTED for delivery in deliveries):
            for delivery in deliveries:  # left for the operator to look at, and never resent
                if delivery.state == DeliveryState.UNKNOWN:
                    hold(delivery)
            continue
        draft.status = DraftStatus.REJECTED
        session.execute(
            update(DeliveryRow)
            .filter_by(draft_id=draft.id)
            .values(state=DeliveryState.DROPPED, reason=draft.held_because)
        )


def close_dead_ends(
    session: Session, agenda: Agenda, roster: Roster, now: datetime
) -> list[DeliveryRow]:
    """End the deliveries that can no longer be made, and return them."""
    query = select(DeliveryRow, DraftRow.created_at).join(DraftRow)
    query = query.where(DeliveryRow.agenda == agenda.key, DeliveryRow.state.in_(RETRIED))
    closed = []
    for row, created_at in session.execute(query).all():
        channel = roster.find(row.destination, row.channel)
        its_own = channel and session.get(DeliveryRow, (row.draft_id, destination_of(channel)))
        if its_own and its_own is not row:
            channel = None  # another of the draft's channels has taken its name
        if row.state == DeliveryState.UNKNOWN:
            if channel and channel.recoverable:
                continue
            hold(row)
        elif now - created_at > agenda.pace.expire:
            row.state, row.reason = DeliveryState.DROPPED, "it went stale before it could be sent"
        elif channel is None:
            row.state, row.reason = DeliveryState.DROPPED, "the channel has left the agenda"
        else:
            continue
        closed.append(row)
        conclude(session, row.draft_id)
    return closed


def hold(row: DeliveryRow) -> None:
    row.state, row.notified = DeliveryState.HELD, False
    row.reason = (
        f"{row.reason or 'Kibitz stopped while sending'}, so it may or may not have been posted. "
        "Look, then run `kibitz settle`"
    )


def expire(session: Session, agenda: Agenda, now: datetime) -> list[int]:
    stale = update(DraftRow).where(
        DraftRow.agenda == agenda.key,
        DraftRow.status.in_((DraftStatus.WAITING, DraftStatus.APPROVED)),
        DraftRow.created_at < now - agenda.pace.expire,
    )
    return sorted(session.scalars(stale.values(status=DraftStatus.EXPIRED).returning(DraftRow.id)))
