"""The latest story that the bot drafted a comment on."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Text, and_, cast, func, or_, select

from agendas.content import Article, ContentElement, News, Outcome
from bot.context import Bot
from bot.store.articles import ArticleRow
from bot.store.drafts import DraftKind, DraftRow, DraftStatus
from bot.store.outcomes import CorrectionRow, OutcomeRow, element_from_json

_WITHDRAWN = (DraftStatus.REJECTED, DraftStatus.RETRACTED)
_VOUCHED_FOR = (DraftStatus.APPROVED, DraftStatus.SENDING, DraftStatus.PUBLISHED)


@dataclass(frozen=True)
class Story:
    draft_id: int
    article: Article
    date: datetime
    match: ContentElement  # unsure, unless the operator has let that reading through


def latest_story(bot: Bot, topic: str | None, besides: Collection[int] = ()) -> Story | None:
    """Only drafted stories count, so a sensitive one never does."""
    date = func.coalesce(ArticleRow.published_at, DraftRow.created_at)
    its_outcome = and_(
        OutcomeRow.agenda == DraftRow.agenda, OutcomeRow.article_id == DraftRow.article_id
    )
    its_correction = and_(
        CorrectionRow.agenda == DraftRow.agenda,
        CorrectionRow.title == DraftRow.title,
        CorrectionRow.text == DraftRow.story,
        CorrectionRow.topic == DraftRow.topic,
    )
    if topic:
        # A story on several topics is drafted under one of them.
        matches = cast(OutcomeRow.matches, Text)
        is_matched = matches.contains(f'"topic": {json.dumps(topic)}', autoescape=True)
        is_on_topic = or_(DraftRow.topic == topic, is_matched)
    else:
        is_on_topic = DraftRow.topic.in_([topic.name for topic in bot.agenda.topics])
    query = (
        select(DraftRow, date, CorrectionRow.label)
        .outerjoin(ArticleRow)
        .outerjoin(OutcomeRow, its_outcome)
        .outerjoin(CorrectionRow, its_correction)
        .where(
            DraftRow.agenda == bot.agenda.key,
            DraftRow.kind == DraftKind.COMMENT,
            DraftRow.status.not_in(_WITHDRAWN),
            DraftRow.id.not_in(besides),
            DraftRow.match.is_not(None),  # the operator's own answer to a sensitive story has none
            func.coalesce(OutcomeRow.outcome, Outcome.DRAFTED) == Outcome.DRAFTED,
            func.coalesce(CorrectionRow.label, "").not_in((Outcome.SENSITIVE, Outcome.OFF_TOPIC)),
            is_on_topic,
        )
        .order_by(date.desc(), DraftRow.id.desc())
        .limit(1)
    )
    with bot.db.reading() as session:
        row = session.execute(query).first()
    if row is None:
        return None
    draft, when, correction = row
    match = ContentElement(topic or draft.topic, News.UNSURE, 0.0)
    is_vouched_for = draft.topic == match.topic and draft.status in _VOUCHED_FOR
    if draft.match and is_vouched_for and correction in (None, draft.match["news"]):
        match = element_from_json(draft.match)
    return Story(draft.id, draft.article, when, match)
