"""Bots and drafts for the tests of publishing."""

from datetime import UTC, datetime
from uuid import uuid4

import pytest
from sqlalchemy import select

from agendas.schema import Agenda
from bot.cli.startup import action_runner
from bot.context import Bot
from bot.delivery.outbox import deliver
from bot.store.drafts import DraftRow

LINK = "https://news.example.org/lanes"
UNPACED = {"gap": "0", "per_day": 1000}


def agenda_with(*channels, points=(), **more):
    """A channel is a fake, or its settings."""
    topics = [{"name": "cycling", "stance": "for", "keywords": ["bike lane"], "points": points}]
    channels = [getattr(channel, "settings", channel) for channel in channels]
    fields = {"name": "Riverside", "topics": topics, "channels": channels, "pace": UNPACED}
    return Agenda.model_validate(fields | more)


def bot_with(db, *channels, **more):
    return Bot(agenda_with(*channels, **more), action_runner(), db)


def now():
    return datetime.now(UTC)


def add_draft(bot, words="Good news for cycling.", at=None, url=LINK, **more):
    """Approved by the operator, unless told otherwise."""
    at = at or now()
    fields = {"kind": "comment", "status": "approved", "decided_at": at, "title": "New lanes"}
    draft = DraftRow(
        agenda=bot.agenda.key,
        occasion=str(uuid4()),
        text=f"{words} {url}".strip(),
        url=url,
        created_at=at,
        **fields | more,
    )
    with bot.db.writing() as session:
        session.add(draft)
    return draft.id


def crash_in_mid_send(bot, channel_type, arrives):
    send = channel_type.send

    def crash(channel, payload):
        if arrives:
            send(channel, payload)
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(channel_type, "send", crash)
        deliver(bot, now())


def drafts(bot):
    with bot.db.reading() as session:
        return list(session.scalars(select(DraftRow).order_by(DraftRow.id)))


def statuses(bot):
    return [draft.status for draft in drafts(bot)]


def results(events):
    return [(event.channel, event.result) for event in events]
