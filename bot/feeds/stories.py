"""Whether an article tells a story that has had its comment already.

Embeddings find the articles on the same subject, but score a follow-up or the next match as high
as another outlet's report. What separates them is whether the earlier article already says what
the new one leads with, and the other way round: a question for the inference model.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel

from agendas.content import Article
from bot.feeds.links import link_key
from bot.feeds.words import content_words, numbers, overlap

# Set on benchmarks/stories.jsonl, and on Wikinews articles that resemble one another.
_SHARED_WORDS = 0.15
_SAME_SUBJECT = 0.55  # cosine
_REVERSE_WEIGHT = 0.5  # a follow-up retells its forerunner, so that direction proves less
_ENTAILED = -2.0  # log-odds, both directions together
_NOT_ENTAILED = -4.0  # forwards; no reverse score makes up for less
_OTHER_NAMES = 0.3
_MOST_EMBEDDED = 8
_MOST_JUDGED = 3

_PASSAGE_WORDS = 80
_READ_LENGTH = 1500
_SENTENCE_END = re.compile(r"(?<=[a-z0-9]{3}[.!?])\s|\n")
# A label before a colon, and what follows the main clause, are the outlet's own angle.
_MAIN_CLAUSE = re.compile(r"(?:[^:]{1,60}: )?((?:\S+ ){3}.+?)(?:[,;] | as | [-–—|] |$)")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z]\w+(?: [A-Z]\w+)*")
_SCORE = re.compile(r"(?<![\d-])(\d{1,3})[-–](\d{1,3})(?![\d-])")


class Models(Protocol):
    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Unit vectors."""

    def entailment(self, premise: str, hypothesis: str) -> float:
        """The log-odds that the hypothesis follows."""


@dataclass(frozen=True)
class _Report:
    link: str
    title: str
    text: str
    lead: str
    claim: str  # what it reports: the headline, or the first sentence if that says too little
    passages: tuple[str, ...]
    lead_words: frozenset[str]
    words: frozenset[str]
    names: frozenset[str]
    scores: frozenset[frozenset[str]]


def same_story(article: Article, earlier: Sequence[Article], models: Models) -> int | None:
    """The position in `earlier` of the story that `article` tells again, if any."""
    new, *reports = (_report(a.title, a.text[:_READ_LENGTH], a.url) for a in (article, *earlier))
    shared = [overlap(new.lead_words, old.lead_words) for old in reports]
    near = sorted(range(len(reports)), key=shared.__getitem__, reverse=True)[:_MOST_EMBEDDED]
    for at in near:
        if _is_copy(new, reports[at]):
            return at
    near = [at for at in near if shared[at] >= _SHARED_WORDS and not _conflict(new, reports[at])]
    if not near:
        return None
    vectors = models.embed([new.lead, *(reports[at].lead for at in near)])
    cosines = sorted(zip((vectors[1:] @ vectors[0]).tolist(), near, strict=True), reverse=True)
    for cosine, at in cosines[:_MOST_JUDGED]:
        if cosine >= _SAME_SUBJECT and _retells(new, reports[at], models):
            return at
    return None


@lru_cache(maxsize=1024)
def _report(title: str, text: str, url: str) -> _Report:
    words = text.split()
    opening, rest = (" ".join(words[at : at + _PASSAGE_WORDS]) for at in (0, _PASSAGE_WORDS))
    first_sentence = " ".join(_SENTENCE_END.split(text.strip(), maxsplit=1)[0].split()[:40])
    lead = f"{title}. {opening}" if title else opening
    return _Report(
        link=link_key(url),
        title=title.casefold(),
        text=" ".join(words).casefold(),
        lead=lead,
        claim=title if len(title.split()) >= 4 or not text else first_sentence,
        passages=(lead, f"{title}. {rest}") if rest.count(" ") >= 20 else (lead,),
        lead_words=content_words(lead),
        words=content_words(f"{title} {text}"),
        names=content_words(" ".join(_NAME.findall(opening))),
        scores=frozenset(map(frozenset, _SCORE.findall(f"{title} {first_sentence}"))),
    )


def _is_copy(new: _Report, old: _Report) -> bool:
    """The same page in another feed, or an agency's text in another outlet."""
    same_title = bool(new.title) and new.title == old.title
    if new.link and new.link == old.link and "/" in new.link and same_title:
        return overlap(new.words, old.words) >= 0.5
    # One may be the other's teaser.
    length = min(len(new.text), len(old.text))
    ours, theirs = new.text[:length], old.text[:length]
    if Indel.normalized_similarity(ours, theirs) < 0.97 or (not length and not same_title):
        return False
    if numbers(ours) != numbers(theirs):
        return False
    # A short text may be a publisher's stock summary, and a short headline a stock heading.
    if new.title == old.title:
        return len(new.claim.split()) >= 4 and overlap(new.words, old.words) >= 0.9
    return length >= 600 and overlap(content_words(new.title), old.words) >= 0.5


def _conflict(new: _Report, old: _Report) -> bool:
    """Whether each has particulars that the other lacks: another match, another company."""
    if new.scores and old.scores and new.scores.isdisjoint(old.scores):
        return True
    return all(
        len(one.names - other.words) / (len(one.names) + 1) > _OTHER_NAMES
        for one, other in ((new, old), (old, new))
    )


def _retells(new: _Report, old: _Report, models: Models) -> bool:
    def told(report: _Report, claim: str) -> float:
        # Under one stock headline, each would entail the other whatever they said.
        passages = [text.removeprefix(f"{claim}. ") or text for text in report.passages]
        return max(models.entailment(text, claim) for text in passages)

    clause = _MAIN_CLAUSE.match(new.claim) if new.claim.casefold() == new.title else None
    forward = max(told(old, claim) for claim in {new.claim, clause[1] if clause else new.claim})
    return forward > _NOT_ENTAILED and forward + _REVERSE_WEIGHT * told(new, old.claim) > _ENTAILED
