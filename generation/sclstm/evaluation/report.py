"""The rows of the paper's Tables 3 to 6, for our systems, other systems' outputs and people."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from generation.errors import GenerationError
from generation.meaning import parse_mr
from generation.sclstm.describer import Describer
from generation.sclstm.evaluation.diversity import diversity
from generation.sclstm.evaluation.overlap import Overlap
from generation.sclstm.evaluation.slot_errors import is_e2e, slot_errors
from generation.sclstm.examples import read_references
from generation.sclstm.restaurants import crowd
from generation.sclstm.styles import Style
from generation.sclstm.text import Tokens, realise
from generation.sclstm.writer import Request, Writer

Figures = dict[str, float]


class Evaluation:
    def __init__(
        self, describer: Describer, references: Mapping[str, Sequence[str]], meteor: bool = True
    ) -> None:
        self._describer = describer
        self._writer = Writer(describer.model)
        self._references = references
        self._mrs = [parse_mr(mr) for mr in references]
        self._slots = [describer.facts(mr).slots for mr in references]
        self._overlap = Overlap(list(references.values()), meteor)

    def of_style(self, style: Style, seed: int) -> Figures:
        descriptions = list(
            self._describer.describe_many(self._references, random.Random(seed), style)
        )
        requests = [Request(slots) for slots in self._slots]
        unchecked = self._writer.candidates(requests, style, 1, random.Random(seed))
        raw = [realise(tokens, s) for [tokens], s in zip(unchecked, self._slots, strict=True)]
        return {
            **self._of_texts([description.text for description in descriptions]),
            **{f"{name} unranked": rate for name, rate in self._error_rates(raw).items()},
            "Fallback %": 100 * sum(d.fallback for d in descriptions) / len(descriptions),
        }

    def of_outputs(self, path: Path) -> Figures:
        """Another system's texts, from a table of MRs and texts."""
        outputs = {parse_mr(mr): texts[0] for mr, texts in read_references(path).items()}
        if missing := sum(mr not in outputs for mr in self._mrs):
            raise GenerationError(f"{path} has no text for {missing} of the references' MRs.")
        return self._of_texts([outputs[mr] for mr in self._mrs])

    def of_people(self, seed: int) -> Figures:
        """One reference for each MR."""
        rng = random.Random(seed)
        texts = [rng.choice(group) for group in self._references.values()]
        return self._error_rates(texts) | diversity(self._mrs, texts)

    def classifier_accuracy(self) -> Figures:
        """On every reference, whose MR is taken as the truth."""
        pairs = [(i, text) for i, group in enumerate(self._references.values()) for text in group]
        misread = self._writer.misread(
            [self._slots[i] for i, _ in pairs], [self._tokens(i, text) for i, text in pairs]
        )
        wrong = Counter(attribute for attributes in misread for attribute in attributes)
        return {a: 1 - wrong[a] / len(pairs) for a in self._describer.model.classifiers.classes}

    def _of_texts(self, texts: Sequence[str]) -> Figures:
        return self._overlap.scores(texts) | self._error_rates(texts) | diversity(self._mrs, texts)

    def _error_rates(self, texts: Sequence[str]) -> Figures:
        """Errors as a percentage of the MRs' slots. The rules know only E2E's values."""
        tokens = [self._tokens(index, text) for index, text in enumerate(texts)]
        misread = self._writer.misread(self._slots, tokens)
        rates = {"ERR sc %": 100 * sum(map(len, misread)) / sum(map(len, self._slots))}
        if all(map(is_e2e, self._mrs)):
            errors = sum(map(slot_errors, self._mrs, texts))
            rates["ERR rule %"] = 100 * errors / sum(len(mr.pairs) for mr in self._mrs)
        return rates

    def _tokens(self, index: int, text: str) -> Tokens:
        domain = self._describer.model.config.domain
        if domain:
            return domain.example(self._mrs[index], text).tokens
        return crowd.as_written(text, self._slots[index])
