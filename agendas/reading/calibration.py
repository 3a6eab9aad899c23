"""From signs and logits to probabilities, and the thresholds that act on them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, softmax

from agendas.content import COMMENT, EVENTS, ROLES, Gravity
from agendas.reading.inference import Floats
from agendas.reading.judge import Verdict

READING_FILE = "reading.npz"

# Chosen on the development set and held-out corpus; docs/figures/reading.md has what they give.
WORTH_FETCHING = 0.03
WORTH_JUDGING = 0.25
ABOUT = 0.93  # feeds hold far more stories that are merely near a topic than the corpus does
DEFINITE = 0.6
CLEAR_EVENT = 0.7
CLEAR_ROLE = 0.6
SENSITIVE = 0.015
MOCKED = 0.3  # low, since to pass on ridicule is worse than to miss a story
HARDSHIP = 0.07
HARM, SERIOUS = 0.2, 0.4  # low, since needless sobriety costs little
_HEADLINE_SAY = 0.4
_KINDS_OF_COMMENT = [EVENTS.index(name) for name in ("remarks", "call", "warning", "feature")]


@dataclass(frozen=True)
class Calibration:
    """Regression weights, each with its intercept last."""

    first_pass: Floats
    about: Floats
    sensitive: Floats
    sharpness: Floats  # the inverse temperatures of the direction, the event and the role
    gravity: Floats  # a row for each, from ordinary to harm

    @classmethod
    def of(cls, weights: Mapping[str, Floats]) -> Self:
        return cls(*(weights[name] for name in cls.__dataclass_fields__))

    def might_be_about(self, signs: Floats) -> float:
        return _logistic(self.first_pass, signs)

    def is_about(self, signs: Floats, verdict: Verdict) -> float:
        return _logistic(self.about, np.append(signs, verdict.about))

    def is_sensitive(self, harm_counts: Floats, verdict: Verdict) -> float:
        return _logistic(self.sensitive, np.append(harm_counts, verdict.sensitive))

    def is_mocked(self, verdict: Verdict) -> float:
        _, bad = self.direction(verdict)
        return bad * float(self._roles(verdict)[ROLES.index("mocked")])

    def direction(self, verdict: Verdict) -> tuple[float, float]:
        """The probabilities of good and of bad; the rest is that of unclear."""
        good, bad, _ = softmax(self.sharpness[0] * verdict.direction)
        return float(good), float(bad)

    def overall_direction(self, opening: Verdict, headline: Verdict) -> tuple[float, float]:
        logits = (1 - _HEADLINE_SAY) * opening.direction + _HEADLINE_SAY * headline.direction
        return self.direction(opening._replace(direction=logits))

    def gravity_of(self, embedding: Floats, verdict: Verdict) -> Gravity:
        _, serious, harm = self._gravities(embedding, verdict)
        return "harm" if harm >= HARM else "serious" if serious + harm >= SERIOUS else "ordinary"

    def event(self, verdict: Verdict) -> str:
        """Empty unless it is clear."""
        chances = self._events(verdict)
        if chances.max() >= CLEAR_EVENT:
            return EVENTS[int(chances.argmax())]
        return COMMENT if chances[_KINDS_OF_COMMENT].sum() >= 0.5 else ""

    def role(self, verdict: Verdict) -> str:
        """Empty unless it is clear."""
        chances = self._roles(verdict)
        return ROLES[int(chances.argmax())] if chances.max() >= CLEAR_ROLE else ""

    def chances(self, signs: Floats, embedding: Floats, verdict: Verdict) -> Floats:
        """All that the thresholds hide: how likely each answer is."""
        single = self.is_about(signs, verdict), chance(verdict.sensitive), chance(verdict.hardship)
        several = self._gravities(embedding, verdict), self._events(verdict), self._roles(verdict)
        return np.concatenate([self.direction(verdict), single, *several], dtype=np.float32)

    def _gravities(self, embedding: Floats, verdict: Verdict) -> Floats:
        signs = np.append(gravity_signs(embedding, verdict), 1)
        chances: Floats = softmax(np.einsum("ij,j", self.gravity, signs))
        return chances

    def _events(self, verdict: Verdict) -> Floats:
        chances: Floats = softmax(self.sharpness[1] * verdict.event)
        return chances

    def _roles(self, verdict: Verdict) -> Floats:
        chances: Floats = softmax(self.sharpness[2] * verdict.role)
        return chances


def gravity_signs(embedding: Floats, verdict: Verdict) -> Floats:
    return np.concatenate([embedding, verdict.gist, verdict.sensitive, verdict.hardship])


def chance(logit: Floats) -> float:
    return float(expit(logit[0]))


def _logistic(weights: Floats, signs: Floats) -> float:
    return float(expit(weights[:-1] @ signs + weights[-1]))
