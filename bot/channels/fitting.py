"""Whether a text fits every channel, as each platform counts it. Offline, and needs no secret."""

from typing import TYPE_CHECKING

from agendas.schema import Agenda
from bot.channels.base import Outgoing
from bot.channels.roster import Roster
from bot.channels.spans import agenda_tokens, count_graphemes

if TYPE_CHECKING:
    from bot.store.mentions import MentionRow

DEFAULT_LIMIT = 500

Length = tuple[str, int, int]


def lengths(agenda: Agenda, text: str) -> list[Length]:
    """Each channel's name, the length there with escapes and notice, and the limit."""
    if not agenda.channels:
        return [("default", count_graphemes(text), DEFAULT_LIMIT)]
    post = Outgoing(text, agenda_tokens(agenda))
    return [(channel.name, *channel.measure(post)) for channel in Roster(agenda)]


def reply_length(agenda: Agenda, text: str, mention: "MentionRow") -> Length | None:
    """With the handle that the reply starts with. None if its channel has left the agenda."""
    channel = Roster(agenda).find(mention.destination, mention.channel)
    post = Outgoing(text, agenda_tokens(agenda), reply_to=mention.target)
    return (channel.name, *channel.measure(post)) if channel else None


def fits(agenda: Agenda, text: str) -> bool:
    return all(used <= limit for _, used, limit in lengths(agenda, text))
