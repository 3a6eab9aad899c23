"""Unpicked posts on real articles, as JSON lines for a judge."""

import json
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import typer

from agendas.content import Article
from agendas.reading.words import phrase_pattern
from agendas.schema import Agenda, Topic
from benchmarks.newsroom import read_articles
from benchmarks.timing import scratch_store
from bot.assessing import assess
from bot.cli.startup import action_runner
from bot.commenting import RecentPosts
from bot.context import Bot

TOPICS = Path(__file__).with_name("judged_topics.jsonl")
PARTS = 4
MOST_FOR_A_TOPIC = 8
MATCHED_WORDS, SHOWN_WORDS = 60, 150


def pairs(data: Path, part: int) -> Iterator[tuple[Article, Topic]]:
    """Each article with a keyword in its opening, and an operator who might follow that."""
    rng, offered = random.Random(part), Counter[str]()
    topics = [json.loads(line) for line in TOPICS.read_text(encoding="utf-8").splitlines()]
    patterns = {topic["name"]: phrase_pattern(topic["keywords"]) for topic in topics}
    articles = list({article.title: article for article in read_articles(data)}.values())
    for article in articles[part::PARTS]:
        opening = " ".join([article.title, *article.text.split()[:MATCHED_WORDS]])
        found = [topic for topic in topics if patterns[topic["name"]].search(opening)]
        if found := [topic for topic in found if offered[topic["name"]] < 2 * MOST_FOR_A_TOPIC]:
            topic = rng.choice(found)
            offered[topic["name"]] += 1
            stance = rng.choice(("", "strongly ")) + rng.choice(topic["sides"])
            settings = {"name": topic["name"], "keywords": topic["keywords"], "stance": stance}
            yield article, Topic.model_validate(settings)


def main(data: Path, part: int = 0, count: int = 200) -> None:
    """The four parts, 0 to 3, share no article."""
    runner, recent, drafted = action_runner(), RecentPosts(), Counter[str]()
    with scratch_store():
        for article, topic in pairs(data, part):
            if drafted.total() == count or drafted[topic.name] == MOST_FOR_A_TOPIC:
                continue
            bot = Bot(Agenda(name="Judged", topics=(topic,)), runner, seed=part)
            verdict = assess(bot, [article])[0].answer(bot, recent)
            if verdict.post:
                drafted[topic.name] += 1
                shown = {
                    "title": article.title,
                    "text": " ".join(article.text.split()[:SHOWN_WORDS]),
                }
                read = {"news": verdict.matches[0].news, "event": verdict.matches[0].event}
                said = {"opinion": verdict.post.opinion, "post": verdict.post.text}
                print(
                    json.dumps(shown | {"topic": topic.name, "stance": topic.stance} | read | said)
                )


if __name__ == "__main__":
    typer.run(main)
