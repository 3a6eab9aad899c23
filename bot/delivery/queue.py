"""Which post a channel sends next."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.channels.base import Outgoing
from bot.channels.roster import AnyChannel, Roster
from bot.channels.spans import active_tokens, agenda_tokens
from bot.delivery import ledger
from bot.delivery.pacing import DAY, backoff, has_room, is_quiet
from bot.store.deliveries import DeliveryRow, DeliveryState
from bot.store.drafts import DraftKind, DraftRow, DraftStatus
from bot.store.mentions import MentionRow


def next_delivery(
    session: Session, roster: Roster, channel: AnyChannel, now: datetime, tried: Collection[int]
) -> DeliveryRow | None:
    """Each channel keeps its own pace, so one that was down catches up without a burst."""
    agenda = channel.agenda
    if is_quiet(agenda.pace, now) or ledger.is_waiting(session, channel, now):
        return None
    posted = _recent_posts(session, roster, channel, now)
    unfinished = select(DeliveryRow).filter_by(agenda=agenda.key).order_by(DeliveryRow.draft_id)
    rows = session.scalars(
        unfinished.where(DeliveryRow.state.in_((DeliveryState.UNKNOWN, DeliveryState.PENDING)))
    )
    for row in sorted(rows, key=lambda row: row.state != DeliveryState.UNKNOWN):
        if row.draft_id in tried or roster.find(row.destination, row.channel) is not channel:
            continue
        if row.attempted_at and (wait := backoff(row.attempts)) and now < row.attempted_at + wait:
            continue
        others = [moment for draft_id, moment in posted.items() if draft_id != row.draft_id]
        if row.is_reply or has_room(agenda.pace, others, now):
            return row
    room = has_room(agenda.pace, list(posted.values()), now)
    if not (draft := _take_approved(session, roster, channel, room)):
        return None
    rows_of_draft = ledger.deliveries_of(session, draft.id)
    return next(row for row in rows_of_draft if row.channel == channel.name)


def outgoing(session: Session, channel: AnyChannel, draft: DraftRow) -> Outgoing:
    own, target = agenda_tokens(channel.agenda), None
    if draft.kind == DraftKind.REPLY:
        target = session.scalars(select(MentionRow.target).filter_by(draft_id=draft.id)).one()
        return Outgoing(draft.text, own, draft.id, draft.key, reply_to=target)
    if draft.decided_at:  # the operator may have typed a tag, but nothing quoted is theirs
        before, _, rest = draft.text.partition("“")
        typed = active_tokens(f"{before} {rest.rpartition('”')[2]}")
        own |= {token for token in typed if token not in f"{draft.title} {draft.story}"}
    return Outgoing(
        draft.text, own | {draft.url}, draft.id, draft.key, draft.url, draft.title, draft.story
    )


def _recent_posts(
    session: Session, roster: Roster, channel: AnyChannel, now: datetime
) -> dict[int, datetime]:
    """A post that may have gone out counts as one that did."""
    query = select(
        DeliveryRow.draft_id, DeliveryRow.attempted_at, DeliveryRow.destination, DeliveryRow.channel
    ).where(
        DeliveryRow.agenda == channel.agenda.key,
        DeliveryRow.attempted_at > now - max(DAY, channel.agenda.pace.gap),
        ~DeliveryRow.is_reply,
    )
    return {
        draft_id: moment
        for draft_id, moment, destination, name in session.execute(query)
        if moment and roster.find(destination, name) is channel
    }


def _take_approved(
    session: Session, roster: Roster, channel: AnyChannel, room: bool
) -> DraftRow | None:
    """Replies go only to the channel that asked, and have caps of their own instead of `pace`."""
    approved = select(DraftRow).filter_by(agenda=channel.agenda.key, status=DraftStatus.APPROVED)
    approved = approved.order_by(DraftRow.id)
    for draft, mention in session.execute(approved.add_columns(MentionRow).join(MentionRow)).all():
        if roster.find(mention.destination, mention.channel) is channel:
            ledger.take(session, draft, [channel])
            return draft  # type: ignore[no-any-return]
    post = room and session.scalar(approved.where(DraftRow.kind != DraftKind.REPLY).limit(1))
    if post:
        ledger.take(session, post, list(roster))
    return post or None
