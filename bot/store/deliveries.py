"""Each draft's way to each channel."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from bot.store.base import Row


class DeliveryState(StrEnum):
    PENDING = "pending"  # certainly not posted yet
    UNKNOWN = "unknown"  # written before each send, so that it is what a crash leaves
    HELD = "held"  # unknown, and only the operator can find out
    SENT = "sent"
    FAILED = "failed"  # refused by the platform
    DROPPED = "dropped"  # stale, retracted or given up before it went out
    DELETED = "deleted"


RETRIED = (DeliveryState.PENDING, DeliveryState.UNKNOWN)
UNFINISHED = (*RETRIED, DeliveryState.HELD)
MAYBE_POSTED = (DeliveryState.UNKNOWN, DeliveryState.HELD, DeliveryState.SENT)


class DeliveryRow(Row):
    __tablename__ = "deliveries"
    __table_args__ = (Index(None, "agenda", "state"), Index(None, "agenda", "attempted_at"))

    draft_id: Mapped[int] = mapped_column(
        ForeignKey("drafts.id", ondelete="CASCADE"), primary_key=True
    )
    destination: Mapped[str] = mapped_column(primary_key=True)  # see bot.channels.roster
    channel: Mapped[str]  # its name
    agenda: Mapped[str]
    is_reply: Mapped[bool] = mapped_column(default=False)
    state: Mapped[str] = mapped_column(default=DeliveryState.PENDING)
    reason: Mapped[str] = mapped_column(default="")
    payload: Mapped[dict[str, Any]] = mapped_column(default=dict)  # fixed while unknown
    attempts: Mapped[int] = mapped_column(default=0)
    attempted_at: Mapped[datetime | None]  # the last send that may have taken effect
    post_id: Mapped[str] = mapped_column(default="")
    post_url: Mapped[str] = mapped_column(default="")
    notified: Mapped[bool] = mapped_column(default=False)


class ChannelRow(Row):
    """What keeps a whole channel from posting, and how far its mentions have been read."""

    __tablename__ = "channels"

    agenda: Mapped[str] = mapped_column(primary_key=True)
    destination: Mapped[str] = mapped_column(primary_key=True)
    problem: Mapped[str] = mapped_column(default="")
    wait_until: Mapped[datetime | None]
    mention_cursor: Mapped[str] = mapped_column(default="")
    mention_problem: Mapped[str] = mapped_column(default="")


class OutboxRow(Row):
    __tablename__ = "outboxes"

    agenda: Mapped[str] = mapped_column(primary_key=True)
    paused_at: Mapped[datetime | None]
    notified_at: Mapped[datetime | None]
    # The newest drafts that the operator was told are waiting, and are about to expire.
    announced_draft_id: Mapped[int] = mapped_column(default=0)
    reminded_draft_id: Mapped[int] = mapped_column(default=0)
