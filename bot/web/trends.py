"""Posts a day and the approval rate, by topic."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

from sqlalchemy import func, select

from bot.context import Bot
from bot.store.deliveries import DeliveryRow, DeliveryState
from bot.store.drafts import DraftKind, DraftRow, DraftStatus

PERIODS = (7, 30, 90)  # days
COUNTED_DRAFTS = 10_000  # the newest
COLOURS = 6  # further topics share a grey

_OTHER_KINDS: dict[str, str] = {
    DraftKind.PICK: "Restaurants",
    DraftKind.VENUE_NEWS: "Restaurants",
    DraftKind.REPLY: "Replies",
}


@dataclass
class TopicTrend:
    posts: Counter[date] = field(default_factory=Counter)
    approved: int = 0
    decided: int = 0  # by the operator, so not what expired or `publish: auto` sent

    @property
    def percent_approved(self) -> int | None:
        return round(100 * self.approved / self.decided) if self.decided else None


@dataclass(frozen=True)
class Trends:
    days: list[date]
    topics: dict[str, TopicTrend]  # the busiest first
    cut_short: bool  # the period holds more than COUNTED_DRAFTS

    @property
    def total(self) -> TopicTrend:
        trends = self.topics.values()
        return TopicTrend(
            sum((trend.posts for trend in trends), Counter()),
            sum(trend.approved for trend in trends),
            sum(trend.decided for trend in trends),
        )


def trends(bot: Bot, period: int, now: datetime) -> Trends:
    """Days are those of the agenda's time zone."""
    zone = bot.agenda.pace.timezone
    days = [now.astimezone(zone).date() - timedelta(days=ago) for ago in reversed(range(period))]
    start = datetime.combine(days[0], time(), zone).astimezone(zone)
    sent = DeliveryRow.state == DeliveryState.SENT
    first_sent = select(func.min(DeliveryRow.attempted_at).filter(sent))
    first_sent = first_sent.where(DeliveryRow.draft_id == DraftRow.id)
    ours = DraftRow.agenda == bot.agenda.key
    with bot.db.reading() as session:
        newest = select(DraftRow.id, DraftRow.created_at).where(ours).order_by(DraftRow.id.desc())
        uncounted = session.execute(newest.offset(COUNTED_DRAFTS).limit(1)).first()
        query = select(
            DraftRow.kind,
            DraftRow.topic,
            DraftRow.status,
            DraftRow.decided_at,
            first_sent.scalar_subquery(),
        ).where(
            ours,
            DraftRow.id > (uncounted.id if uncounted else 0),
            DraftRow.created_at >= start - bot.agenda.pace.expire,
        )
        rows = session.execute(query).all()
    found: defaultdict[str, TopicTrend] = defaultdict(TopicTrend)
    for kind, topic, status, decided_at, sent_at in rows:
        name, retracted = _OTHER_KINDS.get(kind, topic), status == DraftStatus.RETRACTED
        if sent_at and sent_at >= start and not retracted:
            found[name].posts[sent_at.astimezone(zone).date()] += 1
        if decided_at and decided_at >= start:
            found[name].decided += 1
            found[name].approved += status != DraftStatus.REJECTED and not retracted
    busiest = sorted(found.items(), key=lambda item: (-item[1].posts.total(), item[0]))
    return Trends(days, dict(busiest), bool(uncounted and uncounted.created_at >= start))
