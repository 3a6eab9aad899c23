"""Training the topic model."""

from collections.abc import Sequence

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import LdaModel

from agendas.content import Article
from agendas.errors import AgendaError
from agendas.reading.embeddings import Embedder
from agendas.reading.story import Story
from agendas.reading.topic_model import MEANING_SCALE, TopicModel, bag_of_lemmas
from agendas.reading.training import Track

_PASSES = 15
_FEWEST_ARTICLES = 20
_MOST_LEMMAS = 10_000


def train_topic_model(
    articles: Sequence[Article], topics: int | None, seed: int, track: Track
) -> TopicModel:
    """By default there is a topic for every 35 articles."""
    texts = [list(bag_of_lemmas(Story.of(article).words).elements()) for article in articles]
    dictionary = Dictionary(texts)
    dictionary.filter_extremes(4 if len(texts) > 500 else 2, no_above=0.25, keep_n=_MOST_LEMMAS)
    bags = [bag for text in texts if (bag := dictionary.doc2bow(text))]
    if len(bags) < _FEWEST_ARTICLES:
        raise AgendaError(
            f"Only {len(bags)} of {len(articles)} articles have distinctive words in common with"
            f" others. A topic model needs {_FEWEST_ARTICLES}, and is useful from a few hundred."
        )
    np.random.default_rng(seed).shuffle(bags)
    topics = topics or min(max(len(bags) // 35, 5), 80)
    lda = LdaModel(id2word=dictionary, num_topics=topics, random_state=seed, eval_every=None)
    for _ in track(range(_PASSES), "Finding topics"):
        lda.update(bags, chunksize=len(bags), decay=0.0)  # no decay makes each pass a batch step
    lemmas = [dictionary[n] for n in range(len(dictionary))]
    meanings = np.rint(Embedder().embed(lemmas) * MEANING_SCALE).astype(np.int8)
    return TopicModel(lemmas, lda.get_topics(), lda.alpha, meanings)
