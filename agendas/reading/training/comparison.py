"""Error against coverage, for the reader and for simpler ways to tell good news from bad."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from transformers import AutoModelForSequenceClassification, AutoTokenizer
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from agendas.reading.inference import Floats
from agendas.reading.reader import Reader
from agendas.reading.story import Story
from agendas.reading.training import Track
from agendas.reading.training.evaluation import DIRECTED, Share
from agendas.reading.training.examples import Example

Scorer = Callable[[Example], float]  # positive for good news; further from 0 when surer

_NLI_MODELS = ("cross-encoder/nli-deberta-v3-xsmall", "facebook/bart-large-mnli")


def compare(reader: Reader, examples: Sequence[Example], plot: Path, track: Track) -> list[Share]:
    directed = [example for example in examples if example.label in DIRECTED]
    curves = _error_curves(reader, directed, track)
    _plot(curves, plot)
    return [
        Share(f"{name}: wrong among its surest {coverage:.0%}", round(errors[n - 1] * n), n)
        for name, errors in curves.items()
        for coverage in (1, 0.8, 0.6)
        if (n := round(coverage * len(directed)))
    ]


def _error_curves(reader: Reader, examples: Sequence[Example], track: Track) -> dict[str, Floats]:
    """For each method, the share on the wrong side among its surest 1, 2, 3... readings."""
    is_good = np.array([example.label == "good" for example in examples])
    curves = {}
    for name, scorer in _scorers(reader):
        scores = np.array([scorer(examples[n]) for n in track(range(len(examples)), name)])
        wrong = ((scores > 0) != is_good)[np.argsort(-np.abs(scores), kind="stable")]
        curves[name] = np.cumsum(wrong) / np.arange(1, len(wrong) + 1)
    return curves


def _plot(curves: Mapping[str, Floats], path: Path) -> None:
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, errors in curves.items():
        coverage = np.arange(1, len(errors) + 1) / len(errors)
        axes.plot(coverage, errors, label=name, linewidth=2.5 if name == "Kibitz" else 1.2)
    axes.fill_between([0.6, 1], 0, 0.03, color="green", alpha=0.12, label="Target")
    axes.set(xlim=(0.2, 1), ylim=(-0.003, 0.5), ylabel="On the wrong side")
    axes.set_xlabel("Good and bad articles given a definite reading, surest first")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(alpha=0.3)
    axes.legend(ncols=2, fontsize="small")
    figure.savefig(path, dpi=110)


def _scorers(reader: Reader) -> Iterator[tuple[str, Scorer]]:
    def kibitz(example: Example) -> float:
        good, bad = reader.direction(example.agenda_topic, example.article)
        return good if good > bad else -bad

    yield "Kibitz", kibitz
    tone = SentimentIntensityAnalyzer().polarity_scores
    yield "VADER", lambda example: tone(Story.of(example.article).opening)["compound"]
    for repository in _NLI_MODELS:
        yield repository.split("/")[1], _zero_shot(repository)


def _zero_shot(repository: str) -> Scorer:
    tokenizer = AutoTokenizer.from_pretrained(repository)
    model = AutoModelForSequenceClassification.from_pretrained(repository, dtype=torch.float32)

    @torch.inference_mode()
    def score(example: Example) -> float:
        hypotheses = [f"This is {news} news for {example.topic}." for news in ("good", "bad")]
        premises = [Story.of(example.article).opening] * 2
        logits = model(**tokenizer(premises, hypotheses, padding=True, return_tensors="pt")).logits
        good, bad = logits.log_softmax(1)[:, model.config.label2id["entailment"]]
        return float(good - bad)

    return score
