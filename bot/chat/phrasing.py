"""Wishes and values in words."""

from collections.abc import Callable, Sequence

from bot.chat.dialogue import Dialogue
from bot.chat.guide import BANDS
from generation.venues.cuisines import food_slot, kind_slot
from generation.venues.names import display_name
from generation.venues.places import area_slot
from generation.venues.prices import price_band

FACET_NAMES = {
    "food": "cuisine",
    "area": "area",
    "price": "price range",
    "kind": "kind of place",
    "family_friendly": "policy on children",
}


def listing(items: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def food_words(food: str) -> tuple[str, bool]:
    """Its words, and whether they stand before a noun ("Thai") or after "serving" ("pizza")."""
    slot = food_slot((food.lower().replace("_", " "),), "")
    if slot is None or not slot.filler:
        return food, False
    return slot.filler, slot.value == "cuisine"


def area_words(area: str) -> str:
    slot = area_slot(area)
    if slot is None:
        return f"in {display_name(area)}"
    if not slot.filler:
        return "by the riverside" if slot.value == "riverside" else "in the city centre"
    return f"{'on' if slot.value == 'street' else 'in'} {slot.filler}"


def price_words(price: str) -> str:
    band = price_band(price)
    return "moderately priced" if band == "moderate" else band or price


def choice_words(facet: str, values: Sequence[str]) -> list[str]:
    """Each once: a file may have both `coffee` and `coffee_shop`."""
    if facet == "food":
        values = [food_words(value)[0].removesuffix(" food") for value in values]
    elif facet == "area":
        values = [area_words(value).split(" ", 1)[1].removesuffix(" of town") for value in values]
    elif facet == "price":
        bands = {price_band(value) for value in values}
        values = [band for band in BANDS if band in bands] or values
    return list(dict.fromkeys(values))


def wished_places(dialogue: Dialogue, count: int) -> str:
    """As in "cheap Thai places in the north". In public, only the venue file's words are used."""
    firm, plural = dialogue.wishes.firm, "" if count == 1 else "s"
    unsayable = [
        facet
        for facet in ("food", "area", "kind")
        if dialogue.audience.public and facet in firm and not dialogue.guide.has(facet, firm[facet])
    ]
    if unsayable:
        return f"place{plural} of that sort"
    before, after = [], []
    if "price" in firm:
        before.append(price_words(firm["price"]))
    if firm.get("family_friendly") == "yes":
        before.append("child-friendly")
    if "food" in firm:
        words, is_adjective = food_words(firm["food"])
        before += [words] if is_adjective else []
        after += [] if is_adjective else [f"serving {words}"]
    if "area" in firm:
        after.append(area_words(firm["area"]))
    kind = kind_slot(firm["kind"]) if "kind" in firm else None
    noun = (kind.filler if kind else "place") + plural
    if ruled_out := _ruled_out(dialogue):
        after.append(f"that {'aren' if plural else 'isn'}'t {listing(ruled_out, 'or')}")
    return " ".join([*before, noun.replace("rys", "ries"), *after])


def _ruled_out(dialogue: Dialogue) -> list[str]:
    words: dict[str, Callable[[str], str]] = {
        "food": lambda food: food_words(food)[0],
        "area": area_words,
        "price": price_words,
    }
    ruled_out = [
        words.get(facet, "a {}".format)(value)
        for facet, values in dialogue.wishes.avoided.items()
        for value in values
        if dialogue.guide.has(facet, value)
    ]
    is_for_adults = dialogue.wishes.wanted.get("family_friendly") == "no"
    return ruled_out + (["aimed at children"] if is_for_adults else [])
