"""The model-rated opinions that the critic learns from, each with its story as the bot reads it."""

import csv
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from pydantic import Field

from agendas.content import Article, News
from agendas.reading.embeddings import Embedder
from agendas.reading.inference import Floats, side_by_side
from agendas.reading.training.examples import ArticleLine, read_lines
from agendas.schema import Stance, Topic
from bot import models
from bot.posts import Brief, opinion_request
from generation.grammar.critic_training import RATED, Rated, Track

_BATCH = 50


class RatedLine(ArticleLine):
    """With no story, the opinions are answers in a chat."""

    topic: str
    keywords: tuple[str, ...] = ()
    stance: Stance
    strict: Annotated[int, Field(ge=0, le=2)] = 0
    ratings: Annotated[dict[str, Annotated[int, Field(ge=0, le=2)]], Field(min_length=1)]


def read_rated(paths: list[Path], articles: Mapping[str, Article], track: Track) -> list[Rated]:
    """A line that gives only an id is left out unless `articles` has it."""
    lines = [line for path in paths for line in read_lines(path, RatedLine)]
    lines = [line for line in lines if not line.id or line.id in articles]

    def rated(line: RatedLine) -> Rated:
        article = articles[str(line.id)] if line.id else line.article
        topic = Topic(name=line.topic, stance=line.stance, keywords=dict.fromkeys(line.keywords, 1))
        brief = Brief(article, topic.name, News.UNSURE)
        if article.text:
            reading = models.reader().skim(topic, article)
            brief = Brief.on(article, reading.matches[0], topic_words=reading.topic_words)
        return Rated(opinion_request(topic, brief), line.ratings, line.strict)

    starts = track(range(0, len(lines), _BATCH), "Reading the stories")
    return [each for n in starts for each in side_by_side(rated, lines[n : n + _BATCH])]


def read_sorted_topics() -> list[tuple[Floats, str]]:
    """The embedding of each model-labelled name, and its sort."""
    with (RATED / "topics.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    embeddings = Embedder().embed([row["topic"] for row in rows])
    return [(embedding, row["sort"]) for embedding, row in zip(embeddings, rows, strict=True)]
