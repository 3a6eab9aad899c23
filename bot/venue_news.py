"""Noticing that an article is good news for a listed venue."""

import re
from collections import defaultdict
from functools import lru_cache

from agendas.content import Article, News, Outcome, Reading
from agendas.schema import Stance, Topic
from bot import models
from bot.commenting import Verdict, describe_match
from bot.context import Bot
from bot.venue_posts import VenueBrief, post_about
from bot.venues import Version, is_recommendable, venue_file_version, venues_in
from generation.venues.venue import Venue

LEAD_CHARACTERS = 500
MAX_NAME_WORDS = 8


def named_venue(bot: Bot, article: Article) -> Venue | None:
    """The first venue that the headline or lead names, with its capitals."""
    if not bot.agenda.restaurants:
        return None
    by_name = _by_name(venue_file_version(bot.agenda))
    words = _words(f"{article.title}. {article.text[:LEAD_CHARACTERS]}")
    for start, first in enumerate(words):
        if first.islower():
            continue
        for length in range(MAX_NAME_WORDS, 0, -1):
            venues = by_name.get(words[start : start + length], [])
            # With several branches there is no telling which one is meant.
            if len(venues) == 1 and is_recommendable(venues[0]):
                return venues[0]
    return None


def read_for_venue(bot: Bot, article: Article) -> tuple[Venue, Reading] | None:
    """The venue and its reading, only if the news is good for it."""
    if (venue := named_venue(bot, article)) is None:
        return None
    topic = Topic(name=venue.display_name[:80], stance=Stance.FOR, kind="organisation")
    [reading] = models.reader().read(bot.agenda.model_copy(update={"topics": (topic,)}), [article])
    return None if reading.silence or reading.matches[0].news != News.GOOD else (venue, reading)


def describe_in_reply(bot: Bot, article: Article, venue: Venue, reading: Reading) -> Verdict:
    post = post_about(bot, VenueBrief(venue, article.url, article.title))
    if post is None:
        reason = f"no description of {venue.display_name} fitted the channels"
        return Verdict(Outcome.NO_WORDING, reason, reading.matches)
    return Verdict(Outcome.DRAFTED, describe_match(reading.matches[0]), reading.matches, post)


@lru_cache(maxsize=16)
def _by_name(version: Version) -> dict[tuple[str, ...], list[Venue]]:
    by_name = defaultdict(list)
    for venue in venues_in(version):
        by_name[_words(venue.display_name.removeprefix("The "))].append(venue)
    return dict(by_name)


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+|[.&]", text))
