"""From signs and logits to probabilities, and the thresholds that act on them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, softmax

from agendas.reading.inference import Floats
from agendas.reading.judge import Verdict

READING_FILE = "reading.npz"

# Chosen on the development set; docs/figures/reading.md has what they give.
WORTH_FETCHING = 0.03
WORTH_JUDGING = 0.25
ABOUT = 0.6
DEFINITE = 0.8
SENSITIVE = 0.08
HARDSHIP = 0.07
# In log odds. Feeds hold far more stories that are merely near a topic than the corpus does.
_UNNAMED_DOUBT = 1.8


@dataclass(frozen=True)
class Calibration:
    """Regression weights, each with its intercept last."""

    first_pass: Floats
    about: Floats
    sensitive: Floats
    hardship: Floats
    sharpness: Floats  # the inverse of the direction's temperature

    @classmethod
    def of(cls, weights: Mapping[str, Floats]) -> Self:
        return cls(*(weights[name] for name in cls.__dataclass_fields__))

    def might_be_about(self, signs: Floats) -> float:
        return _logistic(self.first_pass, signs)

    def is_about(self, signs: Floats, verdict: Verdict, named_early: bool) -> float:
        doubt = 0 if named_early else _UNNAMED_DOUBT
        return _logistic(self.about, np.append(signs, verdict.about), doubt)

    def is_sensitive(self, harm_signs: Floats) -> float:
        return _logistic(self.sensitive, harm_signs)

    def is_hardship(self, harm_signs: Floats) -> float:
        return _logistic(self.hardship, harm_signs)

    def direction(self, verdict: Verdict) -> tuple[float, float]:
        """The probabilities of good and of bad; the rest is that of unclear."""
        good, bad, _ = softmax(self.sharpness * verdict.direction)
        return float(good), float(bad)


def _logistic(weights: Floats, signs: Floats, doubt: float = 0) -> float:
    return float(expit(weights[:-1] @ signs + weights[-1] - doubt))
