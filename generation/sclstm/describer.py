"""The Python API: describe venues."""

import random
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from generation.sclstm.restaurants.fallback import fallback_tokens
from generation.sclstm.text import realise
from generation.venues.facts import facts_of
from generation.venues.venue import Venue


@dataclass(frozen=True)
class Description:
    text: str
    fallback: bool
    unsaid: tuple[str, ...]


class Describer:
    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        return cls()

    def describe(
        self,
        venue: Venue,
        rng: random.Random,
        style: str = "varied",
        controls: None = None,
        max_length: int | None = None,
        avoid: Collection[str] = (),
    ) -> Description:
        slots, unsaid = facts_of(venue)
        return Description(realise(fallback_tokens(slots), slots), True, unsaid)

    def describe_many(
        self, venues: Iterable[Venue], rng: random.Random, style: str = "varied"
    ) -> Iterator[Description]:
        return (self.describe(venue, rng, style) for venue in venues)
