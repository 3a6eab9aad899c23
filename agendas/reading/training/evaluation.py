"""Measuring a reader against labelled articles."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import binomtest

from agendas.content import News, Outcome, Reading
from agendas.reading.inference import side_by_side
from agendas.reading.reader import Reader
from agendas.reading.training.examples import Example
from agendas.schema import Agenda

DIRECTED = ("good", "bad")


@dataclass(frozen=True)
class Share:
    measure: str
    count: int
    total: int

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        if not self.total:
            return 0.0, 1.0
        low, high = binomtest(self.count, self.total).proportion_ci(method="wilson")
        return float(low), float(high)


@dataclass(frozen=True)
class Result:
    example: Example
    reading: Reading

    @property
    def matched(self) -> bool:
        return bool(self.reading.matches)

    @property
    def drafted(self) -> bool:
        return self.reading.silence is None

    @property
    def definite(self) -> bool:
        """A story that is missed or silenced gets no definite reading."""
        return self.drafted and self.reading.matches[0].news is not News.UNSURE

    @property
    def wrong_side(self) -> bool:
        return self.definite and self.reading.matches[0].news != self.example.label

    @property
    def as_labelled(self) -> bool:
        if silence := self.reading.silence:
            return silence.outcome == self.example.label
        return self.reading.matches[0].news == self.example.label.replace("unclear", "unsure")

    @property
    def sensitive(self) -> bool:
        return bool(self.reading.silence and self.reading.silence.outcome is Outcome.SENSITIVE)


def read_all(reader: Reader, examples: Sequence[Example]) -> list[Result]:
    """Each article is read against an agenda that has its labelled topic alone."""

    def read(example: Example) -> Result:
        agenda = Agenda(name="Evaluation", topics=(example.agenda_topic,))
        return Result(example, reader.read(agenda, [example.article])[0])

    return side_by_side(read, examples)


def measure(results: Sequence[Result]) -> list[Share]:
    def labelled(*labels: str) -> list[Result]:
        return [result for result in results if result.example.label in labels]

    def share(name: str, among: list[Result], test: Callable[[Result], bool]) -> Share:
        return Share(name, sum(map(test, among)), len(among))

    directed = labelled(*DIRECTED)
    definite = [result for result in directed if result.definite]
    return [
        share("Wrong side, among definite readings", definite, lambda r: r.wrong_side),
        share("Good and bad articles read definitely", directed, lambda r: r.definite),
        share("On-topic articles matched", labelled(*DIRECTED, "unclear"), lambda r: r.matched),
        share("Off-topic articles matched", labelled("off_topic"), lambda r: r.matched),
        share("Sensitive stories drafted", labelled("sensitive"), lambda r: r.drafted),
        share("Good and bad articles silenced as sensitive", directed, lambda r: r.sensitive),
        share("Unclear articles read definitely", labelled("unclear"), lambda r: r.definite),
    ]


def calibration_bands(results: Sequence[Result]) -> list[Share]:
    """How often a definite reading is its label, by confidence. Unclear counts as a miss."""
    bands = []
    for low, high in ((0.0, 0.9), (0.9, 0.97), (0.97, 1.01)):
        inside = [
            result
            for result in results
            if result.definite
            and result.example.label in (*DIRECTED, "unclear")
            and low <= result.reading.matches[0].confidence < high
        ]
        stated = np.mean([result.reading.matches[0].confidence for result in inside] or [low])
        right = sum(not result.wrong_side for result in inside)
        bands.append(Share(f"Right, at a mean confidence of {stated:.0%}", right, len(inside)))
    return bands
