"""A venue's facts as the slots of a description."""

from collections.abc import Callable
from typing import NamedTuple

from generation.meaning import Slot
from generation.venues.cuisines import food_slot, kind_slot, plain_words
from generation.venues.places import address_slot, area_slot, near_slot
from generation.venues.prices import price_slot
from generation.venues.ratings import rating_slot
from generation.venues.venue import Venue

_WORDERS: dict[str, tuple[Callable[[str], Slot | None], str]] = {
    "kind": (kind_slot, "a short noun such as wine bar"),
    "price": (price_slot, "cheap, moderate, expensive or an amount with its currency"),
    "rating": (rating_slot, "low, average, good, high or a score such as 4.5 out of 5"),
    "area": (area_slot, "a short place name"),
    "near": (near_slot, "a short place name"),
    "address": (address_slot, "a number and a street"),
}


class Facts(NamedTuple):
    slots: tuple[Slot, ...]
    unsaid: tuple[str, ...]
    """One message for each value that cannot be put in a sentence."""


def facts_of(venue: Venue) -> Facts:
    """Contact details are no part of a description, but an address stands in for an area."""
    slots = {"name": Slot("name", filler=venue.display_name)}
    unsaid = []
    for field, (word, advice) in _WORDERS.items():
        value = getattr(venue, field)
        if not value or (field == "address" and "area" in slots):
            continue
        if slot := word(value):
            slots[slot.attribute] = slot
        else:
            unsaid.append(_cannot_say(field, value, advice))
    foods = []
    for food in venue.food:
        if words := plain_words(food):
            foods.append(words)
        else:
            unsaid.append(_cannot_say("food", food, "a cuisine or a dish"))
    if foods == ["coffee shop"] and plain_words(venue.kind or "cafe") in ("cafe", "café"):
        # OpenStreetMap's way of tagging one.
        slots["kind"], foods = Slot("kind", "other", "coffee shop"), []
    if slot := food_slot(tuple(foods), slots["kind"].filler if "kind" in slots else ""):
        slots["food"] = slot
    if venue.family_friendly is not None:
        slots["family"] = Slot("family", "yes" if venue.family_friendly else "no")
    return Facts(tuple(slots.values()), tuple(unsaid))


def _cannot_say(field: str, value: str, advice: str) -> str:
    return f"the {field} {value[:60]!r} cannot be said; give {advice}"
