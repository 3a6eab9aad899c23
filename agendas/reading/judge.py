"""The close reading: one pass of DeBERTa over a passage and a topic."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from agendas.reading.aboutness import TopicProfile
from agendas.reading.deberta import LOWER, SEPARATOR, UPPER, Checkpoint, PairTokenizer, Stack
from agendas.reading.inference import Floats
from agendas.reading.story import Story

NEWS_HYPOTHESIS = "This is good news for {}."
STANCE_HYPOTHESIS = "The speaker is on the side of {}."
_LATER_WORDS = 30


class Verdict(NamedTuple):
    direction: Floats  # logits of good, bad and unclear; for a speaker, of for, against and neither
    about: float  # a logit
    gist: Floats  # the premise's mean state below the adapter, from which harm is told


class Judge:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._tokenizer = PairTokenizer()
        self._checkpoint = Checkpoint()
        self._lower = Stack(self._checkpoint, LOWER, {})
        self._upper = Stack(self._checkpoint, UPPER, weights)
        self._pooler = self._checkpoint.pair("pooler.dense")
        self._head = weights["head.weight"], weights["head.bias"]

    def ask(self, premise: str, hypothesis: str) -> Verdict:
        ids = self._tokenizer.encode(premise, hypothesis)
        states = self._lower.run(self._checkpoint.embed(ids))
        logits = self._classify(self._upper.run(states), *self._head)
        return Verdict(logits[:3], float(logits[3]), states[: ids.index(SEPARATOR)].mean(axis=0))

    def entailment(self, premise: str, hypothesis: str) -> float:
        """The log odds that the premise entails the hypothesis, by the model as published."""
        states = self._checkpoint.embed(self._tokenizer.encode(premise, hypothesis))
        states = self._published_upper.run(self._lower.run(states))
        entails, does_not = self._classify(states, *self._checkpoint.pair("classifier"))
        return float(entails - does_not)

    @cached_property
    def _published_upper(self) -> Stack:
        return Stack(self._checkpoint, UPPER, {})

    def _classify(self, states: Floats, weight: Floats, bias: Floats) -> Floats:
        # Unlike `@`, einsum wakes no BLAS threads to compete with other articles.
        pooled = np.einsum("ij,j", self._pooler[0], states[0]) + self._pooler[1]
        logits: Floats = weight @ (pooled * ndtr(pooled)) + bias  # GELU
        return logits


def passage(story: Story, profile: TopicProfile) -> str:
    """The headline and lead, making room for the topic's first mention when that comes later."""
    mentions = profile.mentions(story)
    if not mentions or mentions[0].position < story.lead_end - 5:  # hyphens split words
        return story.opening
    later = next(filter(profile.is_named_in, story.sentences), "").split()[:_LATER_WORDS]
    return " ".join([*story.opening.split()[: -_LATER_WORDS // 2], "...", *later])
