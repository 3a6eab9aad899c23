"""Which post a channel sends next."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from bot.channels.base import Outgoing
from bot.channels.roster import AnyChannel, Roster
from bot.channels.spans import active_tokens, agenda_tokens
from bot.delivery import ledger
from bot.delivery.pacing import DAY, backoff, has_room, has_room_for_reply, is_quiet
from bot.store.deliveries import RETRIED, DeliveryRow, DeliveryState
from bot.store.drafts import DraftKind, DraftRow, DraftStatus
from bot.store.mentions import MentionRow


def next_delivery(
    session: Session, roster: Roster, channel: AnyChannel, now: datetime, tried: Collection[int]
) -> DeliveryRow | None:
    """Each channel keeps its own pace, so one that was down catches up without a burst."""
    agenda = channel.agenda
    if is_quiet(agenda.pace, now) or ledger.is_waiting(session, channel, now):
        return None
    recent = _recent_sends(session, roster, channel, now)

    def room_for(reply: bool, draft_id: int | None = None) -> bool:
        others = [
            at for sent_id, is_reply, at in recent if is_reply == reply and sent_id != draft_id
        ]
        return has_room_for_reply(others, now) if reply else has_room(agenda.pace, others, now)

    unfinished = (
        select(DeliveryRow).filter_by(agenda=agenda.key).where(DeliveryRow.state.in_(RETRIED))
    )
    unknown_first = (DeliveryRow.state != DeliveryState.UNKNOWN, DeliveryRow.draft_id)
    for row in session.scalars(unfinished.order_by(*unknown_first)):
        if row.draft_id in tried or roster.find(row.destination, row.channel) is not channel:
            continue
        if row.attempted_at and (wait := backoff(row.attempts)) and now < row.attempted_at + wait:
            continue
        if room_for(row.is_reply, row.draft_id):
            return row

    approved = select(DraftRow).filter_by(agenda=agenda.key, status=DraftStatus.APPROVED)
    approved = approved.order_by(DraftRow.id)
    if room_for(reply=True):
        for draft, mention in session.execute(
            approved.add_columns(MentionRow).join(MentionRow)
        ).all():
            if roster.find(mention.destination, mention.channel) is channel:
                return ledger.take(session, draft, [channel])[channel]
    posts = approved.where(DraftRow.kind != DraftKind.REPLY).limit(1)
    if room_for(reply=False) and (post := session.scalar(posts)):
        return ledger.take(session, post, list(roster))[channel]
    return None


def outgoing(session: Session, channel: AnyChannel, draft: DraftRow) -> Outgoing:
    own, target = agenda_tokens(channel.agenda), None
    if draft.kind == DraftKind.REPLY:
        target = session.scalars(select(MentionRow.target).filter_by(draft_id=draft.id)).one()
        return Outgoing(draft.text, own, draft.id, draft.key, reply_to=target)
    if draft.decided_at:  # the operator may have typed a tag, but nothing quoted is theirs
        before, _, rest = draft.text.partition("“")
        typed = active_tokens(f"{before} {rest.rpartition('”')[2]}")
        not_typed = f"{draft.title} {draft.story} {draft.opinion}"
        own |= {token for token in typed if token not in not_typed}
    return Outgoing(
        draft.text, own | {draft.url}, draft.id, draft.key, draft.url, draft.title, draft.story
    )


def _recent_sends(
    session: Session, roster: Roster, channel: AnyChannel, now: datetime
) -> list[tuple[int, bool, datetime]]:
    """Each one's draft, whether it is a reply, and its time. One that may have gone out counts."""
    row = DeliveryRow
    query = select(row.draft_id, row.is_reply, row.attempted_at, row.destination, row.channel)
    query = query.where(
        row.agenda == channel.agenda.key, row.attempted_at > now - max(DAY, channel.agenda.pace.gap)
    )
    return [
        (draft_id, is_reply, moment)
        for draft_id, is_reply, moment, destination, name in session.execute(query)
        if moment and roster.find(destination, name) is channel
    ]
