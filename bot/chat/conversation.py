"""The embedded chat: a message in, the same actions that Rasa would run, an answer out."""

import hashlib
import logging
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import delete

from bot import models
from bot.chat.assistant import rules
from bot.chat.classifier import classifier
from bot.chat.dialogue import SHOWN_SLOTS, Audience, speaking_to
from bot.chat.knowledge import knowledge_of
from bot.chat.message import FAILED, MAX_MESSAGE_CHARACTERS, TOO_LONG
from bot.context import Bot
from bot.errors import OPERATOR_ERRORS
from bot.runner import run_action
from bot.store.conversations import ConversationRow

log = logging.getLogger(__name__)

EXPIRY = timedelta(days=1)  # of silence; the assistant's domain has the same

# A sender's messages are answered one at a time. Senders who share a lock only wait a moment.
_LOCKS = [threading.Lock() for _ in range(256)]


@dataclass(frozen=True)
class Turn:
    texts: tuple[str, ...]
    slots: dict[str, str | None]
    about_strangers_content: bool = False  # a text or link that the sender supplied

    @classmethod
    def of(cls, texts: list[str], slots: Mapping[str, Any]) -> "Turn":
        from_stranger = (slots.get("memory") or {}).get("about_strangers_content", False)
        return cls(tuple(texts), {name: slots.get(name) for name in SHOWN_SLOTS}, from_stranger)

    @property
    def text(self) -> str:
        return " ".join(self.texts)


def reply_to(
    bot: Bot,
    sender: str,
    message: str,
    now: datetime,
    public: bool = False,
    fits: Callable[[str], bool] | None = None,
) -> Turn:
    """A `public` answer repeats nothing of the sender's, nor of their private conversation."""
    digest = hashlib.sha256(ascii((bot.agenda.key, sender, public)).encode()).digest()
    key = digest.hex()
    with _LOCKS[digest[0]]:
        with bot.db.reading() as session:
            row = session.get(ConversationRow, key)
        slots = row.slots if row and now - row.updated_at < EXPIRY else {}
        if len(message) > MAX_MESSAGE_CHARACTERS:
            return Turn.of([TOO_LONG], slots | {"memory": None})
        with speaking_to(Audience(public, fits)):
            try:
                texts = _route(bot, message.encode(errors="replace").decode(), slots)
            except OPERATOR_ERRORS as error:  # such as a venue file that has gone
                log.error("The chat could not answer: %s", error)
                texts = [FAILED]
        with bot.db.writing() as session:
            session.execute(
                delete(ConversationRow).where(ConversationRow.updated_at < now - EXPIRY)
            )
            session.merge(ConversationRow(key=key, slots=slots, updated_at=now))
    return Turn.of(texts, slots)


def warm_up(bot: Bot) -> None:
    """Load what the first turn would wait for. The reader waits for the first article."""
    knowledge_of(bot.agenda, package_of(bot))
    classifier(package_of(bot))
    if bot.agenda.restaurants:
        models.describer()
    if bot.agenda.topics:
        models.voice(bot.agenda.voice, bot.grammar)


def package_of(bot: Bot) -> str:
    assert bot.runner, "this bot was opened without its actions"
    return bot.runner.package


def _route(bot: Bot, text: str, slots: dict[str, Any]) -> list[str]:
    """Run the intent's action, and any that it hands over to. Their events update `slots`."""
    package = package_of(bot)
    message = knowledge_of(bot.agenda, package).vocabulary.read(text)
    intent = classifier(package).intent_of(message.tokens)
    latest = {"text": text, "intent": {"name": intent}, "entities": []}
    action: str | None = rules(package)[intent]
    texts = []
    while action:
        # Of a form, only its validation action is ours to run; the rest is inside Rasa.
        name = f"validate_{action}" if action.endswith("_form") else action
        result = run_action(bot, name, slots, latest_message=latest)
        texts += [response["text"] for response in result.responses]
        slots |= {e["name"]: e["value"] for e in result.events if e["event"] == "slot"}
        action = next((e["name"] for e in result.events if e["event"] == "followup"), None)
    return texts
