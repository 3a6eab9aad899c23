"""The scheduled restaurant post, which takes each venue in turn."""

from datetime import datetime, timedelta

from sqlalchemy import func, select

from agendas.schema import Agenda
from bot.context import Bot
from bot.errors import BotError
from bot.holding import first_status
from bot.store.drafts import DraftKind, DraftRow
from bot.venue_posts import VenueBrief, post_about, whereabouts
from bot.venues import is_recommendable, venues_of
from generation.venues.facts import facts_of
from generation.venues.venue import Venue

LATEST = timedelta(hours=12)  # a pick missed by more than this, in downtime, is skipped


def due_time(agenda: Agenda, now: datetime) -> datetime | None:
    if not agenda.picks:
        return None
    today = now.astimezone(agenda.pace.timezone).date()
    for day in (today, today - timedelta(days=1)):
        moment = datetime.combine(day, agenda.picks.at.at, agenda.pace.timezone)
        late = now - moment.astimezone(now.tzinfo)
        if day.weekday() in agenda.picks.at.weekdays and timedelta(0) <= late <= LATEST:
            return moment
    return None


def candidates(agenda: Agenda) -> list[Venue]:
    assert agenda.picks
    wanted = agenda.picks.where.model_dump(exclude_none=True)
    venues = [
        venue
        for venue in venues_of(agenda)
        if is_recommendable(venue) and all(_has(venue, *pair) for pair in wanted.items())
    ]
    if not venues:
        raise BotError("No open, well-rated venue meets `picks.where`. Check it against the file.")
    return [venue for venue in venues if _has_more_to_say(venue)] or venues


def draft_pick(bot: Bot, now: datetime) -> DraftRow | None:
    if (moment := due_time(bot.agenda, now)) is None:
        return None
    occasion = f"pick {moment:%Y-%m-%d}"
    ours = DraftRow.agenda == bot.agenda.key
    with bot.db.lock(f"picks of {bot.agenda.key}"):
        with bot.db.reading() as session:
            if session.scalar(select(DraftRow.id).where(ours, DraftRow.occasion == occasion)):
                return None
            turns = session.execute(
                select(DraftRow.topic, DraftRow.story, func.max(DraftRow.id))
                .where(ours, DraftRow.kind == DraftKind.PICK)
                .group_by(DraftRow.topic, DraftRow.story)
            )
            last_turn = {(name, place): turn for name, place, turn in turns}
        venue = min(
            candidates(bot.agenda), key=lambda v: last_turn.get((v.display_name, whereabouts(v)), 0)
        )
        url = venue.url if venue.url and venue.url.startswith(("https://", "http://")) else ""
        post = post_about(bot, VenueBrief(venue, url, occasion))
        if post is None:
            raise BotError(f"No description of {venue.display_name} fits the channels.")
        draft = DraftRow(
            agenda=bot.agenda.key,
            kind=DraftKind.PICK,
            occasion=occasion,
            status=first_status(bot.agenda, held_because=""),
            text=post.text,
            opinion=post.opinion,
            topic=venue.display_name,
            title=venue.display_name,
            story=whereabouts(venue),
            url=url,
            created_at=now,
        )
        with bot.db.writing() as session:
            session.add(draft)
    return draft


def _has(venue: Venue, field: str, wanted: str | bool) -> bool:
    several = {"food": venue.food, "price": (venue.price, venue.price_band)}
    values = several.get(field, (getattr(venue, field),))
    return any(v is not None and str(v).casefold() == str(wanted).casefold() for v in values)


def _has_more_to_say(venue: Venue) -> bool:
    """Whether its post would go beyond "The Counter is a cafe"."""
    return any(slot.attribute not in ("name", "kind") for slot in facts_of(venue).slots)
