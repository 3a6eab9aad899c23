"""What the operator does to drafts, from the command line or the review page."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from enum import StrEnum

from sqlalchemy import select
from sqlalchemy.orm import Session

from agendas.content import ContentElement, News, Outcome, Reading
from bot import models
from bot.channels.fitting import Length, lengths, reply_length
from bot.commenting import RECENT_POSTS, RecentPosts, comment_on, describe_match
from bot.context import Bot
from bot.errors import BotError
from bot.posts import Post
from bot.store.drafts import DraftKind, DraftRow, DraftStatus
from bot.store.mentions import MentionRow
from bot.store.outcomes import CorrectionRow, OutcomeRow, element_from_json, element_to_json
from bot.venue_posts import describe_again

OPEN = (DraftStatus.WAITING, DraftStatus.APPROVED)
MAX_ID = 2**31 - 1


class Label(StrEnum):
    """The operator's own reading of an article, for one topic."""

    GOOD = "good"
    BAD = "bad"
    UNCLEAR = "unclear"
    OFF_TOPIC = "off_topic"
    SENSITIVE = "sensitive"


_NEWS = {Label.GOOD: News.GOOD, Label.BAD: News.BAD, Label.UNCLEAR: News.UNSURE}


def list_drafts(
    bot: Bot, statuses: Sequence[DraftStatus], limit: int | None = None
) -> list[DraftRow]:
    """The newest `limit` of them, oldest first."""
    query = select(DraftRow).where(DraftRow.agenda == bot.agenda.key, DraftRow.status.in_(statuses))
    with bot.db.reading() as session:
        return list(session.scalars(query.order_by(DraftRow.id.desc()).limit(limit)))[::-1]


def find_draft(bot: Bot, session: Session, draft_id: int) -> DraftRow:
    draft = session.get(DraftRow, draft_id) if 0 < draft_id <= MAX_ID else None
    if draft is None or draft.agenda != bot.agenda.key:
        raise BotError(f"{bot.agenda.name} has no draft {draft_id}. `kibitz drafts` lists them.")
    return draft


def recent_posts(bot: Bot, session: Session) -> RecentPosts:
    query = select(DraftRow.opinion, DraftRow.text).where(DraftRow.agenda == bot.agenda.key)
    rows = session.execute(query.order_by(DraftRow.id.desc()).limit(RECENT_POSTS))
    return RecentPosts((opinion, text) for opinion, text in rows)


def approve(bot: Bot, draft_ids: Sequence[int], now: datetime, seen: str | None = None) -> None:
    """All or none. `seen` is the text that the operator was shown, where that is known."""
    with bot.db.writing() as session:
        for draft_id in draft_ids:
            draft = _changeable(bot, session, draft_id)
            if seen is not None and seen != draft.text:
                raise BotError(f"Draft {draft_id} has changed since you read it. Read it again.")
            if now - draft.created_at > bot.agenda.pace.expire:
                raise BotError(f"Draft {draft_id} is older than `pace.expire`, too stale to post.")
            draft.status, draft.decided_at = DraftStatus.APPROVED, now


def reject(bot: Bot, draft_ids: Sequence[int], now: datetime) -> None:
    with bot.db.writing() as session:
        for draft_id in draft_ids:
            draft = _changeable(bot, session, draft_id)
            draft.status, draft.decided_at = DraftStatus.REJECTED, now


def reopen(bot: Bot, draft_id: int) -> None:
    """Undo an approval or a rejection."""
    with bot.db.writing() as session:
        _await_review(_changeable(bot, session, draft_id))


def measure(bot: Bot, text: str, draft: DraftRow | None = None) -> list[Length]:
    """On each channel that the draft would go to with this text. A reply goes to one."""
    if draft and draft.kind == DraftKind.REPLY:
        with bot.db.reading() as session:
            mention = session.scalar(select(MentionRow).filter_by(draft_id=draft.id))
        if mention and (own := reply_length(bot.agenda, text, mention)):
            return [own]
    return lengths(bot.agenda, text)


def check_length(bot: Bot, text: str, draft: DraftRow | None = None) -> None:
    for channel, used, limit in measure(bot, text, draft):
        if used > limit:
            where = f" for {channel}" if bot.agenda.channels else ""
            raise BotError(f"That text is too long{where}: {used} of {limit}. Shorten it.")


def edit(bot: Bot, draft_id: int, text: str) -> DraftRow:
    text = text.replace("\r\n", "\n").strip()
    if not text:
        raise BotError("A post cannot be empty. Reject the draft instead.")
    with bot.db.reading() as session:
        draft = find_draft(bot, session, draft_id)
    check_length(bot, text, draft)
    with bot.db.writing() as session:
        draft = _changeable(bot, session, draft_id)
        draft.text = text
        _await_review(draft)
    return draft


def reword(bot: Bot, draft_id: int) -> DraftRow:
    with bot.db.reading() as session:
        draft = _changeable(bot, session, draft_id)
    if draft.kind == DraftKind.COMMENT and draft.match:
        post = _comment_again(bot, draft, element_from_json(draft.match))
    elif draft.kind in (DraftKind.PICK, DraftKind.VENUE_NEWS):
        post = describe_again(bot, draft)
    else:
        raise BotError(f"Draft {draft_id} can be edited, but not reworded.")
    with bot.db.writing() as session:
        draft = _changeable(bot, session, draft_id)
        _rewrite(bot, draft, post)
    return draft


def correct(bot: Bot, draft_id: int, label: Label, now: datetime) -> DraftRow:
    """Record the right reading, and rewrite or withdraw the draft if it has not gone out."""
    with bot.db.reading() as session:
        draft = find_draft(bot, session, draft_id)
    if draft.kind != DraftKind.COMMENT or not draft.match:
        raise BotError(f"Draft {draft_id} is not a comment on an article, so it has no reading.")
    match, post = element_from_json(draft.match), None
    if label in _NEWS:
        match = replace(match, news=_NEWS[label], confidence=1.0, evidence="")
        post = _comment_again(bot, draft, match) if draft.status in OPEN else None
    with bot.db.writing() as session:
        draft = find_draft(bot, session, draft_id)
        _record_correction(session, draft, label, now)
        if draft.status not in OPEN:
            return draft
        if post:
            _rewrite(bot, draft, post)
            draft.match, draft.held_because = element_to_json(match), "you corrected its reading"
        else:
            draft.status, draft.decided_at = DraftStatus.REJECTED, now
        if draft.article_id and (row := session.get(OutcomeRow, (draft.agenda, draft.article_id))):
            row.outcome = Outcome.DRAFTED if post else Outcome(label)
            row.reason = f"{describe_match(match) if post else label}, as you corrected it"
            row.matches = [element_to_json(match), *row.matches[1:]]
    return draft


def list_corrections(bot: Bot) -> list[CorrectionRow]:
    query = select(CorrectionRow).where(CorrectionRow.agenda == bot.agenda.key)
    with bot.db.reading() as session:
        return list(session.scalars(query.order_by(CorrectionRow.id)))


def _record_correction(session: Session, draft: DraftRow, label: Label, now: datetime) -> None:
    same = {"agenda": draft.agenda, "title": draft.title, "text": draft.story, "topic": draft.topic}
    row = session.scalar(select(CorrectionRow).filter_by(**same)) or CorrectionRow(**same)
    row.label, row.made_at = label, now
    session.add(row)


def _changeable(bot: Bot, session: Session, draft_id: int) -> DraftRow:
    draft = find_draft(bot, session, draft_id)
    if draft.status not in (*OPEN, DraftStatus.REJECTED):
        raise BotError(f"Draft {draft_id} is {draft.status}, so it can no longer be changed.")
    return draft


def _comment_again(bot: Bot, draft: DraftRow, match: ContentElement) -> Post:
    with bot.db.reading() as session:
        recent = recent_posts(bot, session)
    recent.add(draft.opinion, "")
    topic = bot.agenda.topic(match.topic)
    quotation = models.reader().quotation(topic, draft.article, match.news) if topic else ""
    verdict = comment_on(bot, draft.article, Reading((match,), quotation=quotation), recent)
    if verdict.post is None:
        raise BotError(f"Draft {draft.id} is unchanged: {verdict.reason}.")
    return verdict.post


def _rewrite(bot: Bot, draft: DraftRow, post: Post) -> None:
    draft.text, draft.opinion, draft.sentiment = post.text, post.opinion, post.sentiment
    if draft.kind == DraftKind.COMMENT and (topic := bot.agenda.topic(draft.topic)):
        draft.stance = topic.stance
    _await_review(draft)


def _await_review(draft: DraftRow) -> None:
    """An approval holds for the words that were approved, not for new ones."""
    draft.status, draft.decided_at = DraftStatus.WAITING, None
