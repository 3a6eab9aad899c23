"""An agenda's venues, indexed for searching."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.chat.assistant import read_yaml
from bot.chat.message import phrase_of
from generation.venues.prices import price_band
from generation.venues.ratings import rating_slot
from generation.venues.venue import Venue

FACETS = ("food", "area", "price", "kind", "family_friendly")
BANDS = ("cheap", "moderate", "expensive")
ANY = "any"

# What an alternative should keep, most important first.
_WEIGHTS = {"food": 8.0, "family_friendly": 5.0, "kind": 3.0, "area": 2.0, "price": 1.5}
_RELATED_FOOD = 2.5  # for each family that two cuisines share, up to two
_NEXT_BAND = 0.5

Mask = NDArray[np.bool_]  # one flag for each venue


@cache
def lexicon() -> Any:
    return read_yaml(files("bot.chat") / "lexicon.yml")


@cache
def cuisine_families() -> list[list[str]]:
    return [line.split(", ") for line in lexicon()["cuisines"]]


@dataclass
class Wishes:
    wanted: dict[str, str] = field(default_factory=dict)  # by facet; ANY for "I don't care"
    avoided: dict[str, list[str]] = field(default_factory=dict)

    @property
    def firm(self) -> dict[str, str]:
        return {facet: value for facet, value in self.wanted.items() if value != ANY}

    def is_settled(self, facet: str) -> bool:
        return facet in self.wanted or facet in self.avoided


def key_of(venue: Venue) -> str:
    """Names a venue in a conversation's memory, whatever rows are later added to its file."""
    return "|".join((venue.name, venue.address or "", venue.area or "", *venue.food))


def values_of(venue: Venue, facet: str) -> tuple[str, ...]:
    value = getattr(venue, facet)
    if isinstance(value, bool):
        return ("yes" if value else "no",)
    return value if isinstance(value, tuple) else (value,) if value else ()


@lru_cache(maxsize=20_000)
def _term(facet: str, value: str) -> str:
    """What two spellings of one value have in common. Prices are compared by band."""
    return (price_band(value) or value) if facet == "price" else phrase_of(value)


def _standing(venue: Venue) -> int:
    rating = rating_slot(venue.rating) if venue.rating else None
    return 2 if venue.poorly_rated else 0 if rating and rating.value in ("top", "high") else 1


class Guide:
    """Venues are numbered best rated first. A closed one can be asked about, and is never found."""

    def __init__(self, venues: Iterable[Venue]) -> None:
        self.venues = list({key_of(v): v for v in sorted(venues, key=_standing)}.values())
        self._numbers = {key_of(venue): number for number, venue in enumerate(self.venues)}
        self._open = np.array([not venue.closed for venue in self.venues], dtype=bool)
        self._by_name: dict[str, list[Venue]] = defaultdict(list)
        for venue in self.venues:
            self._by_name[venue.name].append(venue)
        self._rows: dict[str, dict[str, NDArray[np.intp]]] = {}
        self.spellings: dict[str, dict[str, str]] = {}  # by facet and term, commonest first
        for facet in FACETS:
            rows = defaultdict(list)
            spellings: dict[str, str] = {}
            for number, venue in enumerate(self.venues):
                for value in () if venue.closed else values_of(venue, facet):
                    term = _term(facet, value)
                    rows[term].append(number)
                    # Of several prices in one band, none stands for the rest.
                    if spellings.setdefault(term, value) != value and facet == "price":
                        spellings[term] = term
            terms = sorted(rows, key=lambda term: -len(rows[term]))
            self._rows[facet] = {term: np.array(rows[term]) for term in terms}
            self.spellings[facet] = {term: spellings[term] for term in terms}

    def venue(self, key: str | None) -> Venue | None:
        return self.venues[self._numbers[key]] if key in self._numbers else None

    def branch(self, name: str, area: str | None) -> Venue:
        """Of the venues with this name, an open one, and in that area if possible."""
        branches = self._by_name[name]
        return min(branches, key=lambda venue: (venue.closed, venue.area != area))

    def has(self, facet: str, value: str) -> bool:
        return _term(facet, value) in self._rows[facet]

    def matching(self, wishes: Wishes, besides: Collection[str] = ()) -> Mask:
        mask = self._allowed(wishes.avoided, besides)
        for facet, value in wishes.firm.items():
            mask &= self._with(facet, value)
        return mask

    def meets(self, venue: Venue, wishes: Wishes) -> bool:
        return bool(self.matching(wishes)[self._numbers[key_of(venue)]])

    def best(self, mask: Mask, count: int) -> list[Venue]:
        return [self.venues[number] for number in np.flatnonzero(mask)[:count]]

    def nearest(self, wishes: Wishes, besides: Collection[str] = ()) -> Venue | None:
        allowed = self._allowed(wishes.avoided, besides)
        score = np.zeros(len(self.venues))
        for facet, value in wishes.firm.items():
            closeness = np.zeros(len(self.venues))
            for term, worth in _neighbours(facet, _term(facet, value)):
                closeness[self._rows[facet].get(term, [])] = worth
            score += closeness
        return self.venues[np.where(allowed, score, -1).argmax()] if allowed.any() else None

    def choices(self, facet: str, mask: Mask, count: int) -> list[str]:
        """Up to `count` values that these venues have, commonest in the whole guide first."""
        found: list[str] = []
        for term, rows in self._rows[facet].items():
            if len(found) == count:
                break
            if mask[rows].any():
                found.append(self.spellings[facet][term])
        return found

    def _with(self, facet: str, value: str) -> Mask:
        mask = np.zeros(len(self.venues), dtype=bool)
        mask[self._rows[facet].get(_term(facet, value), [])] = True
        return mask

    def _allowed(self, avoided: Mapping[str, Sequence[str]], besides: Collection[str]) -> Mask:
        mask = self._open.copy()
        mask[[self._numbers[key] for key in besides if key in self._numbers]] = False
        for facet, values in avoided.items():
            for value in values:
                mask &= ~self._with(facet, value)
        return mask


def _neighbours(facet: str, term: str) -> list[tuple[str, float]]:
    """The terms that would partly or wholly satisfy a wish, with their worth, least first."""
    worths: dict[str, float] = defaultdict(float)
    if facet == "food":
        for family in cuisine_families():
            for related in family if term in family else ():
                worths[related] = min(worths[related] + _RELATED_FOOD, 2 * _RELATED_FOOD)
    elif facet == "price":
        worths["moderate"] = _NEXT_BAND
    worths[term] = _WEIGHTS[facet]
    return sorted(worths.items(), key=lambda pair: pair[1])
