"""Each sender's slots, between turns of the embedded chat."""

from datetime import datetime
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from bot.store.base import Row


class ConversationRow(Row):
    __tablename__ = "conversations"

    key: Mapped[str] = mapped_column(primary_key=True)  # a digest of the agenda and the sender
    slots: Mapped[dict[str, Any]]
    updated_at: Mapped[datetime] = mapped_column(index=True)
