"""Over-generation and reranking: write a few candidates, check them, keep the best."""

import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import torch

from generation.meaning import Slot
from generation.sclstm.controls import Plan, follows
from generation.sclstm.model import Model
from generation.sclstm.phrasing import History
from generation.sclstm.restaurants.awkward import is_awkward
from generation.sclstm.styles import Style
from generation.sclstm.text import Tokens, realise
from generation.sclstm.vocabulary import padded

_MAX_ROWS = 512  # decoded at once


@dataclass(frozen=True)
class Request:
    slots: tuple[Slot, ...]
    controls: Plan = field(default_factory=dict)
    max_length: int | None = None
    avoid: Collection[str] = ()

    @property
    def features(self) -> list[str]:
        return [slot.feature for slot in self.slots]

    def accepts(self, tokens: Tokens) -> bool:
        if self.controls and not follows(self.controls, tokens):
            return False
        if self.max_length is None and not self.avoid:
            return True
        text = realise(tokens, self.slots)
        return text not in self.avoid and len(text) <= (self.max_length or len(text))


class Writer:
    """Writes one run of texts."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.history = History()

    def write(
        self, requests: Sequence[Request], style: Style, rng: random.Random
    ) -> list[Tokens | None]:
        """Each request's best text, or None where no candidate passes in three rounds."""
        if style.is_random:
            rounds = [(style, self.model.config.settings.candidates), (style, 16), (style, 64)]
        else:
            # Where the likeliest text fails, the retries are the same on every run.
            rounds, rng = [(style, 1), (style, 16), (Style.FULL, 64)], random.Random(0)
        best: list[Tokens | None] = [None] * len(requests)
        for system, size in rounds:
            waiting = [index for index, tokens in enumerate(best) if tokens is None]
            if not waiting:
                break
            batch = [requests[index] for index in waiting]
            ranked = [
                self.rank(request, candidates, system)
                for request, candidates in zip(
                    batch, self.candidates(batch, system, size, rng), strict=True
                )
            ]
            for index, tokens in zip(waiting, self._first_agreed(batch, ranked), strict=True):
                best[index] = tokens
        return best

    def candidates(
        self, requests: Sequence[Request], style: Style, count: int, rng: random.Random
    ) -> list[list[Tokens]]:
        model, planner = self.model, self.model.planner
        features = model.feature_vectors(request.features for request in requests)
        plans = torch.tensor([planner.encode(request.controls) for request in requests])
        # Plain texts have no controls, and not every corpus has plain texts.
        is_plain = style is Style.PLAIN and bool(model.config.nouns)
        plain = torch.tensor(
            [model.plain_vector(r.slots, is_plain and not r.controls) for r in requests]
        )
        features, plain, plans = (t.repeat_interleave(count, 0) for t in (features, plain, plans))
        temperature = model.config.settings.temperature if style.is_random or count > 1 else 0
        if style.is_random:
            used = torch.tensor([style.uses(control) for control in planner.controls])
            plans = planner.draw(features, plans, rng.getrandbits(63)).where(used, plans)
        texts = [
            model.symbols.decode(symbols)
            for rows in torch.split(model.meaning(features, plain, plans), _MAX_ROWS)
            for symbols in model.generator.decode(rows, temperature, rng.getrandbits(63))
        ]
        return [texts[start : start + count] for start in range(0, len(texts), count)]

    def rank(
        self, request: Request, candidates: Sequence[Tokens], style: Style
    ) -> Iterator[Tokens]:
        """The candidates that pass the guard, the best worded first. Checked only as needed."""
        phrasing, slots = self.model.phrasing, request.slots
        ranked: Iterable[Tokens]
        if self.model.config.domain:
            ranked = sorted(candidates, key=phrasing.unfamiliar)
        else:
            if style is Style.VARIED:
                candidates = sorted(candidates, key=lambda t: -phrasing.appeal(t, self.history))
            is_plain = style is Style.PLAIN and not request.controls
            # The restaurant corpus covers its good phrases, so there a new one is a slip.
            ranked = (
                tokens
                for tokens in candidates
                if not phrasing.unfamiliar(tokens) and (is_plain or not is_awkward(slots, tokens))
            )
        for tokens in ranked:
            if not self.model.guard.faults(slots, tokens) and request.accepts(tokens):
                self.history.add(tokens)
                yield tokens

    def misread(self, slots: Sequence[Sequence[Slot]], texts: Sequence[Tokens]) -> list[list[str]]:
        """For each text, the attributes on which the classifiers disagree with its MR."""
        classifiers = self.model.classifiers
        predictions = classifiers.predict(padded([self.model.words.encode(t) for t in texts]))
        return [
            [
                attribute
                for attribute, read, meant in zip(
                    classifiers.classes, prediction, classifiers.labels(mr), strict=True
                )
                if read != meant
            ]
            for mr, prediction in zip(slots, predictions, strict=True)
        ]

    def _first_agreed(
        self, requests: Sequence[Request], ranked: Sequence[Iterator[Tokens]]
    ) -> list[Tokens | None]:
        """Each request's first text that the classifiers read as its MR."""
        agreed: list[Tokens | None] = [None] * len(requests)
        waiting: Iterable[int] = range(len(requests))
        while texts := {row: text for row in waiting if (text := next(ranked[row], None))}:
            errors = self.misread([requests[row].slots for row in texts], list(texts.values()))
            for (row, tokens), wrong in zip(texts.items(), errors, strict=True):
                agreed[row] = None if wrong else tokens
            waiting = [row for row in texts if not agreed[row]]
        return agreed
