"""A post: the generated opinion, then a point or a quotation where one fits, then the link."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import product
from random import Random
from typing import TYPE_CHECKING, Any, Self

from agendas.content import Article, ContentElement, Gravity, News
from agendas.schema import Topic
from agendas.xor import xor
from bot import models
from bot.channels.fitting import fits
from bot.context import Bot
from bot.errors import BotError
from generation.grammar.request import OpinionRequest

if TYPE_CHECKING:
    from generation.grammar.voice import Opinion

OPINION_LENGTHS = (220, 120, 70)  # tried in turn, to make room for what follows
_MAY_BE_BAD = 0.15  # a chance


@dataclass(frozen=True)
class Brief:
    """What to write about. It travels to the comment action as a slot."""

    article: Article
    topic: str
    news: News
    topic_words: dict[str, float] = field(default_factory=dict)
    recent_opinions: tuple[str, ...] = ()  # newest first
    recent_posts: tuple[str, ...] = ()  # whose points are not made again
    event: str = ""
    role: str = ""
    quotation: str = ""
    gravity: Gravity = "ordinary"
    is_tentative: bool = False

    @classmethod
    def on(cls, article: Article, match: ContentElement, **more: Any) -> Self:
        brief = cls(article, match.topic, match.news, event=match.event, gravity=match.gravity)
        return replace(brief, role=match.role, is_tentative=match.is_tentative, **more)


@dataclass(frozen=True)
class Post:
    sentiment: int
    opinion: str
    text: str
    tree: str = ""  # the opinion's derivation


def write_post(bot: Bot, brief: Brief) -> Post | None:
    article, topic = brief.article, _topic_of(bot, brief)
    rng = bot.random_for(article.title, article.text, topic.name)
    opinion_within = cache(partial(write_opinion, bot, brief, rng))
    for addition, max_length in product(_additions(topic, brief), OPINION_LENGTHS):
        if opinion := opinion_within(max_length):
            text = " ".join(filter(None, (opinion.text, addition, article.url)))
            if fits(bot.agenda, text):
                sentiment = xor(topic.stance, brief.news)
                return Post(sentiment, opinion.text, text, opinion.render_tree())
    return None


def write_opinion(bot: Bot, brief: Brief, rng: Random, max_length: int) -> "Opinion | None":
    request = replace(opinion_request(_topic_of(bot, brief), brief), max_length=max_length)
    return models.voice(bot.agenda.voice, bot.grammar).write(request, rng)


def opinion_request(topic: Topic, brief: Brief) -> OpinionRequest:
    from agendas.reading.topic_form import infer_form

    kind, plural = infer_form(topic)
    impression = models.reader().impression(topic, brief.article)
    _, bad = impression.get("direction", (0, 0))
    return OpinionRequest(
        topic=topic.name,
        kind=kind,
        plural=plural,
        stance=topic.stance.sentiment,
        sentiment=xor(topic.stance, brief.news),
        story=f"{brief.article.title}\n{brief.article.text}".strip(),
        topic_words=brief.topic_words,
        recent=brief.recent_opinions,
        event=brief.event,
        role=brief.role,
        gravity=brief.gravity,
        is_tentative=brief.is_tentative,
        may_be_bad=bool(bad >= _MAY_BE_BAD),
        impression=impression,
    )


def _topic_of(bot: Bot, brief: Brief) -> Topic:
    if topic := bot.agenda.topic(brief.topic):
        return topic
    raise BotError(f"The agenda has no topic '{brief.topic}'.")


def _additions(topic: Topic, brief: Brief) -> Iterator[str]:
    """What may follow the opinion, best first, ending with nothing."""
    point = models.reader().best_point(topic, brief.article)
    if point and not any(point in post for post in brief.recent_posts):
        yield as_sentence(point)
    if quotation := brief.quotation:
        # A stop that the speaker's words lack goes outside them, so that they stay exact.
        yield f"“{quotation}”{'.' if quotation[-1].isalnum() else ''}"
    yield ""


def as_sentence(point: str) -> str:
    """A point typed as a list item often lacks its full stop."""
    ends_in_link_or_tag = point.split()[-1].startswith(("http", "#", "@"))
    return f"{point}." if point[-1].isalnum() and not ends_in_link_or_tag else point
