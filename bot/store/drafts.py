"""Posts, from first draft to their end."""

from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import uuid4

from sqlalchemy import JSON, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from agendas.content import Article
from bot.store.articles import ArticleRow
from bot.store.base import Row


class DraftKind(StrEnum):
    COMMENT = "comment"
    VENUE_NEWS = "venue_news"
    PICK = "pick"
    REPLY = "reply"


class DraftStatus(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    SENDING = "sending"  # the outbox has it, so its text can no longer change
    PUBLISHED = "published"
    REJECTED = "rejected"
    EXPIRED = "expired"
    RETRACTED = "retracted"


class DraftRow(Row):
    __tablename__ = "drafts"
    __table_args__ = (
        UniqueConstraint("agenda", "occasion"),
        Index(None, "agenda", "status", "id"),
        Index(None, "agenda", "id"),
        Index(None, "agenda", "kind", "topic"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(default=lambda: str(uuid4()))  # unique across databases
    agenda: Mapped[str]
    kind: Mapped[str]
    occasion: Mapped[str]  # what prompted it, such as "article 12"; one draft for each
    status: Mapped[str] = mapped_column(default=DraftStatus.WAITING)
    held_because: Mapped[str] = mapped_column(default="")
    text: Mapped[str]
    opinion: Mapped[str] = mapped_column(default="")  # the generated words alone
    topic: Mapped[str] = mapped_column(default="")  # or the venue's name
    sentiment: Mapped[int] = mapped_column(default=0)
    stance: Mapped[str] = mapped_column(default="")  # as it stood when the draft was written
    match: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    # The article is copied, so that a draft can be explained and reworded after pruning.
    article_id: Mapped[int | None] = mapped_column(
        ForeignKey(ArticleRow.id, ondelete="SET NULL"), index=True
    )
    title: Mapped[str] = mapped_column(default="")
    story: Mapped[str] = mapped_column(default="")
    url: Mapped[str] = mapped_column(default="")
    created_at: Mapped[datetime]
    decided_at: Mapped[datetime | None]  # when the operator approved or rejected it

    @property
    def article(self) -> Article:
        return Article(self.title, self.story, self.url)
