"""Whether two articles report the same event."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from agendas.content import Article
from bot.feeds.words import content_words, overlap

Embed = Callable[[list[str]], ArrayLike]


def same_story(article: Article, earlier: Sequence[Article], embed: Embed) -> int | None:
    """The position in `earlier` of the story that `article` tells again, if any."""
    words = content_words(_lead(article))
    near = [
        at for at, other in enumerate(earlier) if overlap(words, content_words(_lead(other))) >= 0.3
    ]
    if not near:
        return None
    vectors = np.asarray(embed([_lead(article), *(_lead(earlier[at]) for at in near)]))
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = vectors[1:] @ vectors[0]
    return near[int(cosines.argmax())] if cosines.max() >= 0.85 else None


def _lead(article: Article) -> str:
    return f"{article.title}. {' '.join(article.text[:1000].split()[:60])}"
