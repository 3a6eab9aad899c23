"""One turn, as an action sees it: what was said, what is remembered, and the answer so far."""

import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from bot.chat.guide import FACETS, Guide, Wishes
from bot.chat.message import Message
from bot.context import Bot
from bot.posts import Brief
from generation.venues.venue import Venue

SHOWN_SLOTS = (*FACETS, "venue", "topic")
_REMEMBERED_WORDINGS = 12


@dataclass(frozen=True)
class Audience:
    """Who will read the answer. It is no slot, since chat users can set slots."""

    public: bool = False  # then nothing that the sender supplied may be repeated
    fits: Callable[[str], bool] | None = None


_audience: ContextVar[Audience] = ContextVar("audience")


@contextmanager
def speaking_to(audience: Audience) -> Iterator[None]:
    token = _audience.set(audience)
    try:
        yield
    finally:
        _audience.reset(token)


class Subject(BaseModel):
    """What the last answer was about, for "why?", "shorter" and "say it differently"."""

    wording: str = ""  # the generated words, if there were any
    brief: Brief | None = None  # for an opinion; a description is of the current venue
    reasons: list[str] = []  # those not yet given
    from_stranger: bool = False
    is_alternative: bool = False


class Memory(BaseModel):
    """The `memory` slot."""

    turns: int = 0
    asked: str | None = None  # the facet that the last answer asked for, or "contact"
    avoided: dict[str, list[str]] = {}
    venue: str | None = None  # the key of the one under discussion
    shown: list[str] = []  # the keys of those offered for the present wishes
    stories: list[int] = []  # the drafts told of
    wordings: list[str] = []  # newest first
    subject: Subject = Subject()
    about_strangers_content: bool = False  # of the last answer


class Dialogue:
    def __init__(
        self, bot: Bot, guide: Guide, message: Message, intent: str, slots: Mapping[str, Any]
    ) -> None:
        self.bot, self.guide, self.message, self.intent = bot, guide, message, intent
        self.audience = _audience.get(Audience())
        self.memory = Memory.model_validate(slots.get("memory") or {})
        if (brief := self.memory.subject.brief) and not bot.agenda.topic(brief.topic):
            self.memory.subject = Subject()  # the agenda has been edited since
        wanted = {facet: str(slots[facet]) for facet in FACETS if slots.get(facet)}
        self.wishes = Wishes(wanted, self.memory.avoided)
        topic = bot.agenda.topic(slots.get("topic") or "")
        self.topic = topic.name if topic else None
        self.pending, self.memory.asked = self.memory.asked, None
        self.memory.about_strangers_content = False
        self.memory.turns += 1
        self.rng: random.Random = bot.random_for(self.memory.turns, message.text)
        self.requested_slot: str | None = None  # set when the search waits for an answer
        self._parts: list[tuple[str, bool]] = []

    @property
    def venue(self) -> Venue | None:
        return self.guide.venue(self.memory.venue)

    def say(self, text: str, *, optional: bool = False) -> None:
        """An optional part is left out where the answer would be too long with it."""
        self._parts.append((text, optional))

    def has_room_for(self, text: str) -> bool:
        return self._fits([*(part for part, optional in self._parts if not optional), text])

    def turn_to(self, subject: Subject) -> None:
        self.memory.subject = subject
        self.memory.about_strangers_content |= subject.from_stranger
        if subject.wording:
            self.memory.wordings = [subject.wording, *self.memory.wordings][:_REMEMBERED_WORDINGS]

    def texts(self) -> list[str]:
        parts = list(self._parts)
        for part in reversed(self._parts):
            if part[1] and not self._fits([text for text, _ in parts]):
                parts.remove(part)
        texts = [text for text, _ in parts]
        return texts if self._fits(texts) else ["My answer to that is too long to post here."]

    def slots(self) -> dict[str, Any]:
        self.memory.avoided = self.wishes.avoided
        return {facet: self.wishes.wanted.get(facet) for facet in FACETS} | {
            "venue": self.venue.name if self.venue else None,
            "topic": self.topic,
            "memory": self.memory.model_dump(mode="json"),
        }

    def _fits(self, texts: list[str]) -> bool:
        return self.audience.fits is None or self.audience.fits(" ".join(texts))
