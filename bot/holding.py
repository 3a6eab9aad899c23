"""Which drafts must wait for the operator, whatever `publish` says."""

from agendas.content import News, Reading
from agendas.schema import Agenda
from agendas.xor import xor
from bot.store.drafts import DraftStatus


def first_status(agenda: Agenda, held_because: str) -> DraftStatus:
    automatic = agenda.publish == "auto" and not held_because
    return DraftStatus.APPROVED if automatic else DraftStatus.WAITING


def reason_to_hold(agenda: Agenda, reading: Reading, *, backlog: bool) -> str:
    """Empty when the draft may go out under `publish: auto`."""
    sentiments = [
        xor(topic.stance, match.news)
        for match in reading.matches
        if (topic := agenda.topic(match.topic))
    ]
    if reading.matches[0].news is News.UNSURE or reading.matches[0].is_tentative:
        return "it is unclear whether this news is good or bad"
    if sentiments[0] > 0 and reading.hurts_people:
        return "the story helps your side but tells of hardship or harm"
    if min(sentiments) < 0 < max(sentiments):
        return "the story pulls your topics opposite ways"
    if backlog and agenda.publish == "auto":
        return "it comes from the feed's first fetch"
    return ""
