"""The Python API: describe venues, or the MRs of any domain that a model was trained on."""

import random
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Self

from generation.errors import GenerationError
from generation.meaning import Slot, parse_mr
from generation.sclstm.domain import listing
from generation.sclstm.model import BUNDLED, Model
from generation.sclstm.restaurants.awkward import without_tautology
from generation.sclstm.restaurants.fallback import fallback_tokens
from generation.sclstm.styles import Controls, Style
from generation.sclstm.text import Tokens, realise
from generation.sclstm.writer import Request, Writer
from generation.venues.facts import Facts, facts_of
from generation.venues.files import venue_from_mr
from generation.venues.ratings import POOR
from generation.venues.venue import Venue

_BATCH = 256
_LEAST_IMPORTANT_FIRST = ("near", "family", "rating", "price", "area", "food", "kind")
# No text is much shorter than the fallback, so below this share of it none is tried.
_SHORTEST_SHARE = 0.65


@dataclass(frozen=True)
class Description:
    name: str
    """As the text spells it. Empty for an MR with no name."""
    text: str
    fallback: bool
    """Whether no candidate passed the guard, so that the plain fixed wording served."""
    unsaid: tuple[str, ...]
    """A message for each value left out, and for controls that could not be followed."""


class Describer:
    def __init__(self, model: Model) -> None:
        self.model = model

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        """The bundled restaurant model, or one from `kibitz train descriptions`."""
        return cls(Model.load(folder or BUNDLED))

    def describe(
        self,
        venue: Venue | str,
        rng: random.Random,
        style: str = Style.VARIED,
        controls: Controls | None = None,
        max_length: int | None = None,
        avoid: Collection[str] = (),
    ) -> Description:
        """Describe a venue or an MR, in words other than those of the texts in `avoid`.

        To fit `max_length` characters, the least important facts are left out if they must be.
        A text is never cut, so it overshoots a limit too low for the name and a few words.
        """
        return next(self.describe_many([venue], rng, style, controls, max_length, avoid))

    def describe_many(
        self,
        venues: Iterable[Venue | str],
        rng: random.Random,
        style: str = Style.VARIED,
        controls: Controls | None = None,
        max_length: int | None = None,
        avoid: Collection[str] = (),
    ) -> Iterator[Description]:
        """Like `describe`, but several times as fast, and each text avoids the last's words."""
        if style not in list(Style):
            raise GenerationError(f"There is no style {style!r}. Give one of: {', '.join(Style)}.")
        avoid = frozenset([avoid] if isinstance(avoid, str) else avoid)
        remaining, writer = iter(venues), Writer(self.model)
        while batch := [self.facts(venue) for venue in islice(remaining, _BATCH)]:
            requests = [Request(slots, {}, max_length, avoid) for slots, _ in batch]
            if self.model.config.domain is None and style != Style.PLAIN:
                requests = [replace(r, slots=without_tautology(r.slots)) for r in requests]
            if controls:
                fix = self.model.config.controls.requested
                requests = [replace(r, controls=fix(r.features, controls)) for r in requests]
            descriptions = self._write(writer, requests, Style(style), rng)
            for facts, description in zip(batch, descriptions, strict=True):
                yield replace(description, unsaid=facts.unsaid + description.unsaid)

    def facts(self, venue: Venue | str) -> Facts:
        domain = self.model.config.domain
        if domain is None:
            venue, problems = venue_from_mr(venue) if isinstance(venue, str) else (venue, [])
            if venue.closed:
                problems.append("it is closed, which a description does not say")
            slots, unsaid = facts_of(venue)
            return Facts(slots, (*problems, *unsaid))
        if isinstance(venue, Venue):
            raise GenerationError("This model is for another domain, and takes MRs, not venues.")
        known = self.model.config.features
        slots = domain.slots(parse_mr(venue))
        unsaid = tuple(
            f"{slot.feature} cannot be said; the model's training data lacks it"
            for slot in slots
            if slot.feature not in known
        )
        slots = tuple(slot for slot in slots if slot.feature in known)
        if all(slot.attribute == "act" for slot in slots):
            raise GenerationError(f"The model knows none of the attributes in {venue}.")
        return Facts(slots, unsaid)

    def _write(
        self, writer: Writer, requests: list[Request], style: Style, rng: random.Random
    ) -> list[Description]:
        """Where no candidate passes, ask for less: no controls, the fallback, then fewer facts."""
        hopeful = [i for i, request in enumerate(requests) if self._may_fit(request)]
        texts = writer.write([requests[i] for i in hopeful], style, rng)
        written = dict(zip(hopeful, texts, strict=True))
        done: dict[int, Description] = {}
        retries: dict[int, tuple[Request, str]] = {}
        for index, request in enumerate(requests):
            tokens = written.get(index)
            text = realise(tokens or self._fallback(request.slots), request.slots)
            is_too_long = request.max_length is not None and len(text) > request.max_length
            if not tokens and request.controls and index in written:
                retries[index] = replace(request, controls={}), "no good text follows the controls"
            elif is_too_long and (spare := _least_important(request.slots)):
                fewer = replace(request, slots=tuple(s for s in request.slots if s != spare))
                retries[index] = fewer, f"the {spare.attribute} is left out for lack of room"
            else:
                name = next((s.filler for s in request.slots if s.attribute == "name"), "")
                done[index] = Description(name, text, fallback=not tokens, unsaid=())
        if retries:
            again = self._write(writer, [request for request, _ in retries.values()], style, rng)
            for (index, (_, note)), result in zip(retries.items(), again, strict=True):
                done[index] = replace(result, unsaid=(note, *result.unsaid))
        return [done[index] for index in range(len(requests))]

    def _may_fit(self, request: Request) -> bool:
        if request.max_length is None:
            return True
        fallback = realise(self._fallback(request.slots), request.slots)
        return request.max_length >= _SHORTEST_SHARE * len(fallback)

    def _fallback(self, slots: tuple[Slot, ...]) -> Tokens:
        return listing(slots) if self.model.config.domain else fallback_tokens(slots)


def _least_important(slots: tuple[Slot, ...]) -> Slot | None:
    # A poor rating goes last: without it the text might recommend the place.
    spare = [slot for name in _LEAST_IMPORTANT_FIRST for slot in slots if slot.attribute == name]
    return min(spare, key=lambda slot: slot.value in POOR, default=None)
