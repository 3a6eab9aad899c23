"""A post: the generated opinion, then a point or a quotation where one fits, then the link."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from agendas.content import Article, News
from agendas.schema import Topic
from agendas.xor import xor
from bot import models
from bot.channels.fitting import fits
from bot.context import Bot
from bot.errors import BotError
from generation.grammar.request import OpinionRequest

OPINION_LENGTHS = (220, 120, 70)  # tried in turn, for a post with a long link
POSTS_BETWEEN_REPEATS = 3  # of one point


@dataclass(frozen=True)
class Brief:
    """What to write about. It travels to the comment action as a slot."""

    article: Article
    topic: str
    news: News
    topic_words: dict[str, float] = field(default_factory=dict)
    recent_opinions: tuple[str, ...] = ()  # newest first
    recent_posts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Post:
    sentiment: int
    opinion: str
    text: str
    tree: str  # the opinion's derivation


def write_post(bot: Bot, brief: Brief) -> Post | None:
    from agendas.reading.topic_form import infer_form

    article, topic = brief.article, bot.agenda.topic(brief.topic)
    if topic is None:
        raise BotError(f"The agenda has no topic '{brief.topic}'.")
    kind, plural = infer_form(topic)
    sentiment = xor(topic.stance, brief.news)
    voice = models.voice(bot.agenda.voice, bot.grammar)
    rng = bot.random_for(article.title, article.text, topic.name)
    for max_length in OPINION_LENGTHS:
        request = OpinionRequest(
            topic=topic.name,
            kind=kind,
            plural=plural,
            stance=topic.stance.sentiment,
            sentiment=sentiment,
            story=f"{article.title}\n{article.text}".strip(),
            topic_words=brief.topic_words,
            max_length=max_length,
            recent=brief.recent_opinions,
        )
        opinion = voice.write(request, rng)
        if opinion is None:
            return None
        for addition in _additions(topic, brief):
            text = " ".join(filter(None, (opinion.text, addition, article.url)))
            if fits(bot.agenda, text):
                return Post(sentiment, opinion.text, text, opinion.render_tree())
    return None


def _additions(topic: Topic, brief: Brief) -> Iterator[str]:
    """What may follow the opinion, best first, ending with nothing."""
    reader = models.reader()
    point = reader.best_point(topic, brief.article)
    if point and not any(point in post for post in brief.recent_posts[:POSTS_BETWEEN_REPEATS]):
        yield as_sentence(point)
    if brief.news is not News.UNSURE:
        for quotation in reader.quotations(topic, brief.article):
            yield f"“{quotation}”"
    yield ""


def as_sentence(point: str) -> str:
    """A point typed as a list item often lacks its full stop."""
    ends_in_link_or_tag = point.split()[-1].startswith(("http", "#", "@"))
    return f"{point}." if point[-1].isalnum() and not ends_in_link_or_tag else point
