"""Stories on the agenda's topics that only the operator may answer."""

from datetime import datetime

from sqlalchemy import select

from agendas.content import Outcome
from bot.context import Bot
from bot.errors import BotError
from bot.review import check_length
from bot.store.drafts import DraftKind, DraftRow, DraftStatus
from bot.store.outcomes import OutcomeRow

MAX_LISTED = 20
_LOOKED_AT = 200


def unanswered_stories(bot: Bot, now: datetime) -> list[OutcomeRow]:
    """Newest first, for as long as a draft would stay fresh."""
    query = select(OutcomeRow).filter_by(agenda=bot.agenda.key, outcome=Outcome.SENSITIVE)
    with bot.db.reading() as session:
        rows = session.scalars(query.order_by(OutcomeRow.article_id.desc()).limit(_LOOKED_AT))
        fresh = {
            _occasion(row.article_id): row
            for row in rows
            if row.matches and now - row.decided_at <= bot.agenda.pace.expire
        }
        answers = select(DraftRow.occasion).filter_by(agenda=bot.agenda.key)
        answered = set(session.scalars(answers.where(DraftRow.occasion.in_(fresh))))
    return [row for occasion, row in fresh.items() if occasion not in answered][:MAX_LISTED]


def answer(bot: Bot, article_id: int, text: str, now: datetime) -> DraftRow:
    """Make a draft of the operator's words. It waits for approval like any other."""
    check_length(bot, text)
    occasion = {"agenda": bot.agenda.key, "occasion": _occasion(article_id)}
    with bot.db.writing() as session:
        story = session.get(OutcomeRow, (bot.agenda.key, article_id))
        if story is None or story.outcome != Outcome.SENSITIVE or not story.matches:
            raise BotError("That is not a sensitive story on one of your topics.")
        if text in ("", story.article.url):
            raise BotError("Write your answer first.")
        if earlier := session.scalar(select(DraftRow.id).filter_by(**occasion)):
            raise BotError(f"This story already has an answer, draft {earlier}. Edit that one.")
        draft = DraftRow(
            **occasion,
            kind=DraftKind.COMMENT,
            status=DraftStatus.WAITING,
            held_because="the story is sensitive, and these are your own words",
            text=text,
            topic=story.matches[0]["topic"],
            article_id=article_id,
            title=story.article.title,
            story=story.article.text,
            url=story.article.url,
            created_at=now,
        )
        session.add(draft)
    return draft


def _occasion(article_id: int) -> str:
    return f"answer {article_id}"
