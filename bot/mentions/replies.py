"""One mention's reply: the chat's answer, cut to one post."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

from bot.channels.base import Outgoing
from bot.channels.social import Mention, SocialChannel
from bot.channels.spans import agenda_tokens, printable
from bot.context import Bot
from bot.errors import BotError
from bot.holding import first_status
from bot.mentions.manners import MAX_QUESTION, links_in, question_of, repeats
from bot.store.drafts import DraftKind, DraftRow


def draft_reply(
    bot: Bot, channel: SocialChannel[Any], mention: Mention, now: datetime, backlog: bool
) -> DraftRow:
    from agendas.reading.silence import mentions_harm
    from bot.chat.conversation import reply_to
    from bot.chat.message import FAILED

    question, own = question_of(mention), agenda_tokens(bot.agenda)
    warning = mention.content_warning[:MAX_QUESTION]
    if mentions_harm(warning):  # any other, such as "food", would only blur the question
        question = f"{warning}. {question}"

    def fits(text: str) -> bool:
        used, limit = channel.measure(Outgoing(text, own, reply_to=mention.target))
        return used <= limit

    sender = f"{channel.settings.type}:{mention.person}"
    turn = reply_to(bot, sender, question or "hello", now, public=True, fits=fits)
    if FAILED in turn.texts:  # an apology suits a chat, but is not worth a post
        raise BotError("the chat failed on it, as the log shows")
    parts, held = list(turn.texts), "it was asked before Kibitz first looked" if backlog else ""
    if turn.about_strangers_content or mention.has_attachment or links_in(question):
        parts = [part for part in parts if not repeats(part, question, own)]
        held = "it is about something that a stranger supplied"
    if not (text := _join_what_fits(parts, fits)):
        raise BotError("no answer fitted without repeating what they supplied")
    return DraftRow(
        agenda=bot.agenda.key,
        kind=DraftKind.REPLY,
        occasion=f"mention {mention.id} by {mention.person}",
        status=first_status(bot.agenda, held),
        held_because=held,
        text=text,
        title=f"Reply to {printable(mention.name)} on {channel.name}",
        story=printable(f"{warning} {mention.text[:MAX_QUESTION]}".lstrip()),
        url=mention.url if mention.url.startswith(("http://", "https://")) else "",
        created_at=now,
    )


def _join_what_fits(parts: Iterable[str], fits: Callable[[str], bool]) -> str:
    text = ""
    for part in parts:
        if fits(longer := f"{text} {part}".strip()):
            text = longer
    return text
