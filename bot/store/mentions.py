"""Who tagged the bot, and who asked it to stop. What they wrote is kept only in a reply's draft."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from bot.store.base import Row


class MentionRow(Row):
    __tablename__ = "mentions"
    __table_args__ = (Index(None, "agenda", "person"), Index(None, "agenda", "seen_at"))

    agenda: Mapped[str] = mapped_column(primary_key=True)
    destination: Mapped[str] = mapped_column(primary_key=True)
    post_id: Mapped[str] = mapped_column(primary_key=True)
    channel: Mapped[str]
    person: Mapped[str]
    thread: Mapped[str] = mapped_column(index=True)
    seen_at: Mapped[datetime]
    ignored_because: Mapped[str] = mapped_column(default="")  # empty if a reply was drafted
    target: Mapped[dict[str, Any]] = mapped_column(default=dict)  # what a reply to it needs
    draft_id: Mapped[int | None] = mapped_column(
        ForeignKey("drafts.id", ondelete="SET NULL"), index=True
    )


class OptOutRow(Row):
    """Never pruned."""

    __tablename__ = "opt_outs"

    agenda: Mapped[str] = mapped_column(primary_key=True)
    person: Mapped[str] = mapped_column(primary_key=True)
    asked_at: Mapped[datetime]
