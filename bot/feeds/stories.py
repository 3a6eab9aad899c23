"""Whether an article tells a story that has had its comment already.

Shared words and embeddings find the articles on the same subject, but score a follow-up or the next
match as high as another outlet's report. The close reading tells those apart.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

from rapidfuzz.distance import Indel

from agendas.content import Article
from bot.feeds.links import link_key
from bot.feeds.words import content_words, numbers, overlap

# Set on benchmarks/stories.jsonl and the reading corpus's held-out pairs.
_SHARED_WORDS = 0.1
_SAME_SUBJECT = 0.45  # cosine
_RETOLD = 0.6  # a second draft can be rejected, but a lost one is never seen
_MOST_EMBEDDED = 8
_MOST_JUDGED = 3

_LEAD_WORDS = 80
_READ_LENGTH = 1500
_SENTENCE_END = re.compile(r"(?<=[a-z0-9]{3}[.!?])\s|\n")
_SCORE = re.compile(r"(?<![\d-])(\d{1,3})[-–](\d{1,3})(?![\d-])")


class Models(Protocol):
    def nearness(self, article: Article, others: Sequence[Article]) -> list[float]: ...

    def retells(self, article: Article, earlier: Article) -> float: ...


@dataclass(frozen=True)
class _Report:
    link: str
    title: str
    text: str
    claim: str  # what it reports: the headline, or the first sentence if that says too little
    lead_words: frozenset[str]
    words: frozenset[str]
    scores: frozenset[frozenset[str]]


def same_story(article: Article, earlier: Sequence[Article], models: Models) -> int | None:
    """The position in `earlier` of the story that `article` tells again, if any."""
    new, *reports = (_report(a.title, a.text[:_READ_LENGTH], a.url) for a in (article, *earlier))
    shared = [overlap(new.lead_words, old.lead_words) for old in reports]
    near = sorted(range(len(reports)), key=shared.__getitem__, reverse=True)[:_MOST_EMBEDDED]
    for at in near:
        if _is_copy(new, reports[at]):
            return at
    near = [at for at in near if shared[at] >= _SHARED_WORDS and not _other_match(new, reports[at])]
    if not near:
        return None
    cosines = zip(models.nearness(article, [earlier[at] for at in near]), near, strict=True)
    for cosine, at in sorted(cosines, reverse=True)[:_MOST_JUDGED]:
        if cosine >= _SAME_SUBJECT and models.retells(article, earlier[at]) >= _RETOLD:
            return at
    return None


@lru_cache(maxsize=1024)
def _report(title: str, text: str, url: str) -> _Report:
    words = text.split()
    first_sentence = " ".join(_SENTENCE_END.split(text.strip(), maxsplit=1)[0].split()[:40])
    return _Report(
        link=link_key(url),
        title=title.casefold(),
        text=" ".join(words).casefold(),
        claim=title if len(title.split()) >= 4 or not text else first_sentence,
        lead_words=content_words(" ".join([title, *words[:_LEAD_WORDS]])),
        words=content_words(f"{title} {text}"),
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


def _other_match(new: _Report, old: _Report) -> bool:
    return bool(new.scores and old.scores) and new.scores.isdisjoint(old.scores)
