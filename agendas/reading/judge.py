"""The close reading: one pass of DeBERTa over a passage and a topic, or over two stories."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np
from scipy.special import ndtr

from agendas.content import EVENTS, ROLES
from agendas.reading.deberta import LAYERS, Checkpoint, PairTokenizer, Stack
from agendas.reading.inference import Floats

HYPOTHESIS = "This is good news for {}."
DIRECTIONS = ("good", "bad", "unclear")
USES = ("neutral", "for", "against", "unfit")


class Verdict(NamedTuple):
    """Logits, for each choice or for "yes" alone."""

    direction: Floats
    event: Floats
    use: Floats  # of a single sentence, as a quotation
    about: Floats
    sensitive: Floats
    hardship: Floats
    retold: Floats  # whether two stories report the same news
    role: Floats
    gist: Floats  # no logits: the mean states of some layers, for a regression

    @classmethod
    def of(cls, logits: Floats, gist: Sequence[Floats] = ()) -> Self:
        return cls(*np.split(np.concatenate([logits, *gist]), list(accumulate(HEAD_SIZES))))


HEAD_NAMES = Verdict._fields[:-1]
HEAD_SIZES = (len(DIRECTIONS), len(EVENTS), len(USES), 1, 1, 1, 1, len(ROLES))
_GIST_LAYERS = (5, 9)  # the last one keeps little that the heads do not ask for
_REMEMBERED = 2000
# The press uses these names for the fight against the thing too, as in "a step backward on climate
# change", and the model follows it. So they are read as the reverse of that fight.
_WARMING = re.compile(
    r"(?:the )?(?:climate (?:change|crisis|emergency|breakdown)|global (?:warming|heating))",
    re.IGNORECASE,
)


class Judge:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._tokenizer = PairTokenizer()
        self._checkpoint = Checkpoint()
        self._layers = Stack(self._checkpoint, LAYERS, weights)
        self._pooler = self._checkpoint.pair("pooler.dense")
        self._head = weights["head.weight"], weights["head.bias"]
        # A story is asked about when it is read, and again when its post is written.
        self.ask = lru_cache(maxsize=_REMEMBERED)(self._ask)

    def about(self, passage: str, topic: str) -> Verdict:
        verdict = self.ask(passage, HYPOTHESIS.format(topic))
        if not _WARMING.fullmatch(topic):
            return verdict
        remedy = self.ask(passage, HYPOTHESIS.format("climate action"))
        return verdict._replace(
            direction=remedy.direction[[DIRECTIONS.index(n) for n in ("bad", "good", "unclear")]],
            use=remedy.use[[USES.index(n) for n in ("neutral", "against", "for", "unfit")]],
            role=np.zeros_like(verdict.role),  # none is clear
        )

    def _ask(self, premise: str, hypothesis: str) -> Verdict:
        ids = self._tokenizer.encode(premise, hypothesis)
        states = self._layers.run(self._checkpoint.embed(ids))
        pooled = _affine(states[-1][0], *self._pooler)
        gist = [states[layer].mean(axis=0) for layer in _GIST_LAYERS]
        return Verdict.of(_affine(pooled * ndtr(pooled), *self._head), gist)  # GELU


def _affine(vector: Floats, weight: Floats, bias: Floats) -> Floats:
    # Unlike `@`, einsum wakes no BLAS threads to compete with other articles.
    result: Floats = np.einsum("ij,j", weight, vector) + bias
    return result
