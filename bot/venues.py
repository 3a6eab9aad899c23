"""An agenda's venues, read again only when their file changes."""

import logging
from functools import lru_cache
from pathlib import Path

from agendas.schema import Agenda
from bot.errors import BotError
from generation.errors import GenerationError
from generation.venues.files import read_venues
from generation.venues.venue import Venue

log = logging.getLogger(__name__)

Version = tuple[Path, int]

_last_good: dict[Path, list[Venue]] = {}


def venues_of(agenda: Agenda) -> list[Venue]:
    """The same list object for as long as the file is unchanged."""
    return venues_in(venue_file_version(agenda)) if agenda.restaurants else []


def venue_file_version(agenda: Agenda) -> Version:
    assert agenda.restaurants
    try:
        return agenda.restaurants, agenda.restaurants.stat().st_mtime_ns
    except OSError as error:
        raise BotError(f"{agenda.restaurants}: {error.strerror}. Check `restaurants`.") from None


@lru_cache(maxsize=16)
def venues_in(version: Version) -> list[Venue]:
    """A broken edit is reported once, and the venues read before it serve."""
    path = version[0]
    try:
        _last_good[path], warnings = read_venues(path)
    except GenerationError as error:
        if path not in _last_good:
            raise
        log.warning("%s\nThe venues stay as they were before this edit.", error)
        return _last_good[path]
    if warnings:
        log.warning("%s has %d problems. `kibitz check` lists them.", path, len(warnings))
    return _last_good[path]


def is_recommendable(venue: Venue) -> bool:
    return not venue.closed and not venue.poorly_rated
