"""What `kibitz check` finds. It stores nothing."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from random import Random
from typing import Literal

from agendas.content import Article, News
from agendas.reading.topic_form import infer_form
from agendas.schema import Agenda, Topic
from bot import models
from bot.channels.checking import check_channels
from bot.channels.fitting import fits
from bot.context import Bot
from bot.errors import OPERATOR_ERRORS
from bot.feeds.discovery import probe
from bot.feeds.links import shown
from bot.picks import candidates
from bot.posts import OPINION_LENGTHS, Brief, write_opinion
from generation.venues.files import read_venues

FEEDS_AT_ONCE = 4
SHORT_POST = "A short opinion of about fifty characters stands here. {} https://example.org/a/story"


@dataclass(frozen=True)
class Note:
    level: Literal["ok", "warning", "fault"]
    text: str


def check_files(bot: Bot) -> Iterator[Note]:
    agenda = bot.agenda
    for topic in agenda.topics:
        yield from _check_topic(agenda, topic)
    for notes in (_check_voice(bot), _check_venues(agenda)):
        try:
            yield from notes
        except OPERATOR_ERRORS as error:
            yield Note("fault", str(error))
    if not agenda.operator:
        yield Note("warning", "No `operator`: the bot cannot tell people who runs it.")
    if agenda.topics and not agenda.feeds:
        yield Note("warning", "No `feeds`: `kibitz run` will have nothing to read.")
    if not agenda.channels:
        yield Note("warning", "No `channels`: approved drafts will have nowhere to go.")


def check_network(bot: Bot, confirm: Callable[[str], bool]) -> Iterator[Note]:
    urls = list(dict.fromkeys(bot.agenda.feeds))
    with ThreadPoolExecutor(FEEDS_AT_ONCE) as pool:
        for url, found in zip(urls, pool.map(probe, urls), strict=True):
            if found.error:
                yield Note("fault", f"{shown(url)}: {found.error}")
            else:
                count = f"{found.items} {'item' if found.items == 1 else 'items'}"
                via = f", from its feed at {found.discovered}" if found.discovered else ""
                yield Note("ok" if found.items else "warning", f"{shown(url)}: {count}{via}")
    for finding in check_channels(bot, confirm):
        yield Note("ok" if finding.ok else "fault", f"{finding.channel}: {finding.message}")


def _check_topic(agenda: Agenda, topic: Topic) -> Iterator[Note]:
    kind, plural = infer_form(topic)
    guessed = [key for key in ("kind", "plural") if getattr(topic, key) is None]
    text = f"{topic.stance} {topic.name}: kind {kind}, “{topic.name} {'are' if plural else 'is'}”"
    if guessed:
        text += f" (inferred; set {' and '.join(f'`{key}`' for key in guessed)} if wrong)"
    if suggestions := models.reader().suggest_keywords(topic):
        text += f"\n    further keywords to consider: {', '.join(suggestions)}"
    yield Note("ok", text)
    for point in topic.points:
        if not fits(agenda, SHORT_POST.format(point)):
            yield Note("warning", f"The point “{point[:40]}…” is too long for a post. Shorten it.")


def _check_voice(bot: Bot) -> Iterator[Note]:
    for topic in bot.agenda.topics:
        brief = Brief(Article("", ""), topic.name, News.UNSURE)
        if write_opinion(bot, brief, Random(0), max(OPINION_LENGTHS)) is None:
            yield Note(
                "warning",
                f"Kibitz has no wording {topic.stance} {topic.name}. It never speaks against a "
                "group of people or uses insults: name a policy or a thing instead.",
            )
    if bot.agenda.voice:
        yield Note("ok", f"voice: {bot.agenda.voice}")


def _check_venues(agenda: Agenda) -> Iterator[Note]:
    if not agenda.restaurants:
        return
    venues, warnings = read_venues(agenda.restaurants)
    yield Note("ok", f"{agenda.restaurants.name}: {len(venues):,} venues")
    yield from (Note("warning", warning) for warning in warnings)
    if agenda.picks:
        yield Note("ok", f"picks: {len(candidates(agenda)):,} venues take turns")
