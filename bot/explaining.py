"""The answer to "why did it say that?", and to "why did it say nothing?"."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from agendas.content import ContentElement, News
from bot.context import Bot
from bot.errors import BotError
from bot.review import find_draft
from bot.store.articles import ArticleRow
from bot.store.drafts import DraftKind, DraftRow
from bot.store.outcomes import OutcomeRow, element_from_json

MAX_FOUND = 5
SEARCHED_ARTICLES = 20_000  # the newest; a link is found at any age

_SENTIMENTS = {
    2: "strongly positive (+2)",
    1: "positive (+1)",
    0: "the stance alone (0)",
    -1: "negative (-1)",
    -2: "strongly negative (-2)",
}


@dataclass(frozen=True)
class Explanation:
    title: str
    url: str
    outcome: str
    reason: str
    matches: list[ContentElement]
    draft: DraftRow | None


def explain(bot: Bot, subject: str) -> list[Explanation]:
    """`subject` is a draft's number, an article's link, or words from a headline."""
    with bot.db.reading() as session:
        if subject.isdecimal() and len(subject) < 10:
            draft = find_draft(bot, session, int(subject))
            key = (draft.agenda, draft.article_id)
            outcome = session.get(OutcomeRow, key) if draft.article_id else None
            return [_from_outcome(outcome, draft) if outcome else _from_draft(draft)]
        found = [
            _from_outcome(outcome, _draft_of(session, outcome))
            for outcome in _find_outcomes(bot, session, subject)
        ]
    if not found:
        raise BotError(f"{bot.agenda.name} has read no article with that link or headline.")
    return found


def describe_xor(draft: DraftRow) -> str:
    """Empty for a draft that no xor decided."""
    if draft.kind != DraftKind.COMMENT or not draft.match:
        return ""
    news = draft.match["news"]
    reading = "unclear news" if news == News.UNSURE else f"{news} news for it"
    return f"{draft.stance} {draft.topic} ⊕ {reading} → {_SENTIMENTS[draft.sentiment]}"


def _find_outcomes(bot: Bot, session: Session, subject: str) -> Iterator[OutcomeRow]:
    from bot.feeds.links import LinkCleaner

    ours = select(OutcomeRow).where(OutcomeRow.agenda == bot.agenda.key)
    newest_first = OutcomeRow.article_id.desc()
    if subject.startswith(("http://", "https://")):
        same_link = select(ArticleRow.id).where(ArticleRow.url == LinkCleaner()(subject))
        query = ours.where(OutcomeRow.article_id.in_(same_link))
    else:
        ids = ours.with_only_columns(OutcomeRow.article_id).order_by(newest_first)
        oldest = session.scalar(ids.offset(SEARCHED_ARTICLES).limit(1)) or 0
        has_words = [ArticleRow.title.icontains(word, autoescape=True) for word in subject.split()]
        query = ours.join(OutcomeRow.article).where(OutcomeRow.article_id > oldest, *has_words)
    yield from session.scalars(query.order_by(newest_first).limit(MAX_FOUND))


def _draft_of(session: Session, outcome: OutcomeRow) -> DraftRow | None:
    occasion = f"article {outcome.article_id}"
    return session.scalar(select(DraftRow).filter_by(agenda=outcome.agenda, occasion=occasion))


def _from_outcome(row: OutcomeRow, draft: DraftRow | None) -> Explanation:
    article = row.article
    return Explanation(article.title, article.url, row.outcome, row.reason, row.elements, draft)


def _from_draft(draft: DraftRow) -> Explanation:
    matches = [element_from_json(draft.match)] if draft.match else []
    return Explanation(draft.title, draft.url, "drafted", draft.kind, matches, draft)
