"""The outbox as `kibitz status` and the review page show it. Offline."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from bot.channels.roster import Roster
from bot.context import Bot
from bot.delivery.ledger import channel_row, outbox_row
from bot.store.deliveries import UNFINISHED, DeliveryRow, DeliveryState
from bot.store.drafts import DraftRow, DraftStatus


@dataclass(frozen=True)
class Overview:
    paused_at: datetime | None
    channels: dict[str, str]  # each name, and its problem or ""
    stuck: list[DeliveryRow]  # held, unknown, refused or being retried; each has a `reason`


def overview(bot: Bot, now: datetime) -> Overview:
    """A refusal is listed for as long as the post could still be sent."""
    fresh = DraftRow.created_at >= now - bot.agenda.pace.expire
    query = select(DeliveryRow).join(DraftRow).order_by(DeliveryRow.draft_id)
    query = query.where(
        DeliveryRow.agenda == bot.agenda.key,
        DeliveryRow.reason != "",
        DraftRow.status.not_in((DraftStatus.REJECTED, DraftStatus.RETRACTED)),
        DeliveryRow.state.in_(UNFINISHED) | ((DeliveryRow.state == DeliveryState.FAILED) & fresh),
    )
    with bot.db.reading() as session:
        rows = {channel.name: channel_row(session, channel) for channel in Roster(bot.agenda)}
        return Overview(
            outbox_row(session, bot.agenda).paused_at,
            {name: row.problem or row.mention_problem for name, row in rows.items()},
            list(session.scalars(query)),
        )


def deliveries(bot: Bot, draft_ids: Collection[int]) -> dict[int, list[DeliveryRow]]:
    """Each draft's channels, with `state`, `reason`, `attempted_at` and `post_url`."""
    found: dict[int, list[DeliveryRow]] = {draft_id: [] for draft_id in draft_ids}
    query = select(DeliveryRow).filter_by(agenda=bot.agenda.key).order_by(DeliveryRow.channel)
    with bot.db.reading() as session:
        for row in session.scalars(query.where(DeliveryRow.draft_id.in_(draft_ids))):
            found[row.draft_id].append(row)
    return found
