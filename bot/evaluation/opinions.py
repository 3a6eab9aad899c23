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

from agendas.content import News
from agendas.reading.topic_form import infer_form
from agendas.reading.training import examples
from agendas.schema import Stance
from agendas.xor import xor
from bot import models
from bot.commenting import RecentPosts
from bot.errors import BotError
from generation.grammar.checks import opening
from generation.grammar.corpus import read_corpus
from generation.grammar.request import OpinionRequest
from generation.grammar.surface import TOPIC, realise, sentences_of
from generation.grammar.voice import Opinion, Voice

Classifier = Callable[[list[str]], list[int]]  # 1 for a positive text, -1 for a negative one

CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
_NEWS = {"good": News.GOOD, "bad": News.BAD, "unclear": News.UNSURE}
_STORY = "Something has been decided\nIt was announced earlier."
_CAUSE = OpinionRequest("cycling", "cause", False, 0, 0, _STORY)
_TEAM = OpinionRequest("Arsenal", "team", True, 0, 0, _STORY)
_FIRM = OpinionRequest("Microsoft", "organisation", False, 0, 0, _STORY)
# An event narrows the wording, and a match result narrows it most.
VARIETY_STORIES = (
    *(_CAUSE, replace(_CAUSE, event="decision")),
    *(_TEAM, replace(_TEAM, event="result")),
    _FIRM,
)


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
    reader, requests = models.reader(), []
    model = reader.topic_model
    for example in labelled:
        story = f"{example.article.title}\n{example.article.text}"
        form, words = infer_form(example.agenda_topic), model.top_words(model.infer(story))
        event, gravity = reader.occasion(example.agenda_topic, example.article)
        for stance in Stance:
            sentiments = stance.sentiment, xor(stance, _NEWS[example.label])
            request = OpinionRequest(example.topic, *form, *sentiments, story, words)
            requests.append(replace(request, event=event, gravity=gravity))
    return requests


def variety_requests() -> Iterator[OpinionRequest]:
    for request, stance, news in product(
        VARIETY_STORIES, (Stance.STRONGLY_FOR, Stance.AGAINST), News
    ):
        yield replace(request, stance=stance.sentiment, sentiment=xor(stance, news))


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
    return realise(opinion.tree.words(), TOPIC, plural=False)
