"""The close reading: one pass of DeBERTa answers every question about a passage and a topic."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from agendas.reading.aboutness import TopicProfile
from agendas.reading.deberta import LOWER, UPPER, Checkpoint, PairTokenizer, Stack
from agendas.reading.inference import Floats
from agendas.reading.story import LEAD_WORDS, Story

NEWS_HYPOTHESIS = "This is good news for {}."
STANCE_HYPOTHESIS = "The speaker is on the side of {}."
_LATER_WORDS = 30


class Verdict(NamedTuple):
    """Logits. Under the stance hypothesis, good, bad and unclear are for, against and neither."""

    good: float
    bad: float
    unclear: float
    about: float
    sensitive: float
    hardship: float


class Judge:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._tokenizer = PairTokenizer()
        self._checkpoint = Checkpoint()
        self._lower = Stack(self._checkpoint, LOWER, {})
        self._upper = Stack(self._checkpoint, UPPER, weights)
        self._pooler = self._checkpoint.pair("pooler.dense")
        self._head = weights["head.weight"], weights["head.bias"]

    def ask(self, premise: str, hypothesis: str) -> Verdict:
        return Verdict(*self._logits(premise, hypothesis, self._upper, self._head))

    def entailment(self, premise: str, hypothesis: str) -> float:
        """The log odds that the premise entails the hypothesis, by the model as published."""
        head = self._checkpoint.pair("classifier")
        entails, does_not = self._logits(premise, hypothesis, self._published_upper, head)
        return entails - does_not

    @cached_property
    def _published_upper(self) -> Stack:
        return Stack(self._checkpoint, UPPER, {})

    def _logits(
        self, premise: str, hypothesis: str, upper: Stack, head: tuple[Floats, Floats]
    ) -> list[float]:
        states = self._checkpoint.embed(self._tokenizer.encode(premise, hypothesis))
        first = upper.run(self._lower.run(states))[0]
        pooled = (
            np.einsum("ij,j", self._pooler[0], first) + self._pooler[1]
        )  # wakes no BLAS threads
        return [float(logit) for logit in head[0] @ (pooled * ndtr(pooled)) + head[1]]  # GELU


def passage(story: Story, profile: TopicProfile) -> str:
    """The headline and lead, making room for the topic's first mention when that comes later."""
    mentions = profile.mentions(story)
    if not mentions or mentions[0].position < len(story.title_words) + LEAD_WORDS - 5:
        return story.opening
    later = next(filter(profile.is_named_in, story.sentences), "").split()[:_LATER_WORDS]
    return " ".join([*story.opening.split()[: -_LATER_WORDS // 2], "...", *later])
