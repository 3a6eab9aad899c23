"""What the outbox did, for the caller to show."""

import json
from dataclasses import dataclass
from enum import StrEnum

from bot.channels.base import Payload


class Result(StrEnum):
    SENT = "sent"
    WOULD_SEND = "would send"
    UNKNOWN = "unknown"  # Kibitz will look, or retry where that cannot double it
    HELD = "held"
    FAILED = "failed"
    EXPIRED = "expired"
    DELETED = "deleted"
    LEFT = "not deleted"  # and trying again would not help
    CANCELLED = "cancelled"
    DRAFTED = "reply drafted"
    OPTED_OUT = "asked to stop"


@dataclass(frozen=True)
class Event:
    draft_id: int | None  # None for what concerns a whole channel, or `notify`
    channel: str  # empty for what concerns a whole draft
    result: Result
    detail: str = ""  # the reason, or the post's address
    payload: Payload | None = None  # in a dry run

    @property
    def is_problem(self) -> bool:
        return self.result in (Result.UNKNOWN, Result.HELD, Result.FAILED, Result.LEFT)

    def __str__(self) -> str:
        draft = f"Draft {self.draft_id}" if self.draft_id else ""
        subject = ", ".join(filter(None, (draft, self.channel)))
        line = ": ".join(filter(None, (subject, self.result, self.detail)))
        if self.payload:
            line += "\n" + json.dumps(self.payload, ensure_ascii=False, indent=2)
        return line
