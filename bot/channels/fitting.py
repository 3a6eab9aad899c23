"""Whether a text fits every channel, as each platform counts it. Offline, and needs no secret."""

from agendas.schema import Agenda
from bot.channels.base import Outgoing
from bot.channels.roster import Roster
from bot.channels.spans import agenda_tokens, count_graphemes

DEFAULT_LIMIT = 500


def lengths(agenda: Agenda, text: str) -> list[tuple[str, int, int]]:
    """Each channel's name, the length there with escapes and notice, and the limit."""
    if not agenda.channels:
        return [("default", count_graphemes(text), DEFAULT_LIMIT)]
    post = Outgoing(text, agenda_tokens(agenda))
    return [(channel.name, *channel.measure(post)) for channel in Roster(agenda)]


def fits(agenda: Agenda, text: str) -> bool:
    return all(used <= limit for _, used, limit in lengths(agenda, text))
