"""The paper's topic model: latent Dirichlet allocation over lemmas."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma

from agendas.reading.inference import Floats
from agendas.reading.model_files import load_arrays, save_arrays
from agendas.reading.story import MOST_CHARACTERS
from agendas.reading.words import Word, words

TOPICS_FILE = "topics.npz"
MEANING_SCALE = 127
_NEAR = 0.5  # a cosine
_ITERATIONS = 15
_TOPIC_WORDS = 300


class TopicModel:
    def __init__(
        self, lemmas: Sequence[str], word_weight: Floats, prior: Floats, meanings: NDArray[np.int8]
    ) -> None:
        self.lemmas = list(lemmas)
        self.word_weight = word_weight  # topics × lemmas; each row sums to 1
        self._prior = prior
        self._meanings = meanings  # each lemma's embedding, times MEANING_SCALE
        self._columns = {lemma: column for column, lemma in enumerate(self.lemmas)}

    @classmethod
    def load(cls, models: Path | None = None) -> Self:
        saved = load_arrays(TOPICS_FILE, models, ("lemmas", "log_weight", "prior", "meanings"))
        weight = np.exp(saved["log_weight"].astype(np.float32))
        weight /= weight.sum(axis=1, keepdims=True)
        return cls(saved["lemmas"].tolist(), weight, saved["prior"], saved["meanings"])

    def save(self, folder: Path) -> Path:
        log_weight = np.log(self.word_weight).astype(np.float16)
        arrays = {"lemmas": self.lemmas, "log_weight": log_weight, "prior": self._prior}
        return save_arrays(TOPICS_FILE, folder, arrays | {"meanings": self._meanings})

    def infer(self, text: str) -> Floats:
        """The text's distribution over topics."""
        return self.infer_bag(bag_of_lemmas(words(text[:MOST_CHARACTERS])))

    def infer_bag(self, bag: Mapping[str, float]) -> Floats:
        """Variational inference from a fixed start; gensim's starts at random, so it varies."""
        known = [lemma for lemma in bag if lemma in self._columns]
        counts = np.array([bag[lemma] for lemma in known], dtype=np.float32)
        weight = self.word_weight[:, [self._columns[lemma] for lemma in known]]
        gamma = self._prior + np.float32(counts.sum() / len(self._prior))
        for _ in range(_ITERATIONS):
            share = np.exp(digamma(gamma))
            gamma = self._prior + share * (weight @ (counts / (share @ weight + 1e-30)))
        distribution: Floats = gamma / gamma.sum()
        return distribution

    def affinity(self, bag: Mapping[str, float]) -> Floats:
        """The topics that a few words point to: P(topic | lemma), averaged by weight."""
        total = np.zeros(len(self._prior), dtype=np.float32)
        for lemma, weight in bag.items():
            if lemma in self._columns:
                column = self.word_weight[:, self._columns[lemma]]
                total += weight * column / column.sum()
        return total / (total.sum() or 1)

    def related(self, affinity: Floats, embedding: Floats) -> list[str]:
        """Lemmas near an embedding, best first, favouring those of the given topics."""
        nearness = self._meanings @ embedding / MEANING_SCALE
        shared = np.sqrt(affinity) @ np.sqrt(self.word_weight / self.word_weight.sum(axis=0))
        ranked = np.argsort(-(nearness + 0.2 * shared))
        return [self.lemmas[n] for n in ranked[nearness[ranked] >= _NEAR]]

    def summaries(self) -> list[list[str]]:
        """Each topic's heaviest lemmas."""
        return [[self.lemmas[n] for n in np.argsort(-row)[:8]] for row in self.word_weight]

    def top_words(self, tm_weight: Floats, count: int = _TOPIC_WORDS) -> dict[str, float]:
        """Σ_c tm_weight(c) · word_weight(c, lemma), for the heaviest lemmas."""
        weights = tm_weight @ self.word_weight
        heaviest = np.argsort(-weights)[:count]
        return {self.lemmas[n]: float(weights[n]) for n in heaviest if weights[n] > 0}


def bag_of_lemmas(text: Iterable[Word]) -> Counter[str]:
    return Counter(word.lemma for word in text if word.is_content)
