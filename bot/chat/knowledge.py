"""What is built once for an agenda, and again when its topics or its venue file change."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agendas.schema import Agenda, Topic
from bot.chat.assistant import examples
from bot.chat.guide import Guide
from bot.venues import venues_of
from generation.venues.venue import Venue

if TYPE_CHECKING:
    from bot.chat.vocabulary import Vocabulary


@dataclass(frozen=True)
class Knowledge:
    topics: tuple[Topic, ...]
    venues: Sequence[Venue]
    guide: Guide
    vocabulary: "Vocabulary"


_built: dict[str, Knowledge] = {}
_building = threading.Lock()


def knowledge_of(agenda: Agenda, package: str) -> Knowledge:
    from bot.chat.vocabulary import Vocabulary  # spaCy is slow to import

    venues = venues_of(agenda) if agenda.restaurants else ()
    with _building:
        known = _built.get(agenda.key)
        if known is None or known.venues is not venues or known.topics != agenda.topics:
            guide = Guide(venues)
            vocabulary = Vocabulary(agenda.topics, guide, examples(package))
            known = _built[agenda.key] = Knowledge(agenda.topics, venues, guide, vocabulary)
        return known
