"""How a voice does on labelled articles, and how varied it is."""

import random
import re
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from agendas.content import Article, News
from agendas.reading.training import examples
from agendas.schema import Stance, Topic
from bot import models
from bot.commenting import RecentPosts
from bot.errors import BotError
from bot.posts import Brief, opinion_request
from generation.grammar.checks import opening
from generation.grammar.corpus import read_corpus
from generation.grammar.request import OpinionRequest
from generation.grammar.surface import TOPIC, realise, sentences_of
from generation.grammar.voice import Opinion, Voice

Classifier = Callable[[list[str]], list[int]]  # 1 for a positive text, -1 for a negative one

CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
_NEWS = {"good": News.GOOD, "bad": News.BAD, "unclear": News.UNSURE}
# By topic and event, a story that is good for the topic, one that is bad and one that is neither.
# An event narrows the wording, and a match result narrows it most.
_VARIETY_STORIES = {
    ("cycling", "cause", ""): (
        "Cycling is thriving in the town, with more people on bikes than ever.",
        "Cycling is struggling in the town, where few now dare to ride.",
        "What is the future of cycling in the town? We asked around.",
    ),
    ("cycling", "cause", "decision"): (
        "The council has approved a network of new routes for cycling.",
        "The council has rejected a network of new routes for cycling.",
        "The council has decided to move its cycling team to another department.",
    ),
    ("Arsenal", "team", ""): (
        "Arsenal are in fine spirits, with everything going their way.",
        "Arsenal are in low spirits, with nothing going their way.",
        "Arsenal have arrived at their summer training camp.",
    ),
    ("Arsenal", "team", "result"): (
        "Arsenal beat Leeds 2-0 at home on Saturday.",
        "Arsenal lost 2-0 at home to Leeds on Saturday.",
        "Arsenal and Leeds finished level on Saturday.",
    ),
    ("Microsoft", "organisation", ""): (
        "Microsoft is having a strong year, and keeps gaining customers.",
        "Microsoft is having a weak year, and keeps losing customers.",
        "Microsoft is rearranging the teams that make its software.",
    ),
}


@dataclass(frozen=True)
class Variety:
    topic: str
    event: str
    stance: int
    sentiment: int
    distinct: float
    main_clauses: int
    commonest_opening: float
    new: float


def labelled_requests(labels: Path, articles: Path | None) -> list[OpinionRequest]:
    """Each on-topic article from each stance, read as its label says, with its event."""
    texts = examples.read_articles([articles or labels.with_name("articles.jsonl.gz")])
    labelled = [e for e in examples.read_examples(labels, texts) if e.label in _NEWS]
    if not labelled:
        raise BotError(f"{labels} has no article labelled good, bad or unclear.")
    if (keywords := labels.with_name("topics.json")).exists():
        labelled = examples.with_keywords(labelled, keywords)
    requests = []
    for example in labelled:
        topic, article = example.agenda_topic, example.article
        reading = models.reader().skim(topic, article)
        match = replace(reading.matches[0], news=_NEWS[example.label], confidence=1.0)
        brief = Brief.on(article, match, topic_words=reading.topic_words)
        for stance in Stance:
            requests.append(opinion_request(topic.model_copy(update={"stance": stance}), brief))
    return requests


def variety_requests() -> Iterator[OpinionRequest]:
    for (name, kind, event), stories in _VARIETY_STORIES.items():
        told = zip(stories, (News.GOOD, News.BAD, News.UNSURE), strict=True)
        for (story, news), stance in product(told, (Stance.STRONGLY_FOR, Stance.AGAINST)):
            topic = Topic.model_validate({"name": name, "stance": stance, "kind": kind})
            yield opinion_request(topic, Brief(Article("", story), name, news, event=event))


def variety(voice: Voice, request: OpinionRequest, count: int, rng: random.Random) -> Variety:
    """One after another, as a bot writes them: each with the latest in mind."""
    opinions, recent = [], RecentPosts()
    for _ in range(count):
        if opinion := voice.write(replace(request, recent=recent.opinions), rng):
            opinions.append(opinion)
            recent.add(opinion.text, opinion.text)
    texts = [opinion.text for opinion in opinions]
    openings = Counter(map(opening, texts))
    return Variety(
        request.topic,
        request.event,
        request.stance,
        request.sentiment,
        distinct=len(set(texts)) / count,
        main_clauses=len({main_clause(_masked(opinion)) for opinion in opinions}),
        commonest_opening=max(openings.values(), default=0) / count,
        new=share_new(opinions),
    )


def main_clause(masked: str) -> str:
    """The stretch between punctuation marks that names the topic: no lead-in counts."""
    return next(part for part in re.split(r"[,:;.!?]", masked) if TOPIC in part).strip().lower()


def share_new(opinions: Sequence[Opinion]) -> float:
    """Those whose sentence about the topic is in the model-written corpus nowhere."""
    lines = (re.sub(r"[][]", "", line.text).lower() for line in read_corpus())
    written = {sentence for line in lines for sentence in sentences_of(line)}
    said = [s for opinion in opinions for s in sentences_of(_masked(opinion)) if TOPIC in s]
    return sum(sentence.lower() not in written for sentence in said) / max(len(said), 1)


def on_articles(
    voice: Voice, requests: Sequence[OpinionRequest], classify: Classifier, rng: random.Random
) -> dict[str, float]:
    written, seconds = [], []
    for request in requests:
        start = time.process_time()
        if opinion := voice.write(request, rng):
            written.append((request, opinion))
        seconds.append(time.process_time() - start)
    opinions = [opinion for _, opinion in written]
    reactions = [(r.sentiment, opinion.text) for r, opinion in written if r.sentiment]

    def agreement(texts: list[str]) -> float:
        pairs = zip(reactions, classify(texts), strict=True)
        return sum(wanted * found > 0 for (wanted, _), found in pairs) / max(len(texts), 1)

    return {
        "no_wording": 1 - len(written) / len(requests),
        "complete": sum(o.tree.is_complete for o in opinions) / max(len(opinions), 1),
        "new": share_new(opinions),
        "polarity_of_reaction": agreement([sentences_of(text)[0] for _, text in reactions]),
        "polarity_of_opinion": agreement([text for _, text in reactions]),
        "median_ms": 1000 * statistics.median(seconds),
    }


def sst2_classifier() -> Classifier:
    from transformers import pipeline

    model = pipeline("text-classification", model=CLASSIFIER, device="cpu")
    return lambda texts: [
        1 if result["label"] == "POSITIVE" else -1 for result in model(texts, batch_size=32)
    ]


def _masked(opinion: Opinion) -> str:
    return realise(opinion.words, TOPIC, plural=False)
