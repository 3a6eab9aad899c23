"""Telling the operator that something waits for them."""

from contextlib import closing
from datetime import datetime, timedelta

from sqlalchemy import select, tuple_, update

from bot.channels.base import ChannelError, Payload
from bot.channels.hooks import Hook
from bot.context import Bot
from bot.delivery.ledger import outbox_row
from bot.delivery.pacing import is_quiet
from bot.delivery.report import Event, Result
from bot.store.deliveries import DeliveryRow, DeliveryState
from bot.store.drafts import DraftRow, DraftStatus

BETWEEN_NOTICES = timedelta(hours=1)
REMINDER_AT = 0.75  # of a draft's life


def notify(bot: Bot, now: datetime, dry_run: bool) -> list[Event]:
    """When drafts arrive or a send is stuck, and once more before drafts expire."""
    agenda, life = bot.agenda, bot.agenda.pace.expire
    if agenda.notify is None:
        return []
    drafts = select(DraftRow.id, DraftRow.created_at)
    problems = select(DeliveryRow).filter_by(agenda=agenda.key, notified=False)
    problems = problems.where(DeliveryRow.state.in_((DeliveryState.HELD, DeliveryState.FAILED)))
    with bot.db.reading() as session:
        outbox = outbox_row(session, agenda)
        rows = session.execute(drafts.filter_by(agenda=agenda.key, status=DraftStatus.WAITING))
        waiting = dict(rows.all())
        stuck = [(row.draft_id, row.destination) for row in session.scalars(problems)]
    newest = max(waiting, default=0)
    expiring = max(
        (n for n, made in waiting.items() if now - made >= life * REMINDER_AT), default=0
    )
    news = bool(stuck) or newest > outbox.announced_draft_id
    due = expiring > outbox.reminded_draft_id or (news and not is_quiet(agenda.pace, now))
    too_soon = outbox.notified_at and now - outbox.notified_at < min(BETWEEN_NOTICES, life / 8)
    if not due or too_soon or outbox.paused_at:
        return []

    time_left = min(waiting.values(), default=now) + life - now
    payload = _notice(agenda.name, len(waiting), time_left, len(stuck))
    try:
        with closing(Hook(agenda.notify)) as hook:
            hook.url() if dry_run else hook.post(payload)
    except ChannelError as error:
        return [Event(None, "notify", Result.FAILED, str(error))]
    with bot.db.writing() as session:
        outbox = outbox_row(session, agenda)
        outbox.notified_at = now
        outbox.announced_draft_id = max(newest, outbox.announced_draft_id)
        outbox.reminded_draft_id = max(expiring, outbox.reminded_draft_id)
        session.add(outbox)
        told = tuple_(DeliveryRow.draft_id, DeliveryRow.destination).in_(stuck)
        session.execute(update(DeliveryRow).where(told).values(notified=True))
    if dry_run:
        return [Event(None, "notify", Result.WOULD_SEND, payload=payload)]
    return [Event(None, "notify", Result.SENT)]


def _notice(name: str, waiting: int, time_left: timedelta, stuck: int) -> Payload:
    """Slack reads `text` and Discord `content`. Nothing from a feed or a stranger is in it."""
    text = f"Automated notice from {name}."
    if waiting:
        minutes = max(1, round(time_left.total_seconds() / 60))
        left = f"{minutes} min" if minutes < 120 else f"{minutes // 60} hours"
        count = "1 draft is" if waiting == 1 else f"{waiting} drafts are"
        text += f" {count} waiting for review; the oldest expires in {left}."
    if stuck:
        count = "1 send needs" if stuck == 1 else f"{stuck} sends need"
        text += f" {count} your attention: see `kibitz status`."
    return {
        "text": text,
        "content": text,
        "allowed_mentions": {"parse": []},
        "waiting": waiting,
        "stuck": stuck,
        "automated": True,
    }
