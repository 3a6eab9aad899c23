"""Reading articles against an agenda's topics and venues, and choosing how to answer each."""

from collections.abc import Sequence
from dataclasses import dataclass

from agendas.content import Article, Outcome, Reading, Silence
from bot import models
from bot.commenting import RecentPosts, Verdict, comment_on
from bot.context import Bot
from bot.holding import reason_to_hold
from bot.venue_news import describe_in_reply, named_venue, read_for_venue
from generation.venues.venue import Venue

_NO_TOPICS = Reading(silence=Silence(Outcome.OFF_TOPIC, "not good news for any listed venue"))


@dataclass(frozen=True)
class Assessment:
    article: Article
    reading: Reading
    venue: Venue | None = None  # set when the reading is good news for it

    def answer(self, bot: Bot, recent: RecentPosts) -> Verdict:
        if self.venue:
            return describe_in_reply(bot, self.article, self.venue, self.reading)
        return comment_on(bot, self.article, self.reading, recent)

    def held_because(self, bot: Bot, *, backlog: bool = False) -> str:
        """Why its draft would wait for review even under `publish: auto`, if it would."""
        if self.venue:
            return "the article may mean a namesake"
        return reason_to_hold(bot.agenda, self.reading, backlog=backlog)


def worth_fetching(bot: Bot, teasers: Sequence[Article]) -> list[bool]:
    wanted = [named_venue(bot, teaser) is not None for teaser in teasers]
    if bot.agenda.topics and teasers:
        relevant = models.reader().looks_relevant(bot.agenda, teasers)
        wanted = [any(pair) for pair in zip(wanted, relevant, strict=True)]
    return wanted


def assess(bot: Bot, articles: Sequence[Article]) -> list[Assessment]:
    if bot.agenda.topics and articles:
        readings = models.reader().read(bot.agenda, articles)
    else:
        readings = [_NO_TOPICS] * len(articles)
    assessments = []
    for article, reading in zip(articles, readings, strict=True):
        silenced = reading.silence and reading.silence.outcome is not Outcome.OFF_TOPIC
        if not silenced and (found := read_for_venue(bot, article)):
            assessments.append(Assessment(article, found[1], venue=found[0]))
        else:
            assessments.append(Assessment(article, reading))
    return assessments
