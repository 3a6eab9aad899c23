"""What each agenda made of each article."""

from dataclasses import asdict, replace
from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from agendas.content import ContentElement, News
from bot.store.articles import ArticleRow
from bot.store.base import Row


class SubscriptionRow(Row):
    """How far an agenda has read in a feed, so that finding new articles never scans old ones."""

    __tablename__ = "subscriptions"

    agenda: Mapped[str] = mapped_column(primary_key=True)
    feed_id: Mapped[int] = mapped_column(ForeignKey("feeds.id"), primary_key=True)
    since: Mapped[datetime]
    last_article_id: Mapped[int] = mapped_column(default=0)


class OutcomeRow(Row):
    __tablename__ = "outcomes"
    __table_args__ = (Index(None, "agenda", "outcome", "article_id"),)

    agenda: Mapped[str] = mapped_column(primary_key=True)
    article_id: Mapped[int] = mapped_column(
        ForeignKey("articles.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    outcome: Mapped[str]
    reason: Mapped[str]
    matches: Mapped[list[dict[str, Any]]] = mapped_column(JSON, default=list)
    decided_at: Mapped[datetime]

    article: Mapped[ArticleRow] = relationship(lazy="joined", innerjoin=True)

    @property
    def elements(self) -> list[ContentElement]:
        return [element_from_json(match) for match in self.matches]


def element_to_json(element: ContentElement) -> dict[str, Any]:
    return asdict(element)


def element_from_json(stored: dict[str, Any]) -> ContentElement:
    return replace(ContentElement(**stored), news=News(stored["news"]), words=(*stored["words"],))


class CorrectionRow(Row):
    """The operator's own reading. It keeps the text, so that it outlives pruning."""

    __tablename__ = "corrections"

    id: Mapped[int] = mapped_column(primary_key=True)
    agenda: Mapped[str] = mapped_column(index=True)
    title: Mapped[str]
    text: Mapped[str]
    topic: Mapped[str]
    label: Mapped[str]
    made_at: Mapped[datetime]
